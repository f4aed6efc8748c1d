package archive

import (
	"context"
	"io"
	"iter"
	"strings"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A refresh keeps what it found new, changed or gone. This file reads those changes and exports them.

// Revision is a record that a refresh found new, changed or gone, as its Change says. One that is gone
// is as it was last read.
type Revision struct {
	hiddenweb.Result
	// Before is what a changed record was. It is nil for the others.
	Before *response.Record `json:"before,omitempty"`
}

// Changes streams what each job's latest refresh has found, in the order it was found. A record comes once
// for each job that found a change in it, and a job that was never refreshed has none. A changed record
// passes the filter if it does so now or did before. An error ends the sequence.
func (a *Archive) Changes(ctx context.Context, filter Filter) iter.Seq2[*Revision, error] {
	return func(yield func(*Revision, error) bool) {
		if a.reader == nil {
			yield(nil, errNoStore)
			return
		}
		wanted := filter.stored()
		for stored, err := range a.reader.Changes(ctx, wanted, "") {
			if err != nil {
				yield(nil, err)
				return
			}
			revision := &Revision{Result: hiddenweb.Result(stored.Result)}
			if stored.Change == hiddenweb.Changed {
				stored.Before.ID, revision.Before = stored.ID, &stored.Before
			}
			isWanted := wanted.HasFields(stored.Fields) || wanted.HasFields(stored.Before.Fields)
			if isWanted && !yield(revision, nil) {
				return
			}
		}
	}
}

// WriteChangesJSONLines writes [Archive.Changes] as the lines that a refresh prints. That of a changed
// record also has "before".
func (a *Archive) WriteChangesJSONLines(ctx context.Context, w io.Writer, filter Filter) (Tally, error) {
	return writeJSONLines(w, a.Changes(ctx, filter))
}

// WriteChangesCSV writes [Archive.Changes] as [Archive.WriteCSVColumns] does records, with two more columns
// in front: change, and before, which has a line like "Status: Pending" for each old value that differs.
// Without names it writes every column.
func (a *Archive) WriteChangesCSV(ctx context.Context, w io.Writer, filter Filter, names []string) (Tally, error) {
	changes := a.Changes(ctx, filter)
	records := func(yield func(*hiddenweb.Result, error) bool) {
		for change, err := range changes {
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(&change.Result, nil) {
				return
			}
		}
	}
	own := []string{"change", "before"}
	columns, err := columnsFor(records, own...)
	if err != nil {
		return Tally{}, err
	}
	table := csvTable[*Revision]{header: append(own, columns.header...), rows: changes, cells: func(r *Revision) []string {
		return append([]string{string(r.Change), beforeCell(r)}, columns.cells(&r.Result)...)
	}}
	return table.writeColumns(w, names, func(r *Revision) []response.Link { return r.Links })
}

func beforeCell(r *Revision) string {
	if r.Before == nil {
		return ""
	}
	var lines []string
	for _, d := range differences(*r.Before, r.Record) {
		lines = append(lines, d.name+": "+d.was)
	}
	return strings.Join(lines, "\n")
}
