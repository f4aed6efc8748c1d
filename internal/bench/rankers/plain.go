package main

import (
	"context"
	"maps"
	"net/http"
	"slices"

	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

// crawlPlainly returns the requests that the textbook crawler needs to see so many relevant forms.
// It has one queue for the whole web and shares no code with the library. It knows nothing of
// traps, but pays nothing for robots.txt and never mistakes a form.
func crawlPlainly(ctx context.Context, world *hiddenwebtest.World, enough int) (requests int, reached bool, err error) {
	missing := maps.Clone(world.Relevant)
	queue := slices.Clone(world.Job.Seeds)
	seen := map[string]bool{}
	for _, seed := range queue {
		seen[seed] = true
	}
	for ; requests < len(queue) && requests < patience; requests++ {
		links, actions, err := readPage(ctx, world.Web, queue[requests])
		if err != nil {
			return requests, false, err
		}
		for _, action := range actions {
			delete(missing, action)
		}
		if len(world.Relevant)-len(missing) >= enough {
			return requests + 1, true, nil
		}
		for _, link := range links {
			if !seen[link] {
				seen[link] = true
				queue = append(queue, link)
			}
		}
	}
	return requests, false, nil
}

// readPage returns where a page's links and forms lead.
func readPage(ctx context.Context, web hiddenwebtest.Web, url string) (links, actions []string, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, nil, err
	}
	resp, err := web.RoundTrip(request)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close() //nolint:errcheck // it is in memory
	lists := map[string]*[]string{"href": &links, "action": &actions}
	for tokens := html.NewTokenizer(resp.Body); tokens.Next() != html.ErrorToken; {
		for _, attr := range tokens.Token().Attr {
			if list := lists[attr.Key]; list != nil {
				if target, err := request.URL.Parse(attr.Val); err == nil {
					*list = append(*list, target.String())
				}
			}
		}
	}
	return links, actions, nil
}
