package paging

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/text/phrase"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// sizeNames are the parameters that set a page's size.
var sizeNames = words.Set(`limit size pagesize perpage pp ipp rpp count num n rows hits hitsperpage max maxresults results
	resultsperpage itemsperpage show length sz ps take`)

func setsSize(name string) bool { return sizeNames[strings.Join(phrase.Read(name).Words, "")] }

// Larger is the request for this answer at the largest page size on offer, if that is over shown.
func (g *Pager) Larger(shown int) *formmodel.Request {
	var best *formmodel.Request
	for from, to := range g.runs {
		run := g.controls[from:to]
		top := run[len(run)-1]
		// Page numbers go up by one; sizes leap.
		leaps := len(run) > 1
		for i := 1; i < len(run); i++ {
			leaps = leaps && run[i].number*4 >= run[i-1].number*5 && run[i].number-run[i-1].number > 1
		}
		if top.number <= shown || top.node.Hints&outline.Current != 0 || !leaps && len(run) > 1 {
			continue
		}
		here := weburl.Parameters(g.page.URL)
		for name, values := range weburl.Parameters(top.node.Href) {
			now, _ := strconv.Atoi(here.Get(name))
			if values[0] == strconv.Itoa(top.number) && now < top.number && (setsSize(name) || leaps && run[0].number >= 5) {
				if request := g.use(top).request; request != nil {
					best, shown = request, top.number
				}
			}
		}
	}
	for i := 0; best == nil && i < len(g.page.Nodes); i++ {
		if n := &g.page.Nodes[i]; n.Tag == atom.Select {
			best = g.largestOption(n, shown)
		}
	}
	if best == nil {
		return g.showAll()
	}
	return best
}

var allPhrases = phrase.NewSet(`show all, view all, display all, see all, all results, alle anzeigen, alles anzeigen, zeige alle,
	tout afficher, afficher tout, mostrar todo*, ver todo*, mostrar tudo, mostra tutt*, toon alle*, alles tonen, показать все`)

// showAll follows a link in the pager that asks this same search for everything at once.
func (g *Pager) showAll() *formmodel.Request {
	for _, c := range g.controls {
		if c.inside || c.node.Zone&outline.Pager == 0 || c.node.Href == "" || !allPhrases.Opens(phrase.Read(c.label)) {
			continue
		}
		if request := g.follow(c.node, c.node.Href); request != nil && weburl.Split(request.URL).Path == weburl.Split(g.page.URL).Path {
			return request
		}
	}
	return nil
}

// largestOption reads a select of page sizes. Its options hold addresses, or else the values of a
// parameter, which is set in this page's address so that the rest of the query stays as it is.
func (g *Pager) largestOption(n *outline.Node, shown int) *formmodel.Request {
	value, offersShown := "", false
	top := shown
	for option := range n.HTML.Descendants() {
		if option.DataAtom != atom.Option || option.FirstChild == nil {
			continue
		}
		label, _, _ := strings.Cut(strings.TrimSpace(option.FirstChild.Data), " ")
		size := pageNumber(label)
		offersShown = offersShown || size == shown
		if size > top {
			top, value = size, cmp.Or(dom.Attr(option, "value"), label)
		}
	}
	name, here := n.Attr("name"), weburl.Parameters(g.page.URL)
	switch {
	case !offersShown || value == "":
		return nil
	case strings.Contains(value, "?"):
		for name, values := range weburl.Parameters(value) {
			if setsSize(name) && values[0] == strconv.Itoa(top) {
				return g.follow(n, value)
			}
		}
	case setsSize(name) && len(here) > 0:
		return g.follow(n, weburl.WithParameter(g.page.URL, name, value))
	}
	return nil
}
