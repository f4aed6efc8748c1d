package crawl

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A site that is down for maintenance lacks the recipe's form too. That says nothing of the recipe, and
// exploring would only find more such pages.

// reach is open, but for a site that is down: that gives errNoPage, with the reason in r.outage.
func (r *route) reach(ctx context.Context, unfinished []*harvest) ([]*harvest, error) {
	v := r.visit
	defer v.client.KeepCopies()() // the page may be a list
	found, err := r.open(ctx, unfinished)
	isMisfit := errors.As(err, new(*recipe.Error))
	switch page := v.step.Page; {
	case errors.Is(err, errNoPage) && page != nil && page.Status == http.StatusServiceUnavailable:
		r.outage = client.StatusError(page.Status).Error()
	case isMisfit && !r.walked && r.shown != nil:
		// A page that works may announce maintenance too, so its words count only once the form is missing.
		judgement, _ := response.Judge{}.Judge(ctx, exchangeOf(r.shown)) // it has no selector to be wrong
		if judgement.Cause == response.Unavailable {
			r.outage = judgement.Reason
			v.step.Page = nil // it has not been read, so the next run comes back to it
		}
	}
	if r.outage == "" {
		return found, err
	}
	address := weburl.Redact(r.recipe.Page)
	v.step.Problems = slices.DeleteFunc(v.step.Problems, func(p store.Problem) bool { return p.URL == address })
	v.client.Problem(ctx, address, errors.New(store.Outage+r.outage))
	return nil, errNoPage
}

// gap tells why the route's page could not be had.
func (r *route) gap() probe.Gap {
	detail := "the recipe's page " + weburl.WithoutSecrets(r.recipe.Page) + " could not be had"
	if r.outage != "" {
		return probe.Gap{Cause: probe.GapOutage, Detail: detail + ": " + r.outage}
	}
	return probe.Gap{Cause: probe.GapFailed, Detail: detail}
}
