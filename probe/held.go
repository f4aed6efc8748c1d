package probe

import (
	"context"
	"fmt"
	"net/url"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/source"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Some sites keep the search in the visitor's session. A link on its answer then means something only
// after the search has been sent, so trying five links would send it five times. That is spared while
// the session still holds it: the links since were never sent, or only showed the same page again.

// heldSearch is a search that the site's session holds, with its first page.
type heldSearch struct {
	query   string
	request formmodel.Request
	answer  Answer
	sent    int // the sender's count when the search was last known to be held; any further request may replace it
}

// sendThroughSession sends a query's search, and then follows the links that it names.
func (s *submitter) sendThroughSession(ctx context.Context, q formmodel.Query, request formmodel.Request) (Answer, error) {
	fields, links := space.SplitLinks(space.Query(q))
	search, err := s.searchUnlessHeld(ctx, formmodel.Query(fields), request)
	a, from := search.answer, search.request
	for _, link := range links {
		hasNoLinks := a.Stale || a.Verdict == response.Blocked || isDown(a) // the page is not the search's answer
		if err != nil || hasNoLinks {
			return a, err
		}
		s.links.Read(source.Page{Search: request, Request: from, URL: a.URL, Number: 1, Next: a.Next, Offers: private.Of(&a).Offers})
		address := s.links.Address(link)
		if address == "" {
			return Answer{}, fmt.Errorf("probe: %w: no answer has the link %s", ErrImpossible, link.Target)
		}
		from = *get(address)
		a, err = s.sender.ask(ctx, Question{Query: q, Page: 1, Request: from})
	}
	isUnchanged := a.Forbidden || fingerprintOf(a) == fingerprintOf(search.answer)
	if len(links) == 1 && search.answer.Verdict == response.Results && isUnchanged {
		search.sent = s.sender.sent
		s.held = &search
	}
	return a, err
}

func (s *submitter) searchUnlessHeld(ctx context.Context, q formmodel.Query, request formmodel.Request) (heldSearch, error) {
	query := url.Values(q).Encode()
	if s.held != nil && s.held.sent == s.sender.sent && s.held.query == query {
		return *s.held, nil
	}
	a, err := s.search(ctx, q, request)
	return heldSearch{query: query, request: s.sender.lastAsked.Request, answer: a}, err
}
