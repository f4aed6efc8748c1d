package hiddenweb

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Trace is a set of functions that are told what a crawl decides, and why. Any of them may be nil.
// They are called for several sites at a time, and must not change what they are given.
type Trace struct {
	// Form is called when a form has been found and weighed, and again when asking it has ended.
	Form func(context.Context, *Form)
	// Finding is called for each thing that the default judge weighs in a page, before that page's Answer.
	Finding func(context.Context, response.Finding)
	// Answer is called for each page of each query that goes to a site. form is the form's ID.
	Answer func(ctx context.Context, form string, q probe.Question, a probe.Answer)
}

func (t Trace) forLoop() crawl.Trace {
	trace := crawl.Trace{Answer: t.Answer, Finding: t.Finding}
	if t.Form != nil {
		trace.Form = func(ctx context.Context, form store.Form) { t.Form(ctx, (*Form)(&form)) }
	}
	return trace
}
