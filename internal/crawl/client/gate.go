package client

import (
	"fmt"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// gate makes the one decision that every request passes, at each of its redirects, before robots.txt and the pace
// have their say. Its errors are [Refusal]s.
type gate struct {
	terms  *Terms
	acting map[string]bool // addresses that pages have shown to act
}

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

func (g *gate) checkMethod(r Request) error {
	switch {
	case r.Header != nil && api.Acts(r.Request, r.Header): // only a script's request has headers of its own
		return fmt.Errorf("%s %s: %w", r.Method, weburl.Redact(r.URL), ErrActs)
	case r.Method == http.MethodGet, r.Method == http.MethodHead:
		return nil
	case r.Method != http.MethodPost:
		return fmt.Errorf("%s %s: %w", r.Method, weburl.Redact(r.URL), ErrActs)
	case !g.terms.AllowPOST:
		return ErrPOST
	}
	return nil
}

// check decides on one hop of a request: its own address, or one that it redirects to.
func (g *gate) check(r Request, url string) error {
	if !g.isForeignAsset(r) && !g.isForeignSitemap(r, url) {
		if err := g.checkPlace(url); err != nil {
			return err
		}
	}
	if r.Admit != nil {
		if err := r.Admit(url); err != nil {
			return err
		}
	}
	if !r.vouchesFor(url) && (g.SeenToAct(url) || acting.Address(url)) {
		return ErrActs
	}
	return nil
}

// vouchesFor reports whether a hop is exempt from the test of whether an address looks as if it acts.
func (r Request) vouchesFor(url string) bool {
	if r.Purpose == Search {
		return true // its form has passed the safety rules, which know more than an address shows
	}
	// The caller or robots.txt has named this address, but not the one that it redirects to.
	return (r.Purpose == Seed || r.Purpose == Sitemap) && url == r.URL
}

func (g *gate) checkPlace(url string) error {
	if !g.terms.Within(url) {
		return ErrScope
	}
	if _, blocked := g.terms.blocked.Load(weburl.Split(url).Origin()); blocked {
		return ErrBlocked
	}
	return nil
}

// isForeignAsset holds for a script or style sheet that a page loads from elsewhere, as from a CDN.
func (g *gate) isForeignAsset(r Request) bool {
	return r.Purpose == Asset && g.mayLeaveScope(r.Method, r.URL)
}

func (g *gate) isForeignSitemap(r Request, url string) bool {
	return r.Purpose == Sitemap && g.mayLeaveScope(r.Method, url)
}

// mayLeaveScope reports whether a request lies outside the scope, and only reads. The caller's own filter holds there too.
func (g *gate) mayLeaveScope(method, url string) bool {
	return method == http.MethodGet && !g.terms.Scope(url) && g.terms.allows(url)
}

// Within reports whether the job may fetch an address.
func (t *Terms) Within(url string) bool { return t.Scope(url) && t.allows(url) }

func (t *Terms) allows(url string) bool { return t.Allow == nil || t.Allow(url) }

// MaySubmit returns why the job cannot submit a form, or nil.
func (g *gate) MaySubmit(form *formmodel.Form) error {
	if err := g.checkPlace(form.Action); err != nil {
		return fmt.Errorf("it is sent to %s: %w", form.Action, err)
	}
	if form.Method != http.MethodGet && !g.terms.AllowPOST {
		return ErrPOST
	}
	return nil
}

// NoteBlock closes an address's origin to the whole job.
func (g *gate) NoteBlock(url string) { g.terms.blocked.Store(weburl.Split(url).Origin(), true) }

// maxControls bounds the addresses that a site's client remembers as acting.
const maxControls = 20_000

// noteControls remembers the links that a page's markup shows to act, so that the gate refuses them
// wherever else they turn up without that markup: on another page, in a sitemap, after a redirect.
func (g *gate) noteControls(controls []scan.Control) {
	for _, control := range controls {
		if control.Sign == scan.Guarded && len(g.acting) < maxControls {
			if g.acting == nil {
				g.acting = map[string]bool{}
			}
			g.acting[control.URL] = true
		}
	}
}

// SeenToAct reports whether some page of the site has shown that a link acts.
func (g *gate) SeenToAct(url string) bool { return g.acting[url] }
