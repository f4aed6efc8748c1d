package frontier

// tunnelLength is how many irrelevant pages in a row a path may pass through.
const tunnelLength = 3

// BestFirst returns a ranker that gives a link the cosine similarity of its page to the topic, where
// all the names of a concept count as one word. It tunnels through up to three irrelevant pages in
// a row, and ends the path at the fourth.
func BestFirst(topic Topic) Ranker { return &bestFirst{topic: newConcepts(topic)} }

type bestFirst struct {
	lineage[tunnel]
	topic concepts
}

type tunnel struct {
	similarity float32 // of the page
	length     int32   // the irrelevant pages in a row, up to and with this one
}

func (b *bestFirst) Learn(p Page) {
	t := tunnel{similarity: float32(relevanceTo(b.topic, p.content()))}
	if t.similarity < relevantFrom {
		t.length = b.inherited(p.Link).length + 1
	}
	b.bequeath(p, t)
}

func (b *bestFirst) Rank(l Link) float64 {
	if t := b.inherited(l); t.length <= tunnelLength {
		return float64(t.similarity)
	}
	return unfollowed
}
