package archive

import (
	"context"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

const shownProblems = 200

// problemsView has the problems that the jobs stored, and the explored pages that failed.
type problemsView struct {
	some[problemView]
	AtLeast bool // there may be others, which only a crawl's log has
}

type problemView struct {
	Page  anchor
	Cause string
}

// pageOutcomes is how the pages of the shown sites answered when they were last asked for.
type pageOutcomes struct {
	failed   []Node
	servedTo map[string]int64 // the job, by the page's URL
}

func (p *pageOutcomes) add(graph siteGraph) {
	for page := range graph.Nodes() {
		if failed(page.Status) {
			p.failed = append(p.failed, page)
		} else {
			p.servedTo[page.URL] = graph.readBy[page.URL]
		}
	}
}

// readProblemsView lists each problem once. It leaves out one whose page has since been served to another job.
func readProblemsView(ctx context.Context, reader store.Reader, jobs []store.JobInfo, pages pageOutcomes) (problemsView, error) {
	var v problemsView
	listed, hasProblem := map[store.Problem]bool{}, map[string]bool{}
	for _, job := range slices.Backward(jobs) {
		stored := map[string]int{} // by site
		for problem, err := range reader.Problems(ctx, store.Filter{Job: job.ID}) {
			if err != nil {
				return v, err
			}
			stored[problem.Site]++
			v.AtLeast = v.AtLeast || stored[problem.Site] >= store.MaxDeadLinks
			reader, isServed := pages.servedTo[problem.URL]
			if listed[problem] || isServed && reader != job.ID {
				continue
			}
			listed[problem], hasProblem[problem.URL] = true, true
			v.add(shownProblems, func() problemView { return newProblemView(problem) })
		}
	}
	for _, page := range pages.failed {
		if !hasProblem[page.URL] {
			v.add(shownProblems, func() problemView { return problemView{linkTo(page.URL), statusName(page.Status)} })
		}
	}
	return v, nil
}

func newProblemView(problem store.Problem) problemView {
	_, cause, _ := strings.Cut(problem.Cause, problem.URL+": ")
	if cause == "" {
		cause = problem.Cause
	}
	return problemView{linkTo(problem.URL), long(cause)}
}
