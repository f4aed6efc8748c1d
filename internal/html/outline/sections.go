package outline

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/text/phrase"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Many pages have class names that mean nothing, but tell a reader what each part is.

// sectionHeadings are how the headings of parts that are not the answer begin.
var sectionHeadings = []struct {
	hints   Hint
	phrases phrase.Set
}{
	{Offer | Aside, phrase.NewSet(`related search*, searches related, people also, you may _ like, you might _ like,
		you may _ interested, you might _ interested, customers also, customers who, recommended for you, we recommend,
		recently viewed, popular products, popular searches, best sellers, bestsellers, sponsored links, sponsored results,
		ahnliche suchanfragen, verwandte suchanfragen, das konnte _ gefallen, das konnte _ interessieren, recherches associees,
		vous aimerez, busquedas relacionadas, tambien _ interesar, pesquisas relacionadas, ricerche correlate, potrebbe _ interessar*,
		похожие запросы, вам может, 関連する検索, 関連キーワード, おすすめ商品, 相关搜索, 猜你喜欢, 관련 검색어`)},
	{Aside, phrase.NewSet(`recent posts, recent comments, popular posts, most popular, most read, most viewed, related posts,
		related articles, related products, top stories, quick links, useful links, refine, narrow, filter by`)},
}

// advertBadges are the whole text of the mark on a paid result.
var advertBadges = words.Set(`ad ads sponsored promoted advertisement anzeige gesponsert annonce sponsorisé anuncio anúncio
	patrocinado sponsorizzato advertentie reklama реклама 広告 スポンサー 广告 광고`)

const (
	maxHeading = 80 // bytes
	maxBadge   = 16
)

// readCaption marks what an element's own text says is an advert, a suggestion or a sidebar.
func (p *Page) readCaption(n *Node) {
	if n.Len() < 2 || n.Len() > maxHeading || n.LinkText > 0 || n.Parent.Href != "" {
		return
	}
	if (n.Tag == atom.Span || n.Tag == atom.Div || n.Tag == atom.Small) && n.Len() <= maxBadge && n.Hints&(Highlight|Title) == 0 &&
		advertBadges[strings.ToLower(strings.Trim(p.Raw(n), " ·:"))] {
		for m := n; m != nil && !m.Badged; m = m.Parent {
			m.Badged = true
		}
	}
	if n.Hints&Title == 0 || n.Tag == atom.H1 {
		return
	}
	line := phrase.Read(p.Raw(n))
	for _, section := range sectionHeadings {
		if section.phrases.Opens(line) {
			p.markSection(n, section.hints)
		}
	}
}

// markSection hints what follows a heading: the next element, and those like it after that.
func (p *Page) markSection(heading *Node, hints Hint) {
	for heading.Parent.Parent != nil && heading.Parent.Len() <= heading.Len()+2 && heading.Parent.Hints&Aside == 0 {
		heading = heading.Parent
	}
	first := p.After(heading)
	for n := first; n != nil && n.Tag == first.Tag && n.Class == first.Class && n.Hints&(Title|Result) == 0 && n.captioned&hints != hints; n = p.After(n) {
		n.captioned |= hints
	}
}
