package probe

import (
	"context"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Site is the form's side of a session. A crawl provides it.
type Site interface {
	// Ask sends one request, judges the answer and delivers its records. A request that fails
	// is an Answer with the verdict Error. An error ends the session.
	Ask(context.Context, Question) (Answer, error)
	// Reload fetches the form afresh, for new tokens. An error ends the session.
	Reload(context.Context) (*formmodel.Form, error)
	// Values yields the caller's values for a field, best first.
	Values(context.Context, *formmodel.Field) iter.Seq2[matcher.Value, error]
	// Assignments yields the caller's ways to fill the whole form, best first.
	Assignments(context.Context) iter.Seq2[matcher.Assignment, error]
	// Note is told how the session stands, after every answer.
	Note(Report)
}

// Question is one page of one query.
type Question struct {
	Query   formmodel.Query
	Page    int // from 1
	Request formmodel.Request
}

// Answer is a judged page.
type Answer struct {
	response.Judgement
	URL       string // where it came from, after redirects
	Fresh     int    // how many of its records no form of the crawl had given before
	Requests  int    // what it cost, with redirects and retries
	Failed    bool   // there was no page to judge: the connection broke, or the status was 404, 405, 410 or 5xx
	Forbidden bool   // robots.txt or the crawl's scope does not allow this request
}
