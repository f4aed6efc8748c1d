package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/text/sheet"
)

const (
	maxHeldRows = 200 // that may wait for a run's first match
	maxControls = 3   // stored matches that are asked for again, to get one
)

// lookupRun asks for the rows in turn, and prints their lines in the same order.
//
// A site may say "no match" in words that we do not know. The search understands such a page only once it has had
// a match to compare with. Until then, a row without an answer is held back with those after it, to be asked again.
type lookupRun struct {
	search   *hiddenweb.Search
	input    *lookupInput
	columns  map[string]int // by the headings that name fields
	kept     answers
	out      *json.Encoder
	progress *progress
	tally    *lookupTally

	hasMatched  bool              // the site has given records in this run
	storedMatch map[string]string // a query that had records in an earlier run
	controls    int               // how many of those have been asked
	held        []*lookupLine
}

// lookupLine is a line of the output.
type lookupLine struct {
	Input inputRow `json:"input"`
	hiddenweb.Lookup

	isUnanswered bool
	isStored     bool
}

func (r *lookupRun) all(ctx context.Context) error {
	err := r.askRows(ctx)
	return cmp.Or(err, r.print(len(r.held)))
}

func (r *lookupRun) askRows(ctx context.Context) error {
	for row, err := range r.input.Rows() {
		if err != nil {
			return fmt.Errorf("%s: %w", r.input.name, err)
		}
		line := &lookupLine{Input: inputRow{r.input.Header, row}}
		if err := r.answer(ctx, line); err != nil {
			return err
		}
		r.held = append(r.held, line)
		if err := r.release(ctx); err != nil {
			return err
		}
		r.progress.update(r.tally.done(), r.tally.Rows, r.tally.String)
	}
	return nil
}

// release prints the lines that have nothing more to wait for.
func (r *lookupRun) release(ctx context.Context) error {
	first := slices.IndexFunc(r.held, func(line *lookupLine) bool { return line.isUnanswered })
	if first < 0 {
		return r.print(len(r.held))
	}
	// In a resumed run, every row that matches may be in the store.
	if !r.hasMatched && r.storedMatch != nil && r.controls < maxControls {
		r.controls++
		if _, err := r.ask(ctx, r.storedMatch); stopsRun(err) {
			return err
		}
		r.storedMatch = nil
	}
	if !r.hasMatched {
		return r.print(max(first, len(r.held)-maxHeldRows))
	}
	for _, line := range r.held {
		if line.isUnanswered {
			if err := r.answer(ctx, line); err != nil {
				return err
			}
		}
	}
	return r.print(len(r.held))
}

// answer fills in a line, from the store or else from the site. An error ends the run.
func (r *lookupRun) answer(ctx context.Context, line *lookupLine) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	values := map[string]string{}
	for heading, column := range r.columns {
		values[heading] = line.Input.line.Cell(column)
	}
	stored, err := r.kept.recall(ctx, values)
	if err != nil {
		return err
	}
	if stored != nil {
		if line.Lookup, line.isStored = *stored, true; len(stored.Records) > 0 {
			r.storedMatch = values
		}
		return nil
	}
	found, err := r.ask(ctx, values)
	if stopsRun(err) {
		return fmt.Errorf("stopped at %s: %w", r.input.name, sheet.AtLine(line.Input.line.Number, err))
	}
	line.Lookup, line.isUnanswered = found, errors.Is(err, hiddenweb.ErrNoAnswer) && !r.hasMatched
	return r.kept.keep(ctx, values, found)
}

func (r *lookupRun) ask(ctx context.Context, values map[string]string) (hiddenweb.Lookup, error) {
	found, err := r.search.Ask(ctx, values)
	r.tally.Requests += found.Requests
	r.hasMatched = r.hasMatched || len(found.Records) > 0
	return found, err
}

// stopsRun is false for an error that concerns one row alone. Each row has a budget of its own.
func stopsRun(err error) bool {
	ofOneRow := []error{nil, hiddenweb.ErrQuery, hiddenweb.ErrNoAnswer}
	return !slices.ContainsFunc(ofOneRow, func(kind error) bool { return errors.Is(err, kind) })
}

// print writes the first n of the held lines.
func (r *lookupRun) print(n int) error {
	lines := r.held[:n]
	r.held = r.held[n:]
	for _, line := range lines {
		line.Cause = withFlags(line.Cause)
		if err := r.out.Encode(line); err != nil {
			return err
		}
		r.tally.add(line)
	}
	return nil
}

// lookupTally counts the lines that were printed. It is also the file of --summary.
type lookupTally struct {
	Rows     int `json:"rows"` // of the input
	Found    int `json:"found"`
	NotFound int `json:"not_found"`
	Partial  int `json:"partial"`
	Failed   int `json:"failed"`
	Stored   int `json:"stored"`   // of those, the ones that the store answered
	Requests int `json:"requests"` // without those that found the form
}

func (t *lookupTally) add(line *lookupLine) {
	switch line.Status {
	case hiddenweb.LookupFound:
		t.Found++
	case hiddenweb.LookupNotFound:
		t.NotFound++
	case hiddenweb.LookupPartial:
		t.Partial++
	case hiddenweb.LookupFailed:
		t.Failed++
	}
	if line.isStored {
		t.Stored++
	}
}

func (t *lookupTally) done() int { return t.Found + t.NotFound + t.Partial + t.Failed }

func (t *lookupTally) String() string {
	return fmt.Sprintf("%s of %s: %s found, %s not found, %s partial, %s failed; %s", number(t.done()), count(t.Rows, "row"),
		number(t.Found), number(t.NotFound), number(t.Partial), number(t.Failed), count(t.Requests, "request"))
}

func (t *lookupTally) closing() string {
	if t.Stored == 0 {
		return t.String() + "."
	}
	return fmt.Sprintf("%s.\nThe store answered %s. --restart asks for all again.", t, count(t.Stored, "row"))
}
