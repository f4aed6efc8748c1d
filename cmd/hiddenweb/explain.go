package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"strings"
	"sync"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/probenotes"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// explanation prints a crawl's decisions as they are made, a line each.
type explanation struct {
	mu sync.Mutex // sites are crawled at once
	w  io.Writer
}

func explainTo(w io.Writer) hiddenweb.Trace {
	e := &explanation{w: w}
	trace := hiddenweb.Trace{Form: e.form, Answer: e.answer}
	*private.Of(&trace) = e.finding
	return trace
}

func (e *explanation) printf(format string, args ...any) {
	e.mu.Lock()
	defer e.mu.Unlock()
	fmt.Fprintln(e.w, printable(fmt.Sprintf(format, args...)))
}

func (e *explanation) form(_ context.Context, f *hiddenweb.Form) {
	switch {
	case f.Skipped != "":
		e.printf("form %s, %s on %s: skipped: %s", f.ID, f.Class.Kind, f.Model.Page, withFlags(f.Skipped))
	case f.Report.Queries == 0 && f.Report.Stop == "":
		e.printf("form %s, %s on %s: to be asked", f.ID, f.Class.Kind, f.Model.Page)
	default:
		e.printf("form %s: stopped: %s", f.ID, probenotes.Explain(f.Report.Stop))
	}
}

// finding leaves out the candidates that lost, for which there is "inspect --explain".
func (e *explanation) finding(_ context.Context, f handoff.Finding) {
	if f.Chosen {
		e.printf("    %s: %s (%s)", f.Subject, f.Candidate, strings.Join(f.Signals, "; "))
	}
}

func (e *explanation) answer(_ context.Context, form string, q probe.Question, a probe.Answer) {
	brought := fmt.Sprintf("%s, %d new", count(len(a.Records), "record"), a.Fresh)
	if a.Total > 0 {
		brought += ", of " + number(a.Total)
	}
	if a.Verdict != response.Results {
		brought = a.Reason
	}
	e.printf("  %s [%s] %s, page %d: %s: %s", form, cmp.Or(q.Tactic, "the strategy"), cmp.Or(url.Values(q.Query).Encode(), "the empty query"), q.Page, a.Verdict, brought)
}

// explainButtons tells which control of each form a crawl would press.
func explainButtons(forms []*formmodel.Form) (findings []handoff.Finding) {
	for _, form := range forms {
		note := func(button formmodel.Button, chosen bool, signals ...string) {
			findings = append(findings, handoff.Finding{
				Subject: "button", Candidate: fmt.Sprintf("%q of form %d", button.Label, form.Index), Chosen: chosen, Signals: append([]string{}, signals...),
			})
		}
		focus := form.Focus()
		pressed, place := focus.SearchButton()
		for i, button := range focus.Buttons {
			note(button, i == place)
		}
		if place == formmodel.NoButton && pressed != (formmodel.Button{}) {
			note(pressed, true, "its script submits the form")
		}
	}
	return findings
}
