package archive

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Crawled text may be of any length and hold anything. The templates escape it; this file bounds it.
const (
	shortText  = 100 // characters
	longText   = 280
	maxURL     = 2000 // bytes; a longer one is shown, but is no link
	shownPairs = 12
)

func short(text string) string { return clip(text, shortText) }
func long(text string) string  { return clip(text, longText) }

// clip copies the start of a text, without the characters that could disguise it.
func clip(text string, limit int) string {
	var clipped strings.Builder
	for _, r := range text {
		if limit--; limit < 0 {
			return clipped.String() + "…"
		}
		switch {
		case unicode.IsControl(r):
			clipped.WriteByte(' ')
		case !unicode.Is(unicode.Bidi_Control, r):
			clipped.WriteRune(r)
		}
	}
	return clipped.String()
}

// anchor is a link, or plain text if it has no Href.
type anchor struct{ Href, Text string }

// linkTo is the only source of an Href. It gives one to http and https URLs alone.
func linkTo(address string) anchor {
	address = weburl.Redact(address)
	scheme, rest, absolute := strings.Cut(address, "://")
	isToWeb := strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https") // any other scheme might run a script
	if !absolute || !isToWeb || len(address) > maxURL {
		return anchor{Text: short(address)}
	}
	if readable, err := url.PathUnescape(rest); err == nil {
		rest = readable
	}
	return anchor{Href: address, Text: short(rest)}
}

type pair struct{ Name, Value string }

func pairs[V any](byName map[string]V, text func(V) string) some[pair] {
	return first(shownPairs, slices.Sorted(maps.Keys(byName)), func(name string) pair {
		return pair{short(name), text(byName[name])}
	})
}

func queryPairs(q formmodel.Query) some[pair] {
	return pairs(q, func(values []string) string { return short(strings.Join(values, ", ")) })
}

type recordView struct {
	Title         anchor
	Address       string
	Text          []Span
	Fields, Query some[pair]
}

func newRecordView(r *store.Result) recordView {
	address, fields := linkTo(r.URL), maps.Clone(r.Fields)
	maps.DeleteFunc(fields, func(_, value string) bool { return value == "" || value == r.Title })
	v := recordView{
		Title:   anchor{address.Href, cmp.Or(short(r.Title), "Untitled")},
		Address: cmp.Or(address.Text, short(r.Site)),
		Fields:  pairs(fields, long),
		Query:   queryPairs(r.Query),
	}
	if text := prose(r.Text, r.Title, v.Fields.Shown); text != "" {
		v.Text = []Span{{Text: long(text)}}
	}
	return v
}

// prose is a record's text without the title and labelled fields that are shown beside it. It is
// empty if the text has no word besides them and the fields, as in a table's row.
func prose(text, title string, fields []pair) string {
	shown := map[string]bool{}
	note := func(text string) {
		for word := range strings.FieldsSeq(text) {
			shown[word] = true
		}
	}
	note(title)
	for _, field := range fields {
		text = strings.Replace(text, field.Name+": "+field.Value, "", 1)
		note(field.Name + " " + field.Value)
	}
	for word := range strings.FieldsSeq(text) {
		if !shown[word] {
			return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(text), title+" "))
		}
	}
	return ""
}
