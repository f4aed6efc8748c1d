package cover

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// prefixCutter cuts by a box that matches the start of a name. A prefix that is capped is lengthened
// by every letter, and in a sorted answer the last name shown rules out the prefixes before it. Whether
// a box does match so is found by trial (prefixtrial.go), and which letters to ask for is in alphabet.go.
type prefixCutter struct {
	site    *survey.Site
	box     *space.Box
	pattern space.Pattern
	least   int // letters that the site asks for
	names   names

	tested, works bool // the box has been tried, and does match the start of a name
	// A sorted answer should have every record of a prefix that comes before its last name. These say that
	// such a prefix was asked for, and had only known records, or had others.
	inOrder, outOfOrder bool
	fullest             survey.Answer // the longest answer of the trials
}

const (
	maxStem  = 24 // letters
	maxLeast = 3
)

func (x *prefixCutter) field() *space.Field { return &x.box.Field }

// isLikely reports whether the box is known to match prefixes, or is worth a test.
func (x *prefixCutter) isLikely() bool {
	s := x.site.Space
	switch {
	case x.tested:
		return x.works
	case x.box.ForCodes:
		return false
	case x.box != s.Main, x.box.ForNames, x.box.SaysPrefix:
		return true
	}
	return presetPattern.MatchString(x.box.Preset) || len(s.Boxes) == 1 && s.Syntax.Wildcard != ""
}

// stemOf is the prefix that a region has. It reports false if the box has something else.
func (x *prefixCutter) stemOf(r space.Region) (stem string, ok bool) {
	switch bound := r.Bound(x.box.Name).(type) {
	case nil:
		return "", true
	case space.Prefixes:
		return bound.Stems[0], len(bound.Stems) == 1
	}
	return "", false
}

func (x *prefixCutter) divides(r space.Region) bool {
	stem, ok := x.stemOf(r)
	// Every pair of letters is asked for once for a whole variant, and not again in each of its parts.
	isCostly := x.least > 1 && stem == "" && slices.ContainsFunc(r.Bounds(), narrows)
	return ok && len(stem) < maxStem && !isCostly
}

// merit puts longer prefixes first, since they lose no further record, unless a total can check a cheaper cut.
func (x *prefixCutter) merit(whole *task, _ int) int {
	stem, _ := x.stemOf(whole.region())
	hasOnlyTies := len(whole.answer.Sample) > 0 && !slices.ContainsFunc(whole.answer.Sample, func(r space.Record) bool { return x.names.of(r) != stem })
	switch {
	case hasOnlyTies:
		return lastResort
	case stem != "" && !whole.answer.Exact:
		return firstChoice
	case !x.tested:
		return lastResort + 2
	}
	return -int(math.Pow(float64(len(space.Letters)), float64(x.least)))
}

func (x *prefixCutter) prefix(stems ...string) space.Prefixes {
	return space.Prefixes{Box: x.box, Pattern: x.pattern, Stems: stems}
}

// learn takes in the spelling of a page's records.
func (x *prefixCutter) learn(region space.Region, records []space.Record) {
	if x.works {
		stem, _ := x.stemOf(region)
		x.names.learn(stem, records)
	}
}

func (x *prefixCutter) cut(ctx context.Context, d *division) (bool, error) {
	if err := x.test(ctx, d.whole); err != nil || !x.works && x.box.Stated == 0 {
		return false, err
	}
	if x.box.Stated == 0 && !x.divides(d.whole.region()) {
		return false, nil
	}
	stem, _ := x.stemOf(d.whole.region())
	w := prefixWalk{prefixCutter: x, d: d, stem: stem, asked: map[string]bool{}}
	w.readOrder()
	// The records of one round may show letters that it did not ask for.
	for stems := w.unasked(); len(stems) > 0 && !d.isMet(); stems = w.unasked() {
		if err := w.askEach(ctx, stems); err != nil {
			return false, err
		}
		if stem != "" {
			break
		}
	}
	return true, nil
}

// prefixWalk goes through the prefixes that are longer than a stem.
type prefixWalk struct {
	*prefixCutter
	d     *division
	stem  string
	asked map[string]bool

	shown  []string // the names in the whole's answer
	cutOff string   // the last of them, if they are the start of a sorted list
}

// readOrder finds out whether the whole's answer is the start of a list that is sorted by name.
func (w *prefixWalk) readOrder() {
	const minDifferent = 5 // fewer may be in order by chance
	for _, record := range w.d.sample() {
		w.shown = append(w.shown, w.names.of(record))
	}
	a := w.d.whole.answer
	if w.names.anyWord {
		return // a prefix then matches names anywhere in the list
	}
	if w.outOfOrder {
		return // an earlier prefix has shown that the list is not sorted by name
	}
	if len(w.shown) == 0 || len(w.shown) != len(a.Records) || a.End == ledger.Failed {
		return // the last name that the site shows is not known
	}
	// Names are often sorted by their first part alone: "Smith, Zoe" may come before "Smith, Ann".
	surnames := make([]string, len(w.shown))
	for i, name := range w.shown {
		surnames[i], _, _ = strings.Cut(name, ",")
	}
	allFit := !slices.ContainsFunc(surnames, func(name string) bool { return !strings.HasPrefix(name, w.stem) })
	if allFit && slices.IsSorted(surnames) && len(slices.Compact(slices.Clone(surnames))) >= minDifferent {
		w.cutOff = surnames[len(surnames)-1]
	}
	// A longer prefix that was asked for earlier may have shown already that the order does not hold.
	listed := ledger.SetOf(a.Observation)
	for _, letter := range space.Letters {
		stem := w.stem + string(letter)
		if earlier, ok := w.site.Known(a.Region.With(w.prefix(stem))); ok && w.liesBeforeCutOff(stem) && listed.Lacks(earlier.Records) > 0 {
			w.outOfOrder = true
		}
	}
}

// liesBeforeCutOff reports whether a sorted answer had all the names with a stem. Where a name sorts
// depends on the site's collation, which is sure only for a to z.
func (w *prefixWalk) liesBeforeCutOff(stem string) bool {
	return strings.Trim(stem, space.Letters) == "" && stem < w.cutOff && !strings.HasPrefix(w.cutOff, stem)
}

// unasked are the longer prefixes that are left: first those that the whole's names have, then the rest.
func (w *prefixWalk) unasked() []string {
	length := max(1, w.least-utf8.RuneCountInString(w.stem))
	stems := []string{w.stem}
	for range length {
		var longer []string
		for _, stem := range stems {
			longer = append(longer, w.lengthen(stem)...)
		}
		stems = longer
	}
	if length > 1 {
		w.names.sortByLikelihood(stems)
	}
	return slices.DeleteFunc(stems, func(stem string) bool { return w.asked[stem] })
}

// lengthen lists the prefixes that have one more letter than a stem.
func (w *prefixWalk) lengthen(stem string) (longer []string) {
	count := map[string]int{}
	for _, name := range w.shown {
		if next, ok := nextLetter(name, stem); ok {
			count[stem+string(next)]++
		}
	}
	longer = slices.Sorted(maps.Keys(count))
	slices.SortStableFunc(longer, func(a, b string) int { return count[b] - count[a] })
	// Names that go on with some digits are numbered, and those that a cap hides go on with the others.
	if slices.ContainsFunc(longer, func(next string) bool { return unicode.IsDigit(rune(next[len(stem)])) }) {
		for digit := '0'; digit <= '9'; digit++ {
			longer = appendNew(longer, stem+string(digit))
		}
	}
	withDigits := w.least == 1 && !w.box.ForPeople
	for _, letter := range w.names.after(stem, withDigits, stem == w.stem && w.d.wholeMatches()) {
		longer = appendNew(longer, stem+string(letter))
	}
	// A site trims a final space, so a prefix that ends in one needs a further letter.
	for i := 0; i < len(longer); i++ {
		if spaced := longer[i]; strings.HasSuffix(spaced, " ") && !strings.HasSuffix(stem, " ") {
			longer = slices.Replace(longer, i, i+1, w.lengthen(spaced)...)
		}
	}
	return longer
}

func nextLetter(name, stem string) (rune, bool) {
	after, ok := strings.CutPrefix(name, stem)
	next, _ := utf8.DecodeRuneInString(after)
	return next, ok && after != "" && !isSpecial(next)
}

func (w *prefixWalk) askEach(ctx context.Context, stems []string) error {
	stems, err := w.askInGroups(ctx, stems)
	if err == nil {
		err = w.d.sizeUpParts(ctx, func(yield func(space.Region) bool) {
			for i := 0; i < len(stems) && yield(w.d.whole.region().With(w.prefix(stems[i]))); {
				i++
			}
		})
	}
	for i := 0; err == nil && i < len(stems) && !w.d.isMet(); i++ {
		err = w.askOne(ctx, stems[i])
	}
	return err
}

func (w *prefixWalk) askOne(ctx context.Context, stem string) error {
	w.asked[stem] = true
	isPassed := w.liesBeforeCutOff(stem) && !w.outOfOrder
	// Answers in the order of entry may begin with a sorted batch, so the order is tested once if no total checks it.
	if isPassed && (w.inOrder || w.site.Ledger.IsCount(w.d.whole.answer.Observation)) {
		w.d.pass(w.prefix(stem), w.d.whole.answer, len(w.d.whole.answer.Records))
		return nil
	}
	t, found := w.d.part(w.prefix(stem)), w.site.Found()
	if err := w.d.look(ctx, t); err != nil {
		return err
	}
	isLettersOnly := !strings.ContainsFunc(stem, func(r rune) bool { return !unicode.IsLetter(r) })
	if t.isRefused() && t.answer.End == ledger.Refused && !isLettersOnly {
		return nil // the box takes only letters
	}
	if isPassed && t.answer.HasMatches() {
		w.outOfOrder, w.inOrder = w.site.Found() > found, w.site.Found() == found
	}
	return w.d.add(ctx, t)
}

// askInGroups asks for first letters several at a time, where the box takes a filter of RFC 4515. The
// capped answer is the sample that sizes the groups. It returns the letters that are left to ask one by one.
func (w *prefixWalk) askInGroups(ctx context.Context, letters []string) (left []string, err error) {
	const fill = 0.85 // of the cap
	takesFilter := strings.HasSuffix(w.pattern.Before, "=") && w.least == 1
	canSizeGroups := w.cutOff == "" && len(w.shown) > 0 && w.fullest.Observation != nil // a sorted answer is no fair sample
	if !takesFilter || w.stem != "" || !canSizeGroups {
		return letters, nil
	}
	sampled := func(start string) float64 {
		return float64(len(slices.DeleteFunc(slices.Clone(w.shown), func(name string) bool { return !strings.HasPrefix(name, start) })))
	}
	tried, _ := w.stemOf(w.fullest.Region)
	each := float64(max(w.fullest.Total, w.fullest.Rows)) / max(sampled(tried), 1) // records for one in the sample
	for len(letters) > 0 {
		n, expected := 1, each*sampled(letters[0])
		for ; n < len(letters) && expected+each*sampled(letters[n]) < fill*float64(w.site.Ledger.Longest()); n++ {
			expected += each * sampled(letters[n])
		}
		group := letters[:n:n]
		letters = letters[n:]
		t := w.d.part(w.prefix(group...))
		if err := w.d.lookUntil(ctx, t, survey.ToTheEnd); err != nil {
			return nil, err
		}
		switch {
		case t.answer.Rows == 0 && !w.d.hasAnyMatch():
			return slices.Concat(left, group, letters), nil // the box takes no such filter
		case !w.site.Ledger.IsWhole(t.answer.Observation) || t.answer.Rejected():
			left = append(left, group...)
			continue
		}
		for _, letter := range group {
			w.asked[letter] = true
		}
		if err := w.d.add(ctx, t); err != nil {
			return nil, err
		}
	}
	return left, nil
}
