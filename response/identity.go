package response

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
	"github.com/hiddenweb-go/hiddenweb/response/internal/identity"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
)

// This file hands records to package identity for their IDs, and then applies the caller's key.

// Identify returns an ID for a record that has none, such as one that a caller's own judge has made. It comes from
// the record's URL, less session, tracking and search parameters. Without a URL, it comes from the record's content.
func Identify(r Record) string { return identity.Of(r.row()) }

// withIDs gives records their IDs, and drops those that the page lists again.
func withIDs(x *Exchange, records []Record, key []string) []Record {
	identify(x, records, key, nil)
	return distinct(records)
}

// identify sets the records' IDs: from the caller's key, else from the link, else from the content.
// lists tells which of the page's lists each record is in, and may be nil.
func identify(x *Exchange, records []Record, key []string, lists []uint16) {
	registry := &identity.Registry{}
	if x.Memory != nil {
		registry = &x.Memory.registry
	}
	rows := identifyingRows(records)
	registry.Identify(new(forIdentity(x)), rows, lists)
	for i := range records {
		records[i].ID = rows[i].ID
	}
	if len(key) > 0 {
		applyKey(x, records, key)
	}
}

// applyKey gives each record the ID of its key, unless it lacks the key or another record has that ID.
func applyKey(x *Exchange, records []Record, key []string) {
	claims := &x.Memory.withCrawl().Keys.ByDefaultJudge
	for i, r := range records {
		row := r.row()
		if value, ok := r.Fields[firstUnnamedColumn]; ok && isRowCounter(firstUnnamedColumn, value) {
			row.Incidental = append(slices.Clip(row.Incidental), firstUnnamedColumn)
		}
		id := idScope(x).Keyed(row, key)
		if id == "" {
			continue
		}
		if claims.Claim(id, row) {
			records[i].ID = id
		}
		private.Of(x).Recipe.NoteKeyed(records[i].ID)
	}
}

func forIdentity(x *Exchange) identity.Answer {
	return identity.Answer{
		URL: x.URL, RequestURL: x.Request.URL, Form: x.Form, Query: x.Query, Page: x.Page,
		IsData: formatOf(x) != "", Scope: idScope(x),
	}
}

// identifyingRows are the records without their implied fields, on which no ID may rest.
func identifyingRows(records []Record) []recordid.Row {
	rows := make([]recordid.Row, len(records))
	for i, r := range records {
		rows[i] = r.stated().row()
	}
	return rows
}

const firstUnnamedColumn = recordid.FirstUnnamedColumn

// isRowCounter reports whether a field only numbers the rows, as a first column without a name or letters does.
func isRowCounter(name, value string) bool {
	return name == firstUnnamedColumn && !textkind.IsName(value)
}

// lastingCells is what stays the same of a table's row, whichever query finds it: all but its rank.
func lastingCells(cells []field) string {
	var kept []string
	for _, f := range cells {
		if !isRowCounter(f.name, f.value) && !recordid.IsRankName(f.name) {
			kept = append(kept, f.value)
		}
	}
	return strings.Join(kept, "\x00")
}

func (r Record) row() recordid.Row {
	return recordid.Row{ID: r.ID, URL: r.URL, Title: r.Title, Text: r.Text, Fields: r.Fields, Incidental: r.Implied}
}

// distinct keeps the first record with each ID.
func distinct(records []Record) []Record {
	seen := make(map[string]bool, len(records))
	return slices.DeleteFunc(records, func(r Record) bool {
		again := seen[r.ID]
		seen[r.ID] = true
		return again
	})
}

// unlinkedID is the ID of a record that has no link, and is known by this content.
func unlinkedID(x *Exchange, content string) string { return idScope(x).Unlinked(content) }

func idScope(x *Exchange) recordid.Scope {
	return recordid.Scope{Register: x.Memory.withCrawl().Register(), Page: x.URL}
}
