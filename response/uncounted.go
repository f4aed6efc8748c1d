package response

import (
	"net/url"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// A section that states no count may hold further matches, or advice that is on every answer. Its
// heading cannot tell which, but its behaviour can. A list whose items all show what was asked, and
// link near the records, is read with them. Any other that changes with the query counts as unread.

// readUncounted returns such a section's list if it is to be read, and how many matches go unread.
func (a *answer) readUncounted(s section, hasAlikeLinks bool) (_ region.List, unread int) {
	heading, text := a.page.Raw(s.heading), a.page.Text[s.from:s.to]
	if !hasAlikeLinks && a.Memory.isTemplateSection(heading, text) {
		return region.List{}, 0
	}
	list := region.FindBetween(a.page, region.Prior{Terms: a.asked.terms, Heading: s.from}, s.from, s.to)
	now := sectionText{query: hashText(url.Values(a.Query).Encode()), whole: hashText(text), isIgnored: true}
	if len(list.Items) == 0 || list.Items[0].First.Zone&(outline.Chrome|outline.Offer) != 0 {
		a.Memory.firstOfSection(heading, now)
		return region.List{}, 0
	}
	isAlike := a.isAlike(list)
	answersQuery := (isAlike || a.linksNearRecords(list)) && a.showsQuery(list)
	isUnread := answersQuery || isAlike && (a.list.Matching == 0 || list.Matching > 0)
	now.list, now.items, now.isIgnored = a.textHash(list), len(list.Items), !isUnread
	first := a.Memory.firstOfSection(heading, now)
	hasChanged := first.query != now.query && first.list != now.list
	switch {
	case answersQuery && a.count.Total == 0 && a.rules.records == nil: // a stated total would not cover it
		if first.isIgnored && hasChanged {
			unread = first.items // they were matches too, as is only now plain
		}
		return list, unread
	case isUnread, hasChanged && list.SaysMoreThanLinks(): // facets change too, but are only links
		return region.List{}, len(list.Items)
	}
	return region.List{}, 0
}

// showsQuery reports whether each of a list's items shows a word or a value that was asked for.
func (a *answer) showsQuery(list region.List) bool {
	terms := a.withChoices(a.asked).terms
	for _, value := range a.presetChoices() {
		terms = append(terms, strings.ToLower(value))
	}
	return !slices.ContainsFunc(list.Items, func(it region.Item) bool { return !showsAny(a.page.Text[it.First.From:it.Last.To], terms) })
}

// presetChoices are the values that the query leaves its menus at. They narrow an answer as a choice does.
func (x *Exchange) presetChoices() (values []string) {
	if x.Form == nil {
		return nil
	}
	for _, field := range x.Form.Fields {
		if _, isSet := x.Query[field.Name]; !isSet && len(field.Options) > 0 {
			values = append(values, field.Default...)
		}
	}
	return slices.DeleteFunc(values, func(value string) bool { return len(value) <= 2 }) // any text may hold those
}

func showsAny(text string, terms []string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(terms, func(term string) bool { return strings.Contains(text, term) })
}

// linksNearRecords reports whether a list links into a folder beside that of the records, as
// "/cases/closed/7" is beside "/cases/open/3". Two folders at the top of a site have nothing in common.
func (a *answer) linksNearRecords(list region.List) bool {
	model := a.list.Items[0].Link
	if model == nil {
		return false
	}
	parent := func(link *outline.Node) string { return region.Stem(region.Stem(a.page.Resolve(link.Href))) }
	folder := parent(model)
	return len(folder) > len(a.page.Resolve("/")) &&
		!slices.ContainsFunc(list.Items, func(it region.Item) bool { return it.Link == nil || parent(it.Link) != folder })
}

// sectionText is what a section said for a query, as hashes.
type sectionText struct {
	query, whole, list uint64
	items              int
	isIgnored          bool // it was neither read nor counted
}

// isTemplateSection reports whether a section says just what it did when it was first found to hold no
// matches. That spares most answers the search for its list.
func (m *Memory) isTemplateSection(heading, text string) bool {
	if m == nil {
		return false
	}
	first := m.sections[hashText(heading)]
	return first.isIgnored && first.whole == hashText(text)
}

// firstOfSection is what the section under a heading said on the first answer that had it, which may be this one.
func (m *Memory) firstOfSection(heading string, now sectionText) sectionText {
	if m == nil {
		return now
	}
	if first, known := m.sections[hashText(heading)]; known {
		return first
	}
	if m.sections == nil {
		m.sections = map[uint64]sectionText{}
	}
	if len(m.sections) < maxLines {
		m.sections[hashText(heading)] = now
	}
	return now
}
