package crawl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A browser costs a hundred times a plain fetch, so it explores few of a site's pages.
const (
	maxRendered = 40
	maxInVain   = 3 // that showed no form or link that the plain page lacked
)

// scriptedMark begins the ID of a form that was found in the browser, so that it is looked for
// there after a restart.
const scriptedMark = "js-"

var errNeedsScripts = errors.New("it seems to need scripts: set Config.Browser, or use --browser")

// adviceOnScripts allows for a cluster, where the process that began the job may well have a browser.
func (v *visit) adviceOnScripts() error {
	if v.turn != nil {
		return fmt.Errorf("%w, on every worker too", errNeedsScripts)
	}
	return errNeedsScripts
}

// rendering is what a visit has spent on exploring in the browser.
type rendering struct {
	pages, inVain int
	screened      int
	suspects      []suspect
}

// readForms returns a page's new forms that are to be asked. If the page shows that it needs its
// scripts they are run, and page gains the links and the text that they make.
func (v *visit) readForms(ctx context.Context, resp *fetch.Response, page *scan.Page, depth int) ([]*harvest, error) {
	models := v.unseenForms(ctx, resp, page.Forms)
	var finished, unfinished []*formmodel.Form
	for _, model := range models {
		var class formmodel.Class
		if slices.Contains(page.Unfinished, model.Index) {
			var err error
			if class, err = v.classify(ctx, model); err != nil {
				return nil, err
			}
		}
		if class.Kind == formmodel.Search {
			unfinished = append(unfinished, model)
		} else {
			finished = append(finished, model)
		}
	}
	found, err := v.newForms(ctx, finished, "", depth)
	if err != nil {
		return nil, err
	}
	if page.NeedsScripts || len(unfinished) > 0 || page.SearchSlot && !v.hasSearch() {
		live, err := v.render(ctx, resp, page)
		if err != nil {
			return nil, err
		}
		if len(live) > 0 {
			more, err := v.newForms(ctx, live, scriptedMark, depth)
			return append(found, more...), err
		}
	} else {
		v.noteSuspect(resp, page, depth)
	}
	more, err := v.newForms(ctx, unfinished, "", depth)
	return append(found, more...), err
}

// render runs a page's scripts if it can, and returns the forms that are not known as plain ones.
func (v *visit) render(ctx context.Context, resp *fetch.Response, page *scan.Page) ([]*formmodel.Form, error) {
	if v.Browser == nil {
		v.obstruct(resp.URL, v.adviceOnScripts().Error())
		return nil, nil
	}
	if v.rendered.pages >= maxRendered || v.rendered.inVain >= maxInVain {
		return nil, nil
	}
	v.rendered.pages++
	v.browse().keep(resp)
	view, err := v.browse().prepare(ctx, loading(resp.URL))
	if end := endsVisit(ctx, err); end != nil {
		return nil, end
	}
	if err != nil {
		v.rendered.inVain++
		v.problem(ctx, resp.URL, err)
		return nil, nil
	}
	live := shown(view)
	live.Header["X-Robots-Tag"] = resp.Header["X-Robots-Tag"]
	scanned, _ := v.scan(live)
	v.noteText(scanned)
	forms := slices.DeleteFunc(v.liveForms(ctx, live), func(f *formmodel.Form) bool { return v.forms[formID(f)] })
	newForm := slices.ContainsFunc(forms, func(f *formmodel.Form) bool { return !v.forms[scriptedMark+formID(f)] })
	links := withLinks(page.Links, scanned.Links)
	if !newForm && len(links) == len(page.Links) {
		v.rendered.inVain++
	}
	v.log.DebugContext(ctx, "page rendered", "url", weburl.Redact(resp.URL), "links", len(links), "forms", len(forms))
	page.Title, page.Text, page.Sketch, page.Links = scanned.Title, scanned.Text, scanned.Sketch, links
	return forms, nil
}

// liveForms are the forms of a view. One that calls a script counts as sent to its page.
func (v *visit) liveForms(ctx context.Context, live *fetch.Response) []*formmodel.Form {
	forms := v.parseForms(ctx, live)
	for _, form := range forms {
		if strings.HasPrefix(strings.ToLower(form.Action), "javascript:") {
			form.Action = form.Page
		}
	}
	return forms
}

// withLinks adds to links those of more that it lacks.
func withLinks(links, more []frontier.Link) []frontier.Link {
	known := make(map[string]bool, len(links))
	for _, link := range links {
		known[link.URL] = true
	}
	return append(links, slices.DeleteFunc(more, func(l frontier.Link) bool { return known[l.URL] })...)
}
