// Package identity gives records their IDs, so that a record has one ID whichever query finds it, and two
// records never share one.
//
// A record's link would be the obvious ID, but sites put sessions, ranks and the query itself into their links,
// and some give several records one link. So the work is done in steps, each in its own file:
//
//   - canonical.go spells a link in one way, without the parameters that are known by name to belong to a visit.
//   - echo.go drops the parts of a link that only repeat the search.
//   - linkparts.go learns from a form's pages what each remaining part is for.
//   - content.go hashes what a row says, and reference.go finds its reference number.
//   - registry.go looks a row up among the records seen so far, match.go decides whether it is one of them,
//     and newid.go names it if it is not.
//
// Stores hold these IDs, so no change here may alter one.
package identity

import (
	"encoding/hex"
	"maps"
	"net/url"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Answer is what identifying rows needs to know of the answer that lists them.
type Answer struct {
	URL        string // where it came from, after redirects
	RequestURL string // empty if it is not known
	Form       *formmodel.Form
	Query      formmodel.Query
	Page       int
	IsData     bool // it is JSON, XML or CSV, and no page
	Scope      recordid.Scope
}

// Of returns the ID that a row has without any knowledge of other rows: that of its link, or else of its content.
func Of(r recordid.Row) string {
	if r.URL != "" {
		return recordid.Digest(Canonical(r.URL, r.Title))
	}
	fields := recordid.StatedFields(r.Fields, r.Incidental)
	parts := []string{r.Title, r.Text}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		parts = append(parts, name, fields[name])
	}
	return recordid.Digest(parts...)
}

// Identify sets the IDs of one page's rows. A row without a link comes with the ID of its content. The rows must
// have no implied fields. lists tells which of the page's lists each row is in, and may be nil.
func (g *Registry) Identify(x *Answer, records []recordid.Row, lists []uint16) {
	g.separateUnlinked(records)
	for i, row := range g.register(x, records, lists, false) {
		records[i].ID = hex.EncodeToString(g.records.At(row.record).id[:])
	}
}

// Recall takes in the rows of a stored answer, so that their records keep the IDs that they have.
func (g *Registry) Recall(x *Answer, records []recordid.Row) { g.register(x, records, nil, true) }

// Age says that the records seen so far come from an earlier run, and may have been edited since.
func (g *Registry) Age() { g.lastRun = g.answer }

// register finds or adds the record of each row. recalled says that the rows come from a store, with their IDs.
func (g *Registry) register(x *Answer, records []recordid.Row, lists []uint16, recalled bool) []sighting {
	g.reader.learn(records)
	var links []link
	for _, r := range records {
		if r.URL != "" {
			links = append(links, readLink(r.URL, r.Title))
		}
	}
	search, nth := x.readSearch(links, recalled), 0
	rows := make([]sighting, len(records))
	for i, r := range records {
		var s sighting
		if counter := g.reader.counter(r); r.URL != "" {
			s = search.sighting(&g.reader, r, links[nth], nth, counter)
			s.ownPage = len(records) == 1 && r.URL == weburl.WithoutFragment(x.URL)
			s.isData = x.IsData
			if s.inPlace = s.ownPage && x.isInPlace(r); s.inPlace {
				s.linkID, s.parts = x.inPlaceID(r), nil
			}
			nth++
		} else {
			s = sighting{linkID: r.ID, given: r.ID, unlinked: true}
			if s.content = g.reader.read(r, counter.name); counter.name != "" {
				s.parts = []linkPart{{parameter: parameter{"column " + counter.name, counter.value}}}
			}
		}
		s.references = referenceKeys(r, s.inPlace)
		if s.linkKey, s.cellsHash = idKey(s.linkID), s.cells(r); lists != nil {
			s.list = lists[i]
		}
		if recalled || r.ID != "" { // a row whose link was found late keeps the ID of its content
			s.given = r.ID
		}
		rows[i] = s
	}
	g.identify(rows, url.Values(x.Query).Encode(), x.Page)
	return rows
}

// sighting reads the row that has the page's nth link. counter is the number that opens the row, if it has one.
func (s *search) sighting(reader *contentReader, r recordid.Row, l link, nth int, counter field) sighting {
	s.dropFragment(&l)
	row := sighting{parts: s.parts(l), name: r.Title, typed: len(s.words) > 0}
	s.dropEchoes(&l, nth)
	row.linkID, row.hasCutTitle = recordid.Digest(l.String()), recordid.HasEllipsis(r.Title)
	shown, _, _ := numberIn(counter.value)
	if counter.name != "" && !slices.ContainsFunc(row.parts, func(p linkPart) bool {
		n, _, ok := numberIn(p.value)
		return ok && (n == shown || n == shown-1)
	}) {
		counter.name = "" // it says something that the link does not
	}
	row.content = reader.read(r, counter.name)
	row.hasOwnPicture = reader.ownPictures && r.Fields["image"] != ""
	return row
}
