package archive

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

const (
	shownJobs  = 20
	shownSeeds = 3
	shownGaps  = 40
)

type jobView struct {
	store.JobInfo
	Digest, Name string
	From         some[anchor]
	Records      int // that it has, of any run
	Standing     standingView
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

type gapView struct{ Where, Text string }

// describeJobs lists the jobs, and says that the store is as complete as the least complete of them.
// A later job does not make up for an earlier one, since it may have asked for less.
func (a *Archive) describeJobs(ctx context.Context, r *report, jobs []store.JobInfo) error {
	var rows []jobRow
	for _, job := range slices.Backward(jobs) {
		v, err := a.jobView(ctx, job)
		if err != nil {
			return err
		}
		r.Jobs.add(shownJobs, func() jobView { return v })
		rows = append(rows, newJobRow(v))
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
		s.Gaps.add(shownGaps, func() gapView { return gapView{jobLabel(job.JobInfo), gap.Text} })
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

// jobView assesses a job from its stored forms and problems, as the summary of its crawl did.
func (a *Archive) jobView(ctx context.Context, job store.JobInfo) (v jobView, err error) {
	v = jobView{JobInfo: job, From: first(shownSeeds, job.Seeds, linkTo)}
	v.Digest, v.Name = store.SplitKey(job.Key)
	v.Name = short(v.Name)
	v.Finished = job.Finished && job.Error == ""
	own := store.Filter{Job: job.ID}
	if v.Records, err = a.reader.Count(ctx, store.Search{Filter: own}); err != nil {
		return v, err
	}
	var forms []store.Form
	located, asked := false, v.Records > 0
	for form, err := range a.reader.Forms(ctx, own) {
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
	for problem, err := range a.reader.Problems(ctx, own) {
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
		Gaps:    first(shownGaps, s.Gaps, newGapView), Retried: store.WorthRetrying(probe.Report{Gaps: s.Gaps}),
	}
	return v, nil
}

func newGapView(gap probe.Gap) gapView { return gapView{Text: long(gap.String())} }

// jobLabel tells a job from the store's others.
func jobLabel(job store.JobInfo) string {
	const shownDigest = 6
	digest, name := store.SplitKey(job.Key)
	if name == "" && len(job.Seeds) > 0 {
		name = linkTo(job.Seeds[0]).Text
	}
	return short(name) + " (" + digest[:min(len(digest), shownDigest)] + ")"
}

func isDemo(job store.JobInfo) bool {
	_, name := store.SplitKey(job.Key)
	return name == store.DemoName
}
