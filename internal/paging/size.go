package paging

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/html/script"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// An answer often lets a visitor choose how many records a page shows. The largest size saves the most
// requests. This file finds it among an answer's links, lists and forms, and enlarge.go on the search form.

// sizeFinder looks for a way to ask for a larger page of an answer.
type sizeFinder struct {
	gate     *gate
	controls *controlList
	shown    int // how many records this page has
}

func (f sizeFinder) larger(total int) *formmodel.Request {
	if request := f.largestLink(); request != nil {
		return request
	}
	for i := range f.gate.page.Nodes {
		if n := &f.gate.page.Nodes[i]; n.Tag == atom.Select {
			if request := f.largestOption(n); request != nil {
				return request
			}
		}
	}
	if request := f.largerByForm(); request != nil {
		return request
	}
	// "Show all" has no bound of its own, so it is not used for an answer that is known to be long.
	if max(total, (f.controls.lastPage()-1)*f.shown) > maxSize {
		return nil
	}
	return f.showAll()
}

// sizeLink is a link whose label has a number that it also sends, as "50 per page" sends size=50.
type sizeLink struct {
	control
	size int
}

// largestLink follows the link for the largest page.
func (f sizeFinder) largestLink() *formmodel.Request {
	g, shown := f.gate, f.shown
	here, byParameter := weburl.Parameters(g.page.URL), map[string][]sizeLink{}
	for _, c := range f.controls.all {
		if c.inRecord || !strings.ContainsAny(c.label, "0123456789") {
			continue
		}
		said := lang.Read(c.label).Words
		for name, values := range weburl.Parameters(c.node.Href) {
			if size, _ := strconv.Atoi(values[0]); size > 0 && size <= maxSize && slices.Contains(said, values[0]) {
				byParameter[name] = append(byParameter[name], sizeLink{c, size})
			}
		}
	}
	var best *formmodel.Request
	for _, name := range slices.Sorted(maps.Keys(byParameter)) {
		links := byParameter[name]
		slices.SortStableFunc(links, func(a, b sizeLink) int { return a.size - b.size })
		links = slices.CompactFunc(links, func(a, b sizeLink) bool { return a.size == b.size })
		top := links[len(links)-1]
		now, _ := strconv.Atoi(here.Get(name))
		if top.size <= max(shown, now) || top.node.Hints&outline.Current != 0 || !areSizes(name, links, shown) {
			continue
		}
		if request := g.decide(top.control).request; request != nil {
			best, shown = request, top.size
		}
	}
	return best
}

// areSizes reports whether the links that set a parameter, smallest first, are for the size of a page.
// Page numbers also send what they say, but they go up by one, and each size is a quarter or more above the last.
func areSizes(parameter string, links []sizeLink, shown int) bool {
	const smallest = 5
	for i := 1; i < len(links); i++ {
		if was, is := links[i-1].size, links[i].size; is*4 < was*5 || is-was == 1 {
			return false
		}
	}
	if setsSize(parameter) {
		return true
	}
	if len(links) < 2 || links[0].size < smallest {
		return false
	}
	// With a name that says nothing, "10 km" and "50 km" are told from "10 hits" and "50 hits" only by the rows shown.
	isBareNumber := links[0].number > 0
	return isBareNumber || links[0].size == shown && !lang.PositionParameter.Has(parameter)
}

// showAll follows a link in the pager that asks this same search for everything at once.
func (f sizeFinder) showAll() *formmodel.Request {
	g := f.gate
	for _, c := range f.controls.all {
		isPagersLink := !c.inRecord && inPagerZone(c.node) && c.node.Href != ""
		if !isPagersLink || !lang.ShowAll.Opens(lang.Read(c.label).Terms) {
			continue
		}
		if request := g.admitAddress(c.node, c.node.Href); request != nil && weburl.Split(request.URL).Path == weburl.Split(g.page.URL).Path {
			return request
		}
	}
	return nil
}

// largestOption reads a select of page sizes. Its options hold addresses, or else the values of a
// parameter, which is set in this page's address so that the rest of the query stays as it is.
func (f sizeFinder) largestOption(n *outline.Node) *formmodel.Request {
	g, shown := f.gate, f.shown
	value, offersShown := "", false
	top := shown
	options, _ := optionsOf(n)
	for _, o := range options {
		label, _, _ := strings.Cut(o.label, " ")
		size := cmp.Or(pageNumber(label), leadingNumber(label))
		offersShown = offersShown || size == shown
		if size > top && size <= maxSize {
			top, value = size, cmp.Or(o.value, label)
		}
	}
	name, here := n.Attr("name"), weburl.Parameters(g.page.URL)
	switch {
	case !offersShown || value == "":
		return nil // A list of sizes has the current one among them, and this needs a larger one too.
	case strings.Contains(value, "?"):
		for name, values := range weburl.Parameters(value) {
			if setsSize(name) && values[0] == strconv.Itoa(top) {
				return g.admitAddress(n, value)
			}
		}
	case setsSize(name) && len(here) > 0 && g.search.request.Method != http.MethodPost:
		return g.admitAddress(n, weburl.WithParameter(g.page.URL, name, value))
	}
	return nil
}

// largerByForm submits the form that has the controls for a page's size: a list or a box that says
// how many are shown now, or rows and columns that multiply to that.
func (f sizeFinder) largerByForm() *formmodel.Request {
	g := f.gate
	for i := range g.page.Nodes {
		n := &g.page.Nodes[i]
		isField := n.Tag == atom.Select || n.Tag == atom.Input
		if !isField || g.records.contain(n) || !mayBeSize(n.Attr("name")) {
			continue
		}
		form := g.requests.formAround(n)
		if form == nil || form.Field(n.Attr("name")) == nil {
			continue
		}
		values := largerValues(form, form.Field(n.Attr("name")), f.shown)
		if values == nil {
			continue
		}
		if r := g.requests.choose(n, form, values); r != nil {
			// A field that holds the number of records shown is as surely the pager's as a page number is.
			return g.admit(control{node: n, byNumbers: true}, r, "").request
		}
	}
	return nil
}

// mayBeSize reports whether a field's name could be that of a page size, as "ddlPageSize" and "maxResults" are.
// It is a loose test, since the field's value must also be the number of records shown.
func mayBeSize(name string) bool {
	if setsSize(name) || mentions(name, lang.Rows) {
		return true
	}
	joined := strings.Join(nameWords(name), "")
	if strings.Contains(joined, "pagesize") || strings.Contains(joined, "perpage") {
		return true
	}
	return strings.HasSuffix(joined, "results") || strings.HasSuffix(joined, "rowcount") || strings.HasSuffix(joined, "rows")
}

// largerValues is what to set for the largest page, or nil if the field does not set the size.
func largerValues(form *formmodel.Form, field *formmodel.Field, shown int) []script.Assignment {
	if rows, columns := gridFields(form); rows == field && presetSize(rows)*presetSize(columns) == shown {
		down, across := largestGrid(rows, columns)
		if down[0] == rows.Default[0] && across[0] == columns.Default[0] {
			return nil
		}
		return []script.Assignment{{Name: rows.Name, Value: down[0]}, {Name: columns.Name, Value: across[0]}}
	}
	if value, size := largest(field, maxSize); size > shown && presetSize(field) == shown {
		return append(backToStart(form, field, shown), script.Assignment{Name: field.Name, Value: value})
	}
	return nil
}

// backToStart resets the position that a form for the page's size may also hold, as in "Show [30] rows
// starting from [30]". The larger page is to begin with the first record.
func backToStart(form *formmodel.Form, size *formmodel.Field, shown int) (set []script.Assignment) {
	for _, field := range form.Fields {
		first := presetSize(field) - shown
		holdsSecondPage := first == 0 || first == 1 // A site counts its records from 0 or from 1.
		if field != size && holdsSecondPage && mentionsPosition(field.Name) {
			set = append(set, script.Assignment{Name: field.Name, Value: strconv.Itoa(first)})
		}
	}
	return set
}
