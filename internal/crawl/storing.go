package crawl

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A box that adds a word to a list, as one for muted words does, may look just like a search. But a search
// leaves its page as it was. So the page of a doubtful form is loaded before and after the first word is
// posted, and if the word has become an entry there, the form is never posted again.

// storingCheck finds out whether a form that seems to search really stores what it is sent.
type storingCheck struct {
	*activeForm
	sentOddWord bool
	onlyReads   bool // it has shown that it does not keep the words that are posted to it
}

var errKeepsWords = errors.New("its page now lists a word that was posted to it, so it seems to store what it is sent")

// ask is tracedAsk, with that check where it is due.
func (c *storingCheck) ask(ctx context.Context, q probe.Question) (probe.Answer, error) {
	word := c.doubtfulWord(q)
	if word == "" {
		answer, err := c.tracedAsk(ctx, q)
		c.onlyReads = c.onlyReads || isSearchAnswer(answer)
		return answer, err
	}
	before, sawBefore, err := c.entriesOnPage(ctx, word)
	if err != nil {
		return probe.Answer{}, err
	}
	answer, err := c.tracedAsk(ctx, q)
	answer.Requests++
	if err != nil || answer.Stale || answer.Forbidden {
		return answer, err
	}
	after, sawAfter, err := c.entriesOnPage(ctx, word)
	answer.Requests++
	if err == nil && after > before && !isSearchAnswer(answer) {
		return answer, errKeepsWords
	}
	// A word that was refused shows nothing, and neither does a page that could not be loaded both times.
	hasPassed := sawBefore && sawAfter && answer.Verdict != response.Error
	c.onlyReads = isSearchAnswer(answer) || hasPassed
	return answer, err
}

// doubtfulWord is what a question types into a POST form that has yet to show that it searches, or empty.
func (c *storingCheck) doubtfulWord(q probe.Question) string {
	form := c.form.Model
	isKnown := c.onlyReads || c.form.Class.Confidence >= 1 || c.form.Report.Records > 1
	if isKnown || q.Request.Method != http.MethodPost || c.caller != nil {
		return ""
	}
	if button, _ := form.SearchButton(); scan.MentionsSearch(button.Label) || c.asker.InBrowser() {
		return ""
	}
	for _, field := range visibleFields(form) {
		if typed := strings.TrimSpace(strings.Join(q.Query[field.Name], "")); typed != "" && len(field.Options) == 0 {
			return typed
		}
	}
	return ""
}

// entriesOnPage loads the form's page, and counts the texts on it that are just a word. It leaves out
// those that are emphasised, as the query is in "Nothing was found for …".
func (c *storingCheck) entriesOnPage(ctx context.Context, word string) (entries int, isLoaded bool, _ error) {
	resp, err := c.visit.client.Do(ctx, client.Request{Request: client.Get(c.form.Model.Page), Purpose: client.Search, FormPage: true})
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

var errStores = errors.New("its answers list a word that an earlier query made up, so it seems to store what it is sent")

// checkForOwnWord returns errStores if an answer has a record with the made-up word of another query.
// In the answer to that query itself, the word may only be an echo. The strategy may have nothing more
// to ask, so an earlier query is then sent again to tell.
func (c *storingCheck) checkForOwnWord(ctx context.Context, q probe.Question, a *probe.Answer, earlier formmodel.Query) error {
	asksOddWord := strings.Contains(url.Values(q.Query).Encode(), words.Nonsense)
	isFirst := !c.sentOddWord
	c.sentOddWord = c.sentOddWord || asksOddWord
	switch {
	case !c.sentOddWord || !listsOddWord(*a):
		return nil
	case !asksOddWord:
		return errStores
	}
	request, impossible := c.form.Model.Request(earlier)
	if canAsk := impossible == nil; !isFirst || !canAsk {
		return nil
	}
	again, err := c.tracedAsk(ctx, probe.Question{Query: earlier, Page: 1, Request: request})
	a.Requests += again.Requests
	if err == nil && listsOddWord(again) {
		return errStores
	}
	return err
}

func listsOddWord(a probe.Answer) bool {
	return slices.ContainsFunc(a.Records, func(r response.Record) bool { return strings.Contains(r.Text, words.Nonsense) })
}

// isSearchAnswer reports whether a page counts its matches or has a next page.
func isSearchAnswer(a probe.Answer) bool { return a.Total > 0 || a.Next != nil || a.TooMany }
