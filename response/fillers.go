package response

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// A title differs from row to row, and names its record. A filler is a text that stands where a title
// might, and does not: "Details", "PDF (120 KB)", a date, a badge that says "New". Some are known by
// their look. In any language, the rest give themselves away by coming again and again down the list.

// maxFillers bounds the texts that a form's memory keeps.
const maxFillers = 64

// fillers tells the fillers of one list.
type fillers struct {
	repeated map[string]bool
	// hasGenericLinks says that words such as "open" are the template's here. Elsewhere they may be titles.
	hasGenericLinks bool
}

func (f fillers) has(text string) bool {
	return f.repeated[text] || region.IsAddress(text) || isDate(text) || isFileFormat(text) || f.hasGenericLinks && isGeneric(text)
}

// readTitles returns the title of each of the list's items, whose fields are given.
func (a *answer) readTitles(fields [][]field) []string {
	f := fillers{repeated: map[string]bool{}, hasGenericLinks: a.genericLinks()}
	if a.Memory != nil {
		maps.Copy(f.repeated, a.Memory.fillers) // a page of one or two rows cannot show them
	}
	read := func() []string {
		titles := make([]string, len(fields))
		for i, item := range a.list.Items {
			titles[i] = title(a.page, item, fields[i], f.has)
		}
		return titles
	}
	best := read()
	if a.rules.title != nil {
		return best
	}
	const maxRounds = 4 // a row may open with two buttons, a badge and a category
	titles := best
	for round := 0; round < maxRounds && a.areFillers(titles); round++ {
		// Whatever follows a button is a better title, even if that repeats too. What follows a plain text must differ.
		wereButtons := a.areLinks(titles)
		for _, text := range titles {
			f.repeated[text] = true
		}
		if titles = read(); wereButtons || differ(titles) && areNames(titles, f) {
			best = titles
			a.Memory.learnFillers(f.repeated)
		}
	}
	return a.fromOnePlace(best)
}

// areLinks reports whether most of the texts are those of their items' main links.
func (a *answer) areLinks(texts []string) bool {
	links := 0
	for i, item := range a.list.Items {
		if item.Link != nil && outline.Line(a.page.Label(item.Link)) == texts[i] {
			links++
		}
	}
	return 2*links > len(texts)
}

// differ reports whether most texts are unlike the others.
func differ(texts []string) bool { return 2*countDistinct(texts) > len(texts) }

func countDistinct(texts []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(texts))))
}

// areNames reports whether most of the runners-up are fit to be titles. An excerpt differs from row to row too.
func areNames(titles []string, f fillers) bool {
	const longest = 200 // bytes
	names := 0
	for _, text := range titles {
		if isName(text) && !f.has(text) && len(text) <= longest && !recordid.HasEllipsis(text) {
			names++
		}
	}
	return 2*names > len(titles)
}

// areFillers reports whether a list's titles are a few short texts that keep coming. Namesakes do that too, so
// it does not hold for what was searched for, nor where the page says that these are the titles.
func (a *answer) areFillers(titles []string) bool {
	const leastTimes = 3 // that each comes, on average
	if countDistinct(titles)*leastTimes > len(titles) {
		return false
	}
	for i, text := range titles {
		item := a.list.Items[i]
		if len(text) > maxLabel || a.asked.in(text) || region.IsInTitleColumn(a.page, item, text) {
			return false
		}
		if opensAsLink(a.page, item, text) && !isGeneric(text) && !a.isCommand(item.Link) {
			return false
		}
	}
	return true
}

// opensAsLink reports whether a text is the link with which an item begins, as a title most often is.
func opensAsLink(p *outline.Page, item region.Item, text string) bool {
	link := item.Link
	return link != nil && outline.Line(p.Raw(link)) == text && !isName(p.Text[item.First.From:link.From]) && item.First.Tag != atom.Tr
}

func (m *Memory) learnFillers(texts map[string]bool) {
	if m != nil && len(texts) <= maxFillers {
		m.fillers = maps.Clone(texts)
	}
}

// genericLinks reports whether words such as "open" in the main links are the template's. They are
// if most records have them, and otherwise are titles. In a short list, one that opens its record
// must also repeat.
func (a *answer) genericLinks() bool {
	items, labels, count, late := a.list.Items, map[string]bool{}, 0, false
	for _, item := range items {
		if item.Link != nil && isGeneric(a.page.Label(item.Link)) {
			labels[a.page.Label(item.Link)], count = true, count+1
			late = late || item.First.Tag == atom.Tr || isName(a.page.Text[item.First.From:item.Link.From])
		}
	}
	return count*2 > len(items) && (late || len(labels) < count)
}

// isDate reports whether text is a date, perhaps with a time, and no more.
func isDate(text string) bool {
	if len(text) > maxLabel || !strings.ContainsFunc(text, isDigit) {
		return false
	}
	if date := datePattern.FindString(text); date != "" {
		return !isName(timeOfDay.ReplaceAllString(strings.Replace(text, date, "", 1), ""))
	}
	return otherDate.MatchString(text)
}

var (
	timeOfDay = regexp.MustCompile(`(?i)\d\d?:\d\d(:\d\d)? ?([ap]m)?`)
	// otherDate matches "3. März 2021", "3 de marzo de 2021" and "03-03-2021".
	otherDate  = regexp.MustCompile(`^[0-3]?\d(\.? (\pL{2} )?\pL+\.? (\pL{2} )?|[-.] ?[0-3]?\d[-.] ?)(19|20)\d\d$`)
	fileFormat = regexp.MustCompile(`(?i)^[\[(]?\.?(pdf|docx?|xlsx?|rtf|odt|epub|mobi|csv|zip|tiff?)[\])]?[ ,]*([\[(]?[\d.,]+ ?[kmg]?i?[bo][\])]?)?$`)
)

// isFileFormat reports whether text only says what kind of file a link leads to, as "PDF (120 KB)" does.
func isFileFormat(text string) bool { return len(text) <= maxLabel && fileFormat.MatchString(text) }

// isGeneric reports whether a link's text could stand in any record.
func isGeneric(text string) bool {
	return len(text) <= maxLabel && lang.GenericLabel.Has(strings.ToLower(strings.Trim(text, " .…»›>→")))
}
