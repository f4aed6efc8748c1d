package crawl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/text/consent"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Many registers show their search only to a visitor who has accepted a disclaimer. To accept it is
// the user's decision, so without Job.AcceptTerms the page is only named in the summary.

var (
	errTerms    = errors.New("it asks to accept terms: to accept them, set Job.AcceptTerms")
	errIdentity = errors.New("it asks for a statement about who its user is")
)

// termsPage is a page that asks its reader to accept terms.
type termsPage struct {
	url, title string
	label      string            // of the control that accepts them
	accept     formmodel.Request // what that control sends
	never      error             // why they may not be accepted even with leave
}

// isAcceptedBy reports whether a recipe's step does nothing but press the control that accepts the terms.
func (p *termsPage) isAcceptedBy(step recipe.Step) bool {
	return p.never == nil && strings.EqualFold(p.label, strings.TrimSpace(step.Press)) && len(step.Choose) == 0
}

// siteTerms are a site's terms, and what has been done about them.
type siteTerms struct {
	visit      *visit
	step       *formmodel.Step // by which they were first accepted; nil until then
	shownAt    string          // the address of their page
	acceptedBy string          // the address that accepted them in this visit, if any has
	pending    *termsPage      // that an answer showed, to accept when its form is reloaded
	byRecipe   bool            // a stated step accepts them
	reported   bool
}

// maxTermsPage is the size in bytes past which a page is taken for something else.
const maxTermsPage = 1 << 20

// find returns nil unless a page has a control that does nothing but accept terms.
func (t *siteTerms) find(ctx context.Context, resp *fetch.Response) *termsPage {
	if len(resp.Body) > maxTermsPage || !client.MayBeHTML(resp) || !consent.Mentioned(resp.Body) {
		return nil
	}
	return findTerms(resp, t.visit.client.Scan(resp).Page, t.visit.client.Forms(ctx, resp))
}

// findTerms is find for a page that has been read.
func findTerms(resp *fetch.Response, page scan.Page, forms []*formmodel.Form) *termsPage {
	found := &termsPage{url: resp.URL, title: page.Title}
	aboutTerms := func() bool { return consent.AboutTerms(page.Title + " " + page.Text + " " + found.label) }
	for _, control := range page.Controls {
		if control.Sign != scan.Assent && control.Sign != scan.Claim {
			continue
		}
		found.label, found.accept = control.Anchor, client.Get(control.URL)
		if control.Sign == scan.Claim {
			found.never = errIdentity
		}
		if found.never != nil || aboutTerms() && !doesMore(control.URL) {
			return found
		}
	}
	for _, form := range forms {
		accepting, err := formops.Accepting(form)
		if (accepting != nil || err != nil) && !consent.Mentioned(resp.Body) {
			return nil
		}
		if err != nil && !slices.ContainsFunc(form.Fields, isAccountField) {
			found.never = err
			return found
		}
		if accepting == nil || slices.ContainsFunc(accepting.Fields, func(f *formmodel.Field) bool { return f.Type != "hidden" }) {
			continue
		}
		button, _ := accepting.SearchButton()
		found.label = button.Label
		if found.accept, err = accepting.Request(nil); err == nil && aboutTerms() {
			return found
		}
	}
	return nil
}

// onlyAcceptsTerms reports whether a form has a control that accepts terms, and nothing to fill in.
func onlyAcceptsTerms(form *formmodel.Form) bool {
	accepting, _ := formops.Accepting(form)
	return accepting != nil && len(visibleFields(accepting)) == 0
}

// skipReason says why a form that only accepts terms is not asked for records.
func (t *siteTerms) skipReason() string {
	if t.visit.run.plan.AcceptTerms || t.byRecipe {
		return "it only accepts terms"
	}
	return "it accepts terms: to reach any search behind them, set Job.AcceptTerms"
}

// doesMore reports whether the address of a link that accepts terms gives some other command too.
func doesMore(url string) bool {
	return acting.Address(strings.NewReplacer("accept", "", "Accept", "", "confirm", "").Replace(url))
}

// isAccountField tells a sign-up or a login, which is skipped as such, from a page of terms.
func isAccountField(f *formmodel.Field) bool { return f.Type == "password" || f.Type == "email" }

// allowed reports whether the user has given leave to accept terms. A dry run makes no use of it.
func (t *siteTerms) allowed() bool {
	return (t.visit.run.plan.AcceptTerms || t.byRecipe) && t.visit.run.purpose != toDryRun
}

// mayAccept says once for a site why its terms are not accepted.
func (t *siteTerms) mayAccept(ctx context.Context, page *termsPage) bool {
	why := errTerms
	switch {
	case page.never != nil:
		why = fmt.Errorf("%w, so the crawl does not pass it", page.never)
	case t.allowed():
		return true
	case t.visit.run.plan.AcceptTerms:
		why = errors.New("it asks to accept terms, which a dry run does not do")
	}
	if !t.reported {
		t.reported = true
		t.visit.client.Problem(ctx, page.url, why)
	}
	return false
}

// accept accepts the terms that a request for an address met, and returns the page that follows. It
// returns nil if they may not be accepted, or that failed. An error ends the visit.
func (t *siteTerms) accept(ctx context.Context, page *termsPage, wanted string) (*fetch.Response, error) {
	if !t.mayAccept(ctx, page) {
		return nil, nil
	}
	resp, err := t.send(ctx, page, wanted)
	return resp, t.visit.client.Survive(ctx, page.url, err)
}

// send presses the control that accepts. Its errors are the client's.
func (t *siteTerms) send(ctx context.Context, page *termsPage, wanted string) (*fetch.Response, error) {
	c := t.visit.client
	resp, err := c.Read(ctx, client.Request{Request: page.accept, Purpose: client.Search, Referer: page.url})
	if err != nil {
		return nil, fmt.Errorf("accept its terms: %w", err)
	}
	c.Log.InfoContext(ctx, "terms accepted", "page", weburl.Redact(page.url), "by", page.label)
	if t.step == nil {
		t.step = &formmodel.Step{Page: wanted, Terms: true, Press: page.label}
	}
	t.acceptedBy, t.shownAt = page.accept.URL, page.url
	return resp, nil
}

// pass returns the page that follows a page of terms, or else the page itself. A banner that has been
// accepted once is left.
func (t *siteTerms) pass(ctx context.Context, resp *fetch.Response, wanted string) (*fetch.Response, error) {
	page := t.find(ctx, resp)
	if page == nil {
		return resp, nil
	}
	isAcceptedBanner := page.accept.URL == t.acceptedBy && !t.standsAlone(page)
	if isAcceptedBanner || !t.mayAccept(ctx, page) {
		return resp, nil
	}
	return t.send(ctx, page, wanted)
}

// read fetches a record's page or document, and accepts the terms first if the site shows them in its place.
func (t *siteTerms) read(ctx context.Context, request client.Request) (*fetch.Response, error) {
	for try := 0; ; try++ {
		resp, err := t.visit.client.Read(ctx, request)
		if err != nil {
			return nil, err
		}
		page := t.find(ctx, resp)
		if page == nil || !t.standsAlone(page) {
			return resp, nil
		}
		if try > 0 || !t.mayAccept(ctx, page) {
			return nil, errors.New("it asks to accept terms, so it was left out")
		}
		if _, err := t.send(ctx, page, request.URL); err != nil {
			return nil, err
		}
	}
}

// standsAlone tells a page of terms from a page that has a banner about them.
func (t *siteTerms) standsAlone(page *termsPage) bool {
	return page.url == t.shownAt || consent.AboutTerms(page.title)
}

// acceptPending accepts the terms that an answer showed.
func (t *siteTerms) acceptPending(ctx context.Context) error {
	page := t.pending
	if page == nil {
		return nil
	}
	t.pending = nil
	_, err := t.accept(ctx, page, page.url)
	return err
}

// resume accepts the terms that an earlier visit did, since its cookies are gone.
func (t *siteTerms) resume(ctx context.Context) error {
	if t.step == nil || t.acceptedBy != "" {
		return nil
	}
	_, err := t.visit.steps.load(ctx, t.step.Page)
	return t.visit.client.Survive(ctx, t.step.Page, err)
}

// intercept returns what stands for an answer that is really the page of terms, or nil. One that may
// be accepted is stale, so that its form is reloaded and its query sent again.
func (t *siteTerms) intercept(ctx context.Context, resp *fetch.Response, j response.Judgement) *probe.Answer {
	answers := j.Verdict == response.Results || j.Verdict == response.Empty && j.Cause != response.Unrecognised
	if answers && (j.Total > 0 || j.Next != nil) {
		return nil
	}
	page := t.find(ctx, resp)
	// An answer may have a banner about the terms, and the terms may look like a list.
	if page == nil || answers && !t.standsAlone(page) {
		return nil
	}
	answer := &probe.Answer{URL: resp.URL, Judgement: response.Judgement{Verdict: response.Error, Reason: "the site asked to accept its terms"}}
	if t.mayAccept(ctx, page) {
		t.pending, answer.Stale = page, true
	} else {
		answer.Failed = true
	}
	return answer
}

// before are the steps that a form found now stands behind.
func (t *siteTerms) before() []formmodel.Step {
	if t.step == nil {
		return nil
	}
	return []formmodel.Step{*t.step}
}

// forSearch returns a search form with its box for the terms ticked, if it has one and the job allows that.
func (t *siteTerms) forSearch(form *formmodel.Form) *formmodel.Form {
	if !t.visit.run.plan.AcceptTerms {
		return form
	}
	if accepting, _ := formops.Accepting(form); accepting != nil && accepting.Key() == form.Key() {
		return accepting
	}
	return form
}
