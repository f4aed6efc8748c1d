package probe

import (
	"context"
	"errors"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/source"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// Adaptive is the default strategy. It tries to get every record for the fewest requests.
//
// It looks first for a query that matches everything, splits it if the site shows only some of the matches,
// and checks that nothing was missed. If there is no such query, it asks for the caller's values and for
// words from the records so far, whichever brings more for a request, until little is left. If the form's
// recipe states what to go through, it asks for that instead.
type Adaptive struct{}

// Probe asks until little is left to find.
func (Adaptive) Probe(ctx context.Context, s *Session) error { return s.onTrial(ctx, s.askEverything) }

func (s *Session) askEverything(ctx context.Context) error {
	for _, axis := range s.guide.each {
		if err := s.state(ctx, axis); err != nil {
			return err
		}
	}
	err := s.covering().Everything(ctx)
	if _, isStop := errors.AsType[stopped](err); s.sender.end == nil && (err == nil || isStop) {
		s.learned = confirmed(s.cover.Confirmed())
		s.learned.Button = s.submitter.buttons.confirmedLabel(s.submitter.form)
	}
	return err
}

// state narrows the space to what an axis of the recipe lists.
func (s *Session) state(ctx context.Context, axis fit.Axis) error {
	if axis.Each.Table {
		for value, err := range s.Values(ctx, axis.Field) {
			if err != nil {
				return err
			}
			if !value.Learned {
				axis.Values = append(axis.Values, value.Text)
			}
		}
		if len(axis.Values) == 0 {
			s.Note("the table has no value for %q", source.Label(axis.Field))
			return stopped(NoValue)
		}
	}
	source.State(s.site.Space, axis, s.today)
	s.tree.Stated = true
	return nil
}

// Task is the strategy for a caller who wants only what their table describes, such as Toyotas near
// one postal code. It asks for [Session.Assignments], best first, or if there are none for
// [Session.Values], one field at a time. If the site shows only some of a query's matches, the query is split.
type Task struct{}

// Probe asks for each of the value source's queries.
func (Task) Probe(ctx context.Context, s *Session) error {
	var fields []string
	for _, field := range s.Form().Fields {
		if field.Type != "hidden" && !slices.Contains(fields, field.Name) {
			fields = append(fields, field.Name)
		}
	}
	return s.covering().Table(ctx, fields)
}

// Words is the strategy that puts each of a fixed list of words into a form's main text box, and
// reads every page of the answer.
type Words []string

// Probe asks for the words in their order.
func (w Words) Probe(ctx context.Context, s *Session) error {
	boxes := s.site.Space.Boxes
	if len(boxes) == 0 {
		s.Note("the form has no text box to put words in")
		return stopped(NoValue)
	}
	box := boxes[max(0, slices.IndexFunc(boxes, func(b *space.Box) bool { return !b.ForCodes }))]
	s.sender.tactic = "the given words"
	for _, word := range w {
		for _, err := range s.Pages(ctx, formmodel.Query{box.Name: {word}}) {
			if err != nil && !errors.Is(err, ErrImpossible) {
				return err
			}
		}
	}
	return nil
}
