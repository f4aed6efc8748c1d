package lookup

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/oddquery"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A list on an answer need not be its matches. The site may ignore the field, or show its latest records when
// nothing matches. Records that show what was typed speak for themselves. Others may have matched by something
// that the list does not show, so they are held against the answer to a value that no record has.

// checkMatches returns an error unless a first page's records depend on each text of the query.
func (a *Asker) checkMatches(ctx context.Context, query formmodel.Query, records []response.Record) error {
	form := a.form.Target(false).Form
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if a.isRecent(a.filtersAt[name]) || showsTyped(records, strings.Join(query[name], " ")) {
			continue
		}
		odd := oddquery.Unmatched(form, query, name)
		if odd == nil {
			continue
		}
		control, err := a.read(ctx, odd, false)
		switch {
		case err != nil:
			return err
		case control.count() > 0:
			if err := a.checkApart(ctx, odd, control, records); err != nil {
				return err
			}
			continue
		case control.Verdict != response.Empty && control.Gap != probe.GapRefused:
			return fmt.Errorf("%w: its records do not show what was asked for, and a search to check them failed", ErrNoAnswer)
		}
		a.filtersAt[name] = a.form.Now()
	}
	return nil
}

// checkApart is for a site that lists something whatever is asked. That must be a fixed list, and not the answer's.
func (a *Asker) checkApart(ctx context.Context, odd formmodel.Query, control reading, records []response.Record) error {
	if len(records) == control.count() && !slices.ContainsFunc(records, func(r response.Record) bool { return !control.matches[r.ID] }) {
		return fmt.Errorf("%w: it lists the same records for a value that no record has", ErrNoAnswer)
	}
	again, err := a.read(ctx, odd, false)
	if err == nil && !maps.Equal(again.matches, control.matches) {
		return fmt.Errorf("%w: it lists other records each time for a value that no record has", ErrNoAnswer)
	}
	return err
}

// showsTyped reports whether some record has all the words of a text, or words that begin with them.
func showsTyped(records []response.Record, text string) bool {
	typed := words.Split(words.Fold(text))
	return slices.ContainsFunc(records, func(r response.Record) bool {
		shown := words.Split(words.Fold(strings.Join(append(slices.Collect(maps.Values(r.Fields)), r.Title, r.Text), " ")))
		return !slices.ContainsFunc(typed, func(word string) bool {
			return !slices.ContainsFunc(shown, func(other string) bool {
				return other == word || !words.HasDigit(word) && strings.HasPrefix(other, word)
			})
		})
	})
}
