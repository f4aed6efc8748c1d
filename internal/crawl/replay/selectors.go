package replay

import (
	"context"
	"fmt"
	"strconv"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// The journal has answers as they were read, and not the pages. So an answer is asked for again if the
// recipe's selectors have changed since, or were found not to fit the site.

const misreadingsKey = "misreadings"

// selectorCheck tells whether a stored answer was read in the way that answers are read now.
type selectorCheck struct {
	entries     *entries
	stated      string // the selectors that the recipe states
	misreadings int    // how often selectors have been found not to fit the site, in this run
}

func (s *selectorCheck) noteMisfit() {
	s.misreadings++
	s.entries.write(misreadingsKey, store.Entry{Text: strconv.Itoa(s.misreadings)})
}

func (s *selectorCheck) recall(ctx context.Context) error {
	entry, err := s.entries.recall(ctx, misreadingsKey)
	if entry == nil {
		return err
	}
	if s.misreadings, err = strconv.Atoi(entry.Text); err != nil {
		return fmt.Errorf("the store's count of misread answers is damaged: %w", err)
	}
	return nil
}

// reading names how answers are read now.
func (s *selectorCheck) reading() string {
	if s.stated == "" && s.misreadings == 0 {
		return ""
	}
	return fmt.Sprint(s.stated, " ", s.misreadings)
}

// readAlike reports whether an entry's answer would be read the same now.
func (s *selectorCheck) readAlike(entry *store.Entry) bool {
	if entry.Reading == "" && s.misreadings == 0 && s.stated != "" {
		// It was read without selectors, or in store format 2, which did not name them.
		return entry.Answer.Cause != response.Unrecognised
	}
	return entry.Reading == s.reading()
}
