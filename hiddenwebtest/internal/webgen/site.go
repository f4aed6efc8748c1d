package webgen

import (
	"math"
	"strconv"
	"strings"
)

type site struct {
	seed       uint64
	name, host string
	topic      *topic
	focus      float64 // the share of its prose that is on the topic
	opaque     bool    // its URLs hold numbers, not words

	pages    map[string]*page // by path, with the query if it has one
	articles []*page          // the home page and the linked pages that lead nowhere
	linkPage *page
	furnish  string // forms that stand on every page

	search  *searchForm
	target  Target
	traps   map[string]trap // by first segment
	session session
	sitemap sitemap

	cites    []*site
	mentions []link // pages of other sites that link here
}

type page struct {
	path, title string
	depth       int
	links       []link
	form        string // in HTML
}

type link struct{ href, text string }

func (s *site) url(path string) string { return "https://" + s.host + path }

func (s *site) home() *page { return s.pages["/"] }

func (s *site) add(path, title string) *page {
	s.pages[path] = &page{path: path, title: title}
	return s.pages[path]
}

func numbered(prefix string, n int) string { return prefix + strconv.Itoa(n) }

// freePath names a new page in a directory.
func (s *site) freePath(dir, title string) string {
	if s.opaque {
		return numbered("/node/", 100+len(s.pages))
	}
	path := dir + slug(title)
	if s.pages[path] != nil || s.pages[path+"/"] != nil {
		path = numbered(path+"-", len(s.pages))
	}
	return path
}

// child adds a page, and a link to it at any place among parent's links.
func (b *builder) child(s *site, parent *page, text string) *page {
	dir := "/"
	if parent.depth > 0 {
		dir = strings.TrimSuffix(parent.path, "/") + "/"
	}
	p := s.add(s.freePath(dir, text), text)
	p.depth = parent.depth + 1
	b.link(parent, link{p.path, text})
	return p
}

func (b *builder) link(from *page, l link) {
	from.links = append(from.links, l)
	i, last := b.r.IntN(len(from.links)), len(from.links)-1
	from.links[i], from.links[last] = from.links[last], from.links[i]
}

// site builds what every site has: a tree of 15 to 300 pages that lead nowhere, decoys and traps.
func (b *builder) site(t *topic) *site {
	s := &site{
		seed: b.seed, topic: t, focus: 0.06 + 0.2*b.r.Float64(), opaque: chance(b.r, 0.2),
		pages: map[string]*page{}, traps: map[string]trap{},
	}
	b.name(s)
	s.articles = []*page{s.add("/", "Welcome")}
	sections := 5 + b.r.IntN(7)
	for i := range int(15 * math.Pow(20, b.r.Float64()*b.r.Float64())) {
		parent := s.home()
		if i >= sections {
			// Early pages get most of the children, which keeps the tree wide.
			parent = s.articles[1+b.r.IntN(1+b.r.IntN(i))]
		}
		s.articles = append(s.articles, b.child(s, parent, b.habits.nowhere(b.r, t)))
	}
	if chance(b.r, 0.1) {
		b.addArchive(s)
	}
	b.link(pick(b.r, s.articles), link{"/files/brochure.pdf", "Brochure"})
	b.addDecoys(s)
	b.addTraps(s)
	return s
}

// addArchive adds one huge directory.
func (b *builder) addArchive(s *site) {
	index := b.child(s, s.home(), pick(b.r, list("Archive|Back issues|Forum|Glossary")))
	for i := range 300 + b.r.IntN(500) {
		p := s.add(numbered(index.path+"/", 1000+i), s.topic.headline(b.r))
		index.links = append(index.links, link{p.path, p.title})
	}
}

// near picks the home page or a page that it links to.
func (b *builder) near(s *site) *page { return s.articles[max(0, b.r.IntN(10)-4)] }

func (b *builder) club(s *site) {
	if chance(b.r, 0.7) {
		s.linkPage = b.child(s, b.near(s), pick(b.r, linkPages))
	}
}

func (b *builder) hub(s *site) {
	s.linkPage = b.child(s, s.home(), pick(b.r, list("Directory|Members|Who's who|Sites we like|A to Z")))
}

// shop gives s a search form, and one way to get there.
func (b *builder) shop(s *site) {
	b.club(s)
	var p *page
	switch roll := b.r.Float64(); {
	case roll < 0.1:
		s.target.Route, p = ByParent, b.unlinked(s)
		for i := range 1 + b.r.IntN(3) {
			leaf := s.add(numbered(p.path+"note-", i+1), s.topic.headline(b.r))
			b.link(b.near(s), link{leaf.path, leaf.title})
		}
	case roll < 0.2:
		s.target.Route, p = BySitemap, b.unlinked(s)
	default:
		s.target.Route, s.target.Clicks = ByLinks, pick(b.r, []int{1, 1, 1, 2, 2, 2, 3, 3, 4})
		p = b.trail(s, s.target.Clicks)
	}
	s.search = b.searchForm(s.topic, strings.TrimSuffix(p.path, "/")+pick(b.r, list("/results|/list|/do|/q.php")))
	p.form = s.search.html
	s.target.Page, s.target.Action = s.url(p.path), s.url(s.search.action)
}

// unlinked adds a directory's index page that nothing links to.
func (b *builder) unlinked(s *site) *page {
	title := b.habits.towards(b.r, s.topic, 0)
	return s.add(s.freePath("/", title)+"/", title)
}

// trail adds a chain of pages from the home page, with dead ends beside each, and returns the last.
func (b *builder) trail(s *site, clicks int) *page {
	p := s.home()
	for left := clicks - 1; left >= 0; left-- {
		p = b.child(s, p, b.habits.towards(b.r, s.topic, left))
		for range 2 + b.r.IntN(5) {
			b.child(s, p, b.habits.nowhere(b.r, s.topic))
		}
	}
	return p
}
