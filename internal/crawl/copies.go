package crawl

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// A site often shows one search in several forms. A copy is known by giving the same first page as
// a form that has been asked, which costs one request where asking it in full would cost hundreds.

// copiedForm asks a form one query that another of the site has answered, and returns that other's
// ID if the answer is the same.
func (t *triage) copiedForm(ctx context.Context) (id string, requests int, err error) {
	const maxCompared = 2
	compared := 0
	for _, other := range t.visit.yield.asked {
		best, report := other.triage.best, other.form.Report
		if compared == maxCompared {
			break
		}
		if !best.standsFor(report.Records) {
			continue
		}
		q, ok := sameQuery(other.form.Model, t.form.Model, other.triage.bestQuery, report.Completeness == probe.Proven)
		request, impossible := t.form.Model.Request(q)
		if !ok || impossible != nil {
			continue
		}
		compared++
		answer, err := t.tracedAsk(ctx, probe.Question{Query: q, Page: 1, Request: request})
		requests += answer.Requests
		if err != nil {
			return "", requests, err
		}
		if summaryOf(answer).equals(best) {
			return other.form.ID, requests, nil
		}
	}
	return "", requests, nil
}

// sameQuery writes a query of one form for another. One with more fields may reach more, unless
// there is known to be no more.
func sameQuery(from, to *formmodel.Form, q formmodel.Query, isAll bool) (_ formmodel.Query, ok bool) {
	ours, theirs := visibleFields(to), visibleFields(from)
	if isLoneBox := len(ours) == 1 && len(ours[0].Options) == 0; isLoneBox {
		if len(theirs) == 1 && len(q) == 1 { // two lone boxes are the same, whatever their names
			return formmodel.Query{ours[0].Name: q[theirs[0].Name]}, true
		}
		return q, true
	}
	// A choice that the other lacks, or has otherwise, may lead to other records.
	return q, !slices.ContainsFunc(ours, func(f *formmodel.Field) bool {
		twin := from.Field(f.Name)
		isShared := twin != nil && slices.Equal(twin.Options, f.Options) && slices.Equal(twin.Default, f.Default)
		isPreset := slices.ContainsFunc(f.Default, func(v string) bool { return v != "" })
		return !isShared && (!isAll || isPreset)
	})
}

// pageSummary is enough of an answer's first page to know it again.
type pageSummary struct {
	ids   []string
	total int
	more  bool
}

func summaryOf(a probe.Answer) pageSummary {
	s := pageSummary{total: a.Total, more: a.Next != nil}
	for _, record := range a.Records {
		s.ids = append(s.ids, record.ID)
	}
	return s
}

func (s pageSummary) equals(t pageSummary) bool {
	return slices.Equal(s.ids, t.ids) && s.total == t.total && s.more == t.more
}

// standsFor reports whether two forms that give this page must have the same records. They need not if
// the page states no total and is only a part of what its form gave.
func (s pageSummary) standsFor(records int) bool {
	return s.total != 0 || !s.more && len(s.ids) >= records
}
