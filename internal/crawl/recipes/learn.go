package recipes

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/columns"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/recipefile"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// Seen is what a crawl found out about a form.
type Seen struct {
	Form     *formmodel.Form
	Page     string         // with no token in it
	ByRoute  bool           // the given recipe's page and steps led to the form
	Selector string         // of the form; empty if it was made by scripts
	Asking   *recipe.Recipe // the strategy's entries; nil if it confirmed none
	Source   *recipe.Recipe // the request that the form stands for, or nil
	IsList   bool           // the form stands for a list, so it has no field to name
	Rows     string
	Fields   *Fields
	Table    *columns.Table
	Healthy  bool // nothing is known to be missing, so expectations may be drafted from it
}

// Learn writes a form's recipe: the given one's stated entries, and for the rest what was seen. changes
// tell a person where that differs from the given one's learned entries.
func Learn(given *recipe.Recipe, seen Seen) (_ *recipe.Recipe, changes []string) {
	l := &learner{given: given, seen: seen, out: &recipe.Recipe{Version: recipefile.Version}}
	switch {
	case seen.IsList:
		l.route()
		l.rows()
	case seen.Source == nil:
		l.route()
		l.asking()
		l.rows()
	default:
		l.request()
		l.asking()
	}
	l.columns()
	l.expectations()
	return l.out, l.changes
}

// learner writes a recipe entry by entry. An entry that a person has stated is always kept, and only those that are
// missing or marked as learned follow what was seen.
type learner struct {
	given, out *recipe.Recipe
	seen       Seen
	changes    []string
}

// settle returns a key's entry: the stated one if there is one, and else the one found.
func settle[T any](l *learner, key string, given, found T) T {
	if !isEmpty(given) && !recipeinfo.IsLearned(l.given, key) {
		return given
	}
	if !isEmpty(found) {
		l.out.Learned = append(l.out.Learned, key)
	}
	return found
}

// relearn is settle for a key of which a person should be told if its learned entry has changed.
func relearn[T any](l *learner, key string, given, found T) T {
	if recipeinfo.IsLearned(l.given, key) && !isEmpty(given) && !reflect.DeepEqual(given, found) {
		l.changed(key, "it was %s, and is now %s", describe(given), describe(found))
	}
	return settle(l, key, given, found)
}

func (l *learner) changed(key, format string, args ...any) {
	l.changes = append(l.changes, "the site has changed, so the recipe's entry "+strconv.Quote(key)+" was learned again: "+fmt.Sprintf(format, args...))
}

func isEmpty[T any](entry T) bool {
	v := reflect.ValueOf(entry)
	if v.Kind() == reflect.Map || v.Kind() == reflect.Slice {
		return v.Len() == 0
	}
	return v.IsZero()
}

func describe[T any](entry T) string {
	if isEmpty(entry) {
		return "not there"
	}
	return strings.TrimPrefix(fmt.Sprint(entry), "map")
}

// route writes the way to the form. Terms are left out: to accept them is for each job to say.
func (l *learner) route() {
	given, form := l.given, l.seen.Form
	page, before := l.seen.Page, []recipe.Step(nil)
	if l.seen.ByRoute {
		page, before = given.Page, slices.Clone(given.Before)
	}
	selector := l.seen.Selector
	for _, step := range form.Before {
		if step.Terms {
			continue
		}
		if !l.seen.ByRoute && before == nil {
			page = step.Page
		}
		if step.Press == "" { // a list that sends itself, so the next crawl goes through its choices again
			selector = ""
			break
		}
		choose := map[string]recipe.Values{}
		for name, values := range step.Values {
			choose[name] = values
		}
		before = append(before, recipe.Step{Press: step.Press, Choose: choose})
	}
	l.out.Page = relearn(l, "page", given.Page, page)
	l.out.Before = relearn(l, "before", given.Before, before)
	l.out.Form = relearn(l, "form", given.Form, selector)
	button, place := form.SearchButton()
	if asking := l.seen.Asking; asking != nil && asking.Button != "" { // the likelier button did not search
		place = slices.IndexFunc(form.Buttons, func(b formmodel.Button) bool { return b.Label == asking.Button })
		button.Label = asking.Button
	}
	if plan := l.resolve(recipe.Recipe{Button: button.Label}); plan == nil || plan.HasButton && plan.Button != place {
		button.Label = "" // another has the same label
	}
	l.out.Button = relearn(l, "button", given.Button, button.Label)
}

// request writes the call that stands in place of a form, and how its records are read.
func (l *learner) request() {
	given, source := l.given, l.seen.Source
	page := l.seen.Page
	if l.seen.ByRoute {
		page, l.out.Before = given.Page, given.Before
	}
	l.out.Page = relearn(l, "page", given.Page, page)
	l.out.Request = settle(l, "request", given.Request, source.Request)
	l.out.Paging = settle(l, "paging", given.Paging, source.Paging)
	l.out.Records = settle(l, "records", given.Records, source.Records)
}

// resolve tries some entries on the form, and returns nil if they do not fit.
func (l *learner) resolve(entries recipe.Recipe) *fit.Plan {
	entries.Page = l.seen.Form.Page
	plan, _ := fit.Resolve(&entries, l.seen.Form)
	return plan
}

// label is a field's label if that names it alone, and else its name.
func (l *learner) label(name string) string {
	if field := l.seen.Form.Field(name); field != nil && field.Label != "" {
		if plan := l.resolve(recipe.Recipe{Split: recipe.Values{field.Label}}); plan != nil && plan.Split[0] == field {
			return field.Label
		}
	}
	return name
}

func (l *learner) asking() {
	given, found := l.given, *l.given
	if asking := l.seen.Asking; asking != nil {
		found.Fixed, found.Each, found.Split, found.Cap = map[string]recipe.Values{}, nil, nil, asking.Cap
		for name, values := range asking.Fixed {
			found.Fixed[l.label(name)] = values
		}
		for _, each := range asking.Each {
			each.Field = l.label(each.Field)
			found.Each = append(found.Each, each)
		}
		for _, name := range asking.Split {
			found.Split = append(found.Split, l.label(name))
		}
	}
	l.out.Fixed = relearn(l, "fixed", given.Fixed, found.Fixed)
	l.out.Each = relearn(l, "each", given.Each, found.Each)
	l.out.Split = settle(l, "split", given.Split, found.Split) // which splits are needed follows the records
	l.out.Cap = relearn(l, "cap", given.Cap, found.Cap)
}

func (l *learner) rows() {
	given := l.given.Records
	l.out.Records = given
	if fit.StatesRows(l.given) || !isEmpty(given) && !recipeinfo.IsLearned(l.given, "records") {
		return
	}
	l.out.Records.Rows = relearn(l, "records", given.Rows, cmp.Or(l.seen.Rows, given.Rows))
}

// columns keeps every column that was given, so that one which the site has lost goes on failing its expectation.
func (l *learner) columns() {
	given, fields := l.seen.Table.Settled(), l.seen.Fields
	if len(given) > 0 && !recipeinfo.IsLearned(l.given, "columns") {
		l.out.Columns = given
		return
	}
	var found []recipe.Column
	var order []int
	for _, name := range fields.names() {
		isIt := func(c recipe.Column) bool {
			return slices.ContainsFunc(append(fit.Sources(c), c.Name), func(own string) bool { return strings.EqualFold(own, name) })
		}
		switch i := slices.IndexFunc(given, isIt); {
		case name == "" || slices.ContainsFunc(found, isIt):
		case i >= 0:
			if found = append(found, given[i]); fields.isUsual(name) {
				order = append(order, i)
			}
		default:
			if found = append(found, recipe.Column{Name: name}); len(given) > 0 && fields.isUsual(name) {
				l.changed("columns", "%q is new", name)
			}
		}
	}
	if !slices.IsSorted(order) {
		l.changed("columns", "they are in another order")
	}
	counts := l.seen.Table.Counts()
	for _, c := range given {
		if !slices.Contains(found, c) {
			if found = append(found, c); counts.Records > 0 && counts.Columns[c.Name] == (columns.Count{}) {
				l.changed("columns", "no record has %q", c.Name)
			}
		}
	}
	l.out.Columns = settle(l, "columns", nil, found)
}

func (l *learner) expectations() {
	found := l.given.Expect
	if l.seen.Healthy {
		found = columns.Draft(l.given, l.seen.Table.Counts())
		maps.DeleteFunc(found.Filled, func(name string, _ float64) bool {
			return !slices.ContainsFunc(l.out.Columns, func(c recipe.Column) bool { return c.Name == name })
		})
	}
	l.out.Expect = settle(l, "expect", l.given.Expect, found)
	for name := range l.out.Expect.Filled { // stated without columns, for a field that no sampled record had
		if len(l.out.Columns) > 0 && !slices.ContainsFunc(l.out.Columns, func(c recipe.Column) bool { return c.Name == name }) {
			l.out.Columns, l.out.Learned = nil, slices.DeleteFunc(l.out.Learned, func(key string) bool { return key == "columns" })
		}
	}
}
