package cover

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// A search by distance needs a place, such as a postal code, and shows only what lies near it. Its records'
// own addresses give further places. Those at the end of an answer are the farthest, so they go first.

// places are the codes that records have shown for a required box, in the order in which they were seen.
type places struct {
	shape   *regexp.Regexp
	seen    map[string]bool
	waiting []string
}

// placesLike looks for codes that have letters and digits where a given one has.
func placesLike(code string) *places {
	var shape strings.Builder
	for _, r := range code {
		switch {
		case unicode.IsDigit(r):
			shape.WriteString(`\d`)
		case unicode.IsLetter(r):
			shape.WriteString(`[A-Z]`)
		default:
			shape.WriteString(regexp.QuoteMeta(string(r)))
		}
	}
	return &places{shape: regexp.MustCompile(`(?:^|[\s,])(` + shape.String() + `)(?:$|[\s,])`), seen: map[string]bool{code: true}}
}

func (p *places) learn(records []space.Record) {
	for _, record := range records {
		for _, match := range p.shape.FindAllStringSubmatch(record.Text, -1) {
			if !p.seen[match[1]] {
				p.seen[match[1]], p.waiting = true, append(p.waiting, match[1])
			}
		}
	}
}

// watchPlaces collects the codes for a required box from now on, if its values are codes.
func (c *Cover) watchPlaces(list *space.List) {
	const shortest, longest = 4, 10
	code := list.Option(0).Label
	if len(code) < shortest || len(code) > longest || !strings.ContainsFunc(code, unicode.IsDigit) || c.places != nil {
		return
	}
	c.places = placesLike(code)
	c.site.Listen(func(_ space.Region, page survey.Page) { c.places.learn(page.Records) })
}

// goFurther asks for the places that the records have shown, in the variant that reaches farthest, until they bring nothing new.
func (w *worklist) goFurther(ctx context.Context, o proof.Objection) error {
	const patience = 12
	at := slices.IndexFunc(w.site.Space.Presets, func(list *space.List) bool { return list.Endless && list.Required && list.Label == o.Label })
	if at < 0 || w.places == nil || w.tree.Stated {
		return nil
	}
	widest := w.tasks[slices.MaxFunc(w.tree.Roots, func(a, b *proof.Node) int { return w.matchesOf(a) - w.matchesOf(b) })].region()
	for fruitless := 0; len(w.places.waiting) > 0 && fruitless < max(patience, len(w.places.seen)/2); {
		last := len(w.places.waiting) - 1
		place := w.places.waiting[last]
		w.places.waiting = w.places.waiting[:last]
		a, err := w.ReadAll(ctx, ledger.Sample, widest.WithValues(space.One(w.site.Space.Presets[at].Name, place)))
		if err != nil {
			return err
		}
		if fruitless++; a.New > 0 {
			fruitless = 0
		}
	}
	return nil
}

func (w *worklist) matchesOf(n *proof.Node) int {
	if a, ok := w.site.Known(n.Region); ok {
		return max(a.Total, a.Rows)
	}
	return 0
}
