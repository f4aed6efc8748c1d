package ask

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/browse"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// emptyReply is a request that carried a query and was answered with an empty list. A form's first
// queries often match nothing, and no records can then bear out a template. But another query that
// gets the very same bytes is empty too, and needs no browser.
type emptyReply struct {
	template template
	body     []byte
	answer   probe.Answer
}

// emptyList, as in {"hits": []}, tells a search's JSON from a counter's, which is the same whatever matches.
var emptyList = regexp.MustCompile(`\[\s*\]`)

// learnEmpty looks for the request behind an empty first page.
func (e *endpoint) learnEmpty(ctx context.Context, q question, answer probe.Answer) {
	carriers := slices.DeleteFunc(slices.Clone(e.reader.Tab.Calls), func(call browse.Call) bool { return !carries(call, q.choices) })
	if e.empties == nil || len(carriers) != 1 {
		return
	}
	call := carriers[0]
	if call.Err != nil || call.Method != http.MethodGet || call.Response.Status != http.StatusOK {
		return
	}
	body := call.Response.Body
	if json.Valid(body) && !emptyList.Match(body) {
		return
	}
	alone := e.judgeAlone(ctx, q.Question, call, nil)
	if t, ok := newTemplate(&call, q.choices); ok && alone.Verdict == response.Empty && !unrecognised(alone) {
		e.empties[fieldSet(q.choices)] = emptyReply{t, body, answer}
	}
}

// askIfEmpty answers only if the reply is the one known to be empty.
func (e *endpoint) askIfEmpty(ctx context.Context, q question) (_ probe.Answer, ok bool, err error) {
	known, ok := e.empties[fieldSet(q.choices)]
	address, fits := known.template.address(q.choices)
	if !ok || !fits || q.Page > 1 {
		return probe.Answer{}, false, nil
	}
	resp, err := e.send(ctx, known.template, client.Get(address))
	if err != nil {
		return probe.Answer{}, false, client.EndsVisit(ctx, err)
	}
	if resp.Status != http.StatusOK || !bytes.Equal(resp.Body, known.body) {
		e.empties = nil // it may echo the query, and would then cost each one twice
		return probe.Answer{}, false, nil
	}
	return known.answer, true, nil
}
