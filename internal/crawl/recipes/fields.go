package recipes

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/response"
)

const (
	recordsSampled = 200
	maxFields      = 40 // in a learned recipe
)

// Fields finds out from a form's first records which fields they have, and in which order.
type Fields struct {
	records int
	byName  map[string]*sightings
}

var valueSeed = maphash.MakeSeed()

// sightings are those of one field in the sampled records.
type sightings struct {
	records int
	values  uint64  // a hash of them
	placed  int     // those whose text has the value just once
	place   float64 // the sum of where, as a share of the text
}

// Add takes a record as the site gave it.
func (f *Fields) Add(r response.Record) {
	if f.records == recordsSampled {
		return
	}
	if f.records++; f.byName == nil {
		f.byName = map[string]*sightings{}
	}
	for name, value := range r.Fields {
		s := cmp.Or(f.byName[name], &sightings{})
		f.byName[name] = s
		s.records++
		s.values = s.values*31 + maphash.String(valueSeed, value)
		if value != "" && strings.Count(r.Text, value) == 1 {
			s.placed++
			s.place += float64(strings.Index(r.Text, value)) / float64(len(r.Text))
		}
	}
}

// names are in the page's order. Those that its text does not show come last, and a second name
// for the same values is left out.
func (f *Fields) names() []string {
	place := func(name string) float64 {
		if s := f.byName[name]; s.placed > 0 {
			return s.place / float64(s.placed)
		}
		return 1
	}
	names := slices.Sorted(maps.Keys(f.byName))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(place(a), place(b)) })
	seen := map[uint64]bool{}
	names = slices.DeleteFunc(names, func(name string) bool {
		isTwin := seen[f.byName[name].values]
		seen[f.byName[name].values] = true
		return isTwin
	})
	return names[:min(len(names), maxFields)]
}

// isUsual reports whether at least half of the records have a field.
func (f *Fields) isUsual(name string) bool {
	return f.byName[name] != nil && 2*f.byName[name].records >= f.records
}

// Lacks reports whether there were records, and none had a field of this name in any case.
func (f *Fields) Lacks(name string) bool {
	for own := range f.byName {
		if strings.EqualFold(own, name) {
			return false
		}
	}
	return f.records > 0 && !slices.Contains([]string{"title", "url", "text", "id"}, strings.ToLower(name))
}
