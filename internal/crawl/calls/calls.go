// Package calls asks a search that is a request to an API. It sends the calls that package api makes,
// through the site's client, and keeps their tokens fresh.
package calls

import (
	"context"
	"fmt"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/added"
	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// statusExpired is what some frameworks answer to a stale token against forgery.
const statusExpired = 419

const errOtherOrigin client.Refusal = "it would take the request's tokens to another origin"

// Judge reads an answer.
type Judge func(context.Context, *response.Exchange) (response.Judgement, error)

// Caller asks one request. It is not safe for concurrent use.
type Caller struct {
	// Search is nil until the request has been studied.
	Search *api.Search
	// Failure is why none of the study's calls was answered, or empty.
	Failure string
	// WasRefused says that the job's own rules kept a call from being sent.
	WasRefused bool
	// WasDown says that the site answered a call by saying that it is out of service.
	WasDown bool

	client *client.Client
	judge  Judge
	source *recipe.Recipe
	tokens tokens
	// studied are the answers that the study got, by their requests. The strategy's first query is among them.
	studied map[string]*fetch.Response
}

// New returns a caller of a recipe's request.
func New(c *client.Client, judge Judge, source *recipe.Recipe) *Caller {
	return &Caller{client: c, judge: judge, source: source, studied: map[string]*fetch.Response{}}
}

// Source is the recipe's request, with the paging that has been found.
func (c *Caller) Source() *recipe.Recipe {
	source := *c.source
	if c.Search != nil {
		source.Paging = c.Search.Paging()
	}
	return &source
}

// Restate has the caller ask another form of the same request, with the tokens that it has.
func (c *Caller) Restate(source *recipe.Recipe) { c.source, c.Search = source, nil }

// Remember spares the study a request whose answer is at hand.
func (c *Caller) Remember(request formmodel.Request, resp *fetch.Response) {
	c.studied[keyOf(request)] = resp
}

// Study finds out what the recipe leaves open. An error ends the visit.
func (c *Caller) Study(ctx context.Context, hints []string) (err error) {
	isAnswered, failure := false, ""
	c.Search, err = api.Study(ctx, c.source, hints, func(ctx context.Context, call api.Call) (api.Page, error) {
		page, isAnswer, err := c.try(ctx, call.Request())
		if isAnswered = isAnswered || isAnswer; failure == "" {
			failure = page.Reason
		}
		return page, err
	})
	if c.Failure = ""; !isAnswered {
		c.Failure = failure
	}
	return err
}

// try sends one call of a study. isAnswer says that the API is there, even if it refuses the query.
func (c *Caller) try(ctx context.Context, request formmodel.Request) (page api.Page, isAnswer bool, err error) {
	resp, err := c.Do(ctx, request)
	if err != nil {
		c.WasRefused = c.WasRefused || client.Refused(err)
		return api.Page{Judgement: response.Judgement{Verdict: response.Error, Reason: err.Error()}, Failed: true}, false, client.EndsVisit(ctx, err)
	}
	if resp.Status < http.StatusInternalServerError {
		c.studied[keyOf(request)] = resp
	}
	judgement, err := c.judge(ctx, &response.Exchange{URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body, Request: request})
	if err != nil {
		return api.Page{}, false, fmt.Errorf("judge %s: %w", weburl.WithoutSecrets(resp.URL), err)
	}
	showsNotice := client.Successful(resp.Status) && judgement.Cause == response.Unavailable // such as "down for maintenance"
	if showsNotice || resp.Status == http.StatusServiceUnavailable {
		c.WasDown = true
	}
	refusesQuery := resp.Status == http.StatusBadRequest || resp.Status == http.StatusUnprocessableEntity
	isAnswer = refusesQuery || client.Successful(resp.Status) && judgement.Cause != response.Unrecognised
	failed := resp.Status >= http.StatusInternalServerError || judgement.Verdict == response.Blocked
	// How a call pages is learned by comparing the rows of its pages.
	judgement.Records, _ = added.Split(judgement)
	return api.Page{Judgement: judgement, Body: resp.Body, Failed: failed}, isAnswer, nil
}

func keyOf(request formmodel.Request) string { return request.URL + " " + string(request.Body) }

// Do sends a request with its tokens. If the site rejects those, it fetches new ones and sends it again.
func (c *Caller) Do(ctx context.Context, request formmodel.Request) (*fetch.Response, error) {
	if resp := c.studied[keyOf(request)]; resp != nil {
		return resp, nil
	}
	if !c.tokens.areFetched && c.hasTokens() {
		if err := c.fetchTokens(ctx); err != nil {
			return nil, err
		}
	}
	resp, err := c.send(ctx, request)
	if err != nil || !rejectsTokens(resp.Status) {
		c.tokens.areUntried = c.tokens.areUntried && err != nil
		return resp, err
	}
	if c.tokens.areUntried {
		return resp, nil // new ones would fare no better
	}
	if err := c.fetchTokens(ctx); err != nil {
		return resp, client.EndsVisit(ctx, err)
	}
	return c.Do(ctx, request)
}

// DoOnce is Do for a strategy's question, which gets an answer of the study only once.
func (c *Caller) DoOnce(ctx context.Context, request formmodel.Request) (*fetch.Response, error) {
	resp, err := c.Do(ctx, request)
	if c.studied[keyOf(request)] == nil {
		clear(c.studied) // the strategy has gone beyond them, and they would only grow stale
	}
	delete(c.studied, keyOf(request))
	return resp, err
}

// Forget has the tokens fetched afresh for the next call.
func (c *Caller) Forget() {
	c.tokens = tokens{}
	clear(c.studied)
}

func rejectsTokens(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden || status == statusExpired
}

func (c *Caller) send(ctx context.Context, request formmodel.Request) (*fetch.Response, error) {
	full, header, err := c.withTokens(request)
	if err != nil {
		return nil, err
	}
	r := c.asScript(full, header)
	if len(c.source.Request.Tokens) == 0 {
		return c.client.Do(ctx, r)
	}
	// A redirect drops the headers on its way to another origin, but may keep the body.
	r.Admit = func(url string) error {
		if weburl.Split(url).Origin() != weburl.Split(request.URL).Origin() {
			return errOtherOrigin
		}
		return nil
	}
	resp, err := c.client.Do(ctx, r)
	if err == nil && resp.URL == full.URL {
		resp.URL = request.URL // so that no record, link or error has the tokens
	}
	return resp, err
}

// asScript makes a request as the page's script would.
func (c *Caller) asScript(request formmodel.Request, header http.Header) client.Request {
	header.Set("Sec-Fetch-Mode", "cors")
	header.Set("Sec-Fetch-Dest", "empty")
	if header.Get("Accept") == "" {
		header.Set("Accept", "application/json, */*;q=0.8")
	}
	return client.Request{Request: request, Purpose: client.Search, Referer: c.source.Page, Header: header, Binary: true}
}
