package crawl

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// paging is how a shortcut's next page is asked for.
type paging struct {
	counter      string // the parameter that counts pages or records; empty if the judge finds the way
	second, step int
	cursor       string     // the path in each answer of the counter's next value, if it does not go by steps
	url          string     // of a second page, if later pages have a path of their own
	added        url.Values // its parameters that the first page lacked
	size         int        // of a full page
}

// timestamp is a parameter's value that only keeps caches out of the way.
var timestamp = regexp.MustCompile(`^(1\d{12}|0\.\d{8,})$`)

// sameRequest reports whether two addresses differ in no more than order and timestamps.
func sameRequest(a, b string) bool {
	essence := func(address string) string {
		parameters := parametersOf(address)
		maps.DeleteFunc(parameters, func(_ string, values []string) bool { return timestamp.MatchString(values[0]) })
		return withParameters(address, parameters)
	}
	return essence(a) == essence(b)
}

// newPaging compares the requests for a first and a second page. judged is the judge's guess at the second.
func newPaging(first, second string, judged *formmodel.Request, size int) *paging {
	before, after := parametersOf(first), parametersOf(second)
	if judged != nil && sameRequest(judged.URL, second) {
		return &paging{size: size}
	}
	added := maps.Clone(after)
	maps.DeleteFunc(added, func(name string, _ []string) bool { return before.Has(name) })
	for _, name := range slices.Sorted(maps.Keys(after)) {
		to, err := strconv.Atoi(after.Get(name))
		if err != nil {
			continue
		}
		for _, step := range []int{1, size} {
			p := &paging{counter: name, second: to, step: step, size: size, added: added}
			if withParameters(first, nil) != withParameters(second, nil) {
				p.url = second
			}
			from, err := strconv.Atoi(before.Get(name))
			if err != nil { // the first page leaves it out
				from = min(1, to-step)
			}
			if to-from == step && from >= 0 && sameRequest(p.address(first, 2), second) {
				return p
			}
		}
	}
	return nil
}

// newCursor looks in a first page's JSON for the one value that the request for the second adds or changes.
func newCursor(first *call, second string, size int) *paging {
	values, after := scalars(first.resp.Body), parametersOf(second)
	for _, name := range slices.Sorted(maps.Keys(after)) {
		moved := parametersOf(first.URL)
		if moved.Get(name) == after.Get(name) {
			continue
		}
		moved[name] = after[name]
		for _, path := range slices.Sorted(maps.Keys(values)) {
			if values[path] == after.Get(name) && sameRequest(withParameters(first.URL, moved), second) {
				return &paging{counter: name, cursor: path, size: size}
			}
		}
	}
	return nil
}

// follow is the request with the cursor that an answer gives, if that is a new one.
func (p *paging) follow(answer probe.Answer, body []byte) *formmodel.Request {
	parameters, cursor := parametersOf(answer.URL), scalars(body)[p.cursor]
	if cursor == "" || cursor == parameters.Get(p.counter) || len(answer.Records) == 0 {
		return nil
	}
	parameters.Set(p.counter, cursor)
	return new(get(withParameters(answer.URL, parameters)))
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
	add("", decodeJSON(body))
	return found
}

// address is that of a later page, given any other's.
func (p *paging) address(other string, page int) string {
	parameters := parametersOf(other)
	for name, values := range p.added {
		if !parameters.Has(name) {
			parameters[name] = values
		}
	}
	parameters.Set(p.counter, strconv.Itoa(p.second+(page-2)*p.step))
	return withParameters(cmp.Or(p.url, other), parameters)
}

// next is the page after an answer.
func (p *paging) next(answer probe.Answer, page int, body []byte) *formmodel.Request {
	switch {
	case holdsAll(answer, (page-1)*p.size+len(answer.Records)):
		return nil
	case p.counter == "":
		return answer.Next
	case p.cursor != "":
		return p.follow(answer, body)
	case len(answer.Records) < p.size && answer.Total == 0, len(answer.Records) == 0:
		return nil
	}
	return new(get(p.address(answer.URL, page+1)))
}
