package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/added"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// reader turns what came of a request into an answer, whichever way it was sent.
type reader struct {
	Site
	form     *store.Form
	memory   response.Memory
	filled   *formmodel.Form // as it was last sent, if the site had to fill its lists first
	lastPage string          // the answer that a next page is asked from
}

func (r *reader) safeURL(url string) string { return r.Client.SafeURL(url, r.form.Model) }

// failure is the answer for a request to url that brought no page, unless that ends the visit.
func (r *reader) failure(ctx context.Context, url string, err error) (probe.Answer, error) {
	if end := client.EndsVisit(ctx, err); end != nil {
		return probe.Answer{}, end
	}
	forbidden := client.Refused(err)
	err = errors.New(strings.ReplaceAll(err.Error(), url, r.safeURL(url)))
	if !forbidden {
		r.Client.Problem(ctx, r.safeURL(url), err)
	}
	failure := response.Judgement{Verdict: response.Error, Reason: err.Error()}
	return probe.Answer{Judgement: failure, Failed: true, Forbidden: forbidden}, nil
}

// read has the judge read a page of an answer.
func (r *reader) read(ctx context.Context, q probe.Question, resp *fetch.Response) (probe.Answer, error) {
	r.lastPage = resp.URL
	judgement, err := r.Judge(ctx, r.exchange(q, resp))
	if err != nil {
		return probe.Answer{}, fmt.Errorf("judge %s: %w", weburl.WithoutSecrets(resp.URL), err)
	}
	if r.Client.SessionLost(resp, judgement) { // as with a stale token, the form is reloaded and the query sent again
		return probe.Answer{URL: resp.URL, Judgement: response.Judgement{Verdict: response.Error, Stale: true, Reason: "the site asked to sign in again"}}, nil
	}
	if r.Intercept != nil {
		if answer := r.Intercept(ctx, resp, judgement); answer != nil {
			return *answer, nil
		}
	}
	// A site whose session has ended often redirects a request for a later page to its form.
	ledBackToForm := q.Page > 1 && resp.URL != q.Request.URL && resp.URL == r.form.Model.Page
	switch {
	case judgement.Verdict == response.Results:
		r.Results(resp, judgement.Records)
	case judgement.Verdict == response.Empty && ledBackToForm:
		judgement = response.Judgement{Verdict: response.Error, Stale: true, Reason: "the next page led back to the form"}
	case judgement.Verdict == response.Error && resp.Status >= http.StatusInternalServerError && !judgement.Stale:
		r.Client.Problem(ctx, r.safeURL(resp.URL), client.StatusError(resp.Status))
	case judgement.Cause == response.TooLarge:
		r.Client.Problem(ctx, r.safeURL(resp.URL), errors.New(judgement.Reason))
	}
	failed := resp.Status >= http.StatusInternalServerError ||
		slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone}, resp.Status)
	// Some searches say "no match" with the status 404.
	return probe.Answer{Judgement: judgement, URL: resp.URL, Failed: failed && judgement.Verdict != response.Empty}, nil
}

// judgeWithoutLearning judges a page that may be no answer, so nothing is learned from it. If the judge fails, it will
// do so again when the page is read.
func (r *reader) judgeWithoutLearning(ctx context.Context, q probe.Question, resp *fetch.Response) response.Judgement {
	x := r.exchange(q, resp)
	x.Memory = &response.Memory{}
	judgement, _ := r.Judge(ctx, x)
	return judgement
}

func (r *reader) exchange(q probe.Question, resp *fetch.Response) *response.Exchange {
	x := &response.Exchange{
		URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body,
		Request: q.Request, Form: cmp.Or(r.filled, r.form.Model), Query: q.Query, Page: q.Page, Memory: &r.memory,
		Attributes: r.Attributes,
	}
	private.Of(x).LeftOut = r.LeftOut
	return x
}

// unrecognised reports whether an answer is empty for no better reason than a blank page is.
func unrecognised(j response.Judgement) bool { return j.Cause == response.Unrecognised }

// listedIn counts an answer's records, without those that a judge has added to its rows.
func listedIn(answer probe.Answer) int {
	listed, _ := added.Split(answer.Judgement)
	return len(listed)
}

// holdsAll reports whether so many records are all that an answer says it has.
func holdsAll(answer probe.Answer, records int) bool {
	return answer.Total > 0 && !answer.Approximate && records >= answer.Total
}
