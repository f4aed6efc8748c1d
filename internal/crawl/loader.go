package crawl

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/ask"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/lists"
)

// formLoader fetches a form again: after a restart, for new tokens, or in a new session.
// How that is done depends on whether it is an HTML form, one in the browser, a request or a list.
type formLoader struct {
	*activeForm
	loaded    bool // this visit has fetched it already, though it came from the store
	overtaken bool // other choices have been made since the one that led to it
}

// open takes the form to the browser if it was found there, and fetches it afresh if it came from the store.
func (l *formLoader) open(ctx context.Context) (ready bool, err error) {
	if l.caller != nil {
		return l.openRequest(ctx)
	}
	if strings.HasPrefix(l.form.ID, scriptedMark) {
		return l.asker.UseBrowser(ctx)
	}
	if (!l.restored || l.loaded) && !l.overtaken {
		return true, nil
	}
	stored := l.form.Model
	model, err := l.reload(ctx)
	if err != nil || model == stored {
		return false, err
	}
	if l.form.IsList {
		return true, nil
	}
	// The page may have changed since the form was stored, and so may the safety rules.
	if why := refusalOf(l.form); why != "" {
		return false, l.visit.client.Survive(ctx, model.Page, client.Refusal(why))
	}
	return true, nil
}

// reload keeps the form that it has if the page has failed, or has lost the form.
func (l *formLoader) reload(ctx context.Context) (*formmodel.Form, error) {
	if err := l.visit.terms.acceptPending(ctx); err != nil {
		return l.form.Model, err
	}
	if l.caller != nil {
		l.caller.Forget()
		return l.form.Model, nil
	}
	if l.form.IsList {
		err := l.reloadList(ctx)
		return l.form.Model, l.visit.client.Survive(ctx, l.form.Model.Page, err)
	}
	if l.asker.InBrowser() {
		l.asker.ReloadBrowser()
		return l.form.Model, nil
	}
	err := l.fetchAfresh(ctx)
	return l.form.Model, l.visit.client.Survive(ctx, l.form.Model.Page, err)
}

// renewSession leaves the site's HTTP session for a fresh one, and fetches the form in that.
func (l *formLoader) renewSession(ctx context.Context) error {
	v := l.visit
	v.client.Renew()
	v.terms.acceptedBy = ""
	if v.turns.route == nil { // a route takes its own steps
		if err := v.terms.resume(ctx); err != nil {
			return err
		}
	}
	_, err := l.reload(ctx)
	return err
}

// fetchAfresh replaces the form's model with the one that the site now shows. Its errors are the client's.
func (l *formLoader) fetchAfresh(ctx context.Context) error {
	model, err := l.visit.steps.fetchAgain(ctx, l.form.Model, l.form.ID)
	if err == nil {
		l.form.Model = model
	}
	return err
}

// openRequest studies a form's request, unless that has been done, and gives the form the fields that were found.
func (l *formLoader) openRequest(ctx context.Context) (ready bool, err error) {
	if l.caller.Search == nil {
		if err := l.caller.Study(ctx, nil); err != nil {
			return false, err
		}
	}
	if l.caller.Failure != "" {
		return false, l.visit.client.Survive(ctx, l.form.Model.Action, errors.New(l.caller.Failure))
	}
	model, err := l.caller.Search.Form(l.form.Source.Page)
	if err != nil {
		return false, l.visit.client.Survive(ctx, l.form.Model.Action, err)
	}
	l.form.Model, l.form.Source, l.form.Match = model, l.caller.Source(), l.visit.run.plan.Table.Match(model)
	l.form.Match.Relevant = true
	return true, nil
}

// reloadList reads a list's page again, which may link to new parts.
func (l *formLoader) reloadList(ctx context.Context) error {
	v, model := l.visit, l.form.Model
	if len(model.Fields) == 0 && l.loaded {
		return nil
	}
	resp, err := v.steps.load(ctx, model.Page)
	if err != nil {
		return err
	}
	page := v.client.Scan(resp)
	if len(model.Fields) == 0 {
		l.form.Model, l.listing.scripted = lists.Form(model.Page, lists.Series{}), hasScriptedControls(&page)
		return nil
	}
	all := lists.FindSeries(v.site.Name(), page.Links)
	i := slices.IndexFunc(all, func(s lists.Series) bool { return listID(s.Pattern) == l.form.ID })
	if i < 0 {
		return ask.ErrFormGone
	}
	l.form.Model = lists.Form(model.Page, all[i])
	return nil
}
