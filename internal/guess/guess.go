// Package guess holds a choice that only a site's behaviour can settle.
//
// Words and class names can rank candidates, but they cannot tell which one works. A form may have
// the buttons "Go" and "Show", of which only the second searches. So the crawl keeps all of them in a
// [Choice], and uses the first until the site contradicts it:
//
//	buttons := guess.Among("Go", "Show")
//	for button, ok := buttons.Current(); ok; button, ok = buttons.Current() {
//		if searches(button) {
//			buttons.Confirm()
//			break
//		}
//		buttons.Refute()
//	}
//
// Whatever may act on a site is left out before the choice is made, since any candidate may be tried.
package guess

import "slices"

// Choice is some candidates, the likeliest first. Its zero value has none.
type Choice[T comparable] struct {
	candidates []T
	confirmed  bool
}

// Among returns a choice of the given candidates, in their order and without repeats.
func Among[T comparable](candidates ...T) Choice[T] {
	var c Choice[T]
	for _, candidate := range candidates {
		c.Add(candidate)
	}
	return c
}

// Settled returns a choice of one, for something that a page or a recipe states.
func Settled[T comparable](only T) Choice[T] {
	return Choice[T]{candidates: []T{only}, confirmed: true}
}

// Current is the candidate to use. It reports false if none is left.
func (c *Choice[T]) Current() (T, bool) {
	if len(c.candidates) == 0 {
		var none T
		return none, false
	}
	return c.candidates[0], true
}

// Candidates are those that have not been refuted, the current one first.
func (c *Choice[T]) Candidates() []T { return slices.Clone(c.candidates) }

// Confirmed reports whether the site has borne the current candidate out.
func (c *Choice[T]) Confirmed() bool { return c.confirmed }

// Add puts a candidate last, unless the choice has it already.
func (c *Choice[T]) Add(candidate T) {
	if !slices.Contains(c.candidates, candidate) {
		c.candidates = append(c.candidates, candidate)
	}
}

// Prefer puts a candidate first, because something new speaks for it. It has yet to be confirmed.
func (c *Choice[T]) Prefer(candidate T) {
	others := slices.DeleteFunc(c.Candidates(), func(other T) bool { return other == candidate })
	c.candidates, c.confirmed = slices.Insert(others, 0, candidate), false
}

// Confirm notes that the site has borne the current candidate out.
func (c *Choice[T]) Confirm() { c.confirmed = len(c.candidates) > 0 }

// Refute drops the current candidate, so that the runner-up takes its place.
func (c *Choice[T]) Refute() {
	if len(c.candidates) > 0 {
		c.candidates, c.confirmed = c.candidates[1:], false
	}
}
