package ask

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
)

// A JSON answer often leaves it to the page's script to make each record's link, from an id or a
// slug. A linker does as the script did, so that the record has one ID with the browser or without.

// minToLink is how many records must bear out a new linker, lest a field match by chance.
const minToLink = 3

// linker adds links to the records of a JSON answer.
type linker api.Address

// apply gives each listed object that has the fields a "url". sure is false if a value is one that
// the script may have written otherwise.
func (l linker) apply(resp *fetch.Response) (_ *fetch.Response, sure bool) {
	if l == nil {
		return resp, true
	}
	root := decodeJSON(resp.Body)
	if root == nil {
		return resp, true
	}
	sure = l.addLinks(root)
	linked := *resp
	linked.Body, _ = json.Marshal(root) // it came from JSON
	return &linked, sure
}

// decodeJSON keeps numbers as they are written. It returns nil for what is not JSON.
func decodeJSON(body []byte) (root any) {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if decoder.Decode(&root) != nil {
		return nil
	}
	return root
}

func (l linker) addLinks(value any) (sure bool) {
	sure = true
	switch v := value.(type) {
	case map[string]any:
		for _, member := range v {
			sure = l.addLinks(member) && sure
		}
	case []any:
		for _, element := range v {
			if object, ok := element.(map[string]any); ok && member(object, l[1]) != nil {
				sure = l.addLink(object) && sure
			} else {
				sure = l.addLinks(element) && sure
			}
		}
	}
	return sure
}

func (l linker) addLink(object map[string]any) (sure bool) {
	fields := map[string]string{}
	for i := 1; i < len(l); i += 2 {
		if value := member(object, l[i]); value != nil {
			fields[l[i]] = fmt.Sprint(value)
		}
	}
	link := api.Address(l).Of(fields)
	if link != "" {
		object["url"] = link
	}
	return link != ""
}

func member(value any, path string) any {
	for name := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		value = object[name]
	}
	return value
}
