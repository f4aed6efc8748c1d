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

func setsSize(name string) bool {
	return lang.SizeParameter.Has(strings.Join(lang.Read(name).Words, ""))
}

// Larger is the request for this answer at the largest page size on offer, if that is over shown.
// total is how many records the answer has, or 0 if that is not known.
func (g *Pager) Larger(shown, total int) *formmodel.Request {
	best := g.largestLink(shown)
	for i := 0; best == nil && i < len(g.page.Nodes); i++ {
		if n := &g.page.Nodes[i]; n.Tag == atom.Select {
			best = g.largestOption(n, shown)
		}
	}
	if best == nil {
		best = g.largerByForm(shown)
	}
	if best == nil && max(total, (g.LastPage()-1)*shown) <= maxSize {
		return g.showAll()
	}
	return best
}

// sizeLink is a link whose label has a number that it also sends, as "50 per page" sends size=50.
type sizeLink struct {
	control
	size int
}

// largestLink follows the link for the largest page. Page numbers also send what they say, but they go up
// by one, and sizes leap.
func (g *Pager) largestLink(shown int) *formmodel.Request {
	here, byParameter := weburl.Parameters(g.page.URL), map[string][]sizeLink{}
	for _, c := range g.controls {
		if c.inside || !strings.ContainsAny(c.label, "0123456789") {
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
		if request := g.use(top.control).request; request != nil {
			best, shown = request, top.size
		}
	}
	return best
}

// areSizes reports whether the links that set a parameter, smallest first, are for the size of a page.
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
	// With a name that says nothing, "10 km" and "50 km" are told from "10 hits" and "50 hits" only by the rows shown.
	isBare := links[0].number > 0
	return len(links) > 1 && links[0].size >= smallest && (isBare || links[0].size == shown && !lang.PositionParameter.Has(parameter))
}

// showAll follows a link in the pager that asks this same search for everything at once.
func (g *Pager) showAll() *formmodel.Request {
	for _, c := range g.controls {
		if c.inside || c.node.Zone&outline.Pager == 0 || c.node.Href == "" || !lang.ShowAll.Opens(lang.Read(c.label).Terms) {
			continue
		}
		if request := g.follow(c.node, c.node.Href); request != nil && weburl.Split(request.URL).Path == weburl.Split(g.page.URL).Path {
			return request
		}
	}
	return nil
}

// largestOption reads a select of page sizes. Its options hold addresses, or else the values of a
// parameter, which is set in this page's address so that the rest of the query stays as it is.
func (g *Pager) largestOption(n *outline.Node, shown int) *formmodel.Request {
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
		return nil
	case strings.Contains(value, "?"):
		for name, values := range weburl.Parameters(value) {
			if setsSize(name) && values[0] == strconv.Itoa(top) {
				return g.follow(n, value)
			}
		}
	case setsSize(name) && len(here) > 0 && g.answer.Request.Method != http.MethodPost:
		return g.follow(n, weburl.WithParameter(g.page.URL, name, value))
	}
	return nil
}

// largerByForm submits the form that has the controls for a page's size: a list or a box that says
// how many are shown now, or rows and columns that multiply to that.
func (g *Pager) largerByForm(shown int) *formmodel.Request {
	for i := range g.page.Nodes {
		n := &g.page.Nodes[i]
		if n.Tag != atom.Select && n.Tag != atom.Input || g.answer.InRecord(n) || !mayBeSize(n.Attr("name")) {
			continue
		}
		form := g.formAround(n)
		if form == nil || form.Field(n.Attr("name")) == nil {
			continue
		}
		if t := g.choose(n, form, largerValues(form, form.Field(n.Attr("name")), shown)); t != nil {
			return g.admit(control{node: n, amid: true}, t, "").request
		}
	}
	return nil
}

func mayBeSize(name string) bool {
	parts := nameWords(name)
	joined := strings.Join(parts, "")
	return setsSize(name) || names(name, lang.Rows) || strings.Contains(joined, "pagesize") || strings.Contains(joined, "perpage") ||
		strings.HasSuffix(joined, "results") || strings.HasSuffix(joined, "rowcount") || strings.HasSuffix(joined, "rows")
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
		if field != size && (first == 0 || first == 1) && names(field.Name, lang.PositionParameter) {
			set = append(set, script.Assignment{Name: field.Name, Value: strconv.Itoa(first)})
		}
	}
	return set
}

// choose submits a form as changing the field would, or else by the "Go" beside it, or by no button.
func (g *Pager) choose(field *outline.Node, form *formmodel.Form, set []script.Assignment) *turn {
	if set == nil {
		return nil
	}
	if strings.Contains(field.Attr("onchange"), "__doPostBack") {
		return submit(form, append(set, script.Assignment{Name: "__EVENTTARGET", Value: field.Attr("name")}))
	}
	const reach = 6 // elements
	for i := field.End; i < min(field.End+reach, len(g.page.Nodes)); i++ {
		if n := &g.page.Nodes[i]; isSubmit(n) && n.Attr("name") != "" && lang.Apply.Has(strings.ToLower(g.page.Label(n))) {
			return submit(form, append(set, script.Assignment{Name: n.Attr("name"), Value: n.Attr("value")}))
		}
	}
	return submit(form, set)
}
