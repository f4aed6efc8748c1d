package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/browser"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// Each site is opened at its home page, and asked for 200 names. A script that knows the site needs the way to
// the form, and then one request for each page of each answer.
func TestLookupsOnRealSites(t *testing.T) {
	testenv.Long(t)
	for name, tc := range map[string]struct {
		field         string
		way, pageSize int // the way counts from robots.txt on
		isScripted    bool
		byPrefix      bool // it matches only the start of a title
	}{
		"django":     {field: "Name contains", way: 2, pageSize: 25},
		"express":    {field: "Name", way: 3, pageSize: 25, byPrefix: true},
		"turba":      {field: "Matching", way: 3, pageSize: 20},
		"datatables": {field: "Search", way: 3, pageSize: 500, isScripted: true},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "turba" && !*slowSites {
				t.Skip("this site is slow to install: start it, and pass -slowsites")
			}
			config, find := hiddenweb.Config{AllowPrivate: true, Delay: hiddenweb.NoDelay}, testenv.Catalogue
			if tc.isScripted {
				config.Browser, find = openChromium(t), testenv.Scripted
			}
			site := find(t, name)
			engine, err := hiddenweb.New(config)
			if err != nil {
				t.Fatal(err)
			}
			search, err := engine.Open(t.Context(), hiddenweb.Job{Seeds: []string{site.URL}, AllowPOST: true}, tc.field)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = search.Close() }()

			rows, opening := namesToLookUp(site.Records, tc.byPrefix), len(site.Log(t))
			script, right := tc.way, 0
			for i, row := range rows {
				script += max(1, (len(row.markers)+tc.pageSize-1)/tc.pageSize)
				got, _ := search.Ask(t.Context(), map[string]string{tc.field: row.name}) // an error is in the cause too
				if row.isAnsweredBy(got) {
					right++
				} else {
					t.Errorf("row %d, %q: got %s with %d records, want %q. %s", i+1, row.name, got.Status, len(got.Records), row.markers, got.Cause)
				}
			}
			requests, most := len(site.Log(t)), script*105/100+15
			t.Logf("%d of %d rows are right, in %d requests, of which %d to open; a script needs %d", right, len(rows), requests, opening, script)
			if requests > most {
				t.Errorf("more than %d requests", most)
			}
		})
	}
}

func openChromium(t *testing.T) *hiddenweb.Browser {
	t.Helper()
	chromium, err := browser.New(browser.Config{Path: testenv.Chromium(t)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = chromium.Close() })
	return chromium
}

// nameRow is a name to look up, and the markers of the records that match it.
type nameRow struct {
	name    string
	markers []string
}

func (r nameRow) isAnsweredBy(got hiddenweb.Lookup) bool {
	if len(r.markers) == 0 {
		return got.Status == hiddenweb.LookupNotFound && len(got.Records) == 0
	}
	for _, marker := range r.markers {
		// The marker of a record with a number, such as regions/1, is the start of others' too.
		hasMarker := func(record *hiddenweb.Result) bool {
			text := fmt.Sprint(record.URL, " ", record.Fields)
			_, rest, found := strings.Cut(text, marker)
			return found && strings.TrimLeft(rest, "0123456789") == rest
		}
		if !slices.ContainsFunc(got.Records, hasMarker) {
			return false
		}
	}
	return got.Status == hiddenweb.LookupFound && len(got.Records) == len(r.markers)
}

// namesToLookUp returns 140 titles, 50 names that are made of two titles and match nothing, and 10 repeats, shuffled.
// Sites differ in whether they match a phrase or its words, and in which columns. A name is taken only if
// that makes no difference, so that its right answer follows from the records alone.
func namesToLookUp(records []testenv.RealRecord, byPrefix bool) []nameRow {
	texts := make([]string, len(records))
	for i, r := range records {
		texts[i] = strings.ToLower(r.Title + " " + strings.Join(slices.Collect(maps.Values(r.Fields)), " "))
	}
	matches := func(name string) (markers []string, isClear bool) {
		name = strings.ToLower(name)
		words := strings.Fields(name)
		for i, r := range records {
			if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(texts[i], word) }) {
				continue
			}
			if !strings.Contains(strings.ToLower(r.Title), name) {
				return nil, false
			}
			if !byPrefix || strings.HasPrefix(strings.ToLower(r.Title), name) {
				markers = append(markers, r.Marker)
			}
		}
		return markers, true
	}
	random := rand.New(rand.NewPCG(1, 2))
	title := func() string { return records[random.IntN(len(records))].Title }
	var rows []nameRow
	for len(rows) < 190 {
		name, wantsAbsent := title(), len(rows) >= 140
		if wantsAbsent {
			other := strings.Fields(title())
			name = strings.Fields(name)[0] + " " + other[len(other)-1]
		}
		isNew := !slices.ContainsFunc(rows, func(row nameRow) bool { return row.name == name })
		if markers, isClear := matches(name); isNew && isClear && wantsAbsent == (len(markers) == 0) {
			rows = append(rows, nameRow{name, markers})
		}
	}
	for i := range 10 {
		rows = append(rows, rows[19*i])
	}
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}
