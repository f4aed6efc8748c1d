package matcher

import (
	"cmp"
	"context"
	"iter"
	"net/url"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// Assignment is a way to fill a form from the table.
type Assignment struct {
	Query formmodel.Query
	Rank  float64
}

// Assignments yields the ways to fill form's matched fields together, best first, down to
// [Table.MinRank]. The values of one row stay together, and count as one value with the least of
// their confidences. If no other field takes one of the most specific attributes, a keyword box
// does. A field that offers none of the table's values keeps its default, unless it is for one of
// those: a dealer without the caller's make has nothing to ask for.
//
// Only the caller's values and confidences count, so learning never changes the sequence.
func (t *Table) Assignments(ctx context.Context, form *formmodel.Form) iter.Seq2[Assignment, error] {
	return func(yield func(Assignment, error) bool) {
		if err := t.Ranking.check(); err != nil {
			yield(Assignment{}, err)
			return
		}
		for assignment := range t.Ranking.combine(t.choices(form)) {
			if err := ctx.Err(); err != nil {
				yield(Assignment{}, err)
				return
			}
			if assignment.Rank < t.MinRank || !yield(assignment, nil) {
				return
			}
		}
	}
}

// choice fills some of a form's fields.
type choice struct {
	query      formmodel.Query
	confidence float64
}

// slot is a field that takes an attribute.
type slot struct {
	attribute *attribute
	speller   *speller
}

// choices returns, for each set of fields that is filled as one, the ways to fill it, best first.
func (t *Table) choices(form *formmodel.Form) [][]choice {
	t.mu.RLock()
	defer t.mu.RUnlock()
	var lists [][]choice
	for _, group := range t.groups(t.slots(form)) {
		lists = append(lists, t.fillings(group))
	}
	return lists
}

// slots returns the places in form that can take one of the caller's values.
func (t *Table) slots(form *formmodel.Form) []slot {
	var slots []slot
	add := func(a *attribute, field *formmodel.Field) {
		s := newSpeller(field)
		if slices.ContainsFunc(a.given, func(e *entry) bool { _, ok := s.spell(e.text); return ok }) {
			slots = append(slots, slot{a, s})
		}
	}
	bound := t.bind(form)
	for _, b := range bound {
		add(b.attribute, b.field)
	}
	for _, field := range form.Fields {
		seeds := t.seedsFor(bound, field)
		if !slices.ContainsFunc(slots, func(s slot) bool { return slices.Contains(seeds, s.attribute) }) {
			for _, a := range seeds {
				add(a, field)
			}
		}
	}
	for _, b := range bound {
		// A select that scripts fill has nothing to offer yet, and rules nothing out.
		if len(b.field.Options) > 1 && len(b.attribute.given) > 0 && slices.Contains(t.seeds(), b.attribute) &&
			!slices.ContainsFunc(slots, func(s slot) bool { return s.attribute == b.attribute }) {
			return nil
		}
	}
	return slots
}

// groups gathers the slots that cannot be filled apart: they share a field, an attribute or a row.
func (t *Table) groups(slots []slot) [][]slot {
	var groups [][]slot
	for _, s := range slots {
		home := -1
		for i, group := range groups {
			if !slices.ContainsFunc(group, func(other slot) bool { return t.together(s, other) }) {
				continue
			}
			if home < 0 {
				home, groups[i] = i, append(group, s)
			} else {
				groups[home], groups[i] = append(groups[home], group...), nil
			}
		}
		if home < 0 {
			groups = append(groups, []slot{s})
		}
	}
	return slices.DeleteFunc(groups, func(group []slot) bool { return group == nil })
}

func (t *Table) together(a, b slot) bool {
	return a.attribute == b.attribute || a.speller.field.Name == b.speller.field.Name ||
		slices.ContainsFunc(t.rows, func(r row) bool { return r[a.attribute] != "" && r[b.attribute] != "" })
}

// fillings returns the distinct ways to fill a group, best first: one for each row, and one for
// each value that is in no row.
func (t *Table) fillings(group []slot) []choice {
	var choices []choice
	inRow := map[*entry]bool{}
	add := func(r row) {
		if c, ok := fill(group, r); ok {
			choices = append(choices, c)
		}
	}
	for _, r := range t.rows {
		add(r)
		for _, s := range group {
			inRow[s.attribute.byText[identity(r[s.attribute])]] = true
		}
	}
	for _, s := range group {
		for _, e := range s.attribute.given {
			if !inRow[e] {
				add(row{s.attribute: e.text})
			}
		}
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(b.confidence, a.confidence) })
	seen := map[string]bool{}
	return slices.DeleteFunc(choices, func(c choice) bool {
		key := url.Values(c.query).Encode()
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// fill puts a row in a group's fields. It fails if the form cannot ask for one of the values; of a
// range, one end is enough.
func fill(group []slot, r row) (choice, bool) {
	c := choice{formmodel.Query{}, 1}
	placed := map[*attribute]bool{}
	for _, s := range group {
		text, ok := r[s.attribute]
		if !ok {
			continue
		}
		c.confidence = min(c.confidence, s.attribute.byText[identity(text)].prior)
		if text, ok = s.speller.spell(text); !ok {
			continue
		}
		name := s.speller.field.Name
		if before := c.query[name]; before != nil { // words for one keyword box
			text = before[0] + " " + text
		}
		c.query[name], placed[s.attribute] = []string{text}, true
	}
	left := slices.ContainsFunc(group, func(s slot) bool { return r[s.attribute] != "" && !placed[s.attribute] })
	return c, len(placed) > 0 && !left
}
