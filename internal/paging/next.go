// Package paging is all that the library knows of how answers are divided into pages: the counts
// that they state (count.go), which control leads on (next.go, menu.go), what using it sends (styles.go)
// and whether that belongs to the search (belong.go), the same for JSON (json.go) and for a script's
// requests (learned.go), the page sizes on offer (size.go), and an answer's further tabs (tabs.go).
package paging

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/html/script"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Pager is a page's paging controls.
type Pager struct {
	page     *outline.Page
	answer   Answer
	asked    url.Values // the parameters that brought the page
	scripts  *script.Reader
	next     url.Values // those of a control that was found to lead on
	controls []control
	atEnd    bool              // a row of page numbers ends with this page's
	forms    []*formmodel.Form // read when first needed
	formAt   map[*html.Node]*formmodel.Form
}

// Answer is what is known of the search that a page answers. All but InRecord may be left out.
type Answer struct {
	Form    *formmodel.Form
	Query   formmodel.Query
	Request formmodel.Request // that brought the page
	Page    int               // its number

	First, Last *outline.Node // of its records
	RecordLink  *outline.Node // the main link of one of them
	InRecord    func(*outline.Node) bool
}

// A control is a link or a button that may turn the page.
type control struct {
	node   *outline.Node
	label  string
	number int  // its label as a number, or 0
	follow bool // its number is one more than the current page's
	amid   bool // it stands by page numbers
	inside bool // it is part of a record
}

func (c control) numbered() bool { return c.follow || c.amid }

func (c control) inPager() bool {
	return c.amid || c.node.Zone&outline.Pager != 0 || strings.EqualFold(c.node.Attr("rel"), "next")
}

// maxLabel is the longest label of a paging control, in bytes.
const maxLabel = 64

func newPager(p *outline.Page, answer Answer) *Pager {
	g := &Pager{page: p, answer: answer, scripts: script.NewReader(p.Root), asked: parameters(answer.Request)}
	for name, values := range weburl.Parameters(p.URL) {
		g.asked[name] = append(g.asked[name], values...)
	}
	return g
}

// Read collects a page's controls.
func Read(p *outline.Page, answer Answer) *Pager {
	g := newPager(p, answer)
	for i := range p.Nodes {
		n := &p.Nodes[i]
		if n.Len() > maxLabel || !isControl(n) {
			continue
		}
		c := control{node: n, label: p.Label(n), inside: answer.InRecord(n)}
		c.number = pageNumber(c.label)
		if c.number == 0 || !c.inside && !g.numbersRecord(c) {
			g.controls = append(g.controls, c)
		}
	}
	g.readNumbers(answer.Page)
	g.readEllipses(answer.Page)
	return g
}

func isControl(n *outline.Node) bool {
	switch n.Tag {
	case atom.A:
		return n.Href != "" || n.Scripted || statesRequest(n)
	case atom.Button:
		return true
	case atom.Input:
		return isSubmit(n) || strings.EqualFold(n.Attr("type"), "button")
	case atom.Link:
		return n.Hints&outline.Next != 0
	}
	return n.Scripted && n.LinkText == 0 && n.Parent.Href == ""
}

func isSubmit(n *outline.Node) bool {
	if n.Tag != atom.Input && n.Tag != atom.Button {
		return false
	}
	kind := strings.ToLower(n.Attr("type"))
	return kind == "submit" || kind == "image" || kind == "" && n.Tag == atom.Button
}

// evidence is what is known of a control when it is weighed.
type evidence struct {
	control
	words    lang.Line
	hints    outline.Hint // of the control, its icon and its wrapper
	beside   bool         // little stands between it and the records
	pointsOn bool         // it is a picture that is named for pointing right
	step     bool         // its address is this page's with one number raised
}

const singleArrows = ">›→▶►▸❯〉＞⟩"

func (e *evidence) isSingleArrow() bool { return e.pointsOn || isArrow(e.label, singleArrows) }

var nextSignals = []struct {
	name   string
	weight float64
	holds  func(*evidence) bool
}{
	{"rel=next", 2, func(e *evidence) bool { return strings.EqualFold(e.node.Attr("rel"), "next") }},
	{"says next", 3, func(e *evidence) bool {
		return len(e.words.Words) <= 4 && lang.Next.In(e.words.Terms) || lang.NextPage.Opens(e.words.Terms)
	}},
	{"named next", 2, func(e *evidence) bool { return e.hints&outline.Next != 0 }},
	{"a single arrow", 2, (*evidence).isSingleArrow},
	{"an arrow beside the records", 1, func(e *evidence) bool { return e.beside && e.isSingleArrow() }},
	{"a double arrow", 1.5, func(e *evidence) bool { return isArrow(strings.ReplaceAll(e.label, ">>", "»"), "»≫⇒") }},
	{"the following number", 4, func(e *evidence) bool { return e.follow }},
	{"in a pager", 1, func(e *evidence) bool { return e.amid || e.node.Zone&outline.Pager != 0 }},
	{"the following address", 1.6, func(e *evidence) bool { return e.step }},
	{"says back or last", -6, func(e *evidence) bool { return lang.Back.In(e.words.Terms) }},
	{"named back or last", -1.5, func(e *evidence) bool { return e.hints&(outline.Previous|outline.Next) == outline.Previous }},
	{"next of something else", -3, func(e *evidence) bool { return lang.NotAPage.In(e.words.Terms) }},
	{"disabled", -6, func(e *evidence) bool { return e.hints&outline.Current != 0 && isDisabled(e.node) }},
	{"in a record", -2, func(e *evidence) bool { return e.inside }},
	{"in a sidebar or slider", -1, func(e *evidence) bool { return e.node.Zone&outline.Aside != 0 }},
}

// nextThreshold is the least weight of a control that is followed.
const nextThreshold = 3

// Candidate is a control that may lead to the next page.
type Candidate struct {
	Label   string
	Score   float64
	Signals []string           // that hold for it, and its style
	Request *formmodel.Request // nil if it cannot be used, or scores too little
	// Scripted says that it plainly leads on, but that only a browser could use it.
	Scripted bool
	// Fault says why a control that the caller has named cannot be used. It is empty for one that is dead, as
	// on a last page. IsBare says that it is no link or button at all.
	Fault  string
	IsBare bool
}

// Candidates are the controls that have something for them, best first.
func (g *Pager) Candidates() []Candidate {
	var all []Candidate
	for _, c := range g.controls {
		score, signals := g.weigh(c)
		if score <= 0 {
			continue
		}
		candidate := Candidate{Label: c.label, Score: score, Signals: signals}
		if score >= nextThreshold {
			u := g.use(c)
			candidate.Request, candidate.Signals = u.request, append(candidate.Signals, u.note)
			if u.request != nil {
				g.next = parameters(*u.request)
			}
			candidate.Scripted = u.unknown && g.isLive(c)
		}
		all = append(all, candidate)
	}
	if menu, ok := g.pageMenu(); ok {
		all = append(all, menu)
	}
	slices.SortStableFunc(all, func(a, b Candidate) int { return cmp.Compare(b.Score, a.Score) })
	return all
}

// LeadsOnBeside reports whether a control next to the records leads to a further page of the search.
func (g *Pager) LeadsOnBeside() bool {
	return slices.ContainsFunc(g.controls, func(c control) bool {
		score, _ := g.weigh(c)
		return score >= nextThreshold && g.isBeside(c.node) && g.use(c).request != nil
	})
}

// isLive tells a control that a script works from the dead "Next" of a last page, and from a slider's.
func (g *Pager) isLive(c control) bool {
	n := c.node
	if g.atEnd || c.inside || isDisabled(n) || n.Zone&(outline.Aside|outline.Advert) != 0 || n.Zone&outline.Chrome != 0 && !c.inPager() {
		return false
	}
	if code := strings.Trim(n.Attr("onclick"), " ;"); code == "return false" {
		return false
	}
	// A later page was reached by a request, so the site's pager needs no script.
	return c.follow || g.answer.Page <= 1 || n.Scripted || len(n.Href) > len("javascript:void(0);")
}

func (g *Pager) weigh(c control) (score float64, signals []string) {
	n := c.node
	e := evidence{control: c, hints: n.Hints, beside: g.isBeside(n)}
	if n.Parent.Len() <= n.Len()+4 {
		e.hints |= n.Parent.Hints
	}
	if n.End > n.Index+1 {
		e.hints |= g.page.Nodes[n.Index+1].Hints
	}
	if c.inside && e.hints&outline.Next == 0 || c.number > 0 && !c.follow {
		return 0, nil
	}
	if e.words = lang.Read(c.label); len(e.words.Words) == 0 {
		e.words = lang.Read(n.Attr("title") + " " + n.Attr("aria-label"))
	}
	if len(e.words.Words) == 0 && c.label == "" {
		e.words = lang.Read(strings.Join(nameWords(g.pictureName(n)), " "))
		e.pointsOn = lang.Right.In(e.words.Terms)
	}
	score, signals = sum(&e)
	if score > 0 && n.Attr("href") != "" {
		e.step = isStep(g.page.URL, g.page.Resolve(n.Attr("href")))
		return sum(&e)
	}
	if score > 0 && score < nextThreshold && isSubmit(n) {
		e.step = g.submitsStep(n)
		return sum(&e)
	}
	return score, signals
}

// submitsStep reports whether a button's form asks for this page again, but from a later position.
func (g *Pager) submitsStep(button *outline.Node) bool {
	t := g.press(button)
	if t == nil {
		return false
	}
	t.sent = parameters(t.request)
	changed := g.changes(t)
	for name, values := range changed {
		now, _ := strconv.Atoi(g.asked.Get(name)) // 0 if the first page names none
		next, _ := strconv.Atoi(values[0])
		if next > now && names(name, lang.PositionParameter) {
			return true
		}
	}
	return false
}

// pictureName is the name of the file that a control shows, such as "btn_next".
func (g *Pager) pictureName(n *outline.Node) string {
	for i := n.Index; i < n.End; i++ {
		if source := g.page.Nodes[i].Attr("src"); source != "" && !strings.HasPrefix(source, "data:") {
			file := path.Base(pathOf(g.page.Resolve(source)))
			return strings.TrimSuffix(file, path.Ext(file))
		}
	}
	return ""
}

func (g *Pager) isBeside(n *outline.Node) bool {
	const gap = 120 // bytes: a count, and the pager's other controls
	first, last := g.answer.First, g.answer.Last
	return first != nil && last != nil && n.Zone&^first.Zone&outline.Chrome == 0 && n.From-last.To <= gap && first.From-n.To <= gap
}

func sum(e *evidence) (score float64, signals []string) {
	for _, s := range nextSignals {
		if s.holds(e) {
			score, signals = score+s.weight, append(signals, s.name)
		}
	}
	return score, signals
}

func isArrow(label, arrows string) bool {
	chars := []rune(strings.Trim(label, " []()-"))
	return len(chars) == 1 && strings.ContainsRune(arrows, chars[0])
}

func isDisabled(n *outline.Node) bool {
	for _, a := range n.HTML.Attr {
		if a.Key == "disabled" || a.Key == "aria-disabled" && a.Val == "true" {
			return true
		}
	}
	return strings.Contains(strings.ToLower(n.Attr("class")+n.Parent.Attr("class")), "disabled")
}
