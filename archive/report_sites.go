package archive

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
)

const (
	shownSites     = 50
	shownLinked    = 6
	shownBroken    = 200
	shownLinks     = 10 // suggested ones
	shownReferrers = 3  // of a broken link
	shownSteps     = 12 // of a path
	deepestBar     = 8  // deeper pages share its bar
	maxGraphBytes  = 24 << 20

	// Links are suggested that bring pages within a few clicks, and crowd no page.
	suggestClicks    = 3
	suggestOutDegree = 150
)

type siteView struct {
	Name           string
	Done           bool
	Pages, Records int
	FormPages      some[pathView]
	Mapped         int  // pages in the graph
	Partial        bool // the graph has only the first pages
	Depths         []bar
	Statuses       []bar
	Linked         []bar
	Broken         some[brokenView]
	Suggested      some[linkView]
	Clicks         int // that the suggestions aim at
}

type bar struct {
	Label anchor
	Count int
	Share float64 // of the longest
	Bad   bool
}

// pathView is a shortest way to a page. It has no steps if no links lead there.
type pathView struct {
	Page  anchor
	Steps some[anchor] // before the page
	Found bool
}

type linkView struct{ From, To anchor }

// brokenView is a page that cannot be had, and the pages that link to it.
type brokenView struct {
	To     anchor
	Status string
	From   some[anchor]
}

// readSiteViews describes the sites with most records, and then with most forms that suited the job.
// It notes in pages how their pages answered.
func readSiteViews(ctx context.Context, reader store.Reader, jobs []store.JobInfo, forms map[string]siteForms, pages *pageOutcomes) (some[siteView], error) {
	sites, err := readSites(ctx, reader, jobs)
	if err != nil {
		return some[siteView]{}, err
	}
	slices.SortStableFunc(sites, func(a, b storedSite) int {
		return cmp.Or(b.Records-a.Records, forms[b.Name].suited-forms[a.Name].suited, b.Pages-a.Pages)
	})
	views := some[siteView]{Total: len(sites)}
	for _, site := range sites[:min(len(sites), shownSites)] {
		graph, err := readGraph(ctx, reader, site, maxGraphBytes)
		if err != nil {
			return views, err
		}
		// One job's own count may be out of date, or lack another register's records.
		if site.Records, err = reader.Count(ctx, store.Search{Filter: store.Filter{Site: site.Name}}); err != nil {
			return views, err
		}
		v := siteView{Name: short(site.Name), Done: site.Done, Pages: site.Pages, Records: site.Records, Partial: !graph.whole}
		v.describePages(graph.Structure)
		v.describeLinks(graph.Structure, forms[site.Name].pages)
		pages.add(graph)
		views.Shown = append(views.Shown, v)
	}
	return views, nil
}

func (v *siteView) describePages(s *Structure) {
	nodes := slices.Collect(s.Nodes())
	depths, statuses := map[int]int{}, map[int]int{}
	for _, n := range nodes {
		if n.Depth < 0 {
			depths[deepestBar+1]++
		} else {
			depths[min(n.Depth, deepestBar)]++
		}
		statuses[n.Status]++
	}
	for _, depth := range slices.Sorted(maps.Keys(depths)) {
		v.Depths = append(v.Depths, bar{Label: anchor{Text: depthName(depth)}, Count: depths[depth]})
	}
	for _, status := range slices.Sorted(maps.Keys(statuses)) {
		v.Statuses = append(v.Statuses, bar{Label: anchor{Text: statusName(status)}, Count: statuses[status], Bad: failed(status)})
	}
	slices.SortStableFunc(nodes, func(a, b Node) int { return b.InDegree - a.InDegree })
	for _, n := range nodes[:min(len(nodes), shownLinked)] {
		if n.InDegree > 0 {
			v.Linked = append(v.Linked, bar{Label: linkWithin(s, n.URL), Count: n.InDegree, Bad: failed(n.Status)})
		}
	}
	v.Mapped = len(nodes)
	for _, bars := range [][]bar{v.Depths, v.Statuses, v.Linked} {
		scale(bars)
	}
}

func (v *siteView) describeLinks(s *Structure, formPages some[string]) {
	within := func(url string) anchor { return linkWithin(s, url) }
	view := func(l Link) linkView { return linkView{within(l.From), within(l.To)} }

	v.FormPages = first(shownPaths, formPages.Shown, func(page string) pathView {
		for path := range s.Paths(page, v.Mapped) {
			return pathView{within(page), first(shownSteps, path[:len(path)-1], within), true}
		}
		return pathView{Page: within(page)}
	})
	v.FormPages.Total = formPages.Total
	v.Broken = brokenByTarget(s)
	targets := slices.Clone(formPages.Shown)
	for n := range s.Nodes() {
		if n.Depth > suggestClicks {
			targets = append(targets, n.URL)
		}
	}
	suggested, _ := s.SuggestLinks(targets, suggestClicks, suggestOutDegree)
	v.Suggested, v.Clicks = first(shownLinks, suggested, view), suggestClicks
}

// brokenByTarget has each dead page once, the most linked first, so that a dead link in a footer does not hide the rest.
func brokenByTarget(s *Structure) some[brokenView] {
	dead := slices.DeleteFunc(s.sorted(func(id int32) int { return -len(s.in[id]) }), func(id int32) bool {
		return !s.broken(id) || len(s.in[id]) == 0
	})
	within := func(id int32) anchor { return linkWithin(s, s.nodes[id].URL) }
	return first(shownBroken, dead, func(id int32) brokenView {
		return brokenView{within(id), statusName(s.nodes[id].Status), first(shownReferrers, s.in[id], within)}
	})
}

func scale(bars []bar) {
	longest := 0
	for _, b := range bars {
		longest = max(longest, b.Count)
	}
	for i := range bars {
		bars[i].Share = share(bars[i].Count, longest)
	}
}

func depthName(depth int) string {
	switch depth {
	case 0:
		return "Start"
	case deepestBar:
		return strconv.Itoa(depth) + " or more"
	case deepestBar + 1:
		return "No path"
	}
	return english.Count(depth, "click")
}

func statusName(status int) string {
	if status == 0 {
		return "No answer"
	}
	return strconv.Itoa(status) + " " + http.StatusText(status)
}

// linkWithin words a link by its path alone if it is on the host where the site's crawl began.
func linkWithin(s *Structure, url string) anchor {
	link := linkTo(url)
	if len(s.starts) > 0 {
		host, _, _ := strings.Cut(linkTo(s.nodes[s.starts[0]].URL).Text, "/")
		if path, ok := strings.CutPrefix(link.Text, host+"/"); ok {
			link.Text = "/" + path
		}
	}
	return link
}
