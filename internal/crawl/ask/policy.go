package ask

import (
	"bytes"
	"context"
	"net/http"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/oddquery"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A form is asked plainly until its answers show that it needs scripts: they are all one shell for
// scripts to fill, they never list anything, or they stop short with no link to the rest. It is then
// tried in the browser, and stays there if it does better. From there, each query goes to a learned
// endpoint if one fits it, and to the browser if none does or the endpoint fails.
const (
	maxTrials    = 2 // how many answers that seem to stop short are tried in the browser
	shellAnswers = 3 // how many answers must be the same before a browser is advised
	emptyAnswers = 8 // how many answers may say "no match" before the browser is asked whether that is so
)

// usualPageSizes are those at which a list with no total has probably been cut.
var usualPageSizes = []int{10, 12, 15, 16, 18, 20, 24, 25, 30, 36, 40, 48, 50, 60, 100}

// scriptSigns are what the first pages of a form's plain answers have shown so far.
type scriptSigns struct {
	answers int // how many had scripts
	first   scan.Sketch
	varied  bool // one differed from the first
	paged   bool // one had a next page
	trials  int

	hadRecords   bool
	empty        int // until then, the empty answers to a value
	unrecognised int // those of them that did not say that they were empty
}

// neverRecognised reports whether no answer has told anything, either way.
func (s *scriptSigns) neverRecognised() bool {
	return !s.hadRecords && s.unrecognised >= shellAnswers && s.unrecognised == s.empty
}

// countEmpty counts an answer, and reports whether it is time to see if scripts would fill it.
func (s *scriptSigns) countEmpty(q probe.Question, answer probe.Answer) bool {
	s.hadRecords = s.hadRecords || len(answer.Records) > 0
	if s.hadRecords || answer.Verdict != response.Empty || len(q.Query) == 0 {
		return false
	}
	s.empty++
	if !unrecognised(answer.Judgement) {
		return s.empty == emptyAnswers
	}
	s.unrecognised++
	return s.unrecognised == 1 || s.empty == emptyAnswers
}

// worksPlainly reports whether the question is settled.
func (s *scriptSigns) worksPlainly() bool { return s.paged || s.varied && s.trials >= maxTrials }

// reconsider takes a plain first page, and returns the browser's instead if that turns out to be needed.
func (a *Asker) reconsider(ctx context.Context, q probe.Question, resp *fetch.Response, answer probe.Answer) (probe.Answer, error) {
	s, r := &a.signs, a.reader
	suspiciouslyEmpty := s.countEmpty(q, answer)
	s.paged = s.paged || answer.Next != nil
	if answer.Stuck && !r.Tab.Available() {
		r.AdviseBrowser(ctx, r.form.Model.Page)
	}
	if s.worksPlainly() || !client.Successful(resp.Status) || answer.Verdict == response.Blocked {
		return answer, nil
	}
	page := r.Client.Scan(resp).Page
	if page.Scripts == 0 && !answer.Stuck {
		s.varied, s.trials, s.hadRecords = true, maxTrials, true // so nothing more is held against it
		return answer, nil
	}
	s.answers++
	if s.answers == 1 {
		s.first = page.Sketch
	}
	s.varied = s.varied || page.Sketch != s.first
	short := s.trials < maxTrials && stopsShort(answer, page)
	if !r.Tab.Available() {
		hidesMore := short && page.MoreButton
		isAlwaysTheSame := s.answers >= shellAnswers && !s.varied && answer.Verdict != response.Error
		if hidesMore || isAlwaysTheSame {
			r.AdviseBrowser(ctx, r.form.Model.Page)
		}
		return answer, nil
	}
	shell, err := a.isShell(ctx, q, page)
	var isBetter func(*browser) (bool, error)
	switch {
	case err != nil:
		return answer, err
	case shell:
		isBetter = func(*browser) (bool, error) { return true, nil }
	case short:
		s.trials++
		isBetter = func(b *browser) (bool, error) { return findsSecondPage(ctx, b, q) }
	case suspiciouslyEmpty:
		isBetter = func(b *browser) (bool, error) { return fillsAnswer(ctx, b, q, unrecognised(answer.Judgement)) }
	default:
		return answer, nil
	}
	if better, err := a.tryBrowser(ctx, isBetter); err != nil || !better {
		return answer, err
	}
	r.Client.Log.InfoContext(ctx, "form needs scripts", "form", r.form.ID)
	return a.ways.ask(ctx, q)
}

// stopsShort reports whether a first page with no usable link to a second seems to have further records.
func stopsShort(answer probe.Answer, page scan.Page) bool {
	shown := listedIn(answer)
	switch {
	case answer.Stuck: // it has a pager that only a script can work
		return true
	case shown == 0, answer.Cap != 0: // a site that states its cap shows no more in a browser
		return false
	case answer.Total != 0:
		return answer.Total > shown
	}
	return page.MoreButton || slices.Contains(usualPageSizes, shown)
}

// isShell reports whether a form's answer is only a frame for scripts to fill. It is if another query gets the same page.
func (a *Asker) isShell(ctx context.Context, q probe.Question, page scan.Page) (bool, error) {
	if a.signs.answers > 1 {
		return false, nil
	}
	c, form := a.reader.Client, a.reader.form.Model
	other, err := form.Request(oddquery.Different(form, q.Query))
	if err != nil {
		return false, nil //nolint:nilerr // a form that cannot be varied is no shell
	}
	resp, err := c.Do(ctx, client.Request{Request: other, Purpose: client.Search, Referer: form.Page})
	if err != nil {
		return false, client.EndsVisit(ctx, err)
	}
	return c.Scan(resp).Sketch == page.Sketch && !bytes.Contains(resp.Body, []byte(words.Nonsense)), nil
}

// tryBrowser moves the form to the browser if it can be opened there, and does better there.
func (a *Asker) tryBrowser(ctx context.Context, isBetter func(*browser) (bool, error)) (bool, error) {
	r := a.reader
	b, plainForm := newBrowser(r), *r.form
	if err := b.discover(ctx); err != nil {
		*r.form = plainForm
		return false, r.Client.Survive(ctx, r.form.Model.Page, err)
	}
	if better, err := isBetter(b); err != nil || !better {
		*r.form = plainForm
		return false, err
	}
	a.browser, a.ways, r.memory = b, b.ways(), response.Memory{}
	return true, nil
}

func findsSecondPage(ctx context.Context, b *browser, q probe.Question) (bool, error) {
	first, err := b.ways().ask(ctx, q)
	if err != nil || first.Next == nil {
		return false, err
	}
	second, err := b.ways().ask(ctx, probe.Question{Query: q.Query, Page: 2})
	return len(second.Records) > 0, err
}

// fillsAnswer reports whether scripts work on an answer that was empty without them: they bring
// records, say at last that there are none, or send the query on once its page has loaded.
func fillsAnswer(ctx context.Context, b *browser, q probe.Question, wasUnrecognised bool) (bool, error) {
	answer, err := b.ways().ask(ctx, q)
	if err != nil || answer.Failed {
		return false, err
	}
	saysNoMatch := answer.Verdict == response.Empty && !unrecognised(answer.Judgement)
	if len(answer.Records) > 0 || wasUnrecognised && saysNoMatch {
		return true, nil
	}
	for _, call := range slices.Backward(b.tab.Calls) {
		if call.Kind == render.Document {
			break // before it come a box's suggestions
		}
		if call.Err == nil && call.Response.Status == http.StatusOK && carries(call, q.Query) {
			return true, nil
		}
	}
	return false, nil
}
