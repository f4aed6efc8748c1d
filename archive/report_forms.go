package archive

import (
	"cmp"
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

const (
	shownForms   = 100 // of each group
	shownFields  = 24
	shownOptions = 4
	shownNotes   = 10
	shownQueries = 10
	shownPaths   = 8 // on a site
)

// formsView has the forms in three groups, each with its most telling first.
type formsView struct {
	Asked, Located, Skipped some[formView]
	Searches                int // how many of them all are search forms
	Queries                 int // that were sent
	bySite                  map[string]siteForms
}

// siteForms is what a site's part of the report needs to know of its search forms.
type siteForms struct {
	pages  some[string]
	suited int // not skipped
}

func (s siteForms) with(form *store.Form) siteForms {
	if form.Skipped == "" {
		s.suited++
	}
	if page := form.Model.Page; !slices.Contains(s.pages.Shown, page) {
		s.pages.add(shownPaths, func() string { return page })
	}
	return s
}

// Total counts the forms of every group.
func (v formsView) Total() int { return v.Asked.Total + v.Located.Total + v.Skipped.Total }

type formView struct {
	id, site string

	Job                         string // whose reading this is, if there are several
	Action, Page                anchor
	Method, Kind, Evidence      string
	Confidence, Relevance       float64
	Search, Matched             bool
	Skipped                     string
	Fields                      some[fieldView]
	Hidden                      int
	Records, Queries, Requests  int
	Estimate                    probe.Estimate
	Stop                        probe.Stop
	Asked, Forbidden, Unchecked bool
	Completeness                probe.Completeness
	Gaps                        some[gapView]
	Grounds                     groundsView
	Notes                       some[string]
	Chart                       *chart
	Best                        some[queryView]
}

// wasAsked is false of a form that was skipped, was only located, or still waits its turn.
func wasAsked(r probe.Report) bool { return r.Requests > 0 || r.Stop != "" }

// Copy reports whether another form has given this one's records, so that its completeness says nothing.
func (f formView) Copy() bool { return f.Stop == probe.Duplicate }

// describeOutcome says how asking ended. A form of the first release has no completeness, and its
// estimate and its claim to be complete were not checked, so they are not repeated.
func (f *formView) describeOutcome(r probe.Report) {
	f.Asked, f.Completeness, f.Gaps = wasAsked(r), store.Completeness(r), first(shownNotes, r.Gaps, newGapView)
	f.Unchecked = r.Completeness == "" && f.Completeness == probe.Unknown
	if f.Unchecked {
		r.Estimate = probe.Estimate{}
	}
	if f.Forbidden = r.Stop == probe.Forbidden && r.Requests == 0; f.Forbidden {
		r.Queries = 0
	}
	f.Records, f.Queries, f.Requests, f.Estimate, f.Stop = r.Records, r.Queries, r.Requests, r.Estimate, r.Stop
	f.Notes, f.Chart = first(shownNotes, r.Notes, long), newChart(r)
	f.Grounds = newGroundsView(r.Evidence, r.Assumptions)
}

type fieldView struct {
	Label, Name, Type, Role, Attribute string
	Required                           bool
	Options                            some[string]
}

type queryView struct {
	Values        some[pair]
	New, Requests int
	Share         float64 // of the best query's gain
}

// readFormsView shows each form once, as the job that got most from it left it. The queries of every job count.
func readFormsView(ctx context.Context, reader store.Reader, jobs []store.JobInfo) (formsView, error) {
	v := formsView{bySite: map[string]siteForms{}}
	fullest, err := fullestReadings(ctx, reader, jobs)
	if err != nil {
		return v, err
	}
	for i, job := range jobs {
		for form, err := range reader.Forms(ctx, store.Filter{Job: job.ID}) {
			if err != nil {
				return v, err
			}
			view := newFormView(form)
			v.Queries += view.Queries
			if best, ok := fullest[form.ID]; ok && best.job != i {
				continue
			}
			if len(jobs) > 1 {
				view.Job = jobLabel(job)
			}
			v.add(form, view)
		}
	}
	return v, nil
}

func (v *formsView) add(form *store.Form, view formView) {
	switch {
	case form.Skipped != "" || view.Forbidden:
		rank(&v.Skipped, view)
	case view.Asked:
		rank(&v.Asked, view)
	default:
		rank(&v.Located, view)
	}
	if view.Search {
		v.Searches++
		v.bySite[form.Site] = v.bySite[form.Site].with(form)
	}
}

// formReading is what one job got from a form.
type formReading struct {
	job     int // its place in the list of jobs
	records int // -1 if it did not ask the form
}

// fullestReadings finds, by a form's ID, the job that got most from it. Of equals it is the one that ran last.
func fullestReadings(ctx context.Context, reader store.Reader, jobs []store.JobInfo) (map[string]formReading, error) {
	fullest := map[string]formReading{}
	if len(jobs) == 1 {
		return fullest, nil // there is no choice to make
	}
	for i, job := range jobs {
		for form, err := range reader.Forms(ctx, store.Filter{Job: job.ID}) {
			if err != nil {
				return nil, err
			}
			reading := formReading{i, form.Report.Records}
			if !wasAsked(form.Report) {
				reading.records = -1
			}
			best, ok := fullest[form.ID]
			if !ok || cmp.Or(reading.records-best.records, job.Updated.Compare(jobs[best.job].Updated)) >= 0 {
				fullest[form.ID] = reading
			}
		}
	}
	return fullest, nil
}

// rank counts a form in its group, and shows it if it is among the most telling.
func rank(group *some[formView], form formView) {
	at := slices.IndexFunc(group.Shown, func(other formView) bool {
		if form.Search != other.Search {
			return form.Search
		}
		return cmp.Or(cmp.Compare(form.Records, other.Records), cmp.Compare(form.Relevance, other.Relevance)) > 0
	})
	if at < 0 {
		at = len(group.Shown)
	}
	group.Shown = slices.Insert(group.Shown, at, form)
	group.Shown = group.Shown[:min(len(group.Shown), shownForms)]
	group.Total++
}

func newFormView(form *store.Form) formView {
	model, r := form.Model, form.Report
	v := formView{
		id: form.ID, site: form.Site,
		Action: linkTo(model.Action), Page: linkTo(model.Page), Method: short(model.Method),
		Kind: short(string(form.Class.Kind)), Confidence: form.Class.Confidence, Evidence: long(form.Class.Reason),
		Search: form.Class.Kind == formmodel.Search, Skipped: long(form.Skipped),
		Relevance: form.Match.Relevance, Matched: len(form.Match.Attributes) > 0,
	}
	v.describeOutcome(r)
	v.Best = first(shownQueries, r.Best, func(g probe.Gain) queryView {
		return queryView{queryPairs(g.Query), g.New, g.Requests, share(g.New, r.Best[0].New)}
	})
	for _, field := range model.Fields {
		if field.Type == "hidden" {
			v.Hidden++
			continue
		}
		v.Fields.add(shownFields, func() fieldView {
			return fieldView{
				Label: short(field.Label), Name: short(field.Name), Type: short(field.Type), Role: string(field.Role),
				Attribute: short(form.Match.Attributes[field.Name]), Required: field.Required,
				Options: first(shownOptions, field.Options, func(o formmodel.Option) string { return short(cmp.Or(o.Label, o.Value)) }),
			}
		})
	}
	return v
}
