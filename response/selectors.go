package response

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/theory/jsonpath"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// This file compiles and applies what a caller states in place of the guesses: selectors, paths and filters.

// Filter pulls one more field out of each record, by a selector, a pattern or both. A record that it does not
// match lacks the field.
type Filter struct {
	Name      string         // of the field in [Record.Fields]
	Selector  string         // a CSS selector, whose first match in the record is read; empty for the record's text
	Attribute string         // the attribute of that element to read, such as "href"; empty for its text
	Pattern   *regexp.Regexp // if not nil, only its first group is kept, or its whole match if it has no group
}

// rules are a Judge's settings with their selectors compiled. An unset selector is nil.
type rules struct {
	records, link, title cascadia.Matcher
	next                 cascadia.Matcher
	paths                paths
	key                  []string
	filters              []Filter
	selectors            []cascadia.Matcher // by filter
}

// paths take the place of selectors in an answer that is data. An unset one is nil.
type paths struct{ records, link, title *jsonpath.Path }

func (j Judge) compile() (rules, error) {
	var errs []error
	parse := func(what, selector string) cascadia.Matcher {
		if selector == "" {
			return nil
		}
		group, err := cascadia.ParseGroup(selector)
		if err != nil {
			errs = append(errs, fmt.Errorf("selector %q for %s: %w", selector, what, err))
		}
		return group
	}
	r := rules{filters: j.Filters}
	parseEither := func(what, text string) (cascadia.Matcher, *jsonpath.Path) {
		if !strings.HasPrefix(text, "$") {
			return parse(what, text), nil
		}
		path, err := jsonpath.Parse(text)
		if err != nil {
			errs = append(errs, fmt.Errorf("path %q for %s: %w", text, what, err))
		}
		return nil, path
	}
	r.records, r.paths.records = parseEither("Records", j.Records)
	r.link, r.paths.link = parseEither("Link", j.Link)
	r.title, r.paths.title = parseEither("Title", j.Title)
	r.next, r.key = parse("Next", j.Next), j.Key
	if j.Records == "" && j.Link+j.Title != "" {
		errs = append(errs, errors.New("the Link and Title selectors need a Records selector"))
	}
	for i, f := range j.Filters {
		if f.Name == "" {
			errs = append(errs, fmt.Errorf("filter %d has no name", i+1))
		}
		r.selectors = append(r.selectors, parse("filter "+f.Name, f.Selector))
	}
	return r, errors.Join(errs...)
}

// list is the records that the caller's selector picks, the outermost where they nest.
func (r rules) list(p *outline.Page) region.List {
	var list region.List
	for i := 1; i < len(p.Nodes); i++ {
		n := &p.Nodes[i]
		if !r.records.Match(n.HTML) {
			continue
		}
		item := region.Item{First: n, Last: n, Link: region.MainLink(p, n)}
		if r.link != nil {
			if item.Link = firstMatch(r.link, p.Nodes[i:n.End]); item.Link != nil {
				item.Link = region.MainLink(p, item.Link)
			}
		}
		list.Items, list.Score, i = append(list.Items, item), region.Strong, n.End-1
	}
	return list
}

func firstMatch(selector cascadia.Matcher, nodes []outline.Node) *outline.Node {
	for i := 0; selector != nil && i < len(nodes); i++ {
		if selector.Match(nodes[i].HTML) {
			return &nodes[i]
		}
	}
	return nil
}

// apply sets what the caller's selectors find among a listed record's nodes.
func (r rules) apply(record *Record, p *outline.Page, nodes []outline.Node) {
	if n := firstMatch(r.title, nodes); n != nil {
		record.Title = outline.Line(p.Label(n))
	}
	r.filter(record, p, nodes)
}

func (r rules) filter(record *Record, p *outline.Page, nodes []outline.Node) {
	for i, f := range r.filters {
		value := ""
		switch n := firstMatch(r.selectors[i], nodes); {
		case f.Selector == "":
			value = record.Text
		case n == nil:
		case f.Attribute != "":
			value = n.Attr(f.Attribute)
		default:
			value = outline.Line(p.Raw(n))
		}
		if f.Pattern != nil {
			match := f.Pattern.FindStringSubmatch(value)
			if match == nil {
				continue
			}
			value = match[min(1, len(match)-1)]
		}
		if value != "" {
			record.Fields[f.Name] = strings.Clone(value)
		}
	}
}
