// Package private lets a public type carry a part that only this module's packages can reach.
//
// Go has no visibility between "this package" and "everyone". Without this, whatever one of our
// packages hands to another on a public type would be exported, and so promised to every user.
// The public type embeds a [Part] under an unexported name:
//
//	type Judgement struct {
//		Verdict Verdict
//		crawlNotes
//	}
//
//	type crawlNotes = private.Part[handoff.Notes]
//
// Any package of ours then reads and writes the part as private.Of(&judgement). It is copied with
// the value, its zero value is ready, and encoding/json passes over it.
package private

// Part holds a T inside the type that embeds it.
type Part[T any] struct {
	value T //nolint:unused // Of reaches it through a generic interface, which the linter cannot follow.
}

//nolint:unused // As above.
func (p *Part[T]) part() *T { return &p.value }

// Of returns the part of a value whose type embeds a [Part].
func Of[T any](owner interface{ part() *T }) *T { return owner.part() }
