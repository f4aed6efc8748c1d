package probe

import (
	"context"
	"errors"
)

// Words is the strategy that puts each of a fixed list of words into a form's main text box, and
// reads every page of the answer.
type Words []string

// Probe asks for the words in their order.
func (w Words) Probe(ctx context.Context, s *Session) error {
	c := readControls(s.Form())
	if len(c.texts) == 0 {
		s.note("the form has no text box to put words in")
		return stopped(NoValue)
	}
	for _, word := range w {
		for _, err := range s.Pages(ctx, with(nil, c.texts[0].Name, word)) {
			if err != nil && !errors.Is(err, ErrImpossible) {
				return err
			}
		}
	}
	return nil
}
