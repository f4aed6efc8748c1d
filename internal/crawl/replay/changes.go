package replay

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// MarkChanges moves the step's results that the store has already, unchanged, out of the handler's
// way, and marks the rest.
func MarkChanges(ctx context.Context, site store.DurableSite, step store.Step) (store.Step, error) {
	ids := make([]string, len(step.Results))
	for i, result := range step.Results {
		ids[i] = result.ID
	}
	stored, err := site.Stored(ctx, ids)
	results := step.Results
	step.Results = nil
	for _, result := range results {
		switch old := stored[result.ID]; {
		case old == nil:
			result.Change = store.New
		case differs(old, &result):
			result.Change = store.Changed
		default:
			step.Unchanged = append(step.Unchanged, result.ID)
			continue
		}
		step.Results = append(step.Results, result)
	}
	return step, err
}

// ranking matches what a record shows of the search rather than of itself.
var (
	rankingName = regexp.MustCompile(`(?i)rank|score|relevan|match|hits|snippet|excerpt`)
	rankingText = regexp.MustCompile(`(?i)^\d+\.\s|\d+\s?%|(rank|score|relevance)\W{0,3}[\d.]+`)
)

// maxFact is the longest field that is taken not to be an excerpt.
const maxFact = 80

// differs compares two sightings of a record. Excerpts follow the query, so they count only if
// that was the same.
func differs(old, now *store.Result) bool {
	sameQuery := queryText(old.Query) == queryText(now.Query)
	for name, value := range now.Fields {
		was, had := old.Fields[name]
		if was != value && !rankingName.MatchString(name) && (sameQuery || had && max(len(was), len(value)) <= maxFact) {
			return true
		}
	}
	return old.Title != now.Title ||
		sameQuery && !slices.Equal(wordsOf(old.Text), wordsOf(now.Text))
}

// wordsOf are a record's words but for its rank, in an order that does not follow the page's columns.
func wordsOf(text string) []string {
	return slices.Sorted(strings.FieldsSeq(rankingText.ReplaceAllString(text, "")))
}
