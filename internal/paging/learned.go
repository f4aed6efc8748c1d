package paging

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Where a page's script fetches the answers, a browser shows us its requests for the first two pages. This
// file learns the way from one to the other, so that later pages and later queries need no browser.

// Learned is a way to page that was read off two requests of a page's script.
type Learned struct {
	counter  string     // the parameter that holds the position; empty if the judge finds the way
	second   int        // the counter's value on the second page
	step     int        // how much it rises from page to page; 0 if it is a cursor
	cursor   string     // the path in each answer of the counter's next value, if it is a cursor
	laterURL string     // the second page's address, if later pages have a path of their own
	added    url.Values // the parameters that the second page has and the first lacks
	Size     int        // how many records a full page has
}

// timestamp is a parameter's value that only keeps caches out of the way: 1700000000000, 0.83412907.
var timestamp = regexp.MustCompile(`^(1\d{12}|0\.\d{8,})$`)

// sameRequest reports whether two addresses differ in no more than order and timestamps.
func sameRequest(a, b string) bool {
	essence := func(address string) string {
		parameters := weburl.Parameters(address)
		maps.DeleteFunc(parameters, func(_ string, values []string) bool { return timestamp.MatchString(values[0]) })
		return weburl.WithParameters(address, parameters)
	}
	return essence(a) == essence(b)
}

// Page is a page that a script asked for.
type Page struct {
	URL  string
	Body []byte
}

// Learn compares a first page, of so many records, with the address of the second. judged is the
// judge's guess at that. It returns nil if no style explains the step.
func Learn(first Page, second string, judged *formmodel.Request, size int) *Learned {
	if judged != nil && sameRequest(judged.URL, second) {
		return &Learned{Size: size}
	}
	return cmp.Or(learnCounter(first.URL, second, size), learnCursor(first, second, size))
}

// Counts reports whether any page's address can be told without the page before.
func (p *Learned) Counts() bool { return p.step > 0 }

// HasOwnPath reports whether later pages are at another path than the first.
func (p *Learned) HasOwnPath() bool { return p.laterURL != "" }

// learnCounter looks for a parameter that has gone up by one page, or by one page's records.
func learnCounter(first, second string, size int) *Learned {
	before, after := weburl.Parameters(first), weburl.Parameters(second)
	added := maps.Clone(after)
	maps.DeleteFunc(added, func(name string, _ []string) bool { return before.Has(name) })
	for _, name := range slices.Sorted(maps.Keys(after)) {
		to, err := strconv.Atoi(after.Get(name))
		if err != nil {
			continue
		}
		for _, step := range []int{1, size} {
			p := &Learned{counter: name, second: to, step: step, Size: size, added: added}
			if weburl.WithParameters(first, nil) != weburl.WithParameters(second, nil) {
				p.laterURL = second
			}
			from, err := strconv.Atoi(before.Get(name))
			if err != nil { // The first page leaves the counter out, so it began at 0 or 1.
				from = min(1, to-step)
			}
			if to-from == step && from >= 0 && sameRequest(p.Address(first, 2), second) {
				return p
			}
		}
	}
	return nil
}

// learnCursor looks in a first page's JSON for the one value that the request for the second adds or changes.
func learnCursor(first Page, second string, size int) *Learned {
	values, after := scalars(first.Body), weburl.Parameters(second)
	for _, name := range slices.Sorted(maps.Keys(after)) {
		moved := weburl.Parameters(first.URL)
		if moved.Get(name) == after.Get(name) {
			continue
		}
		moved[name] = after[name]
		for _, path := range slices.Sorted(maps.Keys(values)) {
			if values[path] == after.Get(name) && sameRequest(weburl.WithParameters(first.URL, moved), second) {
				return &Learned{counter: name, cursor: path, Size: size}
			}
		}
	}
	return nil
}

// scalars are the strings and numbers of a JSON object that stand in no list, by dotted path.
func scalars(body []byte) map[string]string {
	const maxPath = 200 // bounds the cost of deep nesting
	found := map[string]string{}
	var add func(path string, value any)
	add = func(path string, value any) {
		switch v := value.(type) {
		case map[string]any:
			for name, member := range v {
				if len(path) < maxPath {
					add(path+"."+name, member)
				}
			}
		case string, json.Number:
			found[path] = fmt.Sprint(v)
		}
	}
	var root any
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if decoder.Decode(&root) == nil {
		add("", root)
	}
	return found
}

// Address returns the address of a later page, given that of any other page of the same answer.
func (p *Learned) Address(other string, page int) string {
	parameters := weburl.Parameters(other)
	for name, values := range p.added {
		if !parameters.Has(name) {
			parameters[name] = values
		}
	}
	parameters.Set(p.counter, strconv.Itoa(p.second+(page-2)*p.step))
	return weburl.WithParameters(cmp.Or(p.laterURL, other), parameters)
}

// Next is the request for the page after one that had so many records, or nil. judged is the judge's
// guess at it.
func (p *Learned) Next(at Page, number, records int, hasTotal bool, judged *formmodel.Request) *formmodel.Request {
	address := ""
	switch {
	case p.counter == "":
		return judged
	case records == 0:
		// An empty page is the end.
	case p.cursor != "":
		parameters, cursor := weburl.Parameters(at.URL), scalars(at.Body)[p.cursor]
		if cursor != "" && cursor != parameters.Get(p.counter) {
			parameters.Set(p.counter, cursor)
			address = weburl.WithParameters(at.URL, parameters)
		}
	case records >= p.Size || hasTotal:
		// A short page is the last, unless there is a total by which the caller can tell.
		address = p.Address(at.URL, number+1)
	}
	if address == "" {
		return nil
	}
	return &formmodel.Request{Method: http.MethodGet, URL: address}
}
