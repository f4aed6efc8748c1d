package paging

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// This file reads rows of page numbers, such as "1 2 [3] 4 5 …". They need no language: once the current
// page is known, the number after it leads on. They also show whether this is the last page, and how many there are.

// Distances in a page's text, in bytes.
const (
	maxGap    = 24         // the most between two controls of one pager
	numberGap = maxGap / 2 // room for one number that is no link, and its punctuation
)

// pageNumber reads a label such as "3", "[3]" or "Page 3", and returns 0 for any other.
func pageNumber(label string) int {
	label = strings.TrimPrefix(strings.TrimPrefix(PlainDigits(label), "Page"), "page")
	label = strings.Trim(label, " \n[](),.|")
	if label == "" || !isDigit(label[0]) {
		return 0
	}
	n, err := strconv.Atoi(label)
	if err != nil {
		return 0
	}
	return n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// rows yields each row of rising numbers that stand together, as a range of l.all.
func (l *controlList) rows(yield func(from, to int) bool) {
	for from := 0; from < len(l.all); from++ {
		if l.all[from].number == 0 {
			continue
		}
		to := from + 1
		for to < len(l.all) && l.all[to].number > l.all[to-1].number && l.gapBefore(to) <= maxGap {
			to++
		}
		if !yield(from, to) {
			return
		}
		from = to - 1
	}
}

// gapBefore is the length of the text between a control and the one before it.
func (l *controlList) gapBefore(i int) int { return l.all[i].node.From - l.all[i-1].node.To }

// readNumbers marks, in each row of page numbers, the one after the current page. known is the current
// page's number, or 0 if the caller does not know it. lastRecord may be nil.
func (l *controlList) readNumbers(known int, lastRecord *outline.Node) {
	for from, to := range l.rows {
		row := numberRow{page: l.page, numbers: l.all[from:to]}
		current := row.current(lastRecord)
		if current == 0 {
			current = known
		}
		if current == 0 && row.first().number == 2 && len(row.numbers) > 1 {
			current = 1 // The first page's number is no link, and was not found in the text.
		}
		if current == 0 || row.isCalendar() {
			continue
		}
		agreesWithCaller := known == 0 || current == known
		l.atEnd = l.atEnd || agreesWithCaller && row.endsWith(current)

		const atEachEnd = 2 // "First" and "Previous", or "Next" and "Last"
		for i := max(0, from-atEachEnd); i < min(len(l.all), to+atEachEnd); i++ {
			l.all[i].byNumbers = l.all[i].byNumbers || row.isCloseTo(l.all[i].node)
		}
		for i, c := range row.numbers {
			if c.number == current+1 {
				row.numbers[i].isFollowing = len(row.numbers) > 1 || l.isLonePageNumber(c.node, current == known)
			}
		}
	}
}

// isLonePageNumber reports whether a numbered control with no other beside it is a page's, as the "2" of an
// answer with two pages is. A plain link of that kind may as well be a footnote or a count of comments.
func (l *controlList) isLonePageNumber(n *outline.Node, followsKnownPage bool) bool {
	if isSubmit(n) || followsKnownPage && !isPlainLink(n) {
		return true
	}
	return inPagerZone(n) || isStep(l.page.URL, l.page.Resolve(n.Href))
}

// readEllipses finds the "…" that stands for the following page. Some pagers show ten numbers at a time,
// and on the tenth page the only way on is the ellipsis that comes straight after its number.
func (l *controlList) readEllipses(known int) {
	for i := 1; i < len(l.all); i++ {
		c := &l.all[i]
		if label := strings.Trim(c.label, " []"); c.inRecord || label != "..." && label != "…" {
			continue
		}
		if l.followsCurrentPage(c.node, l.all[i-1], known) {
			c.isFollowing, c.byNumbers, l.atEnd = true, true, false
		}
	}
}

// followsCurrentPage reports whether the text before an ellipsis is the current page's number.
func (l *controlList) followsCurrentPage(ellipsis *outline.Node, previous control, known int) bool {
	start := max(0, ellipsis.From-numberGap)
	before := strings.TrimRight(l.page.Text[start:ellipsis.From], " \n|]),")
	number := pageNumber(before[len(strings.TrimRight(before, "0123456789")):])
	if number < 2 || known > 0 && number != known {
		return false
	}
	// If that number is a link, as in "8 9 10 …" on page 3, something else must show it to be the current page's.
	isLink := previous.node.To >= start+len(before)
	isMarked := (previous.node.Hints|previous.node.Parent.Hints)&outline.Current != 0
	if isLink && known == 0 && !isMarked {
		return false
	}
	return previous.number == number || previous.number == number-1
}

func (l *controlList) lastPage() int {
	i := slices.IndexFunc(l.all, func(c control) bool { return c.isFollowing })
	if i < 0 {
		return 0
	}
	last := l.all[i].number
	for i++; i < len(l.all) && l.gapBefore(i) <= numberGap; i++ {
		if n := l.all[i].number; n > 0 && n < last {
			break // The page sizes begin here, or another pager does.
		}
		last = max(last, l.all[i].number)
	}
	return last
}

func (l *controlList) totalAfterNumbers() int {
	for _, to := range l.rows {
		end := l.all[to-1].node
		if n := l.page.After(end); n != nil && l.isAdjoiningNumber(end, n) {
			end = n // The row ends with the current page, which is no link.
		}
		if !inPagerZone(end.Parent) {
			continue
		}
		rest, _, _ := strings.Cut(l.page.Text[end.To:min(end.Parent.To, end.To+maxLabel)], "\n")
		if total := leadingCount(lang.Read(rest)); total > l.all[to-1].number {
			return total
		}
	}
	return 0
}

// isAdjoiningNumber reports whether n is a number that comes straight after another element.
func (l *controlList) isAdjoiningNumber(before, n *outline.Node) bool {
	return n.Len() <= maxLabel && pageNumber(l.page.Raw(n)) > 0 && n.From <= before.To+1
}

// A numberRow is one or more numbered controls that stand together, in rising order.
type numberRow struct {
	page    *outline.Page
	numbers []control
}

func (r numberRow) first() control { return r.numbers[0] }
func (r numberRow) last() control  { return r.numbers[len(r.numbers)-1] }

func (r numberRow) isCloseTo(n *outline.Node) bool {
	return n.From-r.last().node.To <= 2*maxGap && r.first().node.From-n.To <= 2*maxGap
}

// endsWith reports whether a row shows that no page comes after the current one.
func (r numberRow) endsWith(current int) bool {
	isPager := len(r.numbers) > 1 || r.first().inPager()
	return r.last().number <= current && isPager && !r.statesMorePages()
}

// statesMorePages reports whether a row goes on with "of 12" or an ellipsis.
func (r numberRow) statesMorePages() bool {
	last := r.last()
	after := r.textFrom(last.node.To)
	if strings.Contains(after, "...") || strings.Contains(after, "…") {
		return true
	}
	return slices.ContainsFunc(lang.Read(after).Words, func(word string) bool { return pageNumber(word) > last.number+1 })
}

// textFrom returns as much of the page's text as one more number would take.
func (r numberRow) textFrom(at int) string {
	return r.page.Text[at:min(len(r.page.Text), at+numberGap)]
}

// isCalendar reports whether the numbers are the days of a month.
func (r numberRow) isCalendar() bool {
	const maxLevels, maxMonthText = 6, 300
	for n, up := r.first().node, 0; n != nil && up < maxLevels; n, up = n.Parent, up+1 {
		if strings.Contains(strings.ToLower(n.Attr("class")+n.Attr("id")), "calendar") && n.Len() < maxMonthText {
			return true
		}
	}
	return false
}

// current returns the number that the row shows as the current page's, or 0. That number is marked, or
// is plain text, or is a link to this same page.
func (r numberRow) current(lastRecord *outline.Node) int {
	if i := slices.IndexFunc(r.numbers, r.isMarkedCurrent); i >= 0 {
		return r.numbers[i].number
	}
	if number, ok := r.unlinkedNumber(lastRecord); ok {
		return number
	}
	for _, c := range r.numbers {
		if c.node.Href == "#" || c.node.Href != "" && sameAddress(r.page.Resolve(c.node.Href), r.page.URL) {
			return c.number
		}
	}
	return 0
}

// isMarkedCurrent reports whether a number is marked as current, or the item that wraps it is.
func (r numberRow) isMarkedCurrent(c control) bool {
	n := c.node
	if n.Hints&outline.Current != 0 {
		return true
	}
	// The wrapper of a lone link may hold the current page's number too, and be marked for that.
	return len(r.numbers) > 1 && n.Parent.Hints&outline.Current != 0 && n.Parent.Len() <= n.Len()+numberGap
}

// unlinkedNumber finds the number that stands as plain text before, among or after the row's links.
func (r numberRow) unlinkedNumber(lastRecord *outline.Node) (number int, ok bool) {
	has := func(text string, number int) bool {
		return slices.Contains(lang.Read(text).Words, strconv.Itoa(number))
	}
	from := max(0, r.first().node.From-numberGap)
	if lastRecord != nil && lastRecord.To <= r.first().node.From {
		from = max(from, lastRecord.To) // The last record may end in a number, such as the day of a date.
	}
	for _, c := range r.numbers {
		if has(r.page.Text[min(from, c.node.From):c.node.From], c.number-1) {
			return c.number - 1, true
		}
		from = c.node.To
	}
	following := r.last().number + 1
	return following, has(r.textFrom(from), following)
}
