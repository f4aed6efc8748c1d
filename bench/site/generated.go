package main

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

const (
	pageBytes    = 30_000
	linksPerPage = 50
)

// A style is a way to write a page. Each loads another part of a crawler.
type style struct {
	path   func(page int) string // ends with the page's number
	link   func(w *writer, href string)
	filler func(w *writer) // brings a page up to its size
	hidden func(w *writer) // more fields for the form; may be nil
}

var styles = map[string]style{
	"shop":       {path: slugPath, link: (*writer).card, filler: (*writer).details},
	"prose":      {path: slugPath, link: (*writer).sentenceLink, filler: (*writer).paragraph},
	"attributes": {path: slugPath, link: (*writer).styledLink, filler: (*writer).styledBox},
	"tokens":     {path: queryPath, link: (*writer).card, filler: (*writer).details, hidden: (*writer).tokens},
}

func slugPath(page int) string {
	return fmt.Sprintf("/%s/%s-%s-%d", nouns[page%12], adjectives[page%len(adjectives)], nouns[page%len(nouns)], page)
}

func queryPath(page int) string {
	return fmt.Sprintf("/index.php?section=%s&id=%d", nouns[page%12], page)
}

// generatedSite has the same search form on every page. Page n links to pages 2n+1 and 2n+2, so all
// can be reached, and to others at random.
func generatedSite(kind string, pages int) (site, error) {
	style, ok := styles[kind]
	if !ok {
		return nil, fmt.Errorf("there is no kind of site called %q", kind)
	}
	paths, numbers := []string{"/"}, map[string]int{"/": 0}
	for page := 1; page < pages; page++ {
		paths = append(paths, style.path(page))
		numbers[paths[page]] = page
	}
	return func(target string, _ int) []byte {
		page, ok := numbers[target]
		if !ok {
			return nil
		}
		w := &writer{Rand: rand.New(rand.NewPCG(uint64(page), 1)), page: page, out: make([]byte, 0, 2*pageBytes)}
		w.top(style.hidden)
		for i := range linksPerPage {
			to := 2*page + 1 + i
			if i >= 2 || to >= pages {
				to = w.IntN(pages)
			}
			style.link(w, strings.ReplaceAll(paths[to], "&", "&amp;"))
			for len(w.out) < pageBytes*(i+1)/linksPerPage-200 {
				style.filler(w)
			}
		}
		w.printf("</main>\n<footer><p>&copy; Northern Traders</p></footer>\n</body>\n</html>\n")
		return w.out
	}, nil
}

// writer writes one page, the same each time.
type writer struct {
	*rand.Rand
	page int
	out  []byte
}

func (w *writer) printf(format string, args ...any) { w.out = fmt.Appendf(w.out, format, args...) }

func (w *writer) top(hidden func(*writer)) {
	w.printf(`<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="description" content="%s">
  <title>%s | Northern Traders</title>
  <link rel="stylesheet" href="/static/site.css">
  <style>body{margin:0;font:16px/1.5 sans-serif}.card>h3{color:#234}</style>
  <script>window.page={id:%d};for(var i=0;i<3;i++){(window.slots=window.slots||[]).push(i)}</script>
</head>
<body>
<header>
  <form action="/search" method="get" role="search">
    <label for="q">Search the catalogue</label> <input type="text" id="q" name="q">
    <label>Make <select name="make"><option value="">Any</option><option>Ford</option><option>Honda</option></select></label>
    <label>Model <input type="text" name="model"></label>
`, w.words(12), w.name(), w.page)
	if hidden != nil {
		hidden(w)
	}
	w.printf("    <button type=\"submit\">Search</button>\n  </form>\n</header>\n<main>\n")
}

// tokens are the hidden fields that change from page to page.
func (w *writer) tokens() {
	const field = `    <input type="hidden" name="%s" value="%s">` + "\n"
	w.printf(field, "csrf", fmt.Sprintf("%016x%016x", w.Uint64(), w.Uint64()))
	w.printf(field, "t", strconv.FormatUint(w.Uint64()>>24, 36))
	w.printf(field, "page_id", strconv.Itoa(w.page))
	w.printf(field, "from", strings.ReplaceAll(w.words(3), " ", "-"))
}

func (w *writer) card(href string) {
	w.printf(`  <div class="card">
    <img src="/images/%d.jpg" alt="" width="120" height="90">
    <h3><a href="%s">%s</a></h3>
    <p class="summary">%s.</p>
  </div>
`, w.IntN(1e6), href, w.name(), w.words(16))
}

func (w *writer) details() {
	w.printf(`  <ul class="details">
    <li><span class="price">&pound;%d.99</span></li>
    <li><b>%s</b> %s</li>
  </ul>
`, w.IntN(500), w.name(), w.words(8))
}

func (w *writer) sentenceLink(href string) {
	w.printf("<p>%s <a href=\"%s\">%s</a> %s.</p>\n", w.words(10), href, w.name(), w.words(10))
}

func (w *writer) paragraph() {
	w.printf("<p>%s,\n%s &mdash; %s.\n%s’s %s.</p>\n", w.words(12), w.words(10), w.words(14), w.name(), w.words(16))
}

func (w *writer) styledLink(href string) {
	w.printf(`<a class="inline-flex items-center px-3 py-2 text-sm hover:underline" href="%s" title="%s" data-track="card" data-position="%d" rel="bookmark">%[2]s</a>`,
		href, w.name(), w.IntN(50))
}

func (w *writer) styledBox() {
	w.printf(`<div class="flex flex-col gap-2 md:w-1/2" id="box-%d" data-state="{&quot;open&quot;:false}" role="group" aria-label="%s" style="margin:0 4px">`+
		`<span class="icon icon-star" aria-hidden="true"></span><div class="spacer h-2" tabindex="-1"></div></div>`, w.IntN(1e6), w.name())
}

func (w *writer) name() string {
	adjective := adjectives[w.IntN(len(adjectives))]
	return strings.ToUpper(adjective[:1]) + adjective[1:] + " " + nouns[w.IntN(len(nouns))]
}

func (w *writer) words(n int) string {
	text := make([]string, n)
	for i := range text {
		list := [...][]string{joiners, adjectives, nouns}[w.IntN(3)]
		text[i] = list[w.IntN(len(list))]
	}
	return strings.Join(text, " ")
}

var (
	joiners    = strings.Fields(`the of and with for in from a is was has near under makes holds carried finished`)
	adjectives = strings.Fields(`ancient blue bright carved coastal compact curved dark early folding gilded green
		heavy hollow large late light modern narrow northern painted plain polished rare restored round rustic
		small smooth southern sturdy tall warm weathered wide wooden woven`)
	nouns = strings.Fields(`anchors baskets benches bicycles blankets bottles bowls cabinets cameras candles carpets
		chairs clocks compasses curtains desks drums engines fences flutes frames gloves hammers harbours jackets
		kettles ladders lamps lanterns maps mirrors ovens paintings pianos pillows plates radios ropes saddles
		shelves spoons stoves telescopes tents tiles trunks umbrellas vases violins wagons wheels whistles windows`)
)
