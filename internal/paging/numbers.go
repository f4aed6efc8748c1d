package paging

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// maxGap is the most text, in bytes, between two controls of one pager.
const maxGap = 24

// pageNumber reads a label such as "3", "[3]" or "Page 3", and returns 0 for any other.
func pageNumber(label string) int {
	label = strings.TrimPrefix(strings.TrimPrefix(PlainDigits(label), "Page"), "page")
	label = strings.Trim(label, " \n[](),.|")
	if label == "" || label[0] < '0' || label[0] > '9' {
		return 0
	}
	n, err := strconv.Atoi(label)
	if err != nil {
		return 0
	}
	return n
}

// runs are the rows of numbered controls that stand together, as ranges of g.controls.
func (g *Pager) runs(yield func(from, to int) bool) {
	for from := 0; from < len(g.controls); from++ {
		if g.controls[from].number == 0 {
			continue
		}
		to := from + 1
		for to < len(g.controls) && g.controls[to].number > g.controls[to-1].number &&
			g.controls[to].node.From-g.controls[to-1].node.To <= maxGap {
			to++
		}
		if !yield(from, to) {
			return
		}
		from = to - 1
	}
}

// readNumbers finds the rows of page numbers, and in each the one after the current page.
func (g *Pager) readNumbers(known int) {
	for from, to := range g.runs {
		run := g.controls[from:to]
		current := g.currentIn(run)
		if current == 0 {
			current = known
		}
		if current == 0 && run[0].number == 2 && len(run) > 1 {
			current = 1
		}
		if current == 0 || isCalendar(run) {
			continue
		}
		g.atEnd = g.atEnd || run[len(run)-1].number <= current && (known == 0 || current == known) && (len(run) > 1 || run[0].inPager()) && !g.statesMorePages(run)
		for i := max(0, from-2); i < min(len(g.controls), to+2); i++ {
			c := &g.controls[i]
			c.amid = c.amid || c.node.From-run[len(run)-1].node.To <= 2*maxGap && run[0].node.From-c.node.To <= 2*maxGap
			if from <= i && i < to && c.number == current+1 {
				c.follow = len(run) > 1 || isSubmit(c.node) || current == known && !isPlainLink(c.node) || c.node.Zone&outline.Pager != 0 || isStep(g.page.URL, g.page.Resolve(c.node.Href))
			}
		}
	}
}

// readEllipses finds the "…" that stands for the following page: it comes straight after the
// current page's number, where a row of numbers ends.
func (g *Pager) readEllipses(known int) {
	for i := range g.controls {
		c := &g.controls[i]
		if label := strings.Trim(c.label, " []"); c.inside || label != "..." && label != "…" {
			continue
		}
		before := strings.TrimRight(g.page.Text[max(0, c.node.From-maxGap/2):c.node.From], " \n|]),")
		end := max(0, c.node.From-maxGap/2) + len(before)
		current := pageNumber(before[len(strings.TrimRight(before, "0123456789")):])
		if i == 0 || current < 2 || known > 0 && current != known {
			continue
		}
		last := g.controls[i-1]
		isLink := last.node.To >= end
		if isLink && known == 0 && (last.node.Hints|last.node.Parent.Hints)&outline.Current == 0 || last.number != current && last.number != current-1 {
			continue
		}
		c.follow, c.amid, g.atEnd = true, true, false
	}
}

// LastPage is the highest number in the row that leads on, or 0.
func (g *Pager) LastPage() int {
	i := slices.IndexFunc(g.controls, func(c control) bool { return c.follow })
	if i < 0 {
		return 0
	}
	last := g.controls[i].number
	for i++; i < len(g.controls) && g.controls[i].node.From-g.controls[i-1].node.To <= maxGap/2; i++ {
		if n := g.controls[i].number; n > 0 && n < last { // page sizes, or the next pager
			break
		}
		last = max(last, g.controls[i].number)
	}
	return last
}

// statesMorePages reports whether a row of numbers goes on with "of 12" or an ellipsis.
func (g *Pager) statesMorePages(run []control) bool {
	last := run[len(run)-1]
	after := g.page.Text[last.node.To:min(len(g.page.Text), last.node.To+maxGap/2)]
	return strings.Contains(after, "...") || strings.Contains(after, "…") || slices.ContainsFunc(lang.Read(after).Words, func(word string) bool {
		return pageNumber(word) > last.number+1
	})
}

// isCalendar reports whether numbers are the days of a month.
func isCalendar(run []control) bool {
	for n, up := run[0].node, 0; n != nil && up < 6; n, up = n.Parent, up+1 {
		if strings.Contains(strings.ToLower(n.Attr("class")+n.Attr("id")), "calendar") && n.Len() < 300 {
			return true
		}
	}
	return false
}

// currentIn is the number in a row that is marked, or that is plain text. It is 0 if none is.
func (g *Pager) currentIn(run []control) int {
	for _, c := range run {
		n := c.node
		if n.Hints&outline.Current != 0 || n.Parent.Hints&outline.Current != 0 && n.Parent.Len() <= n.Len()+maxGap/2 && len(run) > 1 {
			return c.number
		}
	}
	text := g.page.Text
	from := max(0, run[0].node.From-maxGap/2)
	if last := g.answer.Last; last != nil && last.To <= run[0].node.From {
		from = max(from, last.To) // the last record may end in a number, such as the day of a date
	}
	for _, c := range run {
		before := lang.Read(text[min(from, c.node.From):c.node.From]).Words
		if slices.Contains(before, strconv.Itoa(c.number-1)) {
			return c.number - 1
		}
		from = c.node.To
	}
	last := run[len(run)-1].number
	if slices.Contains(lang.Read(text[from:min(len(text), from+maxGap/2)]).Words, strconv.Itoa(last+1)) {
		return last + 1
	}
	for _, c := range run {
		if c.node.Href == "#" || c.node.Href != "" && sameAddress(g.page.Resolve(c.node.Href), g.page.URL) {
			return c.number
		}
	}
	return 0
}

// sameAddress reports whether two URLs differ at most in their parameters' order and escaping.
func sameAddress(a, b string) bool {
	x, y := weburl.Split(a), weburl.Split(b)
	if x.Origin() != y.Origin() || x.Path != y.Path {
		return false
	}
	return x.Query == y.Query || !strings.Contains(x.Query, ";") && weburl.Parameters(a).Encode() == weburl.Parameters(b).Encode()
}

// isStep reports whether next is here with one number raised by one, or with a page number added.
func isStep(here, next string) bool {
	have := map[string]int{}
	for _, word := range lang.Read(weburl.WithoutFragment(here)).Words {
		have[word]++
	}
	var added []int
	for _, word := range lang.Read(weburl.WithoutFragment(next)).Words {
		if have[word]--; have[word] < 0 {
			if n, err := strconv.Atoi(word); err == nil {
				added = append(added, n)
			}
		}
	}
	return len(added) == 1 && (added[0] == 2 || have[strconv.Itoa(added[0]-1)] > 0)
}
