package crawl

// A limit that keeps a part of a record out makes a note in the form's report. The notes are in the
// journal too, since a resumed crawl does not read again the pages that gave rise to them.

import (
	"context"
	"slices"
	"strings"
)

const leftOutKey = "left out"

// leftOutNotes has a note for each such limit that a form's records have met.
type leftOutNotes struct {
	*activeForm
	notes []string
}

// add keeps each note once.
func (l *leftOutNotes) add(note string) {
	if slices.Contains(l.notes, note) {
		return
	}
	l.notes = append(l.notes, note)
	l.keepState(leftOutKey, strings.Join(l.notes, "\n"))
}

// recall takes up the notes of an earlier visit.
func (l *leftOutNotes) recall(ctx context.Context) error {
	entry, err := l.recallState(ctx, leftOutKey)
	if entry != nil {
		l.notes = strings.Split(entry.Text, "\n")
	}
	return err
}
