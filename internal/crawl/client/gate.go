package client

import (
	"fmt"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// The gate is the one decision that every request passes, at each of its redirects, before
// robots.txt and the pace have their say. Its errors are [Refusal]s.

// Purpose is why a request is made. It decides what the gate asks of it.
type Purpose uint8

// The purposes.
const (
	Link    Purpose = iota // an address from a page or a script, which may be one that acts
	Seed                   // an address that the caller gave, or that has passed as a link already
	Search                 // a search form's page, its submission, or a page of its answer
	Asset                  // a script or style sheet, which may lie outside the scope
	Sitemap                // one that the site's robots.txt names, which may too
)

// Refusal is a reason not to send a request.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The gate's reasons.
const (
	ErrScope   Refusal = "it is outside the crawl's scope"
	ErrActs    Refusal = "it would act on the site"
	ErrBlocked Refusal = "the site has blocked the crawl"
	ErrPOST    Refusal = "POST is not allowed: set Job.AllowPOST"
)

func (c *Client) checkMethod(r Request) error {
	switch {
	case r.Header != nil && api.Acts(r.Request, r.Header): // only a script's request has headers of its own
		return fmt.Errorf("%s %s: %w", r.Method, weburl.Redact(r.URL), ErrActs)
	case r.Method == http.MethodGet, r.Method == http.MethodHead:
		return nil
	case r.Method != http.MethodPost:
		return fmt.Errorf("%s %s: %w", r.Method, weburl.Redact(r.URL), ErrActs)
	case !c.terms.AllowPOST:
		return ErrPOST
	}
	return nil
}

// check decides on one hop of a request: its own address, or one that it redirects to.
func (c *Client) check(r Request, url string) error {
	if !c.isForeignAsset(r) && !c.isForeignSitemap(r, url) {
		if err := c.checkPlace(url); err != nil {
			return err
		}
	}
	if r.Admit != nil {
		if err := r.Admit(url); err != nil {
			return err
		}
	}
	vouched := r.Purpose == Search || (r.Purpose == Seed || r.Purpose == Sitemap) && url == r.URL
	if !vouched && (c.SeenToAct(url) || acting.Address(url)) {
		return ErrActs
	}
	return nil
}

func (c *Client) checkPlace(url string) error {
	if !c.terms.Within(url) {
		return ErrScope
	}
	if _, blocked := c.terms.blocked.Load(weburl.Split(url).Origin()); blocked {
		return ErrBlocked
	}
	return nil
}

func (c *Client) isForeignAsset(r Request) bool {
	return r.Purpose == Asset && r.Method == http.MethodGet && !c.terms.Scope(r.URL) && c.terms.allows(r.URL)
}

func (c *Client) isForeignSitemap(r Request, url string) bool {
	return r.Purpose == Sitemap && r.Method == http.MethodGet && !c.terms.Scope(url) && c.terms.allows(url)
}

// Within reports whether the job may fetch an address.
func (t *Terms) Within(url string) bool { return t.Scope(url) && t.allows(url) }

func (t *Terms) allows(url string) bool { return t.Allow == nil || t.Allow(url) }

// MaySubmit returns why the job cannot submit a form, or nil.
func (c *Client) MaySubmit(form *formmodel.Form) error {
	if err := c.checkPlace(form.Action); err != nil {
		return fmt.Errorf("it is sent to %s: %w", form.Action, err)
	}
	if form.Method != http.MethodGet && !c.terms.AllowPOST {
		return ErrPOST
	}
	return nil
}

// NoteBlock closes an address's origin to the whole job.
func (c *Client) NoteBlock(url string) { c.terms.blocked.Store(weburl.Split(url).Origin(), true) }
