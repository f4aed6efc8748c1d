package api

import (
	"context"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Send makes a call and has its answer judged. A call that fails is a page with the verdict Error, and an
// error ends the study.
type Send func(context.Context, Call) (Page, error)

// Study asks the site what a recipe leaves open of its request, or has only learned. hints are the
// parameters that a page's script was seen to change when it turned the page.
func Study(ctx context.Context, r *recipe.Recipe, hints []string, send Send) (*Search, error) {
	s, err := New(r)
	if err != nil {
		return nil, err
	}
	t := &study{Search: s, recipe: r, send: remembering(send), hints: hints}
	for _, p := range s.call.Parameters() { // a call that was copied from a later page begins at the first
		_, isFixed := r.Fixed[p.Name]
		if _, isNumber := p.integer(); isCursor(p) && !isNumber && !isFixed && len(p.Value()) > 1 {
			s.call = s.call.Without(p.Name)
		}
	}
	for _, step := range []func(context.Context) error{t.begin, t.openPresets, t.settlePaging, t.settleFields} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return s, nil
}

type study struct {
	*Search
	recipe *recipe.Recipe
	send   Send
	hints  []string
}

// remembering sends no call twice, unless it failed.
func remembering(send Send) Send {
	pages := map[string]Page{}
	return func(ctx context.Context, c Call) (page Page, err error) {
		request := c.Request()
		key := request.URL + " " + string(request.Body)
		page, isKnown := pages[key]
		if !isKnown {
			if page, err = send(ctx, c); page.Failed && err == nil {
				page, err = send(ctx, c) // a passing failure would be taken for a refusal of what is being tried
			}
			pages[key] = page
		}
		return page, err
	}
}

// ask sends a call for its first page, if it is known how.
func (t *study) ask(ctx context.Context, c Call) (Page, error) {
	if t.pager.First == nil && t.pager.Cursor == "" {
		return t.send(ctx, t.pager.sized(c, t.pager.Rows))
	}
	return t.send(ctx, t.pager.begin(c))
}

func (t *study) begin(ctx context.Context) (err error) {
	if t.page, err = t.ask(ctx, t.call); err != nil {
		return err
	}
	if t.page.Verdict == response.Error && recipeinfo.IsLearned(t.recipe, "paging") && len(t.presets()) > 0 {
		t.pager = pager{}
		t.page, err = t.ask(ctx, t.call)
	}
	t.workOutFields()
	return err
}

func (t *study) workOutFields() {
	if len(t.recipe.Request.Fields) == 0 {
		t.fields = t.withoutTokens(FieldsOf(t.stated, t.Paging(), t.page.Records, t.choices()))
	}
	for _, name := range t.namedFields() {
		if _, isField := t.fields[name]; !isField && t.stated.Get(name).kind != absent {
			t.fields[name] = recipe.Field{}
		}
	}
}

// namedFields are those that the recipe sets, and so may be changed whatever they are called.
func (t *study) namedFields() []string {
	names := slices.Concat(slices.Collect(maps.Keys(t.recipe.Fixed)), t.recipe.Split)
	for _, each := range t.recipe.Each {
		if names = append(names, each.Field); each.Dates != nil {
			names = append(names, each.Dates.UntilField)
		}
	}
	return names
}

func (t *study) choices() Choices {
	choices := Choices{}
	choices.Add(t.page.Body)
	choices.AddColumns(t.page.Records)
	return choices
}

// presets are the fields that narrow the call as it was stated.
func (t *study) presets() (names []string) {
	for _, name := range t.fieldNames() {
		_, isFixed := t.recipe.Fixed[name]
		if value := t.call.Get(name).Value(); value != "" && !isFixed && reversed(value) == "" && value != "true" && value != "false" {
			names = append(names, name)
		}
	}
	return names
}

// openPresets takes them all out, in each of the ways that a site may expect. If none works, they stay
// as the form's defaults, and the strategy finds out which are needed.
func (t *study) openPresets(ctx context.Context) error {
	presets := t.presets()
	if len(presets) == 0 || t.page.Verdict == response.Blocked {
		return nil
	}
	for _, t.blank = range []kind{absent, null, text} {
		open := t.call
		for _, name := range presets {
			open = t.blanked(open, name)
		}
		page, err := t.ask(ctx, open)
		if err != nil {
			return err
		}
		if page.lists() && !isNarrower(page, t.page) {
			t.call, t.page = open, page
			return nil
		}
	}
	t.blank = absent
	return nil
}

// isNarrower reports whether a call without its presets has fewer records than with them, as it has if
// the site then applies presets of its own.
func isNarrower(open, stated Page) bool {
	if open.Total > open.rows() || open.Total == 0 && open.Next != nil {
		return open.Total > 0 && open.Total < stated.Total
	}
	isWhole := open.Total > 0 || open.rows() < stated.rows()
	return isWhole && slices.ContainsFunc(stated.Records, func(r response.Record) bool {
		return !slices.ContainsFunc(open.Records, func(other response.Record) bool { return other.ID == r.ID })
	})
}

// settlePaging finds out what the recipe does not say of the paging, or all of it if what was learned has stopped working.
func (t *study) settlePaging(ctx context.Context) error {
	if !t.page.lists() {
		return nil
	}
	trials := pagingTrials{send: t.send, call: t.pager.sized(t.call, t.pager.Rows), page: t.page, hints: t.hints, pager: t.pager}
	if recipeinfo.IsLearned(t.recipe, "paging") && t.pager.position() != "" {
		next, hasNext := t.pager.next(t.pager.begin(t.call), t.page)
		if !hasNext || !t.page.hasMore() {
			return nil
		}
		if second, err := t.send(ctx, next); err != nil || !second.lists() || second.Records[0].ID != t.page.Records[0].ID {
			return err
		}
		trials.pager = pager{}
	}
	if err := trials.run(ctx); err != nil {
		return err
	}
	t.pager = trials.pager
	page, err := t.send(ctx, t.pager.begin(t.call))
	if page.lists() {
		t.page = page
	}
	return err
}

// settleFields works the fields out again, now that a large page is at hand. Stated options gain those that are new.
func (t *study) settleFields(context.Context) error {
	presets := maps.Clone(t.fields)
	t.workOutFields()
	choices := t.choices()
	for name, field := range presets {
		if _, isField := t.fields[name]; !isField && t.call.Get(name).Value() != t.stated.Get(name).Value() {
			t.fields[name] = field // it has been opened
		}
	}
	for name, field := range t.fields {
		seen, _ := choices.For(name)
		if slices.ContainsFunc(seen.Options, func(value string) bool { return slices.Contains(field.Options, value) }) {
			field.Options = union(field.Options, seen.Options)
		}
		if len(field.Options) > 0 {
			field.Options = union(field.Options, t.statedValues(name))
		}
		t.fields[name] = field
	}
	return nil
}

// statedValues are those that the recipe gives a field. A list that was worked out may lack them.
func (t *study) statedValues(name string) []string {
	values := slices.Concat(t.recipe.Fixed[name], t.stated.Get(name).Values)
	for _, each := range t.recipe.Each {
		if each.Field == name {
			values = append(values, each.Values...)
		}
	}
	return values
}

func union(values, more []string) []string {
	values = slices.Clone(values)
	for _, value := range more {
		if value != "" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}
