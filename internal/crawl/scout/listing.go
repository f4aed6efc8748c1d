package scout

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/browse"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// listing is a call whose answer holds the rows that the page showed.
type listing struct {
	call    api.Call
	header  http.Header
	page    api.Page
	address api.Address
	hadMore bool // the page offered further rows
}

// listingIn picks the call with the most records on the screen, or nil. Of two alike it is the later.
func (s *Scout) listingIn(ctx context.Context, made []browse.Call) (best *listing, err error) {
	const leastShown = 2
	var screen *outline.Page
	most := leastShown
	for _, call := range made {
		parsed, unreadable := api.Parse(call.Request.Request)
		if !isAnswered(call) || unreadable != nil {
			continue
		}
		resp := call.Response
		judgement, err := s.Judge(ctx, &response.Exchange{URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body, Request: call.Request.Request})
		if err != nil {
			return nil, err
		}
		if screen == nil && len(judgement.Records) >= leastShown {
			screen = s.screen()
		}
		if shown := shownOn(screen, judgement.Records); len(shown) >= most {
			most, best = len(shown), &listing{
				call: parsed, header: call.Header, page: api.Page{Judgement: judgement, Body: resp.Body}, address: addressOf(shown, screen),
				hadMore: s.View.HasMore && (judgement.Total == 0 || judgement.Total > len(judgement.Records)),
			}
		}
	}
	return best, nil
}

func isAnswered(call browse.Call) bool {
	return call.Kind == render.Data && call.Err == nil && client.Successful(call.Response.Status)
}

// screen is what the tab shows, or nil if that cannot be read.
func (s *Scout) screen() *outline.Page {
	live := browse.Page(s.View)
	doc, err := dom.Parse(live.URL, live.Header.Get("Content-Type"), live.Body)
	if err != nil {
		return nil
	}
	return outline.New(doc)
}

// shownOn are those of the first records that have a value of their own on the screen. The items of a
// menu have that too, so a record also needs more than an id and a label.
func shownOn(screen *outline.Page, records []response.Record) (shown []response.Record) {
	const maxCompared, shortest, leastValues = 30, 3, 2
	if screen == nil {
		return nil
	}
	records = records[:min(len(records), maxCompared)]
	uses := map[string]int{}
	for _, record := range records {
		for _, value := range valuesOf(record) {
			uses[value]++
		}
	}
	text := squeezed(screen.Text)
	for _, record := range records {
		values := slices.DeleteFunc(valuesOf(record), func(value string) bool { return len(value) < shortest || !strings.Contains(text, value) })
		hasOwnValue := slices.ContainsFunc(values, func(value string) bool { return uses[value] == 1 })
		if !hasOwnValue {
			continue
		}
		if len(values) >= leastValues || record.URL != "" || isLinked(screen, values) {
			shown = append(shown, record)
		}
	}
	return shown
}

func valuesOf(record response.Record) []string {
	values := []string{squeezed(record.Title)}
	for _, value := range record.Fields {
		values = append(values, squeezed(value))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// squeezed drops spaces, which a script may add around a word that it highlights.
func squeezed(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), "") }

func isLinked(screen *outline.Page, values []string) bool {
	for i := range screen.Nodes {
		if n := &screen.Nodes[i]; n.Href != "" && n.Zone&outline.Chrome == 0 && slices.Contains(values, squeezed(screen.Raw(n))) {
			return true
		}
	}
	return false
}

// addressOf finds how the page's script makes the records' links. Several records must bear it out, lest a field match by chance.
func addressOf(shown []response.Record, screen *outline.Page) api.Address {
	const leastAgreeing = 3
	if len(shown) < leastAgreeing || shown[0].URL != "" {
		return nil
	}
	var links []string
	for i := range screen.Nodes {
		if n := &screen.Nodes[i]; n.Href != "" {
			links = append(links, weburl.WithoutFragment(screen.Resolve(n.Href)))
		}
	}
	for _, link := range links {
		for _, guess := range api.GuessAddresses(link, shown[0].Fields) {
			made := map[string]bool{}
			for _, record := range shown {
				if address := guess.Of(record.Fields); slices.Contains(links, address) {
					made[address] = true
				}
			}
			if len(made) >= leastAgreeing && 10*len(made) >= 8*len(shown) {
				return guess
			}
		}
	}
	return nil
}

// similarCalls are the calls that go to the listing's address in the same way.
func (l *listing) similarCalls(made []browse.Call) (similar []api.Call) {
	for _, call := range made {
		if parsed, err := api.Parse(call.Request.Request); err == nil && call.Kind == render.Data && parsed.IsLike(l.call) {
			similar = append(similar, parsed)
		}
	}
	return similar
}
