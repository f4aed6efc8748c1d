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

// nearbyPlaces is the remedy for a required box that takes more places than the caller has given.
type nearbyPlaces struct {
	search
	divider *divider
	places  *places // nil unless a required box takes codes
}

// watch collects the codes for a required box from now on, if it is the first whose values are codes.
func (n *nearbyPlaces) watch(list *space.List) {
	code := list.Option(0).Label
	if n.places != nil || !looksLikePostalCode(code) {
		return
	}
	n.places = placesLike(code)
	n.site.Listen(func(_ space.Region, page survey.Page) { n.places.learn(page.Records) })
}

// looksLikePostalCode holds for "8001", "10115" and "SW1A 1AA", and not for the name of a town.
func looksLikePostalCode(value string) bool {
	const shortest, longest = 4, 10
	return shortest <= len(value) && len(value) <= longest && strings.ContainsFunc(value, unicode.IsDigit)
}

// goFurther asks for the places that the records have shown, in the variant that reaches farthest, until they bring nothing new.
func (n *nearbyPlaces) goFurther(ctx context.Context, o proof.Objection) error {
	const patience = 12
	at := slices.IndexFunc(n.site.Space.Presets, func(list *space.List) bool { return list.Endless && list.Required && list.Label == o.Label })
	if at < 0 || n.places == nil || n.tree.Stated {
		return nil
	}
	widest := n.tree.tasks[slices.MaxFunc(n.tree.Roots, func(a, b *proof.Node) int { return n.matchesOf(a) - n.matchesOf(b) })].region()
	for fruitless := 0; len(n.places.waiting) > 0 && fruitless < max(patience, len(n.places.seen)/2); {
		last := len(n.places.waiting) - 1
		place := n.places.waiting[last]
		n.places.waiting = n.places.waiting[:last]
		a, err := n.divider.readAll(ctx, ledger.Sample, widest.WithValues(space.One(n.site.Space.Presets[at].Name, place)))
		if err != nil {
			return err
		}
		if fruitless++; a.New > 0 {
			fruitless = 0
		}
	}
	return nil
}

func (n *nearbyPlaces) matchesOf(root *proof.Node) int {
	if a, ok := n.site.Known(root.Region); ok {
		return max(a.Total, a.Rows)
	}
	return 0
}
