package paging

import (
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A poll, a basket and a checkout have a "Next" too, and on an answer's last page theirs is the only
// one. So a control is used only if something ties it to the search, and nothing to another task.

// A turn is what using a control would send.
type turn struct {
	control
	request formmodel.Request
	form    *formmodel.Form // that it submits, or nil
	sent    url.Values
}

// objections are the reasons not to take a control for the search's.
var objections = []struct {
	name  string
	holds func(*Pager, *turn) bool
}{
	{"it acts", (*Pager).acts},
	{"it leads to another task", (*Pager).leadsToTask},
	{"it asks for other words", (*Pager).changesQuery},
	{"its form is not the search's", func(g *Pager, t *turn) bool { return t.form != nil && !g.ownsForm(t) }},
	{"it leads away from the search", func(g *Pager, t *turn) bool { return t.form == nil && !g.ownsLink(t) }},
}

// objection says why a request does more than move within the answer, or is empty.
func (g *Pager) objection(t *turn) string {
	t.sent = parameters(t.request)
	for _, o := range objections {
		if o.holds(g, t) {
			return o.name
		}
	}
	return ""
}

var (
	extensions = words.Set(`html htm shtml php asp aspx jsp do cgi cfm`)
)

// parameters are what a request sends, in its address and in a plain body.
func parameters(r formmodel.Request) url.Values {
	sent := weburl.Parameters(r.URL)
	if strings.HasPrefix(r.ContentType, "application/x-www-form-urlencoded") {
		maps.Copy(sent, weburl.Parameters("?"+string(r.Body)))
	}
	return sent
}

// nameWords splits a name such as "ctl00$pollBox$btnNext" or a path into its words, without digits.
func nameWords(name string) []string { return lang.NameWithoutNumbers(name) }

func names(name string, list *lang.Concept) bool {
	return slices.ContainsFunc(nameWords(name), list.Has)
}

func pathOf(address string) string { return weburl.PlainPath(address) }

// addresses are those that are known to be the search's.
func (g *Pager) addresses() []string {
	known := []string{g.page.URL}
	if g.answer.Request.URL != "" {
		known = append(known, g.answer.Request.URL)
	}
	if g.answer.Form != nil {
		known = append(known, g.answer.Form.Action)
	}
	return known
}

// newPath is the words of an address's path that no address of the search has.
func (g *Pager) newPath(address string) []string {
	path := nameWords(pathOf(address))
	for _, known := range g.addresses() {
		have := nameWords(pathOf(known))
		path = slices.DeleteFunc(path, func(word string) bool { return extensions[word] || slices.Contains(have, word) })
	}
	return path
}

// staysOnPath reports whether an address has the search's path, but for a page number.
func (g *Pager) staysOnPath(address string) bool {
	return !slices.ContainsFunc(g.newPath(address), func(word string) bool { return !lang.PositionParameter.Has(word) })
}

// changes are the parameters that the search itself did not send, less tokens.
func (g *Pager) changes(t *turn) url.Values {
	changed := url.Values{}
	for name, values := range t.sent {
		if values[0] != "" && !slices.Contains(g.asked[name], values[0]) && !slices.Contains(g.answer.Query[name], values[0]) &&
			(!weburl.MentionsToken(name) || t.form == nil && !g.asked.Has(name)) {
			changed[name] = values
		}
	}
	return changed
}

// acts looks only at what is new in a request: the search itself may be for "delete".
func (g *Pager) acts(t *turn) bool {
	address := t.request.URL
	if len(g.newPath(address)) == 0 {
		address = weburl.Root(address)
	}
	return acting.Address(weburl.WithParameters(address, g.changes(t)))
}

func (g *Pager) leadsToTask(t *turn) bool {
	isTask := func(word string) bool { return (lang.Task.Has(word) || lang.Step.Has(word)) && !g.searchedFor(word) }
	if slices.ContainsFunc(g.newPath(t.request.URL), isTask) {
		return true
	}
	for name, values := range g.changes(t) {
		if name == "__EVENTTARGET" && names(values[0], lang.Task) && !names(values[0], lang.Answer) && !t.numbered() {
			return true
		}
		if !t.numbered() && !g.wrapsRecords(t) && !g.isSearchField(name) && (names(name, lang.Task) || lang.Task.Has(values[0]) && !g.searchedFor(values[0])) {
			return true
		}
	}
	return false
}

// typed are the words and values that were searched for, by field.
func (g *Pager) typed(yield func(name, value string) bool) {
	query := url.Values(g.answer.Query)
	if g.answer.Form == nil {
		query = g.asked
	}
	for name, values := range query {
		if len(values) == 1 && strings.ContainsFunc(values[0], unicode.IsLetter) && !yield(name, values[0]) {
			return
		}
	}
}

func (g *Pager) searchedFor(word string) bool {
	for _, value := range g.typed {
		if slices.Contains(nameWords(value), word) {
			return true
		}
	}
	return false
}

// changesQuery holds for a link to another search, such as the next word of an index.
func (g *Pager) changesQuery(t *turn) bool {
	if t.form != nil || g.answer.Form == nil || t.numbered() {
		return false
	}
	here := weburl.Parameters(g.page.URL)
	for name := range g.typed {
		was, now := strings.ToLower(here.Get(name)), strings.ToLower(t.sent.Get(name))
		if field := g.answer.Form.Field(name); field != nil && field.Role == formmodel.RoleKeyword && was != "" && now != "" &&
			!strings.Contains(now, was) && !strings.Contains(was, now) && !g.namesPosition(t) {
			return true
		}
	}
	return false
}

// carriesQuery reports whether a request repeats something that was searched for.
func (g *Pager) carriesQuery(t *turn) bool {
	path, own := nameWords(pathOf(t.request.URL)), t.sent
	if t.form != nil && t.form.Action == g.page.URL { // any form with no action inherits the address
		path, own = nil, maps.Clone(own)
		maps.DeleteFunc(own, func(name string, _ []string) bool { return t.form.Field(name) == nil })
	}
	for _, value := range g.typed {
		for _, sent := range own {
			if strings.EqualFold(sent[0], value) {
				return true
			}
		}
		if typed := nameWords(value); len(typed) > 0 && len(typed[0]) > 2 && slices.Contains(path, typed[0]) {
			return true
		}
	}
	for name := range own {
		if g.isSearchField(name) {
			return true
		}
	}
	return false
}

// isSearchField reports whether a person fills in a field of that name to search.
func (g *Pager) isSearchField(name string) bool {
	if g.answer.Form == nil {
		return g.asked.Has(name) && !names(name, lang.PositionParameter)
	}
	field := g.answer.Form.Field(name)
	return field != nil && field.Type != "hidden"
}

// namesPosition reports whether what is new in a request names a place in a list.
func (g *Pager) namesPosition(t *turn) bool {
	for name, values := range g.changes(t) {
		if names(name, lang.PositionParameter) || len(values[0]) <= maxLabel && names(values[0], lang.PositionParameter) {
			return true
		}
	}
	return slices.ContainsFunc(g.newPath(t.request.URL), func(word string) bool { return lang.PositionParameter.Has(word) })
}

// ownsLink reports whether a link stays with the search.
func (g *Pager) ownsLink(t *turn) bool {
	switch {
	case g.carriesQuery(t):
		return true
	case g.staysOnPath(t.request.URL):
		return !g.changesRoute(t)
	case t.follow: // any row of numbers has one that follows another
		return g.namesPosition(t) || t.node.Zone&outline.Pager != 0 || t.number == max(g.answer.Page, 1)+1
	case t.inPager():
		return true
	case g.answer.Page > 1: // the pager has led here, and would not now lead elsewhere
		folder := path.Dir(pathOf(g.page.URL))
		return folder != "/" && folder == path.Dir(pathOf(t.request.URL))
	case slices.ContainsFunc(g.newPath(t.request.URL), func(word string) bool { return lang.Answer.Has(word) }):
		return true
	}
	return g.namesPosition(t) && !g.losesQuery(t)
}

// losesQuery holds if the search was in an address, and a link has no room for it or for a key to it.
func (g *Pager) losesQuery(t *turn) bool {
	const shortestKey = 8
	if g.answer.Request.Method != http.MethodGet || len(t.sent) > 1 {
		return false
	}
	for _, values := range t.sent {
		if len(values[0]) >= shortestKey {
			return false
		}
	}
	for range g.typed {
		return true
	}
	return false
}

// changesRoute holds where one script serves a whole site, and a link asks it for another page by name.
func (g *Pager) changesRoute(t *turn) bool {
	if t.inPager() {
		return false
	}
	for name, values := range g.changes(t) {
		isWord := !strings.ContainsFunc(values[0], func(r rune) bool { return !unicode.IsLower(r) })
		if lang.Step.Has(strings.ToLower(name)) || isWord && lang.PagerRouteParameter.Has(strings.ToLower(name)) && g.asked.Has(name) &&
			!names(values[0], lang.PositionParameter) && !names(values[0], lang.Answer) {
			return true
		}
	}
	return false
}

// ownsForm reports whether a form is the search's own, the one around its answer, or one that holds
// nothing but a position in it.
func (g *Pager) ownsForm(t *turn) bool {
	stays := g.staysOnPath(t.request.URL)
	switch {
	case g.carriesQuery(t) && (stays || !g.asksOtherwise(t.form)):
		return true
	case g.wrapsRecords(t):
		return stays || t.inPager() || g.namesPosition(t)
	case t.numbered() && (stays || g.sharesState(t)):
		return true
	case g.answer.Form == nil && stays && isSearch(t.form):
		return true
	case g.asksOtherwise(t.form):
		return false
	case stays:
		return t.inPager() || g.namesPosition(t) || len(g.changes(t)) == 0
	}
	elsewhere := slices.ContainsFunc(g.newPath(t.request.URL), func(word string) bool { return lang.Answer.Has(word) })
	return g.answer.Page <= 1 && (t.inPager() || elsewhere) && g.namesPosition(t)
}

// sharesState holds for a GET form whose hidden fields are all in the request for the next page.
func (g *Pager) sharesState(t *turn) bool {
	shared := false
	for _, field := range t.form.Fields {
		if field.Type == "hidden" && t.sent.Get(field.Name) != "" {
			if g.next.Get(field.Name) != t.sent.Get(field.Name) {
				return false
			}
			shared = true
		}
	}
	return shared && t.request.Method == http.MethodGet
}

// asksOtherwise reports whether a form has a person choose or type what is no part of searching or paging.
func (g *Pager) asksOtherwise(form *formmodel.Form) bool {
	return slices.ContainsFunc(form.Fields, func(f *formmodel.Field) bool {
		return f.Type != "hidden" && f.Role != formmodel.RolePageSize && f.Role != formmodel.RoleSort && !g.isSetting(f.Name)
	})
}

func (g *Pager) isSetting(name string) bool {
	return g.isSearchField(name) || setsSize(name) || names(name, lang.PositionParameter)
}

func (g *Pager) wrapsRecords(t *turn) bool {
	return t.form != nil && g.answer.First != nil && g.formAround(g.answer.First) == t.form
}

// partOfTask reports whether a control's own markup, or the box that it shares with no record, says
// that it does something else. It needs no request, so it also serves for controls that have none.
func (g *Pager) partOfTask(c control) bool {
	n := c.node
	if method := n.Attr("data-method") + n.Attr("data-turbo-method"); method != "" && !strings.EqualFold(method, "get") ||
		n.Attr("data-confirm") != "" || strings.Contains(n.Attr("onclick"), "confirm(") || names(c.label, lang.Task) {
		return true
	}
	if c.numbered() {
		return false
	}
	const levels, boxNodes = 4, 60
	for up := 0; n != nil && up < levels && n.End-n.Index < boxNodes && !g.holdsRecords(n); n, up = n.Parent, up+1 {
		if names(n.Attr("class")+" "+n.Attr("id")+" "+n.Attr("name")+" "+path.Base(n.Attr("action")), lang.Task) {
			return true
		}
		if n.Hints&outline.Pager != 0 {
			return false
		}
		if up > 0 && g.isTaskBox(n) {
			return true
		}
	}
	return false
}

func (g *Pager) holdsRecords(n *outline.Node) bool {
	return g.answer.First != nil && n.Contains(g.answer.First) || n.Tag == atom.Body
}

// isTaskBox holds for a box whose heading names a task, or that puts a question and is not the search.
func (g *Pager) isTaskBox(box *outline.Node) bool {
	asks := false
	for i := box.Index + 1; i < box.End; i++ {
		n := &g.page.Nodes[i]
		switch name := n.Attr("name"); {
		case n.Hints&outline.Title != 0 || n.Tag == atom.Legend:
			if n.Parent == box && slices.ContainsFunc(nameWords(g.page.Raw(n)), func(w string) bool { return lang.Task.Has(w) && !g.searchedFor(w) }) {
				return true
			}
		case name != "" && g.isSearchField(name) && g.answer.Form != nil && !g.answer.Form.Field(name).Multiple && n.Fields > 0:
			return false
		case n.Tag == atom.Textarea || n.Tag == atom.Input && strings.EqualFold(n.Attr("type"), "radio"):
			asks = asks || !g.isSetting(name)
		}
	}
	return asks && strings.Contains(g.page.Raw(box), "?")
}
