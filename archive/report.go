package archive

import (
	"context"
	"io"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
)

// How much a report shows, whatever the size of the crawl. It says how much it leaves out.
const (
	unfolded      = 8 // of a long list; the rest takes a click
	sampleRecords = 6 // or two from each sampled form, if that is more
	sampledForms  = 6
)

// reporter makes the report. Each section is read in a file of its own, such as report_forms.go.
type reporter struct {
	reader    store.Reader
	rewording *strings.Replacer // for the crawl's own messages; may be nil
}

func (rep reporter) write(ctx context.Context, w io.Writer) error {
	jobs, err := readJobs(ctx, rep.reader)
	if err != nil {
		return err
	}
	r, err := rep.read(ctx, jobs)
	if err != nil {
		return err
	}
	page, err := rep.render(r)
	if err != nil {
		return err
	}
	_, err = w.Write(page)
	return err
}

// report is what the page shows. Its texts are clipped, so that it keeps nothing large alive.
type report struct {
	Served          bool // by the handler, so it has a search box
	Title           string
	Records         int // that an export has
	Standing        standingView
	Demo            bool
	Jobs            some[jobView] // latest first
	Requests, Pages int           // summed over the jobs
	Fleet           fleetView
	Changes         changesView
	Forms           formsView
	Sample          []recordView
	Sites           some[siteView]
	NotBegun        some[string] // the sites of seeds
	Leads           int          // the other sites that were not begun, summed over the jobs
	Problems        problemsView
}

// some is the part of a list that is shown.
type some[T any] struct {
	Shown []T
	Total int
}

// More is how many are left out.
func (s some[T]) More() int { return s.Total - len(s.Shown) }

// Head is what is shown at once, and Tail what is folded away.
func (s some[T]) Head() []T { return s.Shown[:min(len(s.Shown), unfolded)] }
func (s some[T]) Tail() []T { return s.Shown[len(s.Head()):] }

// add counts an item, and shows it while fewer than limit are shown.
func (s *some[T]) add(limit int, view func() T) {
	if s.Total++; len(s.Shown) < limit {
		s.Shown = append(s.Shown, view())
	}
}

// first shows the first items of a list.
func first[S, T any](limit int, items []S, view func(S) T) some[T] {
	s := some[T]{Total: len(items)}
	for _, item := range items[:min(limit, len(items))] {
		s.Shown = append(s.Shown, view(item))
	}
	return s
}

// read gathers all that the page shows of some jobs.
func (rep reporter) read(ctx context.Context, jobs []store.JobInfo) (*report, error) {
	r := new(report)
	var err error
	if r.Records, err = rep.reader.Count(ctx, store.Search{}); err != nil {
		return nil, err
	}
	if err := r.describeJobs(ctx, rep.reader, jobs); err != nil {
		return nil, err
	}
	changes := changePages{rep.reader}
	if r.Changes, err = changes.overview(ctx, selection{}, jobs, reportedChanges); err != nil {
		return nil, err
	}
	if r.Forms, err = readFormsView(ctx, rep.reader, jobs); err != nil {
		return nil, err
	}
	if r.Sample, err = rep.sample(ctx, r.Forms.Asked.Shown); err != nil {
		return nil, err
	}
	pages := pageOutcomes{servedTo: map[string]int64{}}
	if r.Sites, err = readSiteViews(ctx, rep.reader, jobs, r.Forms.bySite, &pages); err != nil {
		return nil, err
	}
	if r.Problems, err = readProblemsView(ctx, rep.reader, jobs, pages); err != nil {
		return nil, err
	}
	r.Problems.AtLeast = r.Problems.AtLeast || r.Sites.More() > 0 && r.Problems.Total > 0
	r.Title = r.headline()
	return r, nil
}

// sample takes the first records of the forms that gave most.
func (rep reporter) sample(ctx context.Context, forms []formView) ([]recordView, error) {
	var filters []store.Filter
	for _, form := range forms[:min(len(forms), sampledForms)] {
		if form.Records > 0 {
			filters = append(filters, store.Filter{Site: form.site, Form: form.id})
		}
	}
	if len(filters) == 0 { // a form's report may lag behind its records
		filters = []store.Filter{{}}
	}
	var sample []recordView
	for _, filter := range filters {
		wanted := max(sampleRecords/len(filters), 2)
		for record, err := range rep.reader.Records(ctx, filter) {
			if err != nil {
				return nil, err
			}
			sample = append(sample, newRecordView(record))
			if wanted--; wanted == 0 {
				break
			}
		}
	}
	return sample, nil
}

// headline says what the crawl got, and where.
func (r *report) headline() string {
	where := english.Count(r.Sites.Total, "site")
	if r.Sites.Total == 1 {
		where = r.Sites.Shown[0].Name
	}
	switch {
	case r.Sites.Total == 0:
		return "Nothing crawled yet"
	case r.Records > 0:
		return english.Count(r.Records, "record") + " from " + where
	case r.Forms.Asked.Total == 0 && r.Forms.Located.Total > 0:
		return english.Count(r.Forms.Located.Total, "suitable form") + " on " + where
	}
	return "No records from " + where
}
