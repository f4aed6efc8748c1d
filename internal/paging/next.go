package paging

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file decides which control leads to the next page. No one sign is sure: "Next" may be a slider's,
// and "»" may lead to the last page. So each sign adds to a control's score or takes from it.

// nextSignals are those signs, with their weights.
var nextSignals = []struct {
	name   string
	weight float64
	holds  func(*evidence) bool
}{
	{"rel=next", 2, func(e *evidence) bool { return hasRelNext(e.node) }},
	{"says next", 3, (*evidence).saysNext},
	{"named next", 2, func(e *evidence) bool { return e.hints&outline.Next != 0 }},
	{"a single arrow", 2, (*evidence).isSingleArrow},
	{"an arrow beside the records", 1, func(e *evidence) bool { return e.besideRecords && e.isSingleArrow() }},
	{"a double arrow", 1.5, func(e *evidence) bool { return isArrow(strings.ReplaceAll(e.label, ">>", "»"), "»≫⇒") }},
	{"the following number", 4, func(e *evidence) bool { return e.isFollowing }},
	{"in a pager", 1, func(e *evidence) bool { return e.byNumbers || inPagerZone(e.node) }},
	{"the following address", 1.6, func(e *evidence) bool { return e.stepsOn }},
	{"says back or last", -6, func(e *evidence) bool { return lang.Back.In(e.words.Terms) }},
	{"named back or last", -1.5, func(e *evidence) bool { return e.hints&(outline.Previous|outline.Next) == outline.Previous }},
	{"next of something else", -3, func(e *evidence) bool { return lang.NotAPage.In(e.words.Terms) }},
	{"disabled", -6, func(e *evidence) bool { return e.hints&outline.Current != 0 && isDisabled(e.node) }},
	{"in a record", -2, func(e *evidence) bool { return e.inRecord }},
	{"in a sidebar or slider", -1, func(e *evidence) bool { return e.node.Zone&outline.Aside != 0 }},
}

// nextThreshold is the least score of a control that is followed.
const nextThreshold = 3

// evidence is what is known of a control when it is weighed.
type evidence struct {
	control
	words         lang.Line    // of its label, or else of its title or its picture's name
	hints         outline.Hint // of the control, its icon and its wrapper
	besideRecords bool
	pointsRight   bool // it is a picture with a name such as "arrow_right"
	stepsOn       bool // it asks for this page again, with one number raised
}

// saysNext holds for a short label with a word for "next". A longer one is a title, unless it opens with "next page".
func (e *evidence) saysNext() bool {
	const maxWords = 4
	return len(e.words.Words) <= maxWords && lang.Next.In(e.words.Terms) || lang.NextPage.Opens(e.words.Terms)
}

func (e *evidence) isSingleArrow() bool {
	return e.pointsRight || isArrow(e.label, ">›→▶►▸❯〉＞⟩")
}

// sum returns the score, and the names of the signals that hold.
func (e *evidence) sum() (score float64, signals []string) {
	for _, s := range nextSignals {
		if s.holds(e) {
			score, signals = score+s.weight, append(signals, s.name)
		}
	}
	return score, signals
}

// nextFinder weighs a page's controls as ways to the next page.
type nextFinder struct {
	gate     *gate
	controls *controlList
}

func (f nextFinder) candidates() []Candidate {
	var all []Candidate
	for _, c := range f.controls.all {
		score, signals := f.weigh(c)
		if score <= 0 {
			continue
		}
		candidate := Candidate{Label: c.label, Score: score, Signals: signals}
		if score >= nextThreshold {
			d := f.gate.decide(c)
			candidate.Request, candidate.Signals = d.request, append(candidate.Signals, d.note)
			if d.request != nil {
				f.gate.nextSent = parameters(*d.request)
			}
			candidate.Scripted = d.needsBrowser && f.isLive(c)
		}
		all = append(all, candidate)
	}
	if menu, ok := menuCandidate(f.gate); ok {
		all = append(all, menu)
	}
	slices.SortStableFunc(all, func(a, b Candidate) int { return cmp.Compare(b.Score, a.Score) })
	return all
}

func (f nextFinder) leadsOnBesideRecords() bool {
	return slices.ContainsFunc(f.controls.all, func(c control) bool {
		score, _ := f.weigh(c)
		return score >= nextThreshold && f.gate.records.areBeside(c.node) && f.gate.decide(c).request != nil
	})
}

// isLive tells a control that a script works from the dead "Next" of a last page, and from a slider's.
func (f nextFinder) isLive(c control) bool {
	n := c.node
	switch {
	case f.controls.atEnd, isDisabled(n), strings.Trim(n.Attr("onclick"), " ;") == "return false":
		return false
	case c.inRecord, n.Zone&(outline.Aside|outline.Advert) != 0:
		return false // It turns a gallery or a slider.
	case n.Zone&outline.Chrome != 0 && !c.inPager():
		return false // A menu or a footer may hold the pager, but this is not marked as one.
	case c.isFollowing, f.gate.search.page <= 1:
		return true
	}
	// A later page was reached by a request, so the site's pager needs no script, and a "Next" that leads
	// nowhere is dead. That is unless it has a script which does more than the usual placeholder.
	return n.Scripted || len(n.Href) > len("javascript:void(0);")
}

// weigh returns a control's score, and the names of the signals that hold for it.
func (f nextFinder) weigh(c control) (score float64, signals []string) {
	p, n := f.gate.page, c.node
	hints := hintsAround(p, n)
	if c.inRecord && hints&outline.Next == 0 {
		return 0, nil // A record's title may well have the word "next".
	}
	if c.number > 0 && !c.isFollowing {
		return 0, nil // It is the number of some other page.
	}
	e := evidence{control: c, hints: hints, besideRecords: f.gate.records.areBeside(n)}
	if e.words = lang.Read(c.label); len(e.words.Words) == 0 {
		e.words = lang.Read(n.Attr("title") + " " + n.Attr("aria-label"))
	}
	if len(e.words.Words) == 0 && c.label == "" {
		e.words = lang.Read(strings.Join(nameWords(pictureName(p, n)), " "))
		e.pointsRight = lang.Right.In(e.words.Terms)
	}
	// Working out what a control sends is costly, so it is done only for one that has something else for it.
	switch score, signals = e.sum(); {
	case score <= 0:
		return score, signals
	case n.Attr("href") != "":
		e.stepsOn = isStep(p.URL, p.Resolve(n.Attr("href")))
	case score < nextThreshold && isSubmit(n):
		e.stepsOn = f.submitsStep(c)
	default:
		return score, signals
	}
	return e.sum()
}

// hintsAround returns the hints of a control, with those of an element that only wraps it and of its
// icon. The class "next" may be on any of the three in <li><a><i></i></a></li>.
func hintsAround(p *outline.Page, n *outline.Node) outline.Hint {
	const padding = 4 // bytes of white space and punctuation
	hints := n.Hints
	if n.Parent.Len() <= n.Len()+padding {
		hints |= n.Parent.Hints
	}
	if icon := p.FirstChild(n); icon != nil {
		hints |= icon.Hints
	}
	return hints
}

// submitsStep reports whether a button's form asks for this page again, but from a later position.
func (f nextFinder) submitsStep(button control) bool {
	r := f.gate.requests.press(button.node)
	if r == nil {
		return false
	}
	r.complete(button)
	for name, values := range f.gate.search.changes(r) {
		now, _ := strconv.Atoi(f.gate.search.asked.Get(name)) // 0 if the first page names none
		next, _ := strconv.Atoi(values[0])
		if next > now && mentionsPosition(name) {
			return true
		}
	}
	return false
}

// isStep reports whether the address next is here with one number raised by one, or with a 2 added,
// since a first page often has no number.
func isStep(here, next string) bool {
	unmatched := map[string]int{} // the words of here that next does not repeat
	for _, word := range lang.Read(weburl.WithoutFragment(here)).Words {
		unmatched[word]++
	}
	var added []int
	for _, word := range lang.Read(weburl.WithoutFragment(next)).Words {
		if unmatched[word]--; unmatched[word] < 0 {
			if n, err := strconv.Atoi(word); err == nil {
				added = append(added, n)
			}
		}
	}
	return len(added) == 1 && (added[0] == 2 || unmatched[strconv.Itoa(added[0]-1)] > 0)
}

// pictureName returns the name of the file that a control shows, such as "btn_next".
func pictureName(p *outline.Page, n *outline.Node) string {
	for i := n.Index; i < n.End; i++ {
		if source := p.Nodes[i].Attr("src"); source != "" && !strings.HasPrefix(source, "data:") {
			file := path.Base(weburl.PlainPath(p.Resolve(source)))
			return strings.TrimSuffix(file, path.Ext(file))
		}
	}
	return ""
}
