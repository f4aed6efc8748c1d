package hypermedia

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Stated is a request that a page states, and that no plain form or link of it sends.
type Stated struct {
	Request
	IsForm bool   // a person's values are added to it
	Head   string // the row of names of the table that its answer goes into, if that is known

	target string // the id of the element that takes the answer
	table  int    // that it stands in, from 1
}

// Plain returns a page, in UTF-8, with what it states written as plain markup.
func Plain(page []byte) []byte {
	if !Mentioned(page) {
		return page
	}
	return bytes.Join(read(page).out, nil)
}

// Requests are those that a page, in UTF-8, states.
func Requests(page []byte) []Stated {
	w := read(page)
	for i := range w.stated {
		w.stated[i].Head = w.tables.headFor(w.stated[i])
	}
	return w.stated
}

// rewriter goes through a page's tokens once.
type rewriter struct {
	out    [][]byte // a piece for each token
	stated []Stated
	tables tables
	form   *openForm

	// Elements inherit these from any around them.
	guarded  scope // a question that is asked first
	scripted scope // values, headers or an encoding that only the script would send
}

type openForm struct {
	at        int  // in out
	hasAction bool // so it works as it stands
	hasButton bool
	box       *Stated // the request of its first box that has one
}

// scope is the reach of an element, told by the tags of its own name.
type scope struct {
	name  string
	depth int
}

func (s *scope) enter(name string, begins bool) {
	if s.depth == 0 && begins || s.depth > 0 && name == s.name {
		s.name, s.depth = name, s.depth+1
	}
}

func (s *scope) leave(name string) {
	if s.depth > 0 && name == s.name {
		s.depth--
	}
}

func read(page []byte) *rewriter {
	w := &rewriter{tables: tables{page: page, ofID: map[string]int{}}}
	z := html.NewTokenizer(bytes.NewReader(page))
	for at := 0; ; {
		kind := z.Next()
		if kind == html.ErrorToken {
			w.endForm()
			w.out = append(w.out, page[at:])
			return w
		}
		end := at + len(z.Raw())
		w.out = append(w.out, page[at:end])
		switch kind {
		case html.StartTagToken, html.SelfClosingTagToken:
			tag := z.Token()
			w.tables.start(tag, at)
			w.start(tag)
		case html.EndTagToken:
			tag := z.Token()
			w.tables.end(tag, end)
			w.guarded.leave(tag.Data)
			w.scripted.leave(tag.Data)
			if tag.DataAtom == atom.Form {
				w.endForm()
			}
		default:
		}
		at = end
	}
}

func (w *rewriter) start(tag html.Token) {
	a, at := attrs(tag.Attr), len(w.out)-1
	request, ok := Of(a)
	if a.acts() || w.guarded.depth > 0 && a.hasAny("get", "post") {
		ok = false
		w.addAttributes(at, tag.Data, ` data-confirm="?"`) // as the safety rules know it
	}
	needsScript := a.hasAny("params", "vars") || request.Method == http.MethodPost && a.hasAny("headers", "ext")
	isPlainLink := request.Method == http.MethodGet && tag.DataAtom != atom.Input && tag.DataAtom != atom.Form
	needsScript = needsScript || w.scripted.depth > 0 && !isPlainLink
	ok = ok && !needsScript
	if tag.DataAtom != atom.Input && tag.DataAtom != atom.Img {
		w.guarded.enter(tag.Data, a.asksFirst())
		w.scripted.enter(tag.Data, tag.DataAtom != atom.Form && a.hasAny("vals", "vars", "params", "include", "headers", "ext"))
	}
	target, _ := a.hx("target")
	s := Stated{Request: request, target: strings.TrimPrefix(target, "#"), table: w.tables.current}
	kind := strings.ToLower(a.text("type"))
	isButton := tag.DataAtom == atom.Button || tag.DataAtom == atom.Input && (kind == "submit" || kind == "button")
	isBox := tag.DataAtom == atom.Input && slices.Contains([]string{"", "text", "search"}, kind) && a.text("name") != ""
	if isButton && w.form != nil {
		w.form.hasButton = true
	}
	switch {
	case tag.DataAtom == atom.Form && w.form == nil:
		w.form = &openForm{at: at, hasAction: a.text("action") != ""}
		if ok && !s.Includes {
			w.direct(s)
		}
	case tag.Data == "turbo-frame" && a.text("src") != "":
		w.insertBefore(at, `<iframe src="%s"></iframe>`, a.text("src"))
	case !ok:
	case isBox:
		w.box(at, s)
	case isButton && w.canSubmit(s):
		w.addAttributes(at, tag.Data, fmt.Sprintf(` type=submit formaction="%s" formmethod=%s`, html.EscapeString(s.Address), s.Method))
		s.IsForm = true
		w.stated = append(w.stated, s)
	case a.text("href") != s.Address:
		w.stated = append(w.stated, s)
		w.link(at, a, s)
	}
}

// canSubmit reports whether a submit button of the open form could send all that a button states.
func (w *rewriter) canSubmit(s Stated) bool {
	addsNothing := !s.Includes && len(s.Values) == 0 && s.keepsQuery()
	return w.form != nil && !w.form.hasAction && addsNothing
}

// keepsQuery reports whether a plain form would send all of the address. One sent by GET drops the query.
func (s Stated) keepsQuery() bool {
	return s.Method == http.MethodPost || !strings.Contains(s.Address, "?")
}

// box makes a form of a box that stands alone.
func (w *rewriter) box(at int, s Stated) {
	switch {
	case s.Includes:
	case w.form != nil:
		w.form.box = cmp.Or(w.form.box, &s)
	default:
		box := w.out[at]
		w.out[at], w.form = []byte("<form>"), &openForm{at: at}
		w.direct(s)
		w.out[at], w.form = slices.Concat(w.out[at], box, []byte("</form>")), nil
	}
}

// endForm sends a form where its box goes, unless it has a button: the box may then only fetch suggestions.
func (w *rewriter) endForm() {
	if f := w.form; f != nil && f.box != nil && !f.hasButton {
		w.direct(*f.box)
	}
	w.form = nil
}

// direct gives the open form an address, if it has none.
func (w *rewriter) direct(s Stated) {
	f := w.form
	if f.hasAction {
		return
	}
	f.hasAction, s.IsForm = true, true
	w.stated = append(w.stated, s)
	w.addAttributes(f.at, "form", fmt.Sprintf(` action="%s" method=%s`, html.EscapeString(s.Address), s.Method))
	hidden := s.Values
	if !s.keepsQuery() {
		_, query, _ := strings.Cut(s.URL(), "?")
		hidden, _ = url.ParseQuery(query) // what is ill-formed is left out
	}
	for _, name := range slices.Sorted(maps.Keys(hidden)) {
		w.out[f.at] = fmt.Appendf(w.out[f.at], `<input type=hidden name="%s" value="%s">`, html.EscapeString(name), html.EscapeString(hidden.Get(name)))
	}
}

// link writes out a request that is sent without a click, or that only opens a tab. Other buttons are for a pager to weigh.
func (w *rewriter) link(at int, a attrs, s Stated) {
	switch {
	case s.Method != http.MethodGet || s.Includes:
	case a.triggeredBy("load"):
		w.insertBefore(at, `<iframe src="%s"></iframe>`, s.URL())
	case a.triggeredBy("revealed", "intersect"):
		w.insertBefore(at, `<link rel=next href="%s">`, s.URL())
	case a.text("role") == "tab":
		w.insertBefore(at, `<area href="%s">`, s.URL())
	}
}

func (w *rewriter) insertBefore(at int, format, address string) {
	w.out[at] = append(fmt.Appendf(nil, format, html.EscapeString(address)), w.out[at]...)
}

// addAttributes puts attributes first in a tag, where they overrule any others of their names.
func (w *rewriter) addAttributes(at int, name, attributes string) {
	tag := w.out[at]
	nameEnd := min(len("<")+len(name), len(tag))
	w.out[at] = slices.Concat(tag[:nameEnd], []byte(attributes), tag[nameEnd:])
}
