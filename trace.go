package hiddenweb

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl"
	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// Trace is a set of functions that are told what a crawl decides, and why. Any of them may be nil.
// They are called for several sites at a time, and must not change what they are given.
type Trace struct {
	// Form is called when a form has been found and weighed, and again when asking it has ended.
	Form func(context.Context, *Form)
	// Answer is called for each page of each query that goes to a site. form is the form's ID.
	Answer func(ctx context.Context, form string, q probe.Question, a probe.Answer)

	// The rest mark the stages of a crawl, each within the one before, as adapter/otel does with spans.
	// Each returns the context for its stage, which must derive from the one given, and a function
	// that is called when the stage ends. Neither may be nil. A spent budget is no error.

	// StartJob begins a call of Crawl or Locate. A cluster's workers have no such stage.
	StartJob func(context.Context, Job) (context.Context, func(Summary, error))
	// StartSite begins a turn of work on a site. In a crawl of many, a site may have several.
	StartSite func(ctx context.Context, site string) (context.Context, func(error))
	// StartForm begins the asking of a form.
	StartForm func(context.Context, *Form) (context.Context, func(probe.Report, error))
	// StartQuery begins the fetching and judging of one page of a query. Which records are fresh is
	// settled later, and told to Answer.
	StartQuery func(context.Context, probe.Question) (context.Context, func(probe.Answer, error))

	findings //nolint:unused // private.Of reaches it
}

// findings is called for each thing that the default judge weighs in a page, for the command to print.
type findings = private.Part[func(context.Context, handoff.Finding)] //nolint:unused // private.Of reaches it

func (t Trace) forLoop() crawl.Trace {
	trace := crawl.Trace{Answer: t.Answer, Finding: *private.Of(&t), StartSite: t.StartSite, StartQuery: t.StartQuery}
	if t.StartForm != nil {
		trace.StartForm = func(ctx context.Context, form store.Form) (context.Context, func(probe.Report, error)) {
			return t.StartForm(ctx, new(publicForm(form)))
		}
	}
	if t.Form != nil {
		trace.Form = func(ctx context.Context, form store.Form) { t.Form(ctx, new(publicForm(form))) }
	}
	return trace
}
