package response

import (
	"net/url"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// A section that states no count may hold further matches, or advice that is on every answer. Its
// heading cannot tell which, but its behaviour can. A list whose items all show what was asked, and
// link near the records, is read with them. Any other that changes with the query counts as unread.

// readUncounted returns such a section's list if it is to be read, and how many matches go unread.
func (r sectionReader) readUncounted(s section, hasAlikeLinks bool) (_ region.List, unread int) {
	heading, text := r.page.Raw(s.heading), r.page.Text[s.from:s.to]
	if !hasAlikeLinks && r.memory.isTemplateSection(heading, text) {
		return region.List{}, 0
	}
	list := region.FindBetween(r.page, region.Prior{Terms: r.asked.terms, Heading: s.from}, s.from, s.to)
	now := sectionText{query: hashText(url.Values(r.Query).Encode()), whole: hashText(text), isIgnored: true}
	if len(list.Items) == 0 || list.Items[0].First.Zone&(outline.Chrome|outline.Offer) != 0 {
		r.memory.firstOfSection(heading, now)
		return region.List{}, 0
	}
	isAlike := r.isAlike(list)
	answersQuery := (isAlike || r.linksNearRecords(list)) && r.showsQuery(list)
	// A list that lacks the query's words, where the main list shows them, holds something else.
	mayBeMatches := r.list.Matching == 0 || list.Matching > 0
	isUnread := answersQuery || isAlike && mayBeMatches
	now.list, now.items, now.isIgnored = r.textHash(list), len(list.Items), !isUnread
	first := r.memory.firstOfSection(heading, now)
	hasChanged := first.query != now.query && first.list != now.list
	switch {
	case answersQuery && r.count.Total == 0 && r.rules.records == nil: // a stated total would not cover it
		if first.isIgnored && hasChanged {
			unread = first.items // they were matches too, as is only now plain
		}
		return list, unread
	case isUnread, hasChanged && list.SaysMoreThanLinks(): // facets change too, but are only links
		return region.List{}, len(list.Items)
	}
	return region.List{}, 0
}

// linksNearRecords reports whether a list links into a folder beside that of the records, as
// "/cases/closed/7" is beside "/cases/open/3". Two folders at the top of a site have nothing in common.
func (r sectionReader) linksNearRecords(list region.List) bool {
	model := r.list.Items[0].Link
	if model == nil {
		return false
	}
	parent := func(link *outline.Node) string { return region.Stem(region.Stem(r.page.Resolve(link.Href))) }
	folder := parent(model)
	return len(folder) > len(r.page.Resolve("/")) &&
		!slices.ContainsFunc(list.Items, func(it region.Item) bool { return it.Link == nil || parent(it.Link) != folder })
}

// sectionMemory has, by the hash of its heading, what each section without a count said when it was first seen.
type sectionMemory struct{ sections map[uint64]sectionText }

// sectionText is what a section said for a query, as hashes.
type sectionText struct {
	query, whole, list uint64
	items              int
	isIgnored          bool // it was neither read nor counted
}

// isTemplateSection reports whether a section says just what it did when it was first found to hold no
// matches. That spares most answers the search for its list.
func (m *sectionMemory) isTemplateSection(heading, text string) bool {
	if m == nil {
		return false
	}
	first := m.sections[hashText(heading)]
	return first.isIgnored && first.whole == hashText(text)
}

// firstOfSection is what the section under a heading said on the first answer that had it, which may be this one.
func (m *sectionMemory) firstOfSection(heading string, now sectionText) sectionText {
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
