package crawl

import (
	"context"
	"errors"
	"iter"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// harvest is the work on one form: the [probe.Target] that its strategy asks.
type harvest struct {
	*visit
	form           store.Form
	restored       bool // the form came from the store, and may have a journal
	sentAny        bool // a query has been sent since
	memory         response.Memory
	depth          int // of its page
	recordsSampled int
	answersRead    int       // for their links
	lastPage       string    // the answer that a next page is asked from
	doubts         doubts    // that it works without scripts
	scripted       *scripted // nil unless it is asked in the browser
}

func (h *harvest) run(ctx context.Context) error {
	if h.finished() {
		h.noteBlock()
		return nil
	}
	report, err := h.attempt(ctx)
	if errors.Is(err, store.ErrBudget) {
		report.Stop = probe.BudgetSpent
	}
	h.form.Report = report
	h.noteBlock()
	if h.Browser == nil && h.doubts.wasMute() {
		h.advise(ctx)
	}
	h.records += report.Records
	h.memory, h.scripted = response.Memory{}, nil
	h.log.InfoContext(ctx, "form done", "form", h.form.ID, "queries", report.Queries, "records", report.Records, "stop", report.Stop)
	h.step.Forms = append(h.step.Forms, h.form)
	if commitErr := h.commit(ctx); err == nil || commitErr != nil && errors.Is(err, store.ErrBudget) {
		return commitErr
	}
	return err
}

func (h *harvest) noteBlock() {
	if h.form.Report.Stop == probe.Blocked {
		h.blocked.Store(weburl.Split(h.form.Model.Action).Origin(), true)
	}
}

// attempt asks the form, after fetching it afresh if it came from the store.
func (h *harvest) attempt(ctx context.Context) (probe.Report, error) {
	if strings.HasPrefix(h.form.ID, scriptedMark) {
		if ready, err := h.takeToBrowser(ctx); err != nil {
			return h.form.Report, err
		} else if !ready {
			return h.unreachable(), nil
		}
	} else if h.restored {
		stored := h.form.Model
		if model, err := h.Reload(ctx); err != nil {
			return h.form.Report, err
		} else if model == stored {
			return h.unreachable(), nil
		}
	}
	if h.refreshing {
		return h.refresh(ctx)
	}
	return h.ask(ctx, h.Strategy)
}

func (h *harvest) unreachable() probe.Report {
	report := h.form.Report
	report.Stop, report.Notes = probe.Failing, append(report.Notes, "the form could not be fetched again")
	return report
}

// ask runs one session of a strategy.
func (h *harvest) ask(ctx context.Context, strategy probe.Strategy) (_ probe.Report, err error) {
	target := probe.Target{
		Form: h.form.Model, Ask: h.Ask, Reload: h.Reload, Values: h.Values, Assignments: h.Assignments,
		Progress: func(report probe.Report) { h.form.Report = report },
		Text:     string(h.text), MaxRequests: h.FormRequests, Coverage: h.Coverage,
	}
	if h.durable != nil {
		j := newJournal(h)
		if target.Text, err = j.siteText(ctx); err != nil {
			return h.form.Report, err
		}
		target.Ask, target.Reload, target.Values, target.Assignments = j.Ask, j.Reload, j.Values, j.Assignments
	}
	return probe.Run(ctx, strategy, target)
}

func (h *harvest) Ask(ctx context.Context, q probe.Question) (probe.Answer, error) {
	answer, err := h.receive(ctx, q, h.send)
	if err != nil {
		return answer, err
	}
	return answer, h.commit(ctx)
}

// Reload keeps the form that it has if the page has failed, or has lost the form.
func (h *harvest) Reload(ctx context.Context) (*formmodel.Form, error) {
	if h.scripted != nil {
		h.scripted.reload()
		return h.form.Model, nil
	}
	page := h.form.Model.Page
	resp, err := h.fetch(ctx, get(page), "", nil)
	if end := endsVisit(ctx, err); end != nil {
		return nil, end
	}
	if err == nil {
		for _, model := range h.parseForms(ctx, resp) {
			if formID(model) == h.form.ID {
				h.form.Model = model
				return model, nil
			}
		}
		err = errFormGone
	}
	h.problem(ctx, page, err)
	return h.form.Model, nil
}

func (h *harvest) Values(ctx context.Context, field *formmodel.Field) iter.Seq2[matcher.Value, error] {
	return h.values.Values(ctx, h.form.Model, field)
}

func (h *harvest) Assignments(ctx context.Context) iter.Seq2[matcher.Assignment, error] {
	return h.values.Assignments(ctx, h.form.Model)
}
