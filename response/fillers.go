package response

import (
	"maps"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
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
	if f.repeated[text] || f.hasGenericLinks && textkind.IsGeneric(text) {
		return true
	}
	return region.IsAddress(text) || textkind.IsDate(text) || textkind.IsFileFormat(text)
}

// titleReader chooses the titles of one list's rows.
type titleReader struct {
	rowList
	memory *rowMemory // may be nil
}

// readTitles returns the title of each of the list's items, whose fields are given. hasSelector says that the
// caller has a selector for titles, so that these are only needed where it matches nothing.
func (t titleReader) readTitles(fields [][]field, hasSelector bool) []string {
	f := fillers{repeated: map[string]bool{}, hasGenericLinks: t.genericLinks()}
	if t.memory != nil {
		maps.Copy(f.repeated, t.memory.fillers) // a page of one or two rows cannot show them
	}
	read := func() []string {
		titles := make([]string, len(fields))
		for i, item := range t.items {
			titles[i] = title(t.page, item, fields[i], f.has)
		}
		return titles
	}
	best := read()
	if hasSelector {
		return best
	}
	const maxRounds = 4 // a row may open with two buttons, a badge and a category
	titles := best
	for round := 0; round < maxRounds && t.areFillers(titles); round++ {
		// Whatever follows a button is a better title, even if that repeats too. What follows a plain text must differ.
		wereButtons := t.areLinks(titles)
		for _, text := range titles {
			f.repeated[text] = true
		}
		if titles = read(); wereButtons || differ(titles) && areNames(titles, f) {
			best = titles
			if t.memory != nil && len(f.repeated) <= maxFillers {
				t.memory.fillers = maps.Clone(f.repeated)
			}
		}
	}
	return t.fromOnePlace(best)
}

// areLinks reports whether most of the texts are those of their items' main links.
func (t titleReader) areLinks(texts []string) bool {
	links := 0
	for i, item := range t.items {
		if item.Link != nil && outline.Line(t.page.Label(item.Link)) == texts[i] {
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
		isExcerpt := len(text) > longest || recordid.HasEllipsis(text)
		if !isExcerpt && textkind.IsName(text) && !f.has(text) {
			names++
		}
	}
	return 2*names > len(titles)
}

// areFillers reports whether a list's titles are a few short texts that keep coming. Records with the same name
// repeat too. So a text is no filler if it was searched for, or if it stands where the page puts titles.
func (t titleReader) areFillers(titles []string) bool {
	const leastTimes = 3 // that each comes, on average
	if countDistinct(titles)*leastTimes > len(titles) {
		return false
	}
	for i, text := range titles {
		item := t.items[i]
		if len(text) > textkind.MaxLabel || t.asked.in(text) || region.IsInTitleColumn(t.page, item, text) {
			return false
		}
		if opensAsLink(t.page, item, text) && !textkind.IsGeneric(text) && !isCommand(t.page, item.Link) {
			return false
		}
	}
	return true
}

// opensAsLink reports whether a text is the link with which an item begins, as a title most often is.
func opensAsLink(p *outline.Page, item region.Item, text string) bool {
	link := item.Link
	if link == nil || item.First.Tag == atom.Tr {
		return false
	}
	return outline.Line(p.Raw(link)) == text && !textkind.IsName(p.Text[item.First.From:link.From])
}

// genericLinks reports whether words such as "open" in the main links belong to the template, and are not titles.
// Most records must have such a link. Since a book may be called "Open", the links must also repeat, or one of them
// must stand after the record's name or in a table.
func (t titleReader) genericLinks() bool {
	items, labels, count, late := t.items, map[string]bool{}, 0, false
	for _, item := range items {
		if item.Link != nil && textkind.IsGeneric(t.page.Label(item.Link)) {
			labels[t.page.Label(item.Link)], count = true, count+1
			late = late || item.First.Tag == atom.Tr || textkind.IsName(t.page.Text[item.First.From:item.Link.From])
		}
	}
	return count*2 > len(items) && (late || len(labels) < count)
}
