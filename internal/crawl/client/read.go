package client

import (
	"bytes"
	"context"
	"mime"
	"slices"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/response"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

// pageReader reads the pages that a client has fetched. What they show bears on later requests: the gate learns
// which links act, and [Client.Follow] which requests are meant for a script.
type pageReader struct {
	terms    *Terms
	gate     *gate
	problems *problemLog
	stated   statedRequests
}

// MayBeHTML believes the body over the header, which sites often get wrong.
func MayBeHTML(resp *fetch.Response) bool {
	media, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	if media == "" || strings.Contains(media, "html") {
		return true
	}
	start := bytes.TrimLeft(resp.Body, "\ufeff \t\r\n")
	if strings.HasSuffix(media, "xml") { // it is data, unless it is a page after all
		const head = 1024
		return bytes.Contains(bytes.ToLower(start[:min(len(start), head)]), []byte("<html"))
	}
	return bytes.HasPrefix(start, []byte("<"))
}

// Scanned is a page as one pass of the tokenizer shows it, less what it forbids crawlers.
type Scanned struct {
	scan.Page
	Withheld int // how many links were left out, because the page says nofollow
	NoIndex  bool
}

// Scan reads a page without building its tree. A frame is part of its page, whatever that says.
func (p *pageReader) Scan(resp *fetch.Response) Scanned {
	page := Scanned{Page: scan.Read(resp.URL, resp.Header.Get("Content-Type"), resp.Body)}
	directives := robots.PageDirectives(resp.Header, page.Metas, p.terms.UserAgent)
	page.NoIndex = directives.NoIndex
	p.gate.noteControls(page.Controls)
	if all := len(page.Links); directives.NoFollow {
		page.Links = slices.DeleteFunc(page.Links, func(l frontier.Link) bool { return l.Source != frontier.InFrame })
		page.Withheld = all - len(page.Links)
	}
	return page
}

// Forms returns a page's forms, each narrowed to its search if it wraps the whole page.
func (p *pageReader) Forms(ctx context.Context, resp *fetch.Response) []*formmodel.Form {
	models := p.ParseForms(ctx, resp)
	for i, model := range models {
		models[i] = model.Focus()
	}
	return models
}

// ParseForms returns a page's forms whole.
func (p *pageReader) ParseForms(ctx context.Context, resp *fetch.Response) []*formmodel.Form {
	defer p.terms.Parsing.Enter(ctx, resp.Body)()
	p.stated.note(resp)
	models, err := formmodel.Parse(resp.URL, resp.Header.Get("Content-Type"), resp.Body)
	if err != nil {
		p.problems.Problem(ctx, resp.URL, err)
	}
	return models
}

// BarsTheWay reports whether a page is a login wall, a CAPTCHA or a ban.
func (p *pageReader) BarsTheWay(ctx context.Context, resp *fetch.Response) bool {
	j, err := p.judgePage(ctx, Get(resp.URL), resp)
	return err == nil && j.Verdict == response.Blocked
}

func (p *pageReader) judgePage(ctx context.Context, request formmodel.Request, resp *fetch.Response) (response.Judgement, error) {
	defer p.terms.Parsing.Enter(ctx, resp.Body)()
	return response.Judge{}.Judge(ctx, &response.Exchange{URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body, Request: request})
}

const (
	smallPage    = 256 << 10 // a page of so many bytes never waits for its turn
	bytesPerPart = 32        // so many bytes of text take as much memory as one part of a tree
)

// Parsing has a job's large pages take turns at being parsed, so that many sites at once take
// little more memory than the largest page does alone.
type Parsing struct{ room *semaphore.Weighted }

// NewParsing has room for one page of the largest size.
func NewParsing() Parsing { return Parsing{semaphore.NewWeighted(dom.MaxParts)} }

// Enter waits for room to parse a body. If the context ends first, the crawl is ending anyway.
func (p Parsing) Enter(ctx context.Context, body []byte) (leave func()) {
	if len(body) <= smallPage {
		return func() {}
	}
	parts := len(body)/bytesPerPart + 2*bytes.Count(body, []byte("<")) + bytes.Count(body, []byte(","))
	weight := int64(min(parts, dom.MaxParts))
	if p.room.Acquire(ctx, weight) != nil {
		return func() {}
	}
	return func() { p.room.Release(weight) }
}
