package region

import (
	"math"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/outline"
)

// A signal multiplies a list's score by its weight, to the power of the share of items that show it.
type signal struct {
	name   string
	weight float64
	holds  func(*finder, Item) bool
}

func zone(hint outline.Hint) func(*finder, Item) bool {
	return func(_ *finder, it Item) bool { return it.First.Zone&hint != 0 }
}

var itemSignals = []signal{
	{"in a menu", 0.1, zone(outline.Menu)},
	{"in a sidebar", 0.2, zone(outline.Aside)},
	{"in the page's header or footer", 0.15, zone(outline.Banner)},
	{"an advert", 0.2, zone(outline.Advert)},
	{"in a pager", 0.3, zone(outline.Pager)},
	{"among results", 1.8, zone(outline.Result)},
	{"in the main content", 1.2, zone(outline.Main)},
	{"marked as an item", 1.4, func(_ *finder, it Item) bool { return it.First.Hints&outline.Item != 0 }},
	{"only links", 0.45, func(_ *finder, it Item) bool { return it.onlyLinks() }},
	{"a row under column names", 2.2, func(f *finder, it Item) bool { return Header(f.Page, it.First) != nil }},
	{"holds the query", 1.5, func(f *finder, it Item) bool {
		return len(f.prior.Terms) > 0 && containsAny(f.Text[it.First.From:min(it.Last.To, it.First.From+600)], f.prior.Terms)
	}},
	{"holds a form", 0.6, func(_ *finder, it Item) bool { return it.First.Fields > 0 }},
	{"has no link", 0.25, func(_ *finder, it Item) bool { return it.Link == nil }},
}

var linkSignals = []signal{
	{"a heading", 1.8, func(f *finder, it Item) bool { return isTitled(f.Page, it.Link) }},
	{"a byline", 0.5, func(_ *finder, it Item) bool { return (it.Link.Zone&^it.First.Zone|it.Link.Hints)&outline.Byline != 0 }},
	{"in the item's menu", 0.4, func(_ *finder, it Item) bool {
		return it.Link.Zone&^it.First.Zone&(outline.Menu|outline.Aside|outline.Pager) != 0
	}},
	{"no text", 0.6, func(_ *finder, it Item) bool { return it.Link.Len() == 0 }},
	{"short text", 0.75, func(_ *finder, it Item) bool { return it.Link.Len() < 14 }},
	{"an address as text", 0.6, func(f *finder, it Item) bool { return IsAddress(f.Raw(it.Link)) }},
	{"late in the item", 0.7, func(_ *finder, it Item) bool { return (it.Link.From-it.First.From)*2 > it.Last.To-it.First.From }},
	{"inside a sentence", 0.4, func(f *finder, it Item) bool { return inSentence(f.Page, it.Link) }},
	{"a column name", 0.05, func(f *finder, it Item) bool {
		return it.Link.Parent.Tag == atom.Th && isHeaderRow(f.Page, it.Link.Parent.Parent)
	}},
	{"the same search again", 0.15, func(f *finder, it Item) bool { return f.repeatsQuery(it.Link.Href) }},
	{"on every answer", 0.05, func(f *finder, it Item) bool { return f.prior.Template != nil && f.prior.Template(it.Link.Href) }},
}

// Weights of what is known of a list as a whole.
const (
	learnedWeight = 4   // it is where earlier answers had their records
	countWeight   = 2.5 // it has as many items as the page says
	singleWeight  = 0.7 // it has one item
	imageWorth    = 60  // bytes of text that a picture is worth
	fullRecord    = 400 // bytes past which an item is no more of a record
	sampleSize    = 24  // items on which signals are measured
)

func (f *finder) score(list List) float64 {
	var mass float64
	for _, it := range list.Items {
		mass += math.Sqrt(float64(min(it.Last.To-it.First.From+min(it.First.Images, 1)*imageWorth, fullRecord)))
	}
	sample := list.Items
	if len(sample) > sampleSize {
		sample = make([]Item, sampleSize)
		for i := range sample {
			sample[i] = list.Items[i*len(list.Items)/sampleSize]
		}
	}
	score := mass * f.weigh(itemSignals, sample) * regularity(sample)
	if sample[0].Link != nil {
		score *= f.weigh(linkSignals, sample) * f.variety(sample)
	}
	if _, ok := f.prior.Levels[list.Path]; ok {
		score *= learnedWeight
	}
	if len(list.Items) == f.prior.Count {
		score *= countWeight
	}
	if len(list.Items) == 1 {
		score *= singleWeight
	}
	return score
}

func (f *finder) weigh(signals []signal, items []Item) float64 {
	product := 1.0
	for _, s := range signals {
		count := 0
		for _, it := range items {
			if s.holds(f, it) {
				count++
			}
		}
		switch count {
		case 0:
		case len(items):
			product *= s.weight
		default:
			product *= math.Pow(s.weight, float64(count)/float64(len(items)))
		}
	}
	return product
}

// regularity is how alike neighbouring items are built, from 0.2 to 1.
func regularity(items []Item) float64 {
	sum := 1.0
	for i := 1; i < len(items); i++ {
		sum += items[i].First.Shape.Likeness(items[i-1].First.Shape)
	}
	return 0.2 + 0.8*sum/float64(len(items))
}

// variety is high when the links differ in address and text, unlike authors' or "read more".
func (f *finder) variety(items []Item) float64 {
	hrefs, texts := 0.0, 0.0
	for i, it := range items {
		newHref, newText := 1.0, 1.0
		for _, earlier := range items[:i] {
			if earlier.Link.Href == it.Link.Href {
				newHref = 0
			}
			if it.Link.Len() > 0 && f.Text[earlier.Link.From:earlier.Link.To] == f.Text[it.Link.From:it.Link.To] {
				newText = 0
			}
		}
		hrefs, texts = hrefs+newHref, texts+newText
	}
	n := float64(len(items))
	return hrefs / n * (0.5 + 0.5*texts/n)
}

// repeatsQuery holds for a link that has a search term as a parameter's value and leads back to
// this page: a facet, a sort order or a tab.
func (f *finder) repeatsQuery(href string) bool {
	path, query, ok := strings.Cut(href, "?")
	here, _, _ := strings.Cut(f.URL, "?")
	if !ok || !strings.HasSuffix(here, path) {
		return false
	}
	for _, term := range f.prior.Terms {
		if strings.Contains(strings.ToLower(query), "="+term) {
			return true
		}
	}
	return false
}

func containsAny(text string, terms []string) bool {
	text = strings.ToLower(text)
	for _, term := range terms {
		if strings.Contains(text, term) {
			return true
		}
	}
	return false
}

// leadsAway reports whether n is a link to another page.
func leadsAway(n *outline.Node) bool {
	scheme, _, _ := strings.Cut(n.Href, ":")
	if n.Href == "" || n.Href[0] == '#' && !strings.HasPrefix(n.Href, "#!") && !strings.HasPrefix(n.Href, "#/") {
		return false
	}
	return !strings.EqualFold(scheme, "javascript") && scheme != "mailto" && scheme != "tel"
}

// isTitled reports whether a link is, holds or is held by a heading.
func isTitled(p *outline.Page, link *outline.Node) bool {
	if link.Len() == 0 {
		return false
	}
	for n, up := link, 0; n != nil && up < 3; n, up = n.Parent, up+1 {
		if n.Hints&outline.Title != 0 && n.Len() < 2*link.Len()+40 {
			return true
		}
	}
	for i := link.Index + 1; i < min(link.End, link.Index+12); i++ {
		if p.Nodes[i].Hints&outline.Title != 0 {
			return true
		}
	}
	return false
}

// inSentence reports whether words come before a link on its line.
func inSentence(p *outline.Page, link *outline.Node) bool {
	before := p.Text[max(0, link.From-16):link.From]
	return len(before) == 16 && !strings.Contains(before, "\n")
}

// IsAddress reports whether text is a URL or a path, not a name.
func IsAddress(text string) bool {
	return !strings.Contains(text, " ") && (strings.Contains(text, "://") || strings.HasPrefix(text, "/") || strings.HasPrefix(text, "www."))
}

// MainLink is the link at or below n that looks most like its title, or nil.
func MainLink(p *outline.Page, n *outline.Node) *outline.Node {
	var best *outline.Node
	f, top := finder{Page: p}, 0.0
	for i := n.Index; i < n.End; i++ {
		if link := &p.Nodes[i]; leadsAway(link) {
			if score := f.weigh(linkSignals, []Item{{First: n, Last: n, Link: link}}); score > top {
				best, top = link, score
			}
		}
	}
	return best
}
