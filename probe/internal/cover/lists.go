package cover

import (
	"context"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// listCutter cuts a region into one part for each option of a list.
type listCutter struct {
	list        *space.List
	hasNoEffect bool // its options were found to make no difference
}

// maxUnordered is the length up to which a list is gone through in its own order.
const maxUnordered = 30

func (l *listCutter) field() *space.Field { return &l.list.Field }

func (l *listCutter) divides(r space.Region) bool { return !l.hasNoEffect && !r.Sets(l.field()) }

func (l *listCutter) merit(_ *task, parts int) int { return meritOfOptions(l.list.Len, parts) }

func (l *listCutter) cut(ctx context.Context, d *division) (bool, error) {
	const maxRefusals = 3 // before any match: it is then the field that the site refuses, as a model without its make
	choices := l.likeliest(d.sample())
	err := d.sizeUpParts(ctx, func(yield func(space.Region) bool) {
		for i := 0; i < len(choices) && yield(d.whole.region().With(choices[i])); {
			i++
		}
	})
	var likeWhole *task // a part that looks like the whole: one may be it, but two show that the list does not narrow
	refusals := 0
	for i := 0; err == nil && i < len(choices) && !d.isMet(); i++ {
		t := d.part(choices[i])
		if err = d.look(ctx, t); err != nil {
			break
		}
		if t.isRefused() && len(d.whole.first) == 0 && !d.hasAnyMatch() {
			if refusals++; refusals == maxRefusals && !t.mayHaveTooMany() {
				return false, nil
			}
		}
		switch {
		case !d.repeatsWhole(t.answer):
			err = d.add(ctx, t)
		case likeWhole == nil:
			likeWhole = t
		default:
			l.hasNoEffect = true
			return false, nil
		}
	}
	if likeWhole != nil && err == nil {
		err = d.add(ctx, likeWhole)
	}
	return refusals == 0 || d.hasAnyMatch(), err
}

// likeliest puts first the options that some records mention, such as the models of their make.
func (l *listCutter) likeliest(records []space.Record) []space.Choice {
	const maxText = 1 << 15
	var text strings.Builder
	for _, record := range records {
		// A short list keeps its order. Neighbours are alike, which helps to size their windows.
		if text.Len() < maxText && l.list.Len > maxUnordered {
			text.WriteString(record.Title + " " + record.Text + " ")
		}
	}
	var mentioned, others []space.Choice
	for i := range l.list.Len {
		if choice := (space.Choice{List: l.list, Index: i}); strings.Contains(text.String(), l.list.Option(i).Label) {
			mentioned = append(mentioned, choice)
		} else {
			others = append(others, choice)
		}
	}
	return slices.Concat(mentioned, others)
}
