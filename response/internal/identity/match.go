package identity

// Once a row has led to a known record, this file decides whether it is that record. Taking two records for one loses
// data, and taking one for two delivers it twice. In the methods here, k is the known record and s is the row.

// differenceFrom is the most telling difference between two rows.
func (c content) differenceFrom(d content) difference {
	switch {
	case c.title != d.title:
		return inTitle
	case c.facts != d.facts:
		return inFacts
	case c.numbers != d.numbers, c.prose != d.prose && c.prose != 0 && d.prose != 0: // An excerpt's prose is 0.
		return inDetail
	}
	return identical
}

// isListedSeparately reports whether this answer lists the record elsewhere, under another link. However alike
// they look, they are then two.
func (g *Registry) isListedSeparately(k *knownRecord, s *sighting) bool {
	if k.answer != s.answer || k.link == s.link {
		return false
	}
	if k.page == s.page {
		return true
	}
	// On another page it may be the same record, shifted, if the form's links are known to change for one record.
	linksChange := g.linkChanges >= oftenEnough && s.core.keyed
	return k.place != s.place && !linksChange
}

// isCopy reports whether a row is beyond doubt the record that it has led to by this route.
func (g *Registry) isCopy(k *knownRecord, s *sighting, r route) bool {
	if r == byReference {
		return k.inPlace != s.inPlace
	}
	if r == byContent { // its key has all that must agree
		return k.unlinked != s.unlinked
	}
	return s.unlinked && r == byLink || k.differenceFrom(s.content) == identical
}

// isAlike reports whether a row that differs from a record is that record all the same.
func (g *Registry) isAlike(k *knownRecord, s *sighting, r route) bool {
	d := k.differenceFrom(s.content)
	// With the same link and text, only another part of that text was taken for the title.
	isRetitled := d == inTitle && k.prose != 0 && k.prose == s.prose
	switch {
	case r == byLooseLink, r == byContent, r == byReference, s.unlinked:
		return false // So little of the link agrees that only a copy would do.
	case k.ownPage != s.ownPage:
		return k.toldApartBy == 0 || d != inTitle // A record's own page says more than its row.
	case isRetitled && r == byLink:
		return true
	case k.answer <= g.lastRun:
		return g.isEdit(k, s, d)
	case k.isData != s.isData && g.isSameInOtherFormat(k, s, d):
		return true
	case k.answer == s.answer:
		return d == inDetail && g.isRepeat(k, s)
	case d == inTitle:
		// A title may be cut around the query's words. Otherwise a reference and all the facts must agree.
		hasSameReference := s.codes != 0 && k.facts == s.facts
		titleMayDiffer := k.hasCutTitle || s.hasCutTitle || hasSameReference
		return titleMayDiffer && !g.tellsApart(k, inTitle)
	case d == inFacts:
		if g.tellsApart(k, inFacts) || g.tellsApart(k, inDetail) {
			return false
		}
		// A link that is only a rank is too weak a sign without a reference.
		return k.codes == s.codes && (s.codes != 0 || !s.core.onlyRank())
	}
	return !g.tellsApart(k, inDetail)
}

// isSameInOtherFormat compares a row of data with a row of a page. They word one record differently, so the link
// decides, unless it has served several records.
func (g *Registry) isSameInOtherFormat(k *knownRecord, s *sighting, d difference) bool {
	if k.toldApartBy != 0 || g.shared[d] >= oftenEnough {
		return false
	}
	return s.core.keyed || d != inTitle
}

// tellsApart reports whether such a difference has meant another record, under this record's link or often among the
// form's links.
func (g *Registry) tellsApart(k *knownRecord, d difference) bool {
	return k.toldApartBy&(1<<d) != 0 || g.shared[d] >= oftenEnough
}

// isRepeat reports whether an answer lists a record again with other details: in a second list, as
// for matches in titles and in texts, or on a later page, after its rows have shifted.
func (g *Registry) isRepeat(k *knownRecord, s *sighting) bool {
	switch {
	case g.tellsApart(k, inDetail):
		return false
	case k.page == s.page:
		return s.typed && k.list != s.list
	}
	return s.typed || k.prose == s.prose
}

// isEdit reports whether a row is a record of the last run that has changed.
func (g *Registry) isEdit(k *knownRecord, s *sighting, d difference) bool {
	hasSameReference := s.codes != 0 && k.codes == s.codes
	switch {
	case hasSameReference && (d != inTitle || k.facts == s.facts):
		return true
	case d == inTitle:
		return k.toldApartBy == 0 && (k.facts == s.facts || g.shared[inTitle]+g.shared[inFacts] < oftenEnough)
	}
	return !g.tellsApart(k, d)
}
