package crawl

import (
	"context"
	"errors"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/lists"
	"github.com/hiddenweb-go/hiddenweb/internal/secret"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// plannedRequests is how many of a form's requests a dry run shows. Later ones depend ever more on the answers.
const plannedRequests = 5

// showFirstRequests shows the requests that the strategy would begin with, if each had no matches.
func showFirstRequests(ctx context.Context, h *harvest) error {
	target := h.target()
	target.Reload, target.Progress, target.MaxRequests = nil, nil, plannedRequests
	target.Ask = func(ctx context.Context, q probe.Question) (probe.Answer, error) {
		if source := h.form.Source; source != nil {
			search, _ := api.New(source) // the form was made of it
			q.Request = search.First(q.Query)
		}
		if h.form.IsList {
			q.Request.URL = lists.Address(h.form.Model, q.Request)
		}
		return probe.Answer{Judgement: response.Judgement{Verdict: response.Empty}}, h.visit.run.show(ctx, h.form.ID, q)
	}
	_, err := probe.Run(ctx, h.visit.run.parts.Strategy, target)
	return err
}

// stopBefore shows a step that a dry run may not take, and ends the route there.
func (r *route) stopBefore(ctx context.Context, request formmodel.Request) error {
	if err := r.visit.run.show(ctx, "", probe.Question{Page: 1, Request: request, Tactic: "a step of the recipe"}); err != nil {
		return err
	}
	r.visit.client.Problem(ctx, r.recipe.Page, errors.New("a dry run submits nothing, so it ends at the recipe's step: try the form's saved page with formmodel.Parse"))
	return errNoPage
}

func (r *run) show(ctx context.Context, form string, q probe.Question) error {
	r.callbacks.Lock()
	defer r.callbacks.Unlock()
	return r.sink.Planned(ctx, form, secret.HideIn(r.plan.Secrets, q))
}
