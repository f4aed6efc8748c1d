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

// Misread says that the answers so far were read by selectors that do not fit them.
func (j *Journal) Misread() {
	j.misreadings++
	j.write(misreadingsKey, store.Entry{Text: strconv.Itoa(j.misreadings)})
}

func (j *Journal) recallMisreadings(ctx context.Context) error {
	entry, err := j.recall(ctx, misreadingsKey)
	if entry == nil {
		return err
	}
	if j.misreadings, err = strconv.Atoi(entry.Text); err != nil {
		return fmt.Errorf("the store's count of misread answers is damaged: %w", err)
	}
	return nil
}

// reading names how answers are read now.
func (j *Journal) reading() string {
	if j.selectors == "" && j.misreadings == 0 {
		return ""
	}
	return fmt.Sprint(j.selectors, " ", j.misreadings)
}

// readAlike reports whether an entry's answer would be read the same now.
func (j *Journal) readAlike(entry *store.Entry) bool {
	if entry.Reading == "" && j.misreadings == 0 && j.selectors != "" {
		// It was read without selectors, or in store format 2, which did not name them.
		return entry.Answer.Cause != response.Unrecognised
	}
	return entry.Reading == j.reading()
}
