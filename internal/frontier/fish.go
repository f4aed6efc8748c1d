package frontier

// fishDepth is how many irrelevant pages in a row end a path.
const fishDepth = 3

// Fish returns the fish-search ranker. The links of a relevant page go first, with a full allowance
// of depth. Each irrelevant page uses up some of it, and the third in a row ends the path.
func Fish(topic Topic) Ranker {
	f := &fish{topic: newConcepts(topic)}
	f.unread = fishDepth
	return f
}

type fish struct {
	lineage[int8] // the allowance
	topic         concepts
}

func (f *fish) Learn(p Page) {
	allowance := int8(fishDepth)
	if relevanceTo(f.topic, p.content()) < relevantFrom {
		allowance = max(f.inherited(p.Link)-1, 0)
	}
	f.bequeath(p, allowance)
}

func (f *fish) Rank(l Link) float64 {
	if allowance := f.inherited(l); allowance > 0 {
		return float64(allowance) / fishDepth
	}
	return unfollowed
}
