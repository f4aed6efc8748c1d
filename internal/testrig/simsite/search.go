package simsite

// Which records match a query and in what order, or why the site refuses it.

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// recentSearches is how many answers a site keeps for paging.
const recentSearches = 16

// refusal is why a site will not run a search, in its own words.
type refusal struct {
	Field   string // the name of the field at fault, if one is
	Message string
}

func (f *field) refuse(format string, args ...any) *refusal {
	return &refusal{f.Name, fmt.Sprintf(format, args...)}
}

// criteria are what a search's fields ask of a record.
type criteria struct {
	hasWords bool  // a text box was filled
	hits     []hit // the records that match all such boxes
	spans    []span
	sortBy   *order
}

// asked returns the values of the form's own fields that are not blank.
func (c *catalog) asked(sent url.Values) url.Values {
	query := url.Values{}
	for _, f := range c.fields {
		for _, name := range f.params() {
			if value := strings.TrimSpace(sent.Get(name)); value != "" {
				query.Set(name, value)
			}
		}
	}
	return query
}

// search returns every match of a query, in the order of display.
func (c *catalog) search(s *Site, query url.Values) ([]int32, *refusal) {
	key := query.Encode()
	c.mu.Lock()
	defer c.mu.Unlock()
	if ids, ok := c.recent[key]; ok {
		return ids, nil
	}

	var want criteria
	for _, f := range c.fields {
		if no := cmp.Or(f.validate(query), c.narrow(s, &want, f, query)); no != nil {
			return nil, no
		}
	}
	if isEmpty := !want.hasWords && len(want.spans) == 0; isEmpty && !s.MatchAll {
		return nil, &refusal{Message: "Please enter something to search for."}
	}
	ids := c.matches(s, want)
	if len(c.recent) == recentSearches {
		clear(c.recent)
	}
	c.recent[key] = ids
	return ids, nil
}

func (f *field) validate(query url.Values) *refusal {
	for _, name := range f.params() {
		switch value := query.Get(name); {
		case value == "" && f.Required:
			return f.refuse("%s is required.", f.Label)
		case value != "" && f.pattern != nil && !f.pattern.MatchString(value):
			return f.refuse("Please enter a valid %s.", f.Label)
		}
	}
	return nil
}

// narrow adds to want what the query asks of one field.
func (c *catalog) narrow(s *Site, want *criteria, f *field, query url.Values) *refusal {
	if !slices.ContainsFunc(f.params(), query.Has) {
		return nil
	}
	switch value := query.Get(f.Name); f.Control {
	case TextBox:
		hits, no := c.findWords(s, f, value)
		if no != nil {
			return no
		}
		if want.hasWords {
			hits = merge(want.hits, hits, false)
		}
		want.hasWords, want.hits = true, hits
	case Select:
		want.spans = append(want.spans, f.order.equal(value))
	case PrefixBox:
		if utf8.RuneCountInString(value) < s.MinLength {
			return f.refuse("Please enter at least %d characters.", s.MinLength)
		}
		want.spans = append(want.spans, f.order.beginning(fold(value)))
	case NumberRange, DateRange:
		within, no := f.span(query)
		want.spans = append(want.spans, within)
		return no
	case SortBy:
		if value != f.options[0].Value {
			want.sortBy = f.sorts()[value]
		}
	}
	return nil
}

// span is the records that a range lets through.
func (f *field) span(query url.Values) (span, *refusal) {
	const day = 24 * 60 * 60
	ends := []float64{math.Inf(-1), math.Inf(1)}
	for i, name := range f.params() {
		if !query.Has(name) {
			continue
		}
		var err error
		if ends[i], err = f.parse(query.Get(name)); err != nil {
			return span{}, f.refuse("%s: %v.", f.Label, err)
		}
	}
	if f.Control == DateRange && f.MaxDays > 0 && ends[1]-ends[0] >= float64(f.MaxDays*day) {
		return span{}, f.refuse("Please choose a period of at most %d days.", f.MaxDays)
	}
	return f.order.between(ends[0], ends[1]), nil
}

// findWords looks up the words in a box. It objects only if it had to leave them all out.
func (c *catalog) findWords(s *Site, f *field, text string) (hits []hit, no *refusal) {
	found := false
	for _, word := range words.Split(text) {
		if utf8.RuneCountInString(word) < s.MinLength {
			no = f.refuse("Search terms must be at least %d characters long.", s.MinLength)
			continue
		}
		more := f.words.find(word)
		isTooCommon := s.TooCommon > 0 && float64(len(more)) > s.TooCommon*float64(len(s.Records))
		if c.stopWords[word] || isTooCommon {
			no = f.refuse("“%s” is too common a word to search for. Please be more specific.", word)
			continue
		}
		hits, found = merge(hits, more, s.AnyWord || !found), true
	}
	if found {
		return hits, nil
	}
	return nil, no
}

func (c *catalog) matches(s *Site, want criteria) []int32 {
	ids := c.candidates(s, want)
	ids = slices.DeleteFunc(ids, func(id int32) bool {
		return slices.ContainsFunc(want.spans, func(within span) bool { return !within.has(id) })
	})
	switch {
	case want.sortBy != nil:
		slices.SortFunc(ids, func(a, b int32) int { return cmp.Compare(want.sortBy.place[a], want.sortBy.place[b]) })
	case !want.hasWords:
		slices.Sort(ids)
	}
	return ids
}

// candidates returns the matches of the text boxes or, if they are empty, of the narrowest field.
func (c *catalog) candidates(s *Site, want criteria) (ids []int32) {
	switch {
	case want.hasWords:
		if s.Ranked {
			slices.SortFunc(want.hits, func(a, b hit) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.id, b.id)) })
		}
		for _, h := range want.hits {
			ids = append(ids, h.id)
		}
	case len(want.spans) > 0:
		narrowest := slices.MinFunc(want.spans, func(a, b span) int { return cmp.Compare(a.size(), b.size()) })
		ids = slices.Clone(narrowest.ids[narrowest.low:narrowest.high])
	default:
		for id := range int32(len(s.Records)) {
			ids = append(ids, id)
		}
	}
	return ids
}
