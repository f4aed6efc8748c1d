package frontier

import (
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Fixed signs, which hold for any topic, that a link leads to a search form.
const (
	neutralRank    = 0.4
	depthWeight    = -0.03 // for each click, up to maxDepthCost
	maxDepthCost   = 6
	unlinkedWeight = -0.02 // it has no words of its own to speak for it
	queryWeight    = -0.03 // a URL with a query is more often a view of a page than a new one
)

// wordSignal adds to a link's rank if one of its words is in the link's anchor, URL or context.
type wordSignal struct {
	words                *lang.Concept
	anchor, url, context float64
}

var wordSignals = [...]wordSignal{
	{anchor: 0.3, url: 0.25, context: 0.03, words: lang.SearchLink},
	{anchor: 0.05, url: 0.05, words: lang.AdvancedLink},
	{anchor: 0.12, url: 0.08, context: 0.02, words: lang.CollectionLink},
	{anchor: -0.2, url: -0.15, words: lang.HousekeepingLink},
}

// linkSignals are those found in each part of a link.
type linkSignals struct{ anchor, url, context signalSet }

func rankBySignals(l Link) float64 {
	var v *vocabulary
	inURL := v.newSignals(v.urlSignals(weburl.Split(l.URL)), weburl.Split(l.From))
	return linkSignals{v.signals(l.Anchor), inURL, v.signals(l.Context)}.rank(l)
}

func (found linkSignals) rank(l Link) float64 {
	rank := neutralRank + depthWeight*float64(min(l.Depth, maxDepthCost))
	if l.Source == Ascended || l.Source == InSitemap {
		rank += unlinkedWeight
	}
	if _, query, _ := strings.Cut(weburl.WithoutFragment(l.URL), "?"); query != "" {
		rank += queryWeight
	}
	for i := range wordSignals {
		s := &wordSignals[i]
		rank += s.anchor*found.anchor.bit(i) + s.url*found.url.bit(i) + s.context*found.context.bit(i)
	}
	return min(max(rank, 0), 1)
}

func (v *vocabulary) urlSignals(p weburl.Parts) signalSet {
	return v.hostSignals(p) | v.signals(words.SpaceHumps(weburl.UnescapeQuery(p.Path)), words.SpaceHumps(weburl.UnescapeQuery(p.Query)))
}

func (v *vocabulary) hostSignals(p weburl.Parts) signalSet {
	label, _, _ := strings.Cut(p.Host, ".")
	return v.signals(words.SpaceHumps(label))
}

// newSignals leaves out of a URL's signals those that the linking page's URL has too, as the links of
// a search page do.
func (v *vocabulary) newSignals(set signalSet, from weburl.Parts) signalSet {
	if set == 0 {
		return 0
	}
	return set &^ v.urlSignals(from)
}

// urlWords are the words of a URL's first host label, path and query.
func urlWords(p weburl.Parts) []string {
	label, _, _ := strings.Cut(p.Host, ".")
	return words.OfIdentifier(label + " " + weburl.UnescapeQuery(p.Path) + " " + weburl.UnescapeQuery(p.Query))
}

// signalSet has a bit for each of the wordSignals.
type signalSet uint

func (s signalSet) bit(i int) float64 { return float64(s >> i & 1) }

func signalsIn(text []string) signalSet {
	var set signalSet
	for _, word := range text {
		set |= signalsOfWord[word]
	}
	return set
}

var signalsOfWord = func() map[string]signalSet {
	index := map[string]signalSet{}
	for i, s := range wordSignals {
		for word := range s.words.Set() {
			index[word] |= 1 << i
		}
	}
	return index
}()
