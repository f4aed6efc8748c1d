package ask

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A site may answer a query with a second form: "This list is long. Show the last month, or all?". It is
// sent with the choices that leave nothing out. Where it has none such, the answer says what was withheld,
// so that the search cannot be taken for whole.

const (
	maxSecondForms = 3 // between one query and its answer
	// maxLedToItself is how often a form may only lead to itself, before it is taken for a part of the page.
	maxLedToItself = 2
)

// goOn sends the forms that stand in place of an answer, and returns what they lead to.
func (p *plain) goOn(ctx context.Context, q probe.Question, answer probe.Answer) (_ probe.Answer, err error) {
	form := p.secondForm(ctx, p.page, answer)
	for sent, withheld := 0, ""; form != nil && sent < maxSecondForms; sent++ {
		choices, narrowed := widest(form)
		if q.Request, err = form.Request(choices); err != nil {
			return answer, nil //nolint:nilerr // a form that cannot be sent leaves the page as it was judged
		}
		if answer, err = p.get(ctx, q, p.page.URL); err != nil || p.page == nil {
			return answer, err
		}
		key := form.Key()
		if form = p.secondForm(ctx, p.page, answer); form != nil && form.Key() == key {
			p.ledToItself[key]++
			break
		}
		withheld = cmp.Or(withheld, narrowed)
		private.Of(&answer).Withheld = withheld
	}
	return answer, nil
}

// secondForm returns the form that a page shows in place of an answer, or nil.
func (p *plain) secondForm(ctx context.Context, page *fetch.Response, answer probe.Answer) *formmodel.Form {
	isWebPage := page != nil && client.Successful(page.Status) && client.MayBeHTML(page)
	if !isWebPage || isFinal(answer) {
		return nil
	}
	r := p.reader
	for _, form := range r.Client.Forms(ctx, page) {
		if r.IsKnown(form) || p.ledToItself[form.Key()] >= maxLedToItself || !formops.Continues(form, r.form.Model) {
			continue
		}
		if listsOnlyOptions(answer.Records, form) && r.Client.MaySubmit(form) == nil {
			return form
		}
	}
	return nil
}

// isFinal reports whether a page is plainly the site's last word on a query.
func isFinal(a probe.Answer) bool {
	const maxOptions = 8 // a few radio buttons may have been read as a list
	switch a.Verdict {
	case response.Results:
		return a.Next != nil || len(a.Records) > maxOptions || slices.ContainsFunc(a.Records, func(r response.Record) bool { return r.URL != "" })
	case response.Empty:
		return !unrecognised(a.Judgement)
	case response.Error:
		return a.Stale || a.Failed
	default:
		return true
	}
}

// listsOnlyOptions reports whether whatever was read as records is just a form's options.
func listsOnlyOptions(records []response.Record, form *formmodel.Form) bool {
	labels := map[string]bool{}
	for _, field := range form.Fields {
		for _, option := range field.Options {
			labels[option.Label] = true
		}
	}
	return !slices.ContainsFunc(records, func(r response.Record) bool { return !labels[r.Title] && !labels[r.Text] })
}

// widest fills a second form so as to be shown most. withheld is empty if that is known to be everything.
func widest(form *formmodel.Form) (choices formmodel.Query, withheld string) {
	choices = formmodel.Query{}
	for _, field := range form.Fields {
		if field.Type == "hidden" || field.Role == formmodel.RoleSort {
			continue
		}
		values, isAll := widestOf(field)
		choices[field.Name] = values
		if !isAll {
			withheld = fmt.Sprintf("a second form asks %q before the answer, and has no choice for all, so only %q was asked for",
				cmp.Or(field.Label, field.Name), values)
		}
	}
	pressed, _ := form.SearchButton()
	for _, place := range formops.SpareButtons(form) {
		button := form.Buttons[place]
		switch {
		case button.Name == "" || button == pressed || saysAll(pressed.Label):
		case saysAll(button.Label) && formops.WithButton(form, place).Refusal(formmodel.Class{Kind: formmodel.Search, Confidence: 1}) == "":
			choices[button.Name] = []string{button.Value}
			return choices, withheld
		default:
			withheld = fmt.Sprintf("a second form stands before the answer, and its button %q was not pressed", button.Label)
		}
	}
	return choices, withheld
}

func widestOf(field *formmodel.Field) (values []string, isAll bool) {
	options := field.Options
	switch {
	case len(options) == 0:
		return field.Default, false
	case len(options) == 1 && field.Type == "checkbox": // either state may be the wider one
		return field.Default, false
	case field.Multiple:
		for _, option := range options {
			values = append(values, option.Value)
		}
		return values, true
	}
	all := slices.DeleteFunc(slices.Clone(options), func(o formmodel.Option) bool { return !saysAll(o.Label) })
	if len(all) == 1 {
		return []string{all[0].Value}, true
	}
	if at := slices.IndexFunc(options, func(o formmodel.Option) bool { return o.Any && o.Value != "" }); at >= 0 {
		return []string{options[at].Value}, len(options) == 1
	}
	return []string{options[len(options)-1].Value}, len(options) == 1 // of nested choices, the last tends to be the widest
}

// saysAll holds for a label that says nothing else: "Show all of them", but not "All of the last year".
func saysAll(label string) bool {
	said := lang.Read(label)
	narrows := func(word string) bool { return !lang.AllOption.Has(word) && !lang.BesideAll.Has(word) }
	words := said.Terms.Words()
	return lang.AllOption.Has(strings.Join(words, " ")) || lang.AllOption.In(said.Terms) && !slices.ContainsFunc(words, narrows)
}
