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

// proof is what a site's forms have settled.
type proof struct {
	hasRecords   bool            // some form has given its records, and nothing is known to be lost
	accountPages map[string]bool // with a form to sign in, sign up or reset a password, by withoutAddresses
}

// note takes in a form, when it is found and when it is done.
func (p *proof) note(form store.Form) {
	isWhole := form.Report.Completeness == probe.Proven || form.Report.Completeness == probe.Estimated
	p.hasRecords = p.hasRecords || isWhole && form.Report.Records > 0
	if slices.Contains([]formmodel.Kind{formmodel.Login, formmodel.Registration, formmodel.Recovery}, form.Class.Kind) {
		if p.accountPages == nil {
			p.accountPages = map[string]bool{}
		}
		page, _ := withoutAddresses(form.Model.Page)
		p.accountPages[page] = true
	}
}

// IsSettled reports whether a link need not be followed.
func (v *visit) IsSettled(ctx context.Context, link frontier.Link) (bool, error) {
	if !v.proof.hasRecords {
		return false, nil
	}
	if page, hadAddress := withoutAddresses(link.URL); hadAddress && v.proof.accountPages[page] {
		return true, nil
	}
	id := response.Identify(response.Record{URL: link.URL, Title: link.Anchor})
	known, err := v.known(ctx, []string{id})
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
