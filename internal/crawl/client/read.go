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
	"github.com/hiddenweb-go/hiddenweb/robots"
)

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
	Withheld int // links, because it says nofollow
	NoIndex  bool
}

// Scan reads a page without building its tree. A frame is part of its page, whatever that says.
func (c *Client) Scan(resp *fetch.Response) Scanned {
	page := Scanned{Page: scan.Read(resp.URL, resp.Header.Get("Content-Type"), resp.Body)}
	directives := robots.PageDirectives(resp.Header, page.Metas, c.terms.UserAgent)
	page.NoIndex = directives.NoIndex
	c.noteControls(page.Controls)
	if all := len(page.Links); directives.NoFollow {
		page.Links = slices.DeleteFunc(page.Links, func(l frontier.Link) bool { return l.Source != frontier.InFrame })
		page.Withheld = all - len(page.Links)
	}
	return page
}

// Forms returns a page's forms, each narrowed to its search if it wraps the whole page.
func (c *Client) Forms(ctx context.Context, resp *fetch.Response) []*formmodel.Form {
	models := c.ParseForms(ctx, resp)
	for i, model := range models {
		models[i] = model.Focus()
	}
	return models
}

// ParseForms returns a page's forms whole.
func (c *Client) ParseForms(ctx context.Context, resp *fetch.Response) []*formmodel.Form {
	defer c.terms.Parsing.Enter(ctx, resp.Body)()
	c.stated.note(resp)
	models, err := formmodel.Parse(resp.URL, resp.Header.Get("Content-Type"), resp.Body)
	if err != nil {
		c.Problem(ctx, resp.URL, err)
	}
	return models
}

const (
	smallPage    = 256 << 10 // bytes; it never waits
	bytesPerPart = 32        // of text, that take as much memory as a part of a tree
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
