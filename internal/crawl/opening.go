package crawl

// How a search that is to stay open finds its form. It explores, or follows a recipe, as a crawl does, but
// each form that the crawl would ask is offered to it instead.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/lookup"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// maxFurtherPages are read in search of a form that fits better, once one fits at all.
const maxFurtherPages = 5

// opening is the choice of a search's forms.
type opening struct {
	names   []string // by which the caller will give values; empty if they have not said
	forms   []*openForm
	further int
}

// offer takes a form in the place of asking it.
func (o *opening) offer(ctx context.Context, h *harvest) error {
	v := h.visit
	form := &openForm{harvest: h, route: v.turns.route, place: v.turns.place, fields: lookupFieldsOf(h)}
	if h.form.Source != nil { // only the site's answers show which fields a request has
		if isReady, err := form.getReady(ctx); !isReady {
			return err
		}
	}
	o.forms = append(o.forms, form)
	return nil
}

// best is the first of the forms that most of the names fit, or nil if there is no form.
func (o *opening) best(names []string) (_ *openForm, fitting int) {
	if len(o.forms) == 0 {
		return nil, 0
	}
	best := slices.MaxFunc(o.forms, func(a, b *openForm) int { return cmp.Compare(a.rank(names), b.rank(names)) })
	return best, best.fields.Fitting(names)
}

// rank counts the names that fit. Among equals, a box that searches the site's pages comes last.
func (f *openForm) rank(names []string) int {
	rank := 2 * f.fields.Fitting(names)
	if !saysSiteSearch(f.form.Model) {
		rank++
	}
	return rank
}

func (o *opening) hasForm() bool {
	best, fitting := o.best(o.names)
	return best != nil && (fitting > 0 || len(o.names) == 0)
}

// nextLink goes on only to pages that speak of searching once some form fits, and nowhere once one takes every name.
func (o *opening) nextLink(ctx context.Context, v *visit) (frontier.Link, bool, error) {
	if !o.hasForm() {
		return v.explorer.Next(ctx)
	}
	best, _ := o.best(o.names)
	cannotBeBettered := len(o.names) > 0 && best.rank(o.names) > 2*len(o.names)
	if o.further++; o.further > maxFurtherPages || cannotBeBettered {
		return frontier.Link{}, false, nil
	}
	link, ok := v.explorer.NextSearchLink()
	return link, ok, nil
}

// lastResorts tries what a crawl does when exploring has ended, until some form fits.
func (o *opening) lastResorts(ctx context.Context, v *visit) error {
	fallbacks := func(ctx context.Context) error { return harvestAll(ctx, v.forms.fallbacks) }
	for _, try := range []func(context.Context) error{fallbacks, v.forms.renderSuspects, v.forms.askCalledLists} {
		if o.hasForm() {
			break
		}
		if err := try(ctx); err != nil {
			return err
		}
	}
	return v.Commit(ctx)
}

// choose keeps only the best form if the caller has given names. found is what exploring has noted.
func (o *opening) choose(v *visit, found store.Step) error {
	best, _ := o.best(o.names)
	if o.hasForm() {
		if len(o.names) > 0 {
			o.forms = []*openForm{best}
		}
		return best.fields.CheckDistinct(o.names)
	}
	var told []string
	for _, form := range o.forms {
		_, err := form.fields.Find(o.names[0])
		told = append(told, fmt.Sprintf("on %s, %v", weburl.WithoutSecrets(form.form.Model.Page), err))
	}
	for _, form := range found.Forms {
		if form.Class.Kind == formmodel.Search {
			told = append(told, fmt.Sprintf("the form on %s is not sent: %s", weburl.WithoutSecrets(form.Model.Page), form.Skipped))
		}
	}
	if v.exploring.obstruction != nil {
		found.Problems = append(found.Problems, *v.exploring.obstruction)
	}
	for _, problem := range found.Problems {
		told = append(told, problem.URL+": "+problem.Cause)
	}
	const maxTold = 5
	causes := strings.Join(append([]string{""}, told[:min(len(told), maxTold)]...), "\n  ")
	if best == nil {
		return errors.New("no search form that may be sent was found on " + v.site.Name() + causes)
	}
	return fmt.Errorf("%w: none of %q names a field%s", lookup.ErrQuery, o.names, causes)
}
