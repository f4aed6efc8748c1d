package archive

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// How much of a record its page shows. A download has it all.
const (
	wholeText    = 20_000 // characters
	wholeValue   = 2000
	wholeFields  = 200
	shownTables  = 20
	wholeLinks   = 200
	shownRows    = 200
	shownHeaders = 30
)

// recordPage is all about one record.
type recordPage struct {
	selection // that led to it
	Demo      bool
	ID, Title string
	Site      string
	Link      anchor
	Body      string
	Fields    some[fieldLink]
	Tables    some[tableView]
	Links     some[anchor]
	Files     some[fileView]
	Query     some[pair]
	Change    recordChange

	Source     anchor // empty if the store does not say
	SourcePage int
	FetchedAt  time.Time
}

// fieldLink is a field, and the address of the records that have the same value, if it is short.
type fieldLink struct{ Name, Value, Alike string }

// fileView is a document. Its link leads to the site, since the report does not know where the folder is.
type fileView struct {
	Link       anchor
	Type, Path string
	Bytes      int
}

type tableView struct {
	Name    string
	Columns some[string]
	Rows    some[[]string]
}

// origin tells apart the records of two registers that have the same ID.
func origin(r *store.Result) string {
	sum := sha256.Sum256([]byte(r.Form + r.Source.URL + r.Text))
	return hex.EncodeToString(sum[:4])
}

// recordPage shows the record with an ID. Of several, it is the one whose [origin] is from, or else the first.
func (rp recordPages) recordPage(ctx context.Context, id, from string, s selection) ([]byte, error) {
	search, jobs, err := s.search(ctx, rp.reader)
	if err != nil {
		return nil, err
	}
	found, change, err := rp.findRecord(ctx, store.Filter{Job: search.Filter.Job, ID: id}, from)
	if err != nil {
		return nil, err
	}
	page := newRecordPage(found, s)
	page.Change = change
	page.Demo = len(jobs) == 1 && isDemo(jobs[0])
	return render("record page", page)
}

func newRecordPage(r *store.Result, s selection) *recordPage {
	p := &recordPage{
		selection: s, ID: long(r.ID), Title: cmp.Or(long(r.Title), "Untitled"), Site: short(r.Site), Link: linkTo(r.URL),
		Body: clip(r.Text, wholeText), Tables: first(shownTables, r.Tables, newTableView), Query: queryPairs(r.Query),
		Links: first(wholeLinks, r.Links, newLinkView), Files: first(shownLinks, r.Files, newFileView),
		Source: linkTo(r.Source.URL), SourcePage: r.Source.Page, FetchedAt: r.Source.FetchedAt,
	}
	p.Fields = first(wholeFields, slices.Sorted(maps.Keys(r.Fields)), func(name string) fieldLink {
		field := fieldLink{Name: short(name), Value: clip(r.Fields[name], wholeValue)}
		if field.Value != "" && max(len(name), len(field.Value)) <= shortText {
			field.Alike = selection{Job: s.Job}.With(fieldParameter+name, r.Fields[name])
		}
		return field
	})
	return p
}

// newLinkView shows a link by its words, or by its address if it has none.
func newLinkView(l response.Link) anchor {
	view := linkTo(l.URL)
	view.Text = cmp.Or(long(l.Text), view.Text)
	return view
}

func newFileView(f response.File) fileView {
	return fileView{newLinkView(response.Link{Text: f.Name, URL: f.URL}), short(f.Type), long(f.Path), int(f.Bytes)}
}

func newTableView(t response.Table) tableView {
	return tableView{short(t.Name), first(shownHeaders, t.Columns, short), first(shownRows, t.Rows, func(row map[string]string) []string {
		return first(shownHeaders, t.Columns, func(column string) string { return long(row[column]) }).Shown
	})}
}

// recordChange is what a record's page says of its last change. Its Kind is empty if there is nothing to say.
type recordChange struct {
	Kind  store.Change
	Sides some[sideBySide]
}

// findRecord returns the record with the filter's ID, though it be gone. Of several, it is the one whose
// [origin] is from, or else the first that is not gone.
func (rp recordPages) findRecord(ctx context.Context, filter store.Filter, from string) (found *store.Result, change recordChange, _ error) {
	const missing = notFound("The store has no such record.")
	if filter.ID == "" {
		return nil, change, missing
	}
	for _, filter.Gone = range []bool{false, true} {
		for record, err := range rp.reader.Records(ctx, filter) {
			if err != nil {
				return nil, change, err
			}
			if found != nil && (origin(found) == from || origin(record) != from) {
				continue
			}
			if found = record; filter.Gone {
				change.Kind = store.Gone
			}
		}
	}
	if found == nil {
		return nil, change, missing
	}
	if change.Kind == store.Gone {
		return found, change, nil
	}
	for revision, err := range rp.reader.Changes(ctx, filter, "") {
		if err != nil {
			return nil, change, err
		}
		if revision.Change == store.Gone || origin(&revision.Result) != origin(found) {
			continue // it is about another job's reading
		}
		if change.Kind = revision.Change; change.Kind == store.Changed {
			change.Sides = sides(revision.Before, revision.Record, wholeFields, wholeValue)
		}
	}
	return found, change, nil
}
