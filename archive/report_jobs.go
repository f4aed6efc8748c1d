package archive

import (
	"cmp"
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

const (
	shownJobs     = 20
	shownSeeds    = 3
	shownGaps     = 40
	shownNotBegun = 200
)

type jobView struct {
	store.JobInfo
	Digest, Name string
	From         some[anchor]
	Records      int // that it has, of any run
	Standing     standingView

	notBegun []string // the sites of seeds
	leads    int      // the other sites that it has not begun
}

// standingView is how complete a job is, or all of them.
type standingView struct {
	Completeness probe.Completeness // empty if forms were only located
	Estimate     probe.Estimate
	Gaps         some[gapView]
	Grounds      groundsView
	Unfinished   bool
	Retried      bool // the next run tries some gap again
	Jobs         int  // that have this completeness
}

// groundsView is what the word proven or estimated rests on.
type groundsView struct{ Evidence, Assumptions some[string] }

func newGroundsView(evidence, assumptions []string) groundsView {
	return groundsView{first(shownNotes, evidence, long), first(shownNotes, assumptions, long)}
}

// gapView names its site, and its job if there are several.
type gapView struct{ Job, Site, Text string }

// describeJobs lists the jobs, and says that the store is as complete as the least complete of them.
// A later job does not make up for an earlier one, since it may have asked for less.
func (r *report) describeJobs(ctx context.Context, reader store.Reader, jobs []store.JobInfo) error {
	var rows []jobRow
	for _, job := range slices.Backward(jobs) {
		v, err := readJobView(ctx, reader, job)
		if err != nil {
			return err
		}
		r.Jobs.add(shownJobs, func() jobView { return v })
		rows = append(rows, newJobRow(v))
		for _, site := range v.notBegun {
			r.NotBegun.add(shownNotBegun, func() string { return short(site) })
		}
		r.Leads += v.leads
		r.Requests += job.Progress.Requests
		r.Pages += job.Progress.Pages
		r.Demo = r.Demo || isDemo(job)
		if len(jobs) == 1 {
			r.Standing = v.Standing
		} else {
			r.Standing.include(v)
		}
	}
	r.Fleet = newFleetView(rows)
	return nil
}

// include adds a job to the store's standing. Jobs may share records, so their estimates are not added up.
func (s *standingView) include(job jobView) {
	own := job.Standing
	switch {
	case own.Completeness == "":
		return
	case s.Completeness == "" || store.LessComplete(own.Completeness, s.Completeness):
		s.Completeness, s.Jobs = own.Completeness, 1
		s.Grounds = own.Grounds
	case own.Completeness == s.Completeness:
		s.Jobs++
		s.Grounds = groundsView{joined(s.Grounds.Evidence, own.Grounds.Evidence), joined(s.Grounds.Assumptions, own.Grounds.Assumptions)}
	}
	s.Unfinished, s.Retried = s.Unfinished || own.Unfinished, s.Retried || own.Retried
	for _, gap := range own.Gaps.Shown {
		s.Gaps.add(shownGaps, func() gapView { return gapView{cmp.Or(job.Name, shortID(job.Digest)), gap.Site, gap.Text} })
	}
	s.Gaps.Total += own.Gaps.More()
}

// joined is the sentences of two jobs, each once.
func joined(a, b some[string]) some[string] {
	a.Shown = slices.Clone(a.Shown)
	for _, sentence := range b.Shown {
		if !slices.Contains(a.Shown, sentence) {
			a.add(shownNotes, func() string { return sentence })
		}
	}
	a.Total += b.More()
	return a
}

// readJobView assesses a job from its stored forms and problems, as the summary of its crawl did.
func readJobView(ctx context.Context, reader store.Reader, job store.JobInfo) (v jobView, err error) {
	v = jobView{JobInfo: job, From: first(shownSeeds, job.Seeds, linkTo)}
	v.Digest, v.Name = store.SplitKey(job.Key)
	v.Name = short(v.Name)
	v.Finished = job.Finished && job.Error == ""
	own := store.Filter{Job: job.ID}
	if v.Records, err = reader.Count(ctx, store.Search{Filter: own}); err != nil {
		return v, err
	}
	if v.notBegun, v.leads, err = sitesNotBegun(ctx, reader, job); err != nil {
		return v, err
	}
	var forms []store.Form
	located, asked := false, v.Records > 0
	for form, err := range reader.Forms(ctx, own) {
		if err != nil {
			return v, err
		}
		located, asked = located || form.Skipped == "", asked || wasAsked(form.Report)
		forms = append(forms, store.Outline(form))
	}
	if located && !asked && job.Finished {
		return v, nil
	}
	var problems []store.Problem
	for problem, err := range reader.Problems(ctx, own) {
		if err != nil {
			return v, err
		}
		problems = append(problems, problem)
	}
	s := store.Assess(job.Seeds, forms, problems, v.Records, v.Finished)
	v.noteBreakdown(forms, s.Gaps)
	v.Standing = standingView{
		Completeness: s.Completeness, Estimate: s.Estimate, Unfinished: !job.Finished && job.Error == "", Jobs: 1,
		Grounds: newGroundsView(s.Evidence, s.Assumptions),
		Gaps:    v.gaps(s), Retried: store.WorthRetrying(probe.Report{Gaps: s.Gaps}),
	}
	return v, nil
}

// sitesNotBegun names those of a job's seeds, and counts those that its links led to.
func sitesNotBegun(ctx context.Context, reader store.Reader, job store.JobInfo) (ofSeeds []string, leads int, err error) {
	if job.Finished {
		return nil, 0, nil
	}
	begun, err := reader.Sites(ctx, job.ID)
	if err != nil {
		return nil, 0, err
	}
	seen := map[string]bool{}
	for _, site := range begun {
		seen[site.Name] = true
	}
	for _, seed := range job.Seeds {
		if site := weburl.Site(seed); !seen[site] {
			seen[site], ofSeeds = true, append(ofSeeds, site)
		}
	}
	return ofSeeds, max(job.Progress.Sites-len(seen), 0), nil
}

// gaps are the sites that the job has not begun, as one, and then those of its standing.
func (v jobView) gaps(s store.Standing) (gaps some[gapView]) {
	if waiting := len(v.notBegun) + v.leads; waiting > 0 {
		gaps.add(shownGaps, func() gapView {
			return gapView{Text: english.Count(waiting, "site") + " not begun: see “Sites not begun” below"}
		})
	}
	for i, gap := range s.Gaps {
		gaps.add(shownGaps, func() gapView { return gapView{Site: short(s.GapSites[i]), Text: long(gap.String())} })
	}
	return gaps
}

func newGapView(gap probe.Gap) gapView { return gapView{Text: long(gap.String())} }

// jobLabel tells a job from the store's others: by its name or seeds, and by the start of its ID.
func jobLabel(job store.JobInfo) string {
	digest, name := store.SplitKey(job.Key)
	name = short(name)
	if name == "" && len(job.Seeds) > 0 {
		name = linkTo(job.Seeds[0]).Text
		if more := len(job.Seeds) - 1; more > 0 {
			name += " and " + english.Number(more) + " more"
		}
	}
	return name + " (" + shortID(digest) + ")"
}

func shortID(digest string) string {
	const shownDigest = 6
	return digest[:min(len(digest), shownDigest)]
}

func isDemo(job store.JobInfo) bool {
	_, name := store.SplitKey(job.Key)
	return name == store.DemoName
}
