package region

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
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
	{"marked as paid for", 0.4, func(_ *finder, it Item) bool { return it.First.Badged }},
	{"only suggested", 0.2, zone(outline.Offer)},
	{"in a pager", 0.3, zone(outline.Pager)},
	{"among results", 1.8, zone(outline.Result)},
	{"in the main content", 1.2, zone(outline.Main)},
	{"marked as an item", 1.4, func(_ *finder, it Item) bool { return it.First.Hints&outline.Item != 0 }},
	{"only links", 0.45, func(_ *finder, it Item) bool { return it.onlyLinks() }},
	{"a row under column names", 2.2, (*finder).isUnderColumnNames},
	{"holds the query", 1.5, (*finder).holdsQuery},
	{"only links, and not the query's", 0.3, func(f *finder, it Item) bool {
		return len(f.prior.Terms) > 0 && it.onlyLinks() && !f.holdsQuery(it) && !f.announced(it.First.Parent)
	}},
	{"one of a row's buttons", 0.2, func(_ *finder, it Item) bool { return it.isButtonInRow() }},
	{"holds a form", 0.6, func(f *finder, it Item) bool { return it.First.Fields > 0 && Header(f.Page, it.First) == nil }},
	{"is a form", 0.3, func(_ *finder, it Item) bool { return it.First.Fields > 1 && it.First.Tag == atom.Tr }},
	{"has no link", 0.25, func(_ *finder, it Item) bool { return it.Link == nil }},
	{"mostly links, none its own", 0.2, func(_ *finder, it Item) bool { return it.Link == nil && it.First.LinkText*3 > it.First.Len()*2 }},
	{"plain data under a name", 2.5, (*finder).isPlainData},
}

var linkSignals = []signal{
	{"a heading", 1.8, func(f *finder, it Item) bool { return isTitled(f.Page, it.Link) }},
	{"serves a heading that is no link", 2.2, func(f *finder, it Item) bool { return f.servesHeading(it.First, it.Link) }},
	{"heads a whole post", 2.5, func(f *finder, it Item) bool {
		n := it.First
		return n.Hints&outline.Item != 0 && n.Len()-n.LinkText > fullRecord && it.Link.From-n.From < leadIn && isTitled(f.Page, it.Link)
	}},
	{"a byline", 0.5, func(_ *finder, it Item) bool { return (it.Link.Zone&^it.First.Zone|it.Link.Hints)&outline.Byline != 0 }},
	{"in the item's menu", 0.4, func(_ *finder, it Item) bool {
		return it.Link.Zone&^it.First.Zone&(outline.Menu|outline.Aside|outline.Pager) != 0
	}},
	{"one of a list of links", 0.4, func(_ *finder, it Item) bool { return it.listsLinks() }},
	{"in the column of titles", 2, func(f *finder, it Item) bool { return linksTitleColumn(f.Page, it) }},
	{"no text", 0.6, func(_ *finder, it Item) bool { return it.Link.Len() == 0 }},
	{"a bare number", 0.4, func(f *finder, it Item) bool {
		return it.Link.Len() > 0 && it.First.Tag != atom.Tr && it.onlyLinks() && !strings.ContainsFunc(f.Raw(it.Link), unicode.IsLetter)
	}},
	{"short text", 0.75, func(_ *finder, it Item) bool { return it.Link.Len() < shortLink }},
	{"an address as text", 0.6, func(f *finder, it Item) bool { return IsAddress(f.Raw(it.Link)) }},
	{"late in the item", 0.7, func(_ *finder, it Item) bool { return (it.Link.From-it.First.From)*2 > it.Last.To-it.First.From }},
	{"inside a sentence", 0.4, func(f *finder, it Item) bool { return inSentence(f.Page, it.Link) }},
	{"a column name", 0.05, func(f *finder, it Item) bool {
		return it.Link.Parent.Tag == atom.Th && isHeaderRow(f.Page, it.Link.Parent.Parent)
	}},
	{"the same search again", 0.15, func(f *finder, it Item) bool { return f.searchesAgain(it.Link.Href) }},
	{"on every answer", 0.05, (*finder).isTemplate},
}

// isUnderColumnNames holds for a row of a table with a header, and for a tbody that groups one record's rows.
func (f *finder) isUnderColumnNames(it Item) bool {
	row := it.First
	if row.Tag == atom.Tbody && row.End > row.Index+1 {
		row = &f.Nodes[row.Index+1]
	}
	return Header(f.Page, row) != nil
}

// isTemplate holds for a link that empty answers have too, as a menu does. Where records stand, it is one of them.
func (f *finder) isTemplate(it Item) bool {
	if f.prior.Template == nil || !f.prior.Template(it.Link.Href) {
		return false
	}
	_, amongRecords := f.prior.Levels[f.slotOf[it.Link.Index].path]
	return !amongRecords
}

// TitleNames are what a column or a key that holds titles is called.
var TitleNames = lang.TitleColumn.Set()

// listSignals are what is known of a list as a whole. Each multiplies its score.
var listSignals = []struct {
	name   string
	weight float64
	holds  func(*finder, List) bool
}{
	{"where earlier answers had their records", 4, func(f *finder, l List) bool { _, ok := f.prior.Levels[l.Path]; return ok }},
	{"where the site's other searches have theirs", 3, func(f *finder, l List) bool {
		level, ok := f.prior.Beside[l.Path]
		return ok && level == l.Level && len(f.prior.Levels) == 0
	}},
	{"as many items as the page says", 2.5, func(f *finder, l List) bool { return len(l.Items) == f.prior.Count }},
	{"one item, with no heading", 0.7, func(f *finder, l List) bool {
		return len(l.Items) == 1 && (l.Items[0].Link == nil || !isTitled(f.Page, l.Items[0].Link))
	}},
	{"the fields of cards", 0.05, (*finder).repeatsLabels},
	{"straight after the results' heading", 4, func(f *finder, l List) bool { return f.announced(l.Items[0].First) }},
}

// Sizes, in bytes of text unless they say otherwise.
const (
	imageWorth  = 60  // what a picture counts for
	rowWorth    = 40  // and being a row under column names, whose cells are terse
	fullRecord  = 400 // past which an item is no more of a record
	shortLink   = 14  // a word or two, as menus have
	longButton  = 24  // the most that a link such as "view details" has
	leadIn      = 40  // what may come before a title or share its heading: a rank, a date, a badge
	adjacent    = 4   // a gap that is only white space and punctuation
	sentenceLag = 16  // on a link's line before it, which puts it in a sentence
	sampleSize  = 24  // items on which signals are measured, so that a long list costs no more
	cardNodes   = 64  // elements of an item that are looked through
)

// score is how much a list says, by the square roots of its items' lengths so that many records
// outweigh one long text, times the signals that hold for it.
func (f *finder) score(list List) float64 {
	first := list.Items[0]
	mass, worth := 0.0, 0
	if f.isUnderColumnNames(first) {
		worth = rowWorth
	}
	for _, it := range list.Items {
		mass += math.Sqrt(float64(min(it.Last.To-it.First.From+min(it.First.Images, 1)*imageWorth+worth, fullRecord)))
	}
	sample := sampleOf(list.Items)
	score := mass * f.weigh(itemSignals, sample) * regularity(sample)
	if first.Link != nil {
		score *= f.weigh(linkSignals, sample) * f.variety(sample)
	}
	for _, s := range listSignals {
		if s.holds(f, list) {
			score *= s.weight
		}
	}
	if f.announced(first.First) && len(list.Items) == f.prior.Count && first.Link != nil {
		score += Plausible // the page itself has said which list it is, however short
	}
	return score
}

// repeatsLabels holds if a list's items are the lines of several cards: those of the second card
// begin with the same labels as those of the first.
func (f *finder) repeatsLabels(l List) bool {
	const minLabels = 3
	first := l.Items[0].First
	second := slices.IndexFunc(l.Items, func(it Item) bool { return it.First.Parent != first.Parent })
	if second < minLabels || len(l.Items) < second+minLabels || Header(f.Page, l.Items[1].First) != nil {
		return false
	}
	label := func(it Item) string {
		if it.First.End == it.First.Index+1 { // "Town: Ashby" has no element for its label
			text := f.Raw(it.First)
			return text[:max(0, strings.Index(text, ": "))]
		}
		return f.Raw(&f.Nodes[it.First.Index+1])
	}
	for i := range minLabels {
		text := label(l.Items[i])
		if !strings.ContainsFunc(text, unicode.IsLetter) || text != label(l.Items[second+i]) || i > 0 && text == label(l.Items[0]) {
			return false
		}
	}
	return true
}

// sampleOf picks items evenly.
func sampleOf(items []Item) []Item {
	if len(items) <= sampleSize {
		return items
	}
	sample := make([]Item, sampleSize)
	for i := range sample {
		sample[i] = items[i*len(items)/sampleSize]
	}
	return sample
}

// announced reports whether n comes straight after the line that announces the results.
func (f *finder) announced(n *outline.Node) bool {
	gap := n.From - f.prior.Heading
	return f.prior.Heading > 0 && gap >= 0 && gap < adjacent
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

// regularity is how alike neighbouring items are built, up to 1.
func regularity(items []Item) float64 {
	const least = 0.2 // a search engine's results can all differ
	sum := 1.0
	for i := 1; i < len(items); i++ {
		sum += items[i].First.Shape.Likeness(items[i-1].First.Shape)
	}
	return least + (1-least)*sum/float64(len(items))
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

// isPlainData holds for a row under column names, a box under a heading, or a line of labelled values, that leads nowhere.
func (f *finder) isPlainData(it Item) bool {
	n := it.First
	if it.Link != nil {
		return false
	}
	isHeaded := n.End > n.Index+1 && (Header(f.Page, n) != nil || f.Nodes[n.Index+1].Hints&outline.Title != 0)
	if !isHeaded && !f.hasLabelledValues(n) {
		return false
	}
	for i := n.Index; n.LinkText > 0 && i < min(n.End, n.Index+cardNodes); i++ {
		if link := &f.Nodes[i]; link.Len() > 1 && leadsAway(link) {
			return false
		}
	}
	return true
}

// hasLabelledValues reports whether a short item reads like "Town: Ashby · Status: Active · Since: 2020".
func (f *finder) hasLabelledValues(n *outline.Node) bool {
	const leastLabels = 3
	return n.Tag == atom.Li && n.Len() < fullRecord && strings.Count(f.Raw(n), ": ") >= leastLabels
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
	const levelsUp, nodesDown = 3, 12 // past the wrappers that only style it
	for n, up := link, 0; n != nil && up < levelsUp; n, up = n.Parent, up+1 {
		if n.Hints&outline.Title != 0 && n.Len() < 2*link.Len()+leadIn {
			return true
		}
	}
	for i := link.Index + 1; i < min(link.End, link.Index+nodesDown); i++ {
		if p.Nodes[i].Hints&outline.Title != 0 {
			return true
		}
	}
	return false
}

// servesHeading holds for a card that opens with a plain heading, has more to say, and links to
// one page only, by its picture or by "details".
func (f *finder) servesHeading(card, link *outline.Node) bool {
	if card.End-card.Index > cardNodes || card.LinkText*2 > card.Len() || inSentence(f.Page, link) || link.Len() > longButton {
		return false
	}
	headed := false
	for i := card.Index + 1; i < card.End; i++ {
		n := &f.Nodes[i]
		if leadsAway(n) && n.Href != link.Href {
			return false
		}
		if n.Hints&outline.Title != 0 && n.Tag != atom.H1 && n.From-card.From < adjacent && n.Len() > 0 {
			headed = n.LinkText == 0 && !link.Contains(n)
		}
	}
	return headed
}

// inSentence reports whether words come before a link on its line.
func inSentence(p *outline.Page, link *outline.Node) bool {
	before := p.Text[max(0, link.From-sentenceLag):link.From]
	return len(before) == sentenceLag && !strings.Contains(before, "\n")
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
