package crawl

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Once a form has given its records, a site is still explored, since it may have a second register.
// But links are left that lead only to what is known: a record's own page, or the page for signing in
// with yet another address to return to.

// siteYield is what a site's forms have given so far.
type siteYield struct {
	visit    *visit
	records  int
	best     *store.Form // the one that gave most of its own; nil if none gave any
	asked    []*harvest  // those that gave some
	setAside []*harvest  // those that were left early

	hasRecords   bool            // some form has given its records, and nothing is known to be lost
	accountPages map[string]bool // with a form to sign in, sign up or reset a password, by withoutAddresses
}

// note takes in a form, when it is found and when it is done.
func (y *siteYield) note(form store.Form) {
	isWhole := form.Report.Completeness == probe.Proven || form.Report.Completeness == probe.Estimated
	y.hasRecords = y.hasRecords || isWhole && form.Report.Records > 0
	if slices.Contains([]formmodel.Kind{formmodel.Login, formmodel.Registration, formmodel.Recovery}, form.Class.Kind) {
		if y.accountPages == nil {
			y.accountPages = map[string]bool{}
		}
		page, _ := withoutAddresses(form.Model.Page)
		y.accountPages[page] = true
	}
}

// count keeps the site's form that has given most records of its own.
func (y *siteYield) count(form store.Form) {
	y.records += form.Report.Records
	if store.GaveOwnRecords(form) && (y.best == nil || form.Report.Records > y.best.Report.Records) {
		y.best = &form
	}
}

// retrySetAside gives the forms that were set aside their full chance, if the site has given no record
// or they may be its main search.
func (y *siteYield) retrySetAside(ctx context.Context) error {
	for len(y.setAside) > 0 {
		h := y.setAside[0]
		y.setAside = y.setAside[1:]
		if y.records == 0 || y.best != nil && store.MayBeMainSearch(h.form, *y.best) {
			h.triage.isInFull, h.form.Report.Stop, h.restored = true, "", h.restored || y.visit.durable != nil
			if err := h.run(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// settles reports whether a link need not be followed.
func (y *siteYield) settles(ctx context.Context, link frontier.Link) (bool, error) {
	if !y.hasRecords {
		return false, nil
	}
	if page, hadAddress := withoutAddresses(link.URL); hadAddress && y.accountPages[page] {
		return true, nil
	}
	id := response.Identify(response.Record{URL: link.URL, Title: link.Anchor})
	known, err := y.visit.known(ctx, []string{id})
	return known[id], err
}

// withoutAddresses drops the parameters of a page that hold another's address, as "?next=/books" does,
// or a token.
func withoutAddresses(page string) (_ string, hadAny bool) {
	parameters := weburl.Parameters(page)
	all := len(parameters)
	maps.DeleteFunc(parameters, func(name string, values []string) bool {
		return weburl.MentionsToken(name) || strings.HasPrefix(values[0], "/") || strings.Contains(values[0], "://")
	})
	return weburl.WithParameters(page, parameters), len(parameters) < all
}
