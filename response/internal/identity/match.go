package identity

func (c content) against(d content) difference {
	switch {
	case c.title != d.title:
		return inTitle
	case c.facts != d.facts:
		return inFacts
	case c.numbers != d.numbers || c.prose != d.prose && c.prose != 0 && d.prose != 0:
		return inDetail
	}
	return identical
}

// isBeside reports whether this answer lists the record elsewhere, under another link. However alike
// they look, they are then two.
func (g *Registry) isBeside(k *knownRecord, s *sighting) bool {
	if k.answer != s.answer || k.link == s.link {
		return false
	}
	return k.page == s.page || k.place != s.place && (g.moved < habit || !s.core.keyed)
}

func (g *Registry) isCopy(k *knownRecord, s *sighting, r route) bool {
	if r == byReference {
		return k.inPlace != s.inPlace
	}
	if r == byContent { // its key has all that must agree
		return k.unlinked != s.unlinked
	}
	return s.unlinked && r == byLink || k.against(s.content) == identical
}

// isAlike reports whether a row that differs from a record is that record all the same.
func (g *Registry) isAlike(k *knownRecord, s *sighting, r route) bool {
	d := k.against(s.content)
	switch {
	case r == byLeast, r == byContent, r == byReference, s.unlinked:
		return false
	case k.ownPage != s.ownPage:
		return k.shares == 0 || d != inTitle
	case d == inTitle && k.prose != 0 && k.prose == s.prose && r == byLink:
		return true // it says the same, and only another part of that was taken for its title
	case k.answer <= g.lastRun:
		return g.isEdit(k, s, d)
	case k.json != s.json && (s.core.keyed || d != inTitle) && k.shares == 0 && g.shared[d] < habit:
		return true
	case k.answer == s.answer:
		return d == inDetail && g.isRepeat(k, s)
	case d == inTitle:
		return !g.tellsApart(k, inTitle) && (k.cut || s.cut || s.codes != 0 && k.facts == s.facts)
	case d == inFacts:
		return k.codes == s.codes && !g.tellsApart(k, inFacts) && !g.tellsApart(k, inDetail) && (s.codes != 0 || !s.core.onlyRank())
	}
	return !g.tellsApart(k, inDetail)
}

// tellsApart reports whether such a difference has meant another record, under this link or as a habit.
func (g *Registry) tellsApart(k *knownRecord, d difference) bool {
	return k.shares&(1<<d) != 0 || g.shared[d] >= habit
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
	switch {
	case s.codes != 0 && k.codes == s.codes && (d != inTitle || k.facts == s.facts):
		return true
	case d == inTitle:
		return k.shares == 0 && (k.facts == s.facts || g.shared[inTitle]+g.shared[inFacts] < habit)
	}
	return !g.tellsApart(k, d)
}
