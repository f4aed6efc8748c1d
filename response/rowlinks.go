package response

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
)

// The link that looks most like a row's title may be a command, as "Borrow The Hobbit" is, while a plain "Details"
// beside it leads to the record. A link that says the same in every row is suspect too, in any language. This file
// keeps such links from becoming the URLs of records, which a crawl would fetch.

// linkReader tells which of a row's links and scripts lead to its record, and which are acting.
type linkReader struct{ rowList }

// mendActingLinks gives rows whose main link is a command the link that shows them, and their titles without the
// verb. They keep the IDs of their first links.
func (l linkReader) mendActingLinks(records []Record) {
	items := l.items
	const sample = 5 // rows; one title may well begin with "Delete", but not most
	commands, tried := 0, items[:min(len(items), sample)]
	repeats := l.repeatsOneLink(tried)
	for _, item := range tried {
		if len(l.otherLinks(item)) == 0 {
			continue
		}
		if _, acts := l.commandOf(item.Link); acts || repeats {
			commands++
		}
	}
	if commands*2 <= len(tried) {
		return
	}
	for i, item := range items {
		others := l.otherLinks(item)
		at := slices.IndexFunc(others, l.showsRecord)
		if at < 0 {
			continue
		}
		object, acts := l.commandOf(item.Link)
		if !acts && !repeats {
			continue
		}
		r := &records[i]
		if r.ID == "" {
			r.ID = Identify(*r)
		}
		r.URL = strings.Clone(l.page.Resolve(others[at].Href))
		switch label := outline.Line(l.page.Label(item.Link)); {
		case r.Title != label:
		case repeats:
			item.Link = nil
			r.Title = cmp.Or(title(l.page, item, nil, func(text string) bool { return text == label }), label)
		case textkind.IsName(object):
			r.Title = object
		}
	}
}

// dropCommandLinks leaves a record without a URL if its only links are buttons such as "Edit" and "Delete".
// It has been identified by then, since such a link holds its key as well as any.
func (l linkReader) dropCommandLinks(records []Record) {
	for i, item := range l.items {
		r := &records[i]
		if item.Link == nil || r.URL == "" {
			continue
		}
		label := outline.Line(l.page.Label(item.Link))
		isButton := len(label) <= textkind.MaxLabel && !strings.Contains(label, r.Title) && !strings.Contains(r.Title, label)
		// A site may send a record's title by POST too, so markup counts only against a link that is not the title.
		isMarked := label != r.Title && paging.IsMarkedAsActing(item.Link)
		acts := isMarked || isButton && isCommand(l.page, item.Link)
		if acts && r.URL == l.page.Resolve(item.Link.Href) {
			r.URL = ""
		}
	}
}

// repeatsOneLink reports whether the items' main links all have one text, which does not say that it shows the record.
func (l linkReader) repeatsOneLink(items []region.Item) bool {
	differs := func(item region.Item) bool {
		return item.Link == nil || item.Link.Len() == 0 || l.buttonText(item) != l.buttonText(items[0])
	}
	if len(items) < minList || slices.ContainsFunc(items, differs) {
		return false
	}
	link := items[0].Link
	return !l.showsRecord(link) && !slices.ContainsFunc(words.Split(l.page.Raw(link)), textkind.IsGeneric)
}

// buttonText is the text of an item's main link, less the tally of one such as "Like (12)" or "12 votes".
// Those come after the record's name; a link that opens the row may be a title such as "12 Monkeys".
func (l linkReader) buttonText(item region.Item) string {
	text := l.page.Raw(item.Link)
	if textkind.IsName(l.page.Text[item.First.From:item.Link.From]) {
		return words.WithoutTally(text)
	}
	return text
}

// otherLinks are an item's links to other addresses than its main link's.
func (l linkReader) otherLinks(item region.Item) (links []*outline.Node) {
	for i := item.First.Index; item.Link != nil && i < item.Last.End; i++ {
		if n := &l.page.Nodes[i]; n.Href != "" && n.Href != item.Link.Href && l.page.Resolve(n.Href) != "" {
			links = append(links, n)
		}
	}
	return links
}

// commandOf reports whether a link acts, and what its text says besides the verb.
func (l linkReader) commandOf(link *outline.Node) (object string, acts bool) {
	url, label := l.page.Resolve(link.Href), outline.Line(l.page.Label(link))
	if !acting.Address(url) {
		if verb, rest, _ := strings.Cut(label, " "); !l.asked.in(verb) && acting.Link(url, verb) {
			return rest, true
		}
		if at := strings.LastIndexByte(label, ' '); at > 0 && !l.asked.in(label[at+1:]) && acting.Link(url, label[at+1:]) {
			return label[:at], true
		}
		return "", false
	}
	return "", true
}

// showsRecord reports whether a link's words or its address say that it shows the record, and nothing says that it
// acts.
func (l linkReader) showsRecord(link *outline.Node) bool {
	label := strings.ToLower(strings.Trim(l.page.Label(link), " .…»›>→"))
	saysSo := lang.ViewLabel.Has(label) || lang.RecordLabel.Has(label) || textkind.IsGeneric(label)
	return (saysSo || l.isRecordAddress(link)) && !region.Acts(l.page, link, link.Href) && !paging.IsMarkedAsActing(link)
}

// isRecordAddress reports whether a link has an address such as /record/12, in whatever language it is worded.
func (l linkReader) isRecordAddress(link *outline.Node) bool {
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(link.Href), func(r rune) bool { return strings.ContainsRune("/.?", r) }),
		func(part string) bool { return lang.ViewLabel.Has(part) || lang.RecordLabel.Has(part) })
}

// isCommand reports whether a link acts, or leads to a page for changing its record.
func isCommand(p *outline.Page, link *outline.Node) bool {
	return lang.ChangeVerb.Has(strings.ToLower(p.Label(link))) || region.Acts(p, link, link.Href)
}
