package probe

import (
	"context"
	"errors"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// surveyed is a session as this package's own strategies see it: in regions, and without the form.
type surveyed struct{ *Session }

func (s surveyed) Pages(ctx context.Context, tactic string, purpose ledger.Purpose, region space.Region) iter.Seq2[survey.Page, error] {
	return func(yield func(survey.Page, error) bool) {
		q := question{
			region: region, query: formmodel.Query(s.site.Space.Query(region)), key: s.site.Space.Key(region),
			purpose: purpose, needsRecords: s.onPage != nil,
		}
		s.sender.tactic = tactic
		defer func() { s.sender.tactic = "" }()
		if earlier := s.site.Ledger.Of(q.key); earlier != nil && earlier.End == ledger.Failed {
			s.reader.recovery.pauseBeforeLastTries()
		}
		for page, err := range s.reader.read(ctx, q) {
			if errors.Is(err, ErrImpossible) {
				yield(survey.Page{Observation: s.reader.enterImpossible(q, err)}, nil)
				return
			}
			if s.onPage != nil && err == nil {
				s.onPage(q, page.Outcome)
			}
			records := make([]space.Record, len(page.numbers))
			for i, r := range page.Records[:len(page.numbers)] {
				records[i] = space.Record{Number: page.numbers[i], Title: r.Title, Text: r.Text, Fields: r.Fields}
			}
			more := page.More && page.observed.End == ledger.Unfinished
			if !yield(survey.Page{Observation: page.observed, Records: records, New: page.New, Requests: page.Requests, More: more}, err) {
				return
			}
		}
	}
}

func (s surveyed) Values(ctx context.Context, name string) iter.Seq2[survey.Value, error] {
	return func(yield func(survey.Value, error) bool) {
		field := s.Form().Field(name)
		if field == nil {
			return
		}
		for value, err := range s.Session.Values(ctx, field) {
			if !yield(survey.Value{Text: value.Text, Learned: value.Learned}, err) {
				return
			}
		}
	}
}

func (s surveyed) Assignments(ctx context.Context) iter.Seq2[space.Query, error] {
	return func(yield func(space.Query, error) bool) {
		for assignment, err := range s.Session.Assignments(ctx) {
			if !yield(space.Query(assignment.Query), err) {
				return
			}
		}
	}
}

func (s surveyed) Status() survey.Status {
	sent := s.sender
	return survey.Status{Requests: sent.requests, Fresh: sent.fresh, Answered: sent.answered, Errors: sent.errors, Coverage: s.target.Coverage}
}
