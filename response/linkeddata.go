package response

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/response/internal/identity"
)

// Many pages describe their records for search engines, in JSON-LD. This file adds what that says to the records'
// fields.

// A thing is what a page's JSON-LD says of one record.
type thing map[string]any

// linkedData is a page's things.
type linkedData struct {
	byAddress map[string]thing
	byName    map[string]thing // nil for a name that several have
}

// pageTypes describe the site and its pages, not records.
var pageTypes = []string{"WebSite", "WebPage", "SearchResultsPage", "CollectionPage", "BreadcrumbList", "SiteNavigationElement"}

// readLinkedData passes over scripts that are not valid JSON, as search engines do.
func readLinkedData(p *outline.Page) linkedData {
	var d linkedData
	for _, script := range p.LinkedData {
		var root any
		if json.Unmarshal([]byte(script), &root) != nil {
			continue
		}
		if d.byAddress == nil {
			d = linkedData{map[string]thing{}, map[string]thing{}}
		}
		d.collect(p, root)
	}
	return d
}

func (d linkedData) collect(p *outline.Page, value any) {
	switch v := value.(type) {
	case []any:
		for _, element := range v {
			d.collect(p, element)
		}
	case map[string]any:
		t := thing(v)
		if t.text("@type") == "BreadcrumbList" {
			return
		}
		for _, key := range []string{"@graph", "mainEntity", "itemListElement", "item"} {
			d.collect(p, t[key])
		}
		if slices.Contains(pageTypes, t.text("@type")) || t["item"] != nil {
			return
		}
		if ref := t.text("url", "@id"); ref != "" {
			d.byAddress[identity.Canonical(p.Resolve(ref), "")] = t
		}
		if name := t.text("name", "headline"); name != "" {
			if _, taken := d.byName[name]; taken {
				t = nil
			}
			d.byName[name] = t
		}
	}
}

// text is the first of the keys' values that is a string.
func (t thing) text(keys ...string) string {
	for _, key := range keys {
		if text, ok := t[key].(string); ok && text != "" {
			return text
		}
	}
	return ""
}

// describe adds the fields of the thing that has the record's address, or else its title.
func (d linkedData) describe(r *Record, x *Exchange) {
	if d.byAddress == nil {
		return
	}
	t := d.byName[r.Title]
	if own, ok := d.byAddress[identity.Canonical(r.URL, "")]; ok && r.URL != "" {
		t = own
	}
	values := object{}
	if !values.add("", map[string]any(t), true) {
		leaveOut(x, maxPathNote)
	}
	for _, path := range slices.Sorted(maps.Keys(values)) {
		name := strings.TrimSuffix(strings.TrimPrefix(path, "offers."), ".name")
		switch isField := !strings.Contains(name, "@") && name != "position" && name != "url"; {
		case !isField || values[path] == "":
		case len(r.Fields) < maxFields:
			r.Fields[name] = values[path]
		default:
			leaveOut(x, maxFieldsNote)
		}
	}
}
