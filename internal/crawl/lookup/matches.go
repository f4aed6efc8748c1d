package lookup

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A list on an answer need not be its matches. The site may ignore the field, or show its latest records when
// nothing matches. Records that show what was typed speak for themselves. Others may have matched by something
// that the list does not show, so they are held against the answer to a value that no record has.

// checkMatches returns an error if a first page has the records that any value gets.
func (a *Asker) checkMatches(ctx context.Context, query formmodel.Query, records []response.Record) error {
	form := a.form.Target(false).Form
	fields := fmt.Sprintf("%q", slices.Sorted(maps.Keys(query)))
	if a.heeded[fields] || showTyped(records, form, query) {
		return nil
	}
	odd := oddVariant(form, query)
	if odd == nil {
		return nil
	}
	control, err := a.read(ctx, odd, false)
	if err != nil {
		return err
	}
	a.heeded[fields] = control.Verdict == response.Empty
	if slices.EqualFunc(records, control.first.Records, func(a, b response.Record) bool { return a.ID == b.ID }) {
		return fmt.Errorf("%w: it lists the same records for a value that no record has", ErrNoAnswer)
	}
	return nil
}

// showTyped reports whether each text of a query has all its words in some record.
func showTyped(records []response.Record, form *formmodel.Form, query formmodel.Query) bool {
	for name, values := range query {
		typed := strings.Fields(strings.ToLower(strings.Join(values, " ")))
		showsIt := func(r response.Record) bool {
			shown := strings.ToLower(fmt.Sprint(r.Title, " ", r.Text, " ", r.Fields))
			return !slices.ContainsFunc(typed, func(word string) bool { return !strings.Contains(shown, word) })
		}
		if field := form.Field(name); field != nil && takesAnyText(field) && !slices.ContainsFunc(records, showsIt) {
			return false
		}
	}
	return true
}
