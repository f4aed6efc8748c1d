package ask

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
)

var errNotRefilled = errors.New("the site did not show its form again after a choice from a list")

// refiller has the site fill a form's dependent lists, by the requests that their scripts would send.
type refiller struct {
	reader *reader
	// trail is the latest choices, each with the form that it brought. Only they are kept, since a site
	// may remember the latest in its session.
	trail []refilled
	base  *formmodel.Form // from which the trail began
}

type refilled struct {
	choice
	form *formmodel.Form
}

type choice struct{ list, value string }

// mayFill holds for the list before an empty one, whose script we may not be able to read. Many forms
// send themselves whenever a filter changes, so a script alone is a sign only where it posts back, or
// where the list comes with a choice made, to which a later list may belong.
func (f *refiller) mayFill(form *formmodel.Form, list *formmodel.Field) bool {
	if list.Role != formmodel.RoleFilter || list.Multiple || isEmptyList(list) {
		return false
	}
	later := slices.DeleteFunc(slices.Clone(form.Fields[slices.Index(form.Fields, list)+1:]), func(other *formmodel.Field) bool {
		return other.Type != "select" || other.Role == formmodel.RoleSort || other.Role == formmodel.RolePageSize
	})
	if len(later) > 0 && isEmptyList(later[0]) {
		return true
	}
	if _, hasScript := formops.Refill(form, list.Name, list.Options[len(list.Options)-1].Value); !hasScript {
		return false
	}
	// A list that is disabled until it is filled is no field yet, so the last list may have one after it.
	return form.Method == http.MethodPost || len(later) == 0 || !leavesOpen(list, list.Default)
}

func isEmptyList(list *formmodel.Field) bool {
	return !slices.ContainsFunc(list.Options, func(o formmodel.Option) bool { return !o.Any })
}

func (f *refiller) after(ctx context.Context, chosen formmodel.Query, list, value string) (*formmodel.Form, error) {
	choices := with(chosen, list, value)
	form, err := f.reach(ctx, choices, slices.Collect(maps.Keys(choices)))
	if err != nil {
		return nil, client.EndsVisit(ctx, err)
	}
	return form, nil
}

// reach returns the form as it stands after the choices from some lists. If the site does not go along,
// the form's state may have been good for one use only, so it is fetched afresh for a second try.
func (f *refiller) reach(ctx context.Context, choices formmodel.Query, lists []string) (*formmodel.Form, error) {
	form, err := f.chooseInOrder(ctx, choices, lists)
	if !errors.Is(err, errNotRefilled) {
		return form, err
	}
	if err := f.reader.Reload(ctx); err != nil {
		return nil, err
	}
	return f.chooseInOrder(ctx, choices, lists)
}

// chooseInOrder makes the choices in the order in which the form shows their lists, but for those that it has just made.
func (f *refiller) chooseInOrder(ctx context.Context, choices formmodel.Query, lists []string) (_ *formmodel.Form, err error) {
	form := f.reader.form.Model
	if form != f.base {
		f.base, f.trail = form, nil
	}
	left := slices.Clone(lists)
	for depth := 0; len(left) > 0; depth++ {
		at := slices.IndexFunc(form.Fields, func(field *formmodel.Field) bool { return slices.Contains(left, field.Name) })
		if at < 0 {
			return nil, errNotRefilled
		}
		next := choice{form.Fields[at].Name, choices[form.Fields[at].Name][0]}
		left = slices.DeleteFunc(left, func(name string) bool { return name == next.list })
		if depth >= len(f.trail) || f.trail[depth].choice != next {
			f.trail = f.trail[:depth]
			if form, err = f.choose(ctx, form, next); err != nil {
				return nil, err
			}
			f.trail = append(f.trail, refilled{next, form})
		}
		form = f.trail[depth].form
	}
	return form, nil
}

// choose makes one choice. Without a script to go by it sends the search, as a visitor without scripts would.
func (f *refiller) choose(ctx context.Context, form *formmodel.Form, c choice) (_ *formmodel.Form, err error) {
	r := f.reader
	request, hasScript := formops.Refill(form, c.list, c.value)
	if !hasScript {
		if request, err = form.Request(formmodel.Query{c.list: {c.value}}); err != nil {
			return nil, err
		}
	} else if request.Method == http.MethodGet && acting.Address(request.URL) {
		return nil, client.ErrActs
	}
	resp, err := r.Client.Do(ctx, client.Request{Request: request, Purpose: client.Search, Referer: form.Page})
	if err != nil {
		return nil, err
	}
	if !client.Successful(resp.Status) {
		return nil, errNotRefilled
	}
	for _, shown := range r.Forms(ctx, resp) {
		// A choice may bring fields and buttons too, so the safety rules are heard again.
		if list := shown.Field(c.list); list != nil && slices.Equal(list.Default, []string{c.value}) && shown.Refusal(r.form.Class) == "" {
			return shown, nil
		}
	}
	return nil, errNotRefilled
}
