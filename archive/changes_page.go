package archive

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

const (
	reportedChanges  = 10 // of each kind
	shownDifferences = 8  // in a list; the record's own page has the rest
)

// changePages shows what refreshes have found: the overview in the report, and the handler's list of each kind.
type changePages struct{ reader store.Reader }

// changesView is what the latest refreshes of some jobs found.
type changesView struct {
	Served, Paged bool
	Refreshed     int // jobs
	Unknown       int // of those, whose changes were not kept
	Unsettled     int // of those, that may not have seen the whole site
	Counts        store.ChangeCounts
	Lists         []changeList
}

// Counted reports whether the counts say anything.
func (v changesView) Counted() bool { return v.Refreshed > v.Unknown }

// Linked is the view with links to the handler's pages, if it is served.
func (v changesView) Linked(served bool) changesView {
	v.Served = served
	return v
}

// changeList is the records with one kind of change.
type changeList struct {
	some[changeRow]
	Kind    store.Change
	Heading string
	All     string // the address of the whole list
}

type changeRow struct {
	Title              anchor
	Page, Job, Summary string
	Sides              some[sideBySide]
}

// changesAddress is that of a page of changes. It leaves out what is empty.
func changesAddress(job string, kind store.Change, page int) string {
	query := url.Values{"view": {"changes"}}
	if job != "" {
		query.Set("job", job)
	}
	if kind != "" {
		query.Set("change", string(kind))
	}
	if page > 1 {
		query.Set("page", strconv.Itoa(page))
	}
	return "?" + query.Encode()
}

// overview counts the changes of the jobs, and shows the first of each kind. They are all the
// archive's jobs, or the one that the selection names.
func (c changePages) overview(ctx context.Context, s selection, jobs []store.JobInfo, shown int) (v changesView, err error) {
	for _, job := range jobs {
		if job.Run == 0 {
			continue
		}
		v.Refreshed++
		v.Counts.New += job.Changes.New
		v.Counts.Changed += job.Changes.Changed
		v.Counts.Gone += job.Changes.Gone
		if job.Changes.Unknown {
			v.Unknown++
		}
		view, err := readJobView(ctx, c.reader, job)
		if err != nil {
			return v, err
		}
		if view.Standing.Completeness == probe.Incomplete {
			v.Unsettled++
		}
	}
	list := func(kind store.Change, heading string, total int) changeList {
		return changeList{some[changeRow]{Total: total}, kind, heading, changesAddress(s.Job, kind, 1)}
	}
	v.Lists = []changeList{list(store.New, "New", v.Counts.New), list(store.Changed, "Changed", v.Counts.Changed), list(store.Gone, "Gone", v.Counts.Gone)}
	for i := range v.Lists {
		if err := c.fill(ctx, &v.Lists[i], jobs, 0, shown); err != nil {
			return v, err
		}
	}
	return v, nil
}

// fill shows up to limit rows of a list, after the first skip.
func (c changePages) fill(ctx context.Context, list *changeList, jobs []store.JobInfo, skip, limit int) error {
	if list.Total == 0 || limit == 0 {
		return nil
	}
	var filter store.Filter
	if len(jobs) == 1 {
		filter.Job = jobs[0].ID
	}
	for change, err := range c.reader.Changes(ctx, filter, list.Kind) {
		if err != nil {
			return err
		}
		at := slices.IndexFunc(jobs, func(job store.JobInfo) bool { return job.ID == change.Job })
		if skip--; skip >= 0 || at < 0 { // a job may have begun since the jobs were listed
			continue
		}
		row := newChangeRow(change, jobs[at])
		if len(jobs) > 1 {
			row.Job = jobLabel(jobs[at])
		}
		if list.Shown = append(list.Shown, row); len(list.Shown) == limit {
			break
		}
	}
	list.Total = max(list.Total, len(list.Shown))
	return nil
}

func newChangeRow(r *store.Revision, job store.JobInfo) changeRow {
	digest, _ := store.SplitKey(job.Key)
	row := changeRow{
		Title: anchor{linkTo(r.URL).Href, cmp.Or(short(r.Title), "Untitled")},
		Page:  selection{Job: digest}.With("record", r.ID) + "&from=" + origin(&r.Result),
	}
	if r.Change == store.Changed {
		row.Sides = sides(r.Before, r.Record, shownDifferences, longText)
	} else {
		row.Summary = short(strings.TrimPrefix(r.Text, r.Title+" "))
	}
	return row
}

// changesPage is the overview of changes, or one page of those of a kind.
type changesPage struct {
	changesView
	Title, Job     string
	Kind           store.Change // empty in the overview
	OfKind         changesView  // with only the list of that kind
	Overview       string
	First, Last    int // of the rows, from 1
	Previous, Next string
}

// page renders the overview, or one page of the changes of a kind.
func (c changePages) page(ctx context.Context, job string, kind store.Change, page int) ([]byte, error) {
	s := selection{Job: job}
	search, jobs, err := s.search(ctx, c.reader)
	if err != nil {
		return nil, err
	}
	p := &changesPage{Kind: kind, Overview: changesAddress(job, "", 1)}
	if job != "" {
		jobs = slices.DeleteFunc(jobs, func(other store.JobInfo) bool { return other.ID != search.Filter.Job })
		p.Job = jobLabel(jobs[0])
	}
	shown := reportedChanges
	if kind != "" {
		shown = 0
	}
	if p.changesView, err = c.overview(ctx, s, jobs, shown); err != nil {
		return nil, err
	}
	p.Served, p.Paged, p.Title = true, kind != "", p.headline()
	if !p.Paged {
		return render("changes", p)
	}
	at := slices.IndexFunc(p.Lists, func(list changeList) bool { return list.Kind == kind })
	if at < 0 {
		return nil, notFound(fmt.Sprintf("A change is new, changed or gone, and not %q.", short(string(kind))))
	}
	list := p.Lists[at]
	pages := (list.Total + rowsPerPage - 1) / rowsPerPage
	page = max(min(page, pages), 1)
	skip := (page - 1) * rowsPerPage
	if err := c.fill(ctx, &list, jobs, skip, rowsPerPage); err != nil {
		return nil, err
	}
	p.OfKind = changesView{Served: true, Paged: true, Lists: []changeList{list}}
	p.First, p.Last = skip+1, skip+len(list.Shown)
	if page > 1 {
		p.Previous = changesAddress(job, kind, page-1)
	}
	if page < pages {
		p.Next = changesAddress(job, kind, page+1)
	}
	return render("changes", p)
}

func (v changesView) headline() string {
	total := v.Counts.New + v.Counts.Changed + v.Counts.Gone
	switch {
	case v.Refreshed == 0:
		return "No refresh yet"
	case total > 0:
		return english.Count(total, "change")
	case v.Unknown+v.Unsettled > 0:
		return "No change is known"
	}
	return "No change found"
}
