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

// This file rewrites a page. It works on tokens and only ever inserts markup, so all that it does not
// understand stays byte for byte as it was.

// Stated is a request that a page states, and that no plain form or link of it sends.
type Stated struct {
	Request
	IsForm bool   // a person's values are added to it
	Head   string // the row of names of the table that its answer goes into, if that is known

	target string // the id of the element that takes the answer
	table  int    // the number of the table that it stands in, from 1, or 0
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

	// An element inherits these attributes from any around it.
	confirming scope // within an element that asks for a confirmation first
	scripted   scope // within one that adds values, headers or an encoding that only the script would send
}

// openForm is the form that the rewriter is in.
type openForm struct {
	at        int  // the place of its start tag in the output
	hasAction bool // it has an address, and so works as it stands
	hasButton bool
	box       *Stated // the request of its first box that has one
}

// scope tells whether the tokens are still inside an element, by counting the tags of its name that open and close.
type scope struct {
	name  string
	depth int
}

func (s *scope) isOpen() bool { return s.depth > 0 }

// enter notes a start tag. begins says whether its element would open the scope.
func (s *scope) enter(name string, begins bool) {
	switch {
	case !s.isOpen() && begins:
		s.name, s.depth = name, 1
	case s.isOpen() && name == s.name:
		s.depth++
	}
}

func (s *scope) leave(name string) {
	if s.isOpen() && name == s.name {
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
			w.confirming.leave(tag.Data)
			w.scripted.leave(tag.Data)
			if tag.DataAtom == atom.Form {
				w.endForm()
			}
		default:
		}
		at = end
	}
}

// start rewrites a start tag, which is the last piece of the output.
func (w *rewriter) start(tag html.Token) {
	a, at := attrs(tag.Attr), len(w.out)-1
	request, ok := Of(a)
	if a.acts() || w.confirming.isOpen() && a.hasAny("get", "post") {
		ok = false
		w.addAttributes(at, tag.Data, ` data-confirm="?"`) // The safety rules know this mark, and leave the control alone.
	}
	ok = ok && !w.needsScript(tag, request)
	if hasEndTag := tag.DataAtom != atom.Input && tag.DataAtom != atom.Img; hasEndTag {
		w.confirming.enter(tag.Data, a.asksFirst())
		w.scripted.enter(tag.Data, tag.DataAtom != atom.Form && a.hasAny("vals", "vars", "params", "include", "headers", "ext"))
	}
	target, _ := a.hx("target")
	s := Stated{Request: request, target: strings.TrimPrefix(target, "#"), table: w.tables.current}
	isButton, isBox := kindOf(tag)
	if isButton && w.form != nil {
		w.form.hasButton = true
	}
	switch {
	case tag.DataAtom == atom.Form && w.form == nil:
		w.form = &openForm{at: at, hasAction: a.text("action") != ""}
		if ok && !s.Includes {
			w.setAction(s)
		}
	case tag.Data == "turbo-frame" && a.text("src") != "":
		w.insertBefore(at, `<iframe src="%s"></iframe>`, a.text("src"))
	case !ok:
		// It states no request that plain markup could send.
	case isBox:
		w.box(at, s)
	case isButton && w.canSubmit(s):
		w.addAttributes(at, tag.Data, fmt.Sprintf(` type=submit formaction="%s" formmethod=%s`, html.EscapeString(s.Address), s.Method))
		s.IsForm = true
		w.stated = append(w.stated, s)
	case a.text("href") != s.Address: // A link to the same address already works without the script.
		w.stated = append(w.stated, s)
		w.link(at, a, s)
	}
}

// needsScript reports whether a request has parts that plain markup cannot send.
func (w *rewriter) needsScript(tag html.Token, request Request) bool {
	a := attrs(tag.Attr)
	if a.hasAny("params", "vars") {
		return true // The script picks or computes the values.
	}
	if request.Method == http.MethodPost && a.hasAny("headers", "ext") {
		return true // A POST's header may be a token, and an extension may encode its body as JSON.
	}
	// A link's GET is likely to work without what it inherits, but a form's or a box's request is not.
	isPlainLink := request.Method == http.MethodGet && tag.DataAtom != atom.Input && tag.DataAtom != atom.Form
	return w.scripted.isOpen() && !isPlainLink
}

// kindOf reports whether an element is a button, or a named box for words.
func kindOf(tag html.Token) (isButton, isBox bool) {
	if tag.DataAtom != atom.Input {
		return tag.DataAtom == atom.Button, false
	}
	switch a := attrs(tag.Attr); strings.ToLower(a.text("type")) {
	case "submit", "button":
		return true, false
	case "", "text", "search":
		return false, a.text("name") != ""
	}
	return false, false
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

// box wraps a box that stands alone in a form. In a form, it keeps the box's request for endForm.
func (w *rewriter) box(at int, s Stated) {
	switch {
	case s.Includes:
		// It also sends other controls, which a form around it would not.
	case w.form != nil:
		w.form.box = cmp.Or(w.form.box, &s)
	default:
		box := w.out[at]
		w.out[at], w.form = []byte("<form>"), &openForm{at: at}
		w.setAction(s)
		w.out[at], w.form = slices.Concat(w.out[at], box, []byte("</form>")), nil
	}
}

// endForm gives a form the address that its box states. That is unless it has a button, since the box may then
// only fetch suggestions.
func (w *rewriter) endForm() {
	if f := w.form; f != nil && f.box != nil && !f.hasButton {
		w.setAction(*f.box)
	}
	w.form = nil
}

// setAction gives the open form a request's address and method, if it has no address, and its values as hidden fields.
func (w *rewriter) setAction(s Stated) {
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
		hidden, _ = url.ParseQuery(query) // What is ill-formed is left out.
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
