package crawl

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/oddquery"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/trial"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// ownTableCheck finds out whether the rows in a form's answers are just a table that its page always shows.
type ownTableCheck struct {
	*activeForm
	isChecked bool
	ids       []string // of the rows that the page shows whatever is asked
}

// without empties an answer that has only the rows which the form's page shows anyway, and
// shows for a word that no record has. A menu whose page already shows all that it lists hides nothing,
// and is set aside.
func (c *ownTableCheck) without(ctx context.Context, q probe.Question, a probe.Answer, maySetAside bool) (probe.Answer, error) {
	model := c.form.Model
	isPlainForm := !c.asker.InBrowser() && c.caller == nil && !c.form.IsList
	isLonePage := q.Page <= 1 && a.Next == nil && a.Total == 0
	if !isPlainForm || !isLonePage || len(a.Records) == 0 {
		return a, nil
	}
	if len(q.Query) == 0 && isJumpMenu(model) && maySetAside {
		page, err := c.tracedAsk(ctx, probe.Question{Page: 1, Request: client.Get(model.Page)})
		a.Requests += page.Requests
		if err == nil && summaryOf(page).equals(summaryOf(a)) {
			c.form.State, err = store.JumpMenu, trial.ErrSetAside
		}
		return a, err
	}
	odd := oddquery.ByKeyword(model)
	if !c.isChecked && odd != nil && weburl.Split(a.URL).Path == weburl.Split(model.Page).Path {
		c.isChecked, c.ids = true, summaryOf(a).ids
		request, _ := model.Request(odd) // it is made of what the form takes
		for _, control := range []probe.Question{{Query: odd, Page: 1, Request: request}, {Page: 1, Request: client.Get(model.Page)}} {
			other, err := c.tracedAsk(ctx, control)
			a.Requests += other.Requests
			if err != nil {
				return a, err
			}
			if other.Verdict == response.Results && !slices.Equal(summaryOf(other).ids, c.ids) || other.Verdict == response.Empty {
				c.ids = nil
				break
			}
		}
	}
	if slices.Equal(summaryOf(a).ids, c.ids) {
		withheld := private.Of(&a).Withheld // it is about the way to the answer, and so still holds
		a.Judgement = response.Judgement{Verdict: response.Empty, Cause: response.Unrecognised, Reason: "it lists only what its page shows whatever is asked"}
		private.Of(&a).Withheld = withheld
	}
	return a, nil
}

// isJumpMenu reports whether a form is one menu, preset to "all", whose button does not say that it searches.
func isJumpMenu(form *formmodel.Form) bool {
	fields := visibleFields(form)
	button, _ := form.SearchButton()
	return len(fields) == 1 && !scan.MentionsSearch(button.Label) && slices.ContainsFunc(fields[0].Options, func(o formmodel.Option) bool {
		return o.Any && slices.Equal(fields[0].Default, []string{o.Value})
	})
}
