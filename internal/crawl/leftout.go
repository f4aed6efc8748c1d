package crawl

// A limit that keeps a part of a record out makes a note in the form's report. The notes are in the
// journal too, since a resumed crawl does not read again the pages that gave rise to them.

import (
	"context"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

const leftOutKey = "left out"

// noteLeftOut keeps each note once.
func (h *harvest) noteLeftOut(note string) {
	if slices.Contains(h.leftOut, note) {
		return
	}
	h.leftOut = append(h.leftOut, note)
	if h.journal != nil {
		h.Write(store.Entry{Form: h.form.ID, Key: leftOutKey, Text: strings.Join(h.leftOut, "\n")})
	}
}

// recallLeftOut takes up the notes of an earlier visit.
func (h *harvest) recallLeftOut(ctx context.Context) error {
	entry, err := h.visit.durable.Recall(ctx, h.form.ID, leftOutKey)
	if entry != nil {
		h.leftOut = strings.Split(entry.Text, "\n")
	}
	return err
}
