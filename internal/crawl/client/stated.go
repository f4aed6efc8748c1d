package client

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/hypermedia"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// With htmx and its like, the markup states a request for a script to send, as in <button hx-get="/rows?page=2">.
// The client sends such a request as the script would, so that no browser is needed.

// maxStated bounds the requests of each kind that a client remembers.
const maxStated = 10_000

// statedRequests are those that the site's markup has stated for a script to send. Each has the row that
// names the columns of its answer, or nothing.
type statedRequests struct {
	forms map[string]string // by method and address without the query
	links map[string]string // by method and address
}

func formKey(method, url string) string {
	address, _, _ := strings.Cut(url, "?")
	return method + " " + address
}

func (s *statedRequests) find(r Request) (head string, ok bool) {
	if head, ok = s.links[r.Method+" "+r.URL]; ok || r.Purpose != Search {
		return head, ok
	}
	head, ok = s.forms[formKey(r.Method, r.URL)]
	return head, ok
}

// note takes in what a page states.
func (s *statedRequests) note(resp *fetch.Response) {
	if !hypermedia.Mentioned(resp.Body) {
		return
	}
	if s.forms == nil || len(s.forms) >= maxStated {
		s.forms = map[string]string{}
	}
	if s.links == nil || len(s.links) >= maxStated {
		s.links = map[string]string{}
	}
	page, _ := dom.Decode(resp.Body, resp.Header.Get("Content-Type"))
	for _, stated := range hypermedia.Requests(page) {
		url, err := weburl.Resolve(resp.URL, stated.URL())
		if err != nil {
			continue
		}
		known, key := s.links, stated.Method+" "+weburl.WithoutFragment(url)
		if stated.IsForm || stated.Includes {
			known, key = s.forms, formKey(stated.Method, weburl.WithoutFragment(url))
		}
		known[key] = cmp.Or(stated.Head, known[key])
	}
}

// Follow is Do for a request that a page's form or link makes. If the markup stated it for a script, it is
// sent as the script would send it, and an answer of bare rows comes in its table.
func (c *Client) Follow(ctx context.Context, r Request) (*fetch.Response, error) {
	head, isStated := c.stated.find(r)
	if isStated {
		r.Header = http.Header{"Hx-Request": {"true"}}
	}
	resp, err := c.Do(ctx, r)
	if err != nil {
		return nil, err
	}
	if isStated {
		rows, _ := dom.Decode(resp.Body, resp.Header.Get("Content-Type"))
		if table, ok := hypermedia.InTable(rows, head); ok {
			whole := *resp
			whole.Body, whole.Header = table, resp.Header.Clone()
			whole.Header.Set("Content-Type", "text/html; charset=utf-8")
			resp = &whole
		}
	}
	c.stated.note(resp)
	return resp, nil
}
