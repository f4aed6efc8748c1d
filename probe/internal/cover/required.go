package cover

import (
	"context"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// Some searches answer nothing until a field is filled, such as a postal code. Its values come from the caller's
// table, and the search is then gone through once for each of them.

// requirements fills the fields that a search insists on, whether its markup or its complaints say so.
type requirements struct {
	search
	nearby *nearbyPlaces

	guessed    []string // the labels of those that have no value, and are filled with words
	triedCodes bool
	forTable   bool // only the table's values are wanted, so no others need be thought of
}

// fill gives every required box a value, or ends the session and names those that have none.
func (r *requirements) fill(ctx context.Context) error {
	s := r.site.Space
	r.site.OnRefusal = r.answerComplaint
	var missing []string
	for _, box := range slices.Clone(s.Boxes) {
		if !box.Required || box == s.Main || box.Stated > 0 {
			continue
		}
		filled, err := r.require(ctx, box)
		switch {
		case err != nil:
			return err
		case filled:
		case !box.ForCodes && (s.Main == nil || !s.Main.Required):
			s.Promote(box)
			r.guessed = append(r.guessed, box.Label)
		default:
			missing = append(missing, box.Label)
		}
	}
	return r.lacks(missing...)
}

// walkIfNumbered goes through a search whose only field is a required number, for which the caller has no values.
func (r *requirements) walkIfNumbered(ctx context.Context) (isWalked bool, err error) {
	s := r.site.Space
	hasLoneRequiredBox := len(s.Boxes) == 1 && s.Boxes[0].Required && !s.CanNarrow()
	if !hasLoneRequiredBox || r.tree.Stated {
		return false, nil
	}
	for _, err := range r.site.Values(ctx, s.Boxes[0].Name) {
		return false, err // the caller has at least one value, so its values are asked instead
	}
	numbers, ok := seriesOf(s.Boxes[0])
	if !ok {
		return false, nil
	}
	if isWalked, err = numbers.walk(ctx, r.site, r.tree); isWalked {
		r.tree.addRoot(space.Region{})
	}
	return isWalked, err
}

// require makes a preset of a box, with the value source's values, and reports whether there are any.
func (r *requirements) require(ctx context.Context, box *space.Box) (bool, error) {
	const maxValues = 1000 // a value source may have no end
	var values []string
	for value, err := range r.site.Values(ctx, box.Name) {
		if err != nil {
			return false, err
		}
		if values = append(values, value.Text); len(values) == maxValues {
			break
		}
	}
	if len(values) == 0 {
		return false, nil
	}
	// Another number shows whether the box narrows anything.
	if only := values[0]; len(values) == 1 && isNumber(only) && !r.forTable {
		values = append(values, string('0'+(only[0]-'0'+4)%9+1)+only[1:])
	}
	list := space.ListOf(box.Field, values)
	list.Required, list.Endless, list.Stated = true, true, r.forTable
	r.site.Space.Require(list)
	r.nearby.watch(list)
	return true, nil
}

// answerComplaint fills a field that the site complained of, though the page did not mark it as required. It
// reports whether the query is worth sending again.
func (r *requirements) answerComplaint(ctx context.Context, a survey.Answer) (again bool, err error) {
	s := r.site.Space
	if r.site.Found() > 0 || a.Region.Bound(a.Blamed) != nil {
		return false, nil
	}
	// A list is cut by before any word is asked, so a complaint of one now means that both are needed.
	if at := slices.IndexFunc(s.Lists, func(l *space.List) bool { return l.Name == a.Blamed }); at >= 0 && a.Purpose == ledger.Sample {
		s.Require(s.Lists[at])
		return true, nil
	}
	box := s.Box(a.Blamed)
	if box == nil || box == s.Main {
		return r.tryCodes(ctx, a)
	}
	filled, err := r.require(ctx, box)
	switch {
	case err != nil || filled:
		return filled, err
	case box.ForCodes:
		return false, r.lacks(box.Label)
	}
	r.guessed = appendNew(r.guessed, box.Label)
	return false, nil
}

// tryCodes takes a box such as a postal code to be required, when the empty query is refused without it.
func (r *requirements) tryCodes(ctx context.Context, a survey.Answer) (filled bool, err error) {
	if r.triedCodes || len(a.Region.Bounds()) > 0 {
		return false, nil
	}
	r.triedCodes = true
	for _, box := range r.site.Space.Boxes {
		if box.ForCodes {
			if filled, err = r.require(ctx, box); filled || err != nil {
				break
			}
		}
	}
	return filled, err
}

// explainNothingFound names the fields whose values could only be guessed, if there are any.
func (r *requirements) explainNothingFound() error { return r.lacks(r.guessed...) }

func (r *requirements) lacks(labels ...string) error {
	for _, label := range labels {
		r.site.Note("the required field %q has no value: add it to the table", label)
	}
	if len(labels) > 0 {
		return survey.NoValue
	}
	return nil
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
