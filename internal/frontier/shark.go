package frontier

const (
	sharkDecay       = 0.5 // of a score, with each click from the last relevant page
	sharkAncestry    = 0.4 // the inherited score's share of a rank; the link's own text has the rest
	sharkAnchorShare = 0.8 // of that rest; the text around the link has what remains
)

// Shark returns the shark-search ranker, which is [Fish] made graded. A link inherits a score that
// fades with the distance from its last relevant ancestor, and adds how close its anchor and the
// text around it are to the topic. It ends no path.
func Shark(topic Topic) Ranker { return &shark{topic: newConcepts(topic)} }

type shark struct {
	lineage[float32] // the score
	topic            concepts
}

func (s *shark) Learn(p Page) {
	score := float32(relevanceTo(s.topic, p.content()))
	if score < relevantFrom {
		score = max(score, s.inherited(p.Link))
	}
	s.bequeath(p, sharkDecay*score)
}

func (s *shark) Rank(l Link) float64 {
	anchor, context := relevanceTo(s.topic, l.Anchor), 1.0
	if anchor == 0 { // a relevant anchor vouches for its context
		context = relevanceTo(s.topic, l.Context)
	}
	nearby := sharkAnchorShare*anchor + (1-sharkAnchorShare)*context
	return sharkAncestry*float64(s.inherited(l)) + (1-sharkAncestry)*nearby
}
