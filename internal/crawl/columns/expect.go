package columns

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// Check holds the counts of a whole run against the recipe's expectations. Those that are not met are
// failures even if a crawl drafted them. A stated column that no record has, or whose values mostly
// do not parse, is one too, unless the recipe says how full it is to be.
func Check(r *recipe.Recipe, counts Counts, unread Unread) (errs []*recipe.Error) {
	fail := func(path, format string, args ...any) {
		errs = append(errs, recipeinfo.FinalErrorf(r, path, format, args...))
	}
	switch bounds, records := r.Expect.Records, counts.Records+unread.Records; {
	case records < bounds.Min:
		fail("expect.records.min", "got %d records, and expected at least %d", records, bounds.Min)
	case bounds.Max > 0 && records > bounds.Max:
		fail("expect.records.max", "got %d records, and expected at most %d", records, bounds.Max)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Expect.Filled)) {
		count, least := counts.Columns[name], r.Expect.Filled[name]
		if counts.Records > 0 && share(count, counts) < least && !unread.explains(count, counts, least) {
			fail("expect.filled."+name, "%d of %d records have it, and a share of %v was expected%s", count.Filled, counts.Records, least, keptText("; ", count))
		}
	}
	for i, c := range r.Columns {
		_, bounded := r.Expect.Filled[c.Name]
		switch count := counts.Columns[c.Name]; {
		case bounded || recipeinfo.IsLearned(r, "columns") || counts.Records < leastSample:
		case count.Unparsed > count.Filled:
			fail(fmt.Sprint("columns.", i), "most values of %q do not fit its type or layout%s", c.Name, keptText(": ", count))
		case count == Count{} && !unread.explains(count, counts, unread.usualShare(c.Name)):
			fail(fmt.Sprint("columns.", i), "none of %d records has %s; if that may be, expect it to be filled in a share of 0", counts.Records, quoted(fit.Sources(c)))
		}
	}
	return errs
}

// Unread is what an incremental run has left as it was. The records that it has read are then only a sample.
type Unread struct {
	Records int
	Usual   Counts // of an earlier run
}

// explains reports whether a sample may have so few values by chance, if the whole has them in some share.
func (u Unread) explains(count Count, sample Counts, share float64) bool {
	const deviations = 3
	n := float64(sample.Records)
	return u.Records > 0 && float64(count.Filled) >= n*share-deviations*math.Sqrt(n*share*(1-share))
}

func (u Unread) usualShare(column string) float64 {
	return float64(u.Usual.Columns[column].Filled) / float64(max(u.Usual.Records, 1))
}

func share(count Count, all Counts) float64 { return float64(count.Filled) / float64(all.Records) }

// Notes tell a person of the columns that are empty, or whose values kept their text.
func Notes(r *recipe.Recipe, counts Counts) (notes []string) {
	for _, c := range r.Columns {
		switch count := counts.Columns[c.Name]; {
		case count.Unparsed+count.Ambiguous > 0:
			notes = append(notes, keptText(fmt.Sprintf("in the column %q, ", c.Name), count))
		case count.Filled == 0 && counts.Records > 0 && !recipeinfo.IsLearned(r, "columns"):
			notes = append(notes, fmt.Sprintf("no record has a value for the column %q", c.Name))
		}
	}
	return notes
}

func keptText(before string, count Count) string {
	if count.Unparsed+count.Ambiguous == 0 {
		return ""
	}
	text := fmt.Sprintf("%s%d values kept their text, such as %q", before, count.Unparsed+count.Ambiguous, count.Example)
	if count.Ambiguous > 0 {
		text += fmt.Sprintf(" (%d can be read in two ways: give the column a layout or locale)", count.Ambiguous)
	}
	return text
}

// What a draft leaves for a site's ordinary changes.
const (
	recordsKept = 0.8  // of the run's records
	shareMargin = 0.05 // under a column's share
	leastShare  = 0.5  // a column that is emptier is no sign of health
	leastSample = 20   // records, below which shares say little
)

// Draft returns expectations that a healthy run with these counts meets with room to spare. Those that
// the recipe has are never loosened. Stated ones are returned as they are, and learned ones may rise.
func Draft(r *recipe.Recipe, counts Counts) recipe.Expect {
	out := recipe.Expect{Records: r.Expect.Records, Filled: maps.Clone(r.Expect.Filled)}
	if stated := out.Records != (recipe.Bounds{}) || len(out.Filled) > 0; stated && !recipeinfo.IsLearned(r, "expect") || counts.Records == 0 {
		return out
	}
	if least := max(int(float64(counts.Records)*recordsKept), 1); out.Records.Max == 0 || least <= out.Records.Max {
		out.Records.Min = max(out.Records.Min, least)
	}
	for name, count := range counts.Columns {
		if counts.Records < leastSample || share(count, counts) < leastShare {
			continue
		}
		if out.Filled == nil {
			out.Filled = map[string]float64{}
		}
		const steps = 20 // shares are written in twentieths
		out.Filled[name] = max(out.Filled[name], math.Floor((share(count, counts)-shareMargin)*steps+1e-9)/steps)
	}
	return out
}

func quoted(names []string) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = strconv.Quote(name)
	}
	return strings.Join(texts, " or ")
}
