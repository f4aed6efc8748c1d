package response

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// The link that looks most like a row's title may be a command, as "Borrow The Hobbit" is, while a
// plain "Details" beside it leads to the record. So may a link that says the same in every row, in any language.

// mendActingLinks gives such rows the link that shows them, and their titles without the verb.
// They keep the IDs of their first links.
func (a *answer) mendActingLinks(records []Record) {
	items := a.list.Items
	const sample = 5 // rows; one title may well begin with "Delete", but not most
	acting, tried := 0, items[:min(len(items), sample)]
	repeats := a.repeatsOneLink(tried)
	for _, item := range tried {
		if len(a.otherLinks(item)) == 0 {
			continue
		}
		if _, acts := a.commandOf(item.Link); acts || repeats {
			acting++
		}
	}
	if acting*2 <= len(tried) {
		return
	}
	for i, item := range items {
		others := a.otherLinks(item)
		at := slices.IndexFunc(others, a.showsRecord)
		if at < 0 {
			continue
		}
		object, acts := a.commandOf(item.Link)
		if !acts && !repeats {
			continue
		}
		r := &records[i]
		if r.ID == "" {
			r.ID = Identify(*r)
		}
		r.URL = strings.Clone(a.page.Resolve(others[at].Href))
		switch label := outline.Line(a.page.Label(item.Link)); {
		case r.Title != label:
		case repeats:
			item.Link = nil
			r.Title = cmp.Or(title(a.page, item, nil, func(text string) bool { return text == label }), label)
		case isName(object):
			r.Title = object
		}
	}
}

// dropCommandLinks leaves a record without a URL if its only links are buttons such as "Edit" and "Delete".
// It has been identified by then, since such a link holds its key as well as any.
func (a *answer) dropCommandLinks(records []Record) {
	for i, item := range a.list.Items {
		r := &records[i]
		if item.Link == nil || r.URL == "" {
			continue
		}
		label := outline.Line(a.page.Label(item.Link))
		isButton := len(label) <= maxLabel && !strings.Contains(label, r.Title) && !strings.Contains(r.Title, label)
		if isButton && r.URL == a.page.Resolve(item.Link.Href) && a.isCommand(item.Link) {
			r.URL = ""
		}
	}
}

// isCommand reports whether a link acts, or leads to a page for changing its record.
func (a *answer) isCommand(link *outline.Node) bool {
	return lang.ChangeVerb.Has(strings.ToLower(a.page.Label(link))) || region.Acts(a.page, link, link.Href)
}

// repeatsOneLink reports whether the items' main links all have one text, which does not say that it shows the record.
func (a *answer) repeatsOneLink(items []region.Item) bool {
	return len(items) >= minList && !slices.ContainsFunc(items, func(item region.Item) bool {
		return item.Link == nil || item.Link.Len() == 0 || a.buttonText(item) != a.buttonText(items[0])
	}) && !a.showsRecord(items[0].Link) && !slices.ContainsFunc(words.Split(a.page.Raw(items[0].Link)), isGeneric)
}

// buttonText is the text of an item's main link, less the tally of one such as "Like (12)" or "12 votes".
// Those come after the record's name; a link that opens the row may be a title such as "12 Monkeys".
func (a *answer) buttonText(item region.Item) string {
	text := a.page.Raw(item.Link)
	if isName(a.page.Text[item.First.From:item.Link.From]) {
		return words.WithoutTally(text)
	}
	return text
}

// otherLinks are an item's links to other addresses than its main link's.
func (a *answer) otherLinks(item region.Item) (links []*outline.Node) {
	for i := item.First.Index; item.Link != nil && i < item.Last.End; i++ {
		if n := &a.page.Nodes[i]; n.Href != "" && n.Href != item.Link.Href && a.page.Resolve(n.Href) != "" {
			links = append(links, n)
		}
	}
	return links
}

// commandOf reports whether a link acts, and what its text says besides the verb.
func (a *answer) commandOf(link *outline.Node) (object string, acts bool) {
	url, label := a.page.Resolve(link.Href), outline.Line(a.page.Label(link))
	if !acting.Address(url) {
		if verb, rest, _ := strings.Cut(label, " "); !a.asked.in(verb) && acting.Link(url, verb) {
			return rest, true
		}
		if at := strings.LastIndexByte(label, ' '); at > 0 && !a.asked.in(label[at+1:]) && acting.Link(url, label[at+1:]) {
			return label[:at], true
		}
		return "", false
	}
	return "", true
}

func (a *answer) showsRecord(link *outline.Node) bool {
	label := strings.ToLower(strings.Trim(a.page.Label(link), " .…»›>→"))
	return (lang.ViewLabel.Has(label) || lang.RecordLabel.Has(label) || isGeneric(label) || a.isRecordAddress(link)) && !region.Acts(a.page, link, link.Href)
}

// isRecordAddress holds for such addresses as /record/12, in whatever language the link is worded.
func (a *answer) isRecordAddress(link *outline.Node) bool {
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(link.Href), func(r rune) bool { return strings.ContainsRune("/.?", r) }),
		func(part string) bool { return lang.ViewLabel.Has(part) || lang.RecordLabel.Has(part) })
}
