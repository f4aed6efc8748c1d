package crawl

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A box that adds a word to a list, as one for muted words does, may look just like a search. But a search
// leaves its page as it was. So the page of a doubtful form is loaded before and after the first word is
// posted, and if the word has become an entry there, the form is never posted again.

var errKeepsWords = errors.New("its page now lists a word that was posted to it, so it seems to store what it is sent")

// askWatchingPage is tracedAsk, with that check where it is due.
func (h *harvest) askWatchingPage(ctx context.Context, q probe.Question) (probe.Answer, error) {
	word := h.doubtfulWord(q)
	if word == "" {
		answer, err := h.tracedAsk(ctx, q)
		h.triage.onlyReads = h.triage.onlyReads || isSearchAnswer(answer)
		return answer, err
	}
	before, sawBefore, err := h.entriesOnPage(ctx, word)
	if err != nil {
		return probe.Answer{}, err
	}
	answer, err := h.tracedAsk(ctx, q)
	answer.Requests++
	if err != nil || answer.Stale || answer.Forbidden {
		return answer, err
	}
	after, sawAfter, err := h.entriesOnPage(ctx, word)
	answer.Requests++
	if err == nil && after > before && !isSearchAnswer(answer) {
		return answer, errKeepsWords
	}
	// A word that was refused shows nothing, and neither does a page that could not be loaded both times.
	h.triage.onlyReads = isSearchAnswer(answer) || sawBefore && sawAfter && answer.Verdict != response.Error
	return answer, err
}

// doubtfulWord is what a question types into a POST form that has yet to show that it searches, or empty.
func (h *harvest) doubtfulWord(q probe.Question) string {
	form := h.form.Model
	isKnown := h.triage.onlyReads || h.form.Class.Confidence >= 1 || h.form.Report.Records > 1
	if isKnown || q.Request.Method != http.MethodPost || h.caller != nil {
		return ""
	}
	if button, _ := form.SearchButton(); scan.MentionsSearch(button.Label) || h.asker.InBrowser() {
		return ""
	}
	for _, field := range visibleFields(form) {
		if typed := strings.TrimSpace(strings.Join(q.Query[field.Name], "")); typed != "" && len(field.Options) == 0 {
			return typed
		}
	}
	return ""
}

// isSearchAnswer reports whether a page counts its matches or has a next page.
func isSearchAnswer(a probe.Answer) bool { return a.Total > 0 || a.Next != nil || a.TooMany }

// entriesOnPage loads the form's page, and counts the texts on it that are just a word. It leaves out
// those that are emphasised, as the query is in "Nothing was found for …".
func (h *harvest) entriesOnPage(ctx context.Context, word string) (entries int, isLoaded bool, _ error) {
	resp, err := h.visit.client.Do(ctx, client.Request{Request: client.Get(h.form.Model.Page), Purpose: client.Search, FormPage: true})
	if err != nil {
		return 0, false, client.EndsVisit(ctx, err)
	}
	if !client.Successful(resp.Status) {
		return 0, false, nil
	}
	doc, err := dom.Parse(resp.URL, resp.Header.Get("Content-Type"), resp.Body)
	if err != nil {
		return 0, false, nil //nolint:nilerr // a page that cannot be read shows nothing either way
	}
	echoes := []atom.Atom{atom.B, atom.Strong, atom.Em, atom.I, atom.Q, atom.Mark, atom.Textarea}
	for n := range doc.Root.Descendants() {
		if n.Type == html.TextNode && strings.EqualFold(strings.TrimSpace(n.Data), word) && !slices.Contains(echoes, n.Parent.DataAtom) {
			entries++
		}
	}
	return entries, true, nil
}
