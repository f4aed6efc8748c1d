package planner

import (
	"context"
	"errors"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// Words asks the main box for each word, in their order.
func Words(ctx context.Context, s Session, words []string) error {
	c := readControls(s.Form())
	if len(c.texts) == 0 {
		s.Note("the form has no text box to put words in")
		return NoValue
	}
	for _, word := range words {
		for _, err := range s.Pages(ctx, "the given words", Needed, query.With(nil, c.texts[0].Name, word)) {
			if err != nil && !errors.Is(err, ErrImpossible) {
				return err
			}
		}
	}
	return nil
}
