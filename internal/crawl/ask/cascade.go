package ask

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// cascade asks a form with dependent lists by plain requests. A strategy sees the whole form that a [survey] has
// joined, which the site does not know. So each query is rewritten for the form that the site shows after its choices.
type cascade struct {
	*survey
	refiller *refiller
	plain    *plain
}

func (c *cascade) ask(ctx context.Context, q question) (answer probe.Answer, ok bool, err error) {
	if q.Page == 1 && c.isSubmission(q.Request) {
		if q.Request, err = c.rewritten(ctx, q); err != nil {
			answer, err = c.plain.reader.failure(ctx, c.whole.Page, err)
			return answer, true, err
		}
	}
	return c.plain.ask(ctx, q)
}

// isSubmission tells a request that was made from the whole form from one that an answer has spelt out.
func (c *cascade) isSubmission(request formmodel.Request) bool {
	if request.Method != c.whole.Method || weburl.Split(request.URL).Path != weburl.Split(c.whole.Action).Path {
		return false
	}
	if request.Method == http.MethodGet {
		return true
	}
	// A pager posts to the same address, but with the hidden state of the answer, and not that of the form.
	sent := valuesOf(request)
	return !slices.ContainsFunc(c.whole.Fields, func(f *formmodel.Field) bool {
		holdsState := f.Type == "hidden" && len(f.Default) > 0 && f.Default[0] != ""
		return holdsState && !slices.Contains(sent[f.Name], withCRLF(f.Default[0]))
	})
}

func withCRLF(value string) string {
	return strings.ReplaceAll(strings.ReplaceAll(value, "\r\n", "\n"), "\n", "\r\n")
}

// rewritten is the question's request as the site's own form sends it, once its lists are filled.
func (c *cascade) rewritten(ctx context.Context, q question) (formmodel.Request, error) {
	var parents []string
	for _, parent := range c.implied.parents {
		if !leavesOpen(parent, q.choices[parent.Name]) {
			parents = append(parents, parent.Name)
		}
	}
	form, err := c.refiller.reach(ctx, q.choices, parents)
	if err != nil {
		return formmodel.Request{}, err
	}
	c.plain.reader.filled = form
	request, err := form.Request(known(form, q.choices))
	if err != nil {
		return request, err
	}
	bare, err := c.whole.Request(known(c.whole, q.Query))
	return withChanges(request, valuesOf(bare), valuesOf(q.Request)), err
}

// known is the part of a query that names a form's fields and buttons.
func known(form *formmodel.Form, q formmodel.Query) formmodel.Query {
	q = maps.Clone(q)
	maps.DeleteFunc(q, func(name string, _ []string) bool {
		return form.Field(name) == nil && !slices.ContainsFunc(form.Buttons, func(b formmodel.Button) bool { return b.Name == name })
	})
	return q
}

func valuesOf(request formmodel.Request) url.Values {
	if request.Method == http.MethodGet {
		return weburl.Parameters(request.URL)
	}
	values, _ := url.ParseQuery(string(request.Body)) // what cannot be read counts as not sent
	return values
}

// withChanges changes a request as one set of values differs from another. So it keeps what a session
// adds to a query, such as a page size.
func withChanges(request formmodel.Request, before, after url.Values) formmodel.Request {
	if maps.EqualFunc(before, after, slices.Equal) || strings.HasPrefix(request.ContentType, "multipart/") {
		return request
	}
	values := valuesOf(request)
	maps.DeleteFunc(values, func(name string, _ []string) bool { return before.Has(name) && !after.Has(name) })
	for name, now := range after {
		if !slices.Equal(now, before[name]) {
			values[name] = now
		}
	}
	if request.Method == http.MethodGet {
		address, _, _ := strings.Cut(request.URL, "?")
		request.URL = address + "?" + values.Encode()
	} else {
		request.Body = []byte(values.Encode())
	}
	return request
}

// FillLists finds the options of the form's dependent lists, if it has any and cannot do without them.
func (a *Asker) FillLists(ctx context.Context) error {
	if stored := a.reader.form; a.InBrowser() || stored.IsList || stored.Source != nil {
		return nil
	}
	form, f := a.reader.form.Model, &refiller{reader: a.reader}
	parents := slices.DeleteFunc(slices.Clone(form.Fields), func(list *formmodel.Field) bool { return list.Type != "select" || !f.mayFill(form, list) })
	if len(parents) == 0 {
		return nil
	}
	var unchosen probe.Answer
	if !slices.ContainsFunc(parents, func(list *formmodel.Field) bool { return !leavesOpen(list, list.Default) }) {
		var err error
		if unchosen.Judgement, err = a.askUnchosen(ctx); err != nil || seemsToListAll(unchosen) {
			return err
		}
	}
	s, err := surveyForm(ctx, f, form)
	a.plain.missed = s.missed
	if err != nil || !s.foundAny() {
		return err
	}
	if len(unchosen.Records) > 0 {
		s.addUnchosen()
	}
	// The whole form has no markup to show which buttons are safe, so it gets only those that are.
	pressed, _ := form.SearchButton()
	s.whole.Buttons = []formmodel.Button{pressed}
	for _, place := range formops.SpareButtons(form) {
		if formops.WithButton(form, place).Refusal(a.reader.form.Class) == "" {
			s.whole.Buttons = append(s.whole.Buttons, form.Buttons[place])
		}
	}
	a.whole, a.ways = s.whole, ways{[]way{&cascade{s, f, a.plain}}, s.implied}
	return nil
}

// askUnchosen sends the form as it stands.
func (a *Asker) askUnchosen(ctx context.Context) (none response.Judgement, _ error) {
	r := a.reader
	request, err := r.form.Model.Request(nil)
	if err != nil {
		return none, nil //nolint:nilerr // the strategy will find that too
	}
	q := probe.Question{Page: 1, Request: request}
	resp, err := a.plain.waiting.await(ctx, r, q, client.Request{Request: request, Purpose: client.Search, Referer: r.form.Model.Page})
	if err != nil {
		return none, client.EndsVisit(ctx, err)
	}
	return r.judgeWithoutLearning(ctx, q, resp), nil
}

// seemsToListAll reports whether a first page shows no sign that its answer is cut short.
func seemsToListAll(a probe.Answer) bool {
	if len(a.Records) == 0 || a.Cap != 0 {
		return false
	}
	return a.Next != nil || holdsAll(a, listedIn(a))
}
