package webgen

import (
	"math/rand/v2"
	"slices"
	"strings"
)

var (
	// plainLinks say what they lead to. The "*" is what the topic's records are.
	plainLinks = list("Search *|Find *|Our *|Browse *|Available *|Advanced search|Catalog|All *|Look up *|Listings|In stock")
	// idioms could mean anything. Each web uses a few on the way to its forms, and the rest elsewhere.
	idioms = list("The floor|Take your pick|On hand|Have a look round|The roster|Fresh in|The lineup|Front desk|" +
		"Shortlist|The board|Step inside|Up for grabs|The vault|This season|Pathfinder|The counter|Matchmaker|" +
		"The ledger|Open doors|Round-up|The annex|Spotlight|Compass|The parade")
	// vagueLinks say nothing, wherever they lead.
	vagueLinks = list("More|Click here|Continue|Services|Details|Read on|Visitors|Online|Go|Overview|Customers|Explore|Start|Tools")
	deadEnds   = list("News|Our story|Team|Press|Events|Gallery|Testimonials|Opening hours|Directions|Blog|Awards|Community|" +
		"Terms|Privacy|Questions|Advice|Guides|History|Sponsors|Newsletter archive|Accessibility|Reviews|Volunteers|Policies")
	linkPages = list("Links|Friends|Elsewhere|Partners|Useful sites|Blogroll|Neighbours|See also|We recommend")
	prose     = list("the|the|the|and|and|of|of|to|to|a|a|in|for|with|our|we|you|is|that|on|this|from|every|week|people|" +
		"local|family|years|good|new|time|help|visit|small|town|best|know|first|often|summer|winter|friendly|long|price|find|open")
	headlines = list("Notes on|Thinking about|A year of|Ten tips:|Remembering|In praise of|Questions about|What next for")
	syllables = list("bar|bren|cal|dor|el|fen|gar|hal|ing|jor|kel|lan|mor|nor|os|pel|quin|ros|sut|tam|ul|ver|wick|yar")
	neutral   = list("Group|Direct|Central|Online|House|Corner")
	searches  = list("Search|Find|Go|Show results|Show matches|Look up|Submit|Apply filters")
)

// habits are one web's favourite idioms, which a learner can pick up and no fixed list can hold.
type habits struct{ near, far, unused []string }

func newHabits(r *rand.Rand) habits {
	all := shuffled(r, idioms)
	return habits{near: all[:3], far: all[3:6], unused: all[6:]}
}

// towards words a link that is so many more clicks from a form.
func (h habits) towards(r *rand.Rand, t *topic, clicks int) string {
	plain, idiom := 0.35, h.near
	if clicks > 0 {
		plain, idiom = 0.2, h.far
	}
	switch roll := r.Float64(); {
	case roll < plain:
		return t.plainLink(r)
	case roll < 0.75:
		return pick(r, idiom)
	default:
		return pick(r, vagueLinks)
	}
}

// nowhere words a link that leads to no form. A few sound as if they did.
func (h habits) nowhere(r *rand.Rand, t *topic) string {
	switch roll := r.Float64(); {
	case roll < 0.03:
		return t.plainLink(r)
	case roll < 0.04:
		return pick(r, slices.Concat(h.near, h.far))
	case roll < 0.16:
		return pick(r, h.unused)
	case roll < 0.28:
		return pick(r, vagueLinks)
	case roll < 0.6:
		return pick(r, deadEnds)
	default:
		return t.headline(r)
	}
}

func (t *topic) plainLink(r *rand.Rand) string {
	return strings.ReplaceAll(pick(r, plainLinks), "*", t.many)
}

func (t *topic) headline(r *rand.Rand) string {
	return pick(r, headlines) + " " + pick(r, t.words) + " and " + pick(r, t.words)
}

// text is n words of prose, of which the given share are the topic's and a few are other topics'.
func (t *topic) text(r *rand.Rand, n int, share float64) string {
	words := make([]string, n)
	for i := range words {
		switch roll := r.Float64(); {
		case roll < share:
			words[i] = pick(r, t.words)
		case roll < share+0.03:
			words[i] = pick(r, topics[r.IntN(len(topics))].words)
		default:
			words[i] = pick(r, prose)
		}
	}
	return strings.Join(words, " ")
}

// slug is text as it would stand in a URL.
func slug(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(c rune) bool { return c < 'a' || c > 'z' }), "-")
}
