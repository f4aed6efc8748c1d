package scout

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/browse"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// This file finds which parameter of a call each of the form's fields sets. It enters a value that is easy to
// recognise, and looks for that in the call that follows.

// traced is a listing with the parameters that the form's fields were seen to set.
type traced struct {
	*listing
	fields map[string]recipe.Field
	typed  []string // those that hold the scout's own values in the listing's call
}

var errFormGone = errors.New("the page no longer shows its form")

// traceFields uses the form, and returns nil unless that leads to a listing which carries what was entered.
func (s *Scout) traceFields(ctx context.Context, opening *listing) (*traced, error) {
	found, err := s.firstSearch(ctx, opening)
	if found == nil {
		return nil, err
	}
	rest := s.trialValues(found)
	if len(rest) == 0 {
		return found, nil
	}
	if s.View, err = s.Tab.Open(ctx, s.Page.URL); err != nil {
		return nil, err
	}
	s.takeCalls()
	if err := s.search(ctx, rest); err != nil && !errors.Is(err, errFormGone) {
		return nil, err
	}
	made := found.similarCalls(s.takeCalls())
	for _, name := range slices.Sorted(maps.Keys(rest)) {
		field := s.Form.Field(name)
		isTraced := len(made) > 0 && found.trace(field, rest[name][0], made[len(made)-1]) != ""
		// A list that must have a choice, and that no parameter takes, decides the records in some other way.
		if !isTraced && alwaysNarrows(field) {
			return nil, nil
		}
	}
	return found, nil
}

// firstSearch tries a few queries of one field, until a call lists records.
func (s *Scout) firstSearch(ctx context.Context, opening *listing) (*traced, error) {
	for _, q := range s.firstQueries(opening) {
		if err := s.search(ctx, q); err != nil {
			return nil, err
		}
		made := s.takeCalls()
		answer, err := s.listingIn(ctx, made)
		if err != nil {
			return nil, err
		}
		found := &traced{listing: answer, fields: map[string]recipe.Field{}}
		for name, values := range q {
			if found.traceFirst(s.Form.Field(name), values[0], opening, made) {
				return found, nil
			}
		}
		if opening != nil && len(made) == 0 { // the page has all its rows, and searches them by itself
			return &traced{listing: opening, fields: found.fields}, nil
		}
	}
	return nil, nil
}

// firstQueries are likely to have many matches: the words of a record on the screen, the commonest
// beginnings and words, and an option.
func (s *Scout) firstQueries(opening *listing) (queries []formmodel.Query) {
	const maxWords, shortest = 4, 3
	var tries []string
	if opening != nil {
		tries = slices.DeleteFunc(words.Split(opening.page.Records[0].Title), func(word string) bool { return len(word) < shortest })
		tries = tries[:min(len(tries), 1)]
	}
	tries = append(tries, "an", "mar", "the")
	tries = append(tries, slices.DeleteFunc(words.Split(s.Client.Scan(s.Page).Title), func(word string) bool { return len(word) <= shortest })...)
	if box := s.mainBox(); box != nil {
		tries = slices.DeleteFunc(tries, func(word string) bool { return len(word) < box.MinLength })
		for _, word := range tries[:min(len(tries), maxWords)] {
			queries = append(queries, formmodel.Query{box.Name: {word}})
		}
	}
	for _, field := range s.Form.Fields {
		if value, ok := otherOption(field); ok && field.Role == formmodel.RoleFilter {
			return append(queries, formmodel.Query{field.Name: {value}})
		}
	}
	return queries
}

func (s *Scout) mainBox() *formmodel.Field {
	boxes := slices.DeleteFunc(slices.Clone(s.Form.Fields), func(f *formmodel.Field) bool { return !takesWords(f) })
	if len(boxes) == 0 {
		return nil
	}
	return boxes[max(0, slices.IndexFunc(boxes, func(f *formmodel.Field) bool { return f.Role == formmodel.RoleKeyword }))]
}

func takesWords(f *formmodel.Field) bool {
	isBox := (f.Type == "text" || f.Type == "search") && len(f.Options) == 0
	return isBox && (f.Role == formmodel.RoleKeyword || f.Role == formmodel.RoleFilter)
}

// alwaysNarrows holds for a filter that comes with a choice made, and has no option for "all".
func alwaysNarrows(f *formmodel.Field) bool {
	isList := f.Role == formmodel.RoleFilter && len(f.Options) > 1
	return isList && len(f.Default) > 0 && !hasAny(f)
}

func hasAny(f *formmodel.Field) bool {
	return slices.ContainsFunc(f.Options, func(o formmodel.Option) bool { return o.Any })
}

// otherOption is the longest value that a field does not have yet, since that is the least likely to turn up by chance.
func otherOption(f *formmodel.Field) (value string, ok bool) {
	for _, option := range f.Options {
		if !option.Any && !slices.Contains(f.Default, option.Value) && len(option.Value) > len(value) {
			value = option.Value
		}
	}
	return value, value != ""
}

// trialValues fill the fields that are left, each with a value that no other has.
func (s *Scout) trialValues(found *traced) formmodel.Query {
	const maxFields = 12
	q := formmodel.Query{}
	for _, field := range s.Form.Fields {
		value, isList := otherOption(field)
		isTraced := slices.ContainsFunc(slices.Collect(maps.Values(found.fields)), func(f recipe.Field) bool { return f.Label == labelOf(field) })
		switch {
		case isTraced || len(q) == maxFields:
		case isList && field.Role == formmodel.RoleFilter:
			q[field.Name] = []string{value}
		case takesWords(field):
			q[field.Name] = []string{"zq" + string(rune('a'+len(q)))}
		}
	}
	return q
}

func labelOf(field *formmodel.Field) string {
	return cmp.Or(field.Label, field.Placeholder, field.Name)
}

// search fills the form in, and presses its button.
func (s *Scout) search(ctx context.Context, q formmodel.Query) error {
	form, err := s.formOnScreen(ctx)
	if err != nil {
		return err
	}
	q = maps.Clone(q)
	maps.DeleteFunc(q, func(name string, _ []string) bool { return form.Field(name) == nil })
	if err := s.do(ctx, func(ctx context.Context, tab render.Tab) (*render.View, error) { return tab.Fill(ctx, form, q) }); err != nil {
		return err
	}
	if form, err = s.formOnScreen(ctx); err != nil {
		return err
	}
	_, button := form.SearchButton()
	return s.do(ctx, func(ctx context.Context, tab render.Tab) (*render.View, error) { return tab.Submit(ctx, form, button) })
}

func (s *Scout) formOnScreen(ctx context.Context) (*formmodel.Form, error) {
	if form := s.Tab.FindForm(ctx, s.View, s.Form, s.Class); form != nil {
		return form, nil
	}
	return nil, errFormGone
}

// traceFirst looks for the first value in the call that it led to. A call that the page made by itself
// is the better listing, if it is the same but for that value.
func (t *traced) traceFirst(field *formmodel.Field, value string, opening *listing, made []browse.Call) bool {
	if opening != nil {
		similar := opening.similarCalls(made)
		if len(similar) > 0 && t.traceAgainst(opening.call, field, value, similar[len(similar)-1]) != "" {
			t.listing = opening
			return true
		}
	}
	if t.listing == nil {
		return false
	}
	name := t.traceAgainst(api.Call{}, field, value, t.call)
	t.typed = append(t.typed, name)
	return name != ""
}

func (t *traced) trace(field *formmodel.Field, value string, call api.Call) string {
	return t.traceAgainst(t.call, field, value, call)
}

// traceAgainst finds the parameter that has come to hold a value, and makes it a field. An option may
// stand inside a longer text, as in `category="Maps"`, and all the field's options are then written so.
func (t *traced) traceAgainst(before api.Call, field *formmodel.Field, value string, call api.Call) (name string) {
	for _, p := range call.Parameters() {
		if _, isTaken := t.fields[p.Name]; isTaken || slices.Equal(before.Get(p.Name).Values, p.Values) {
			continue // it is another field's, or it has not changed
		}
		prefix, suffix, holds := strings.Cut(p.Value(), value)
		if !holds || cameWithSiblings(p.Name, before, call) {
			continue
		}
		const shortestInside = 3 // a shorter value, such as "1", turns up inside other texts by chance
		mayStandInside := len(field.Options) > 0 && len(value) >= shortestInside
		if prefix+suffix != "" && !mayStandInside {
			continue
		}
		described := recipe.Field{Label: labelOf(field), Type: p.Type()}
		for _, option := range field.Options {
			if option.Any {
				continue
			}
			sent := prefix + option.Value + suffix
			if described.Options = append(described.Options, sent); option.Label != sent && option.Label != "" {
				if described.Labels == nil {
					described.Labels = map[string]string{}
				}
				described.Labels[sent] = option.Label
			}
		}
		t.fields[p.Name] = described
		return p.Name
	}
	return ""
}

// cameWithSiblings reports whether a parameter has come into a call together with others beside it, as
// "value" does in {"field": "name", "type": "like", "value": "oak"}. It means nothing without them.
func cameWithSiblings(name string, before, after api.Call) bool {
	parent := name[:strings.LastIndexAny(name, ".[")+1]
	isInList := strings.Trim(name[len(parent):], "0123456789]") == ""
	had := before.Parameters()
	if parent == "" || isInList || len(had) == 0 {
		return false
	}
	isBeside := func(p api.Parameter) bool { return strings.HasPrefix(p.Name, parent) && p.Name != name }
	return slices.ContainsFunc(after.Parameters(), isBeside) && !slices.ContainsFunc(had, isBeside)
}

// allFields are those that were traced, and those that the call shows by itself: dates, orders, presets,
// and parameters with a list of options in the answer or in a look-up call.
func (s *Scout) allFields(call api.Call, paging recipe.Paging, found *traced, request recipe.Request) map[string]recipe.Field {
	choices := api.Choices{}
	for _, made := range s.seen {
		if isAnswered(made) {
			choices.AddWhole(path.Base(weburl.Split(made.URL).Path), made.Response.Body)
		}
	}
	fields := api.FieldsOf(call, paging, found.page.Records, choices)
	maps.DeleteFunc(fields, func(name string, field recipe.Field) bool {
		_, isToken := request.Tokens[name]
		isUnexplained := len(field.Options) == 0 && field.Type == "" && call.Get(name).Value() == "" // nothing shows what it takes
		return isToken || isUnexplained
	})
	for name, field := range found.fields {
		if listed := fields[name]; len(field.Options) == 0 && len(listed.Options) > 0 { // a combo box shows no options until it is opened
			field.Options, field.Labels = listed.Options, listed.Labels
		}
		fields[name] = field
	}
	return fields
}
