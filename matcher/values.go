package matcher

import (
	"context"
	"iter"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/leftout"
)

// Values yields what the table has for field: the caller's values and then the learned ones, each
// best first. For a field with options, each Text is an option's value. A keyword box that is no
// attribute gets the caller's values of the most specific attributes.
func (t *Table) Values(ctx context.Context, form *formmodel.Form, field *formmodel.Field) iter.Seq2[Value, error] {
	return func(yield func(Value, error) bool) {
		speller := newSpeller(field)
		seen := map[string]bool{}
		for _, v := range t.valuesFor(form, field) {
			if err := ctx.Err(); err != nil {
				yield(Value{}, err)
				return
			}
			spelled, ok := speller.spell(v.Text)
			if !ok && !v.Learned {
				leftout.Note(ctx, v.Text)
			}
			if !ok || seen[spelled] {
				continue
			}
			v.Text, seen[spelled] = spelled, true
			if !yield(v, nil) {
				return
			}
		}
	}
}

func (t *Table) valuesFor(form *formmodel.Form, field *formmodel.Field) []Value {
	t.mu.RLock()
	defer t.mu.RUnlock()
	bound := t.bind(form)
	var given, learned []Value
	for _, a := range t.seedsFor(bound, field) {
		given = append(given, bestFirst(a.given)...)
	}
	for _, a := range t.attributesOf(bound, field) {
		given, learned = append(given, bestFirst(a.given)...), append(learned, bestFirst(a.learned)...)
	}
	return slices.Concat(given, learned)
}

// boundTo returns the caller's attributes that field takes.
func boundTo(bound []binding, field *formmodel.Field) []*attribute {
	var out []*attribute
	for _, b := range bound {
		if b.field.Name == field.Name {
			out = append(out, b.attribute)
		}
	}
	return out
}

// attributesOf returns the caller's attributes that field takes, or else the learned one of its name.
func (t *Table) attributesOf(bound []binding, field *formmodel.Field) []*attribute {
	if given := boundTo(bound, field); given != nil || !takesValues(field) {
		return given
	}
	for _, name := range []string{field.Label, lastPart(field.Name)} {
		if a := t.learned.byKey[parseLabel(name).key()]; a != nil {
			return []*attribute{a}
		}
	}
	return nil
}

// seedsFor returns the table's seeds if field is a keyword box that is none of the caller's attributes.
func (t *Table) seedsFor(bound []binding, field *formmodel.Field) []*attribute {
	if field.Role != formmodel.RoleKeyword || boundTo(bound, field) != nil {
		return nil
	}
	return t.seeds()
}
