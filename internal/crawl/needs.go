package crawl

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A form may look plain and still need scripts, which only its answers show: they are all one shell
// for scripts to fill, they never list anything, or they stop short with no link to the rest.
const (
	maxTrials     = 2        // in the browser, of answers that seem to stop short
	shellAnswers  = 3        // that are the same, before a browser is advised
	barrenAnswers = 8        // that say there is no match, before the browser is asked if that is so
	oddWord       = "zqxjkv" // that no record has
)

// usualPageSizes are those at which a list with no total has probably been cut.
var usualPageSizes = []int{10, 12, 15, 16, 18, 20, 24, 25, 30, 36, 40, 48, 50, 60, 100}

// doubts are what a plain form's answers have shown so far.
type doubts struct {
	answers int // first pages
	first   scan.Sketch
	varied  bool
	paged   bool // one had a next page
	trials  int

	fruitful bool // one had records
	barren   int  // until then, the empty answers to a value
	mute     int  // those of them that did not say that they were empty
}

// wasMute reports whether no answer has told anything, either way.
func (d *doubts) wasMute() bool { return !d.fruitful && d.mute >= shellAnswers && d.mute == d.barren }

// noteBarren counts an answer, and reports whether it is time to see if scripts would fill it.
func (d *doubts) noteBarren(q probe.Question, answer probe.Answer, mute bool) bool {
	if d.fruitful = d.fruitful || len(answer.Records) > 0; d.fruitful || answer.Verdict != response.Empty || len(q.Query) == 0 {
		return false
	}
	if d.barren++; mute {
		d.mute++
	}
	return mute && d.mute == 1 || d.barren == barrenAnswers
}

// isMute reports whether an answer is empty for no better reason than a blank page is.
func isMute(ctx context.Context, answer probe.Answer) bool {
	if answer.Verdict != response.Empty {
		return false
	}
	blank, err := response.Judge{}.Judge(ctx, &response.Exchange{URL: answer.URL, Status: http.StatusOK, Body: []byte("<p>Page</p>")})
	return err == nil && answer.Reason == blank.Reason
}

func (d *doubts) settled() bool { return d.paged || d.varied && d.trials >= maxTrials }

// reconsider takes a plain answer, and returns the browser's instead if that turns out to be needed.
// The form then stays with the browser.
func (h *harvest) reconsider(ctx context.Context, q probe.Question, resp *fetch.Response, answer probe.Answer) (probe.Answer, error) {
	d := &h.doubts
	mute := !d.fruitful && isMute(ctx, answer)
	barren := d.noteBarren(q, answer, mute)
	if d.paged = d.paged || answer.Next != nil; d.settled() || !successful(resp.Status) || answer.Verdict == response.Blocked {
		return answer, nil
	}
	page, _ := h.scan(resp)
	if page.Scripts == 0 {
		d.varied, d.trials, d.mute = true, maxTrials, 0
		d.fruitful = true // so nothing more is held against it
		return answer, nil
	}
	if d.answers++; d.answers == 1 {
		d.first = page.Sketch
	}
	d.varied = d.varied || page.Sketch != d.first
	short := d.trials < maxTrials && stopsShort(answer, page)
	if h.Browser == nil {
		if short && page.MoreButton || d.answers >= shellAnswers && !d.varied && answer.Verdict != response.Error {
			h.advise(ctx)
		}
		return answer, nil
	}
	shell, err := h.isShell(ctx, q, page)
	var isBetter func(*scripted) (bool, error)
	switch {
	case err != nil:
		return answer, err
	case shell:
		isBetter = func(*scripted) (bool, error) { return true, nil }
	case short:
		d.trials++
		isBetter = func(s *scripted) (bool, error) { return s.findsSecondPage(ctx, q) }
	case barren:
		isBetter = func(s *scripted) (bool, error) { return s.fillsAnswer(ctx, q, mute) }
	default:
		return answer, nil
	}
	if better, err := h.tryBrowser(ctx, isBetter); err != nil || !better {
		return answer, err
	}
	return h.scripted.send(ctx, q)
}

func stopsShort(answer probe.Answer, page scan.Page) bool {
	shown := len(answer.Records)
	return shown > 0 && answer.Cap == 0 &&
		(answer.Total > shown || answer.Total == 0 && (page.MoreButton || slices.Contains(usualPageSizes, shown)))
}

// isShell compares a form's first answer with that to another query.
func (h *harvest) isShell(ctx context.Context, q probe.Question, page scan.Page) (bool, error) {
	if h.doubts.answers > 1 {
		return false, nil
	}
	other, err := h.form.Model.Request(otherQuery(h.form.Model, q.Query))
	if err != nil {
		return false, nil //nolint:nilerr // a form that cannot be varied is no shell
	}
	resp, err := h.fetch(ctx, other, h.form.Model.Page, nil)
	if err != nil {
		return false, endsVisit(ctx, err)
	}
	again, _ := h.scan(resp)
	return again.Sketch == page.Sketch && !strings.Contains(string(resp.Body), oddWord), nil
}

// otherQuery is q with another word in its first box, or else another choice in a list.
func otherQuery(form *formmodel.Form, q formmodel.Query) formmodel.Query {
	other := formmodel.Query{}
	for _, field := range form.Fields {
		if field.Type == "text" || field.Type == "search" {
			return with(q, field.Name, oddWord)
		}
		if n := len(field.Options); n > 1 && field.Role == formmodel.RoleFilter {
			other = with(q, field.Name, field.Options[n-1].Value)
		}
	}
	return other
}

// tryBrowser hands the form to the browser if it is there to be used, and does better there.
func (h *harvest) tryBrowser(ctx context.Context, isBetter func(*scripted) (bool, error)) (bool, error) {
	s, plain := newScripted(h), h.form
	if err := s.discover(ctx); err != nil {
		h.form = plain
		return false, h.trouble(ctx, err)
	}
	if better, err := isBetter(s); err != nil || !better {
		h.form = plain
		return false, err
	}
	h.log.InfoContext(ctx, "form needs scripts", "form", h.form.ID)
	h.scripted, h.memory = s, response.Memory{}
	return true, nil
}

func (s *scripted) findsSecondPage(ctx context.Context, q probe.Question) (bool, error) {
	first, err := s.send(ctx, q)
	if err != nil || first.Next == nil {
		return false, err
	}
	second, err := s.send(ctx, probe.Question{Query: q.Query, Page: 2})
	return len(second.Records) > 0, err
}

// fillsAnswer reports whether scripts work on an answer that was empty without them: they bring
// records, say at last that there are none, or send the query on once its page has loaded.
func (s *scripted) fillsAnswer(ctx context.Context, q probe.Question, wasMute bool) (bool, error) {
	answer, err := s.send(ctx, q)
	if err != nil || answer.Failed {
		return false, err
	}
	if len(answer.Records) > 0 || wasMute && answer.Verdict == response.Empty && !isMute(ctx, answer) {
		return true, nil
	}
	for _, c := range slices.Backward(s.browse().calls) {
		if c.Kind == render.Document {
			break // before it come a box's suggestions
		}
		if c.err == nil && c.resp.Status == http.StatusOK && c.carries(q.Query) {
			return true, nil
		}
	}
	return false, nil
}

// takeToBrowser readies a form that was found in the browser, and reports whether it can be asked.
func (h *harvest) takeToBrowser(ctx context.Context) (bool, error) {
	if h.Browser == nil {
		return false, fmt.Errorf("the form on %s was found in a browser: to go on, set Config.Browser, or use --browser", h.safeURL(h.form.Model.Page))
	}
	h.scripted = newScripted(h)
	err := h.scripted.discover(ctx)
	return err == nil, h.trouble(ctx, err)
}

// trouble notes a tab's error on the form's page, and returns it only if it ends the visit.
func (h *harvest) trouble(ctx context.Context, err error) error {
	end := endsVisit(ctx, err)
	if err != nil && end == nil {
		h.problem(ctx, h.form.Model.Page, err)
	}
	return end
}

// advise says once for a site that a browser would get more.
func (h *harvest) advise(ctx context.Context) {
	if !h.advised {
		h.advised = true
		h.problem(ctx, h.form.Model.Page, h.adviceOnScripts())
	}
}
