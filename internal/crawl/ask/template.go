package ask

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/browse"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// template is a GET request that a script made, and where in it the fields' values go.
type template struct {
	url        string
	header     http.Header
	parameters map[string]string // by field
	segments   map[string]int    // of the path, by field
	links      linker            // nil unless the script makes the records' links
}

// newTemplate finds each field's values in a call: under its own name, under one name only, or
// else as one segment of the path.
func newTemplate(call *browse.Call, choices formmodel.Query) (_ template, ok bool) {
	if call == nil {
		return template{}, false
	}
	sent, segments := weburl.Parameters(call.URL), segmentsOf(call.URL)
	t := template{url: call.URL, header: call.Header, parameters: map[string]string{}, segments: map[string]int{}}
	for _, field := range slices.Sorted(maps.Keys(choices)) {
		names := slices.DeleteFunc(slices.Collect(maps.Keys(sent)), func(name string) bool { return !slices.Equal(sent[name], choices[field]) })
		if slices.Contains(names, field) {
			names = []string{field}
		}
		at := -1
		if fitsSegment(choices[field]) {
			at = slices.Index(segments, choices[field][0])
		}
		switch {
		case len(names) == 1:
			t.parameters[field] = names[0]
			delete(sent, names[0])
		case len(names) == 0 && at >= 0 && !slices.Contains(segments[at+1:], segments[at]):
			t.segments[field], segments[at] = at, ""
		default:
			return t, false
		}
	}
	return t, true
}

// address is that of a query's first page. ok is false if a value does not fit its place.
func (t template) address(choices formmodel.Query) (_ string, ok bool) {
	parameters, parts := weburl.Parameters(t.url), weburl.Split(t.url)
	for field, name := range t.parameters {
		parameters[name] = choices[field]
	}
	segments := strings.Split(parts.Path, "/")
	for field, at := range t.segments {
		if !fitsSegment(choices[field]) {
			return "", false
		}
		segments[at] = url.PathEscape(choices[field][0])
	}
	return weburl.WithParameters(parts.Origin()+strings.Join(segments, "/"), parameters), true
}

// fitsSegment reports whether values can stand in a path without changing where it leads.
func fitsSegment(values []string) bool {
	return len(values) == 1 && strings.Trim(values[0], ".") != "" && !strings.ContainsAny(values[0], `/\`)
}

// segmentsOf are those of an address's path, unescaped.
func segmentsOf(address string) []string {
	segments := strings.Split(weburl.Split(address).Path, "/")
	for i, segment := range segments {
		segments[i], _ = url.PathUnescape(segment) // one that is ill-formed holds no value
	}
	return segments
}

// carries reports whether a call seems to hold one of the values.
func carries(call browse.Call, choices formmodel.Query) bool {
	sent, _ := url.QueryUnescape(weburl.Split(call.URL).Query) // one that is ill-formed holds none
	sent += string(call.Body)
	segments := segmentsOf(call.URL)
	for _, values := range choices {
		if len(values) == 0 || values[0] == "" {
			continue // every call would seem to hold an empty value
		}
		if strings.Contains(sent, values[0]) || slices.Contains(segments, values[0]) {
			return true
		}
	}
	return false
}

// fieldSet is the same for queries that set the same fields, and so fit one template.
func fieldSet(choices formmodel.Query) string {
	return strings.Join(slices.Sorted(maps.Keys(choices)), "\x00")
}

func queryText(q formmodel.Query) string { return url.Values(q).Encode() }
