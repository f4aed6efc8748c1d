package planner

import (
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// prefixWalk empties a form that no query lists whole, by the box whose prefixes are fewest.
type prefixWalk struct {
	p          *planner
	lastResort bool // it also tests a box that nothing speaks for, once other tactics have done little
	done       bool
}

func (*prefixWalk) name() string { return "walk the prefixes" }

func (w *prefixWalk) expectedGain() float64 {
	p := w.p
	switch {
	case w.done || p.listing != nil || len(w.candidates()) == 0 || p.repeatsOtherForms():
		return 0
	case !w.lastResort:
		// Options are fewer than prefixes, and the caller's own values are what they asked for.
		return mandatoryIf(!p.ownValues && (len(p.facets) == 0 || p.templatesFailed || p.box != nil && p.box.Required))
	case !p.session.Status().Answered && p.keywords[0].refusals >= maxRefusedWords:
		return 0
	case p.session.EstimatedSize() > 0 && p.keywords[0].rate.paid && p.box != nil && !p.ownValues:
		return 0
	}
	return negligible * 1.01
}

func (w *prefixWalk) candidates() []*prefixes {
	const maxBoxes = 4
	return slices.DeleteFunc(slices.Clone(w.p.prefixes[:min(len(w.p.prefixes), maxBoxes)]), func(x *prefixes) bool {
		return x.tested && (!x.works || x.walked > 0) || !w.lastResort && !x.isLikely(w.p) || w.p.box != nil && w.p.box.Required && x.field != w.p.box
	})
}

func (w *prefixWalk) step(ctx context.Context) error { return w.walkBest(ctx, w.candidates()) }

// walkBest tests some boxes, and walks the one that takes the shortest prefixes.
func (w *prefixWalk) walkBest(ctx context.Context, boxes []*prefixes) error {
	p := w.p
	w.done = true
	var best *prefixes
	for _, x := range boxes {
		if err := x.test(ctx, p, reading{}); err != nil {
			return err
		}
		if x.works && (best == nil || x.least < best.least) {
			best = x
		}
		if best != nil && best.least == 1 {
			break
		}
	}
	if best == nil {
		return nil
	}
	p.listing = &listing{split: true, prefixes: best}
	withdraw, err := p.sizeByParts(ctx, best.initials())
	if err != nil {
		return err
	}
	defer withdraw()
	return best.walkFromTheTop(ctx, p, nil)
}

// test finds out whether the box matches prefixes, in which column, how they are written and how short
// they may be. It asks within whole, whose records it goes by if it has any.
func (x *prefixes) test(ctx context.Context, p *planner, whole reading) (err error) {
	if x.tested {
		return nil
	}
	x.tested = true
	x.spelling.readPage(p)
	if m := presetPattern.FindStringSubmatch(preset(x.field)); m != nil {
		for _, column := range patternColumns(whole.sample) {
			x.before, x.after = m[1]+column+m[2], "*"+m[3]
			if err := x.try(ctx, p, whole, valuesOf(whole.sample, column)); err != nil || x.works {
				return err
			}
		}
		return nil
	}
	said := p.said()
	endings := append([]string{""}, wildcardsFor(said)...)
	if namedWildcard(said) != "" {
		endings[0], endings[1] = endings[1], endings[0]
	}
	starts := x.starts(p, whole)
	for i, ending := range endings {
		x.after = ending
		if err = x.try(ctx, p, whole, starts[:max(1, len(starts)/(1+i*2))]); err != nil || x.works {
			break
		}
	}
	if err != nil || !x.works || x.least == 1 || x.after != "" {
		return err
	}
	// A wildcard may count as a letter, which saves all but a twenty-sixth of the walk.
	shorter := *x
	shorter.least, shorter.after, shorter.works = x.least-1, wildcardsFor(said)[0], false
	if err = shorter.try(ctx, p, whole, starts[:1]); shorter.works && shorter.least < x.least {
		*x = shorter
	}
	return err
}

// valuesOf are the first values that some records have in a column.
func valuesOf(records []response.Record, column string) (values []string) {
	for _, record := range records {
		if value := record.Fields[column]; value != "" && len(values) < 2 {
			values = append(values, value)
		}
	}
	return values
}

// starts are the beginnings to test with: of known records, of the site's own words if those are in
// another script, and common ones.
func (x *prefixes) starts(p *planner, whole reading) (starts []string) {
	const maxOwn = 2
	own := columnOf(x.field)
	for _, record := range whole.sample {
		if text, ok := own.labelled(record); ok && len(starts) < maxOwn && text != "" {
			starts = append(starts, text)
		}
	}
	for _, word := range seeds(p.session.Text(), p.session.Form())[:maxOwn] {
		if first, _ := utf8.DecodeRuneInString(word); !unicode.Is(unicode.Latin, first) {
			starts = append(starts, word)
		}
	}
	return append(starts, commonStarts...)[:len(commonStarts)]
}

// try asks for some beginnings, as short as the site allows, until enough records agree on a column.
func (x *prefixes) try(ctx context.Context, p *planner, whole reading, starts []string) error {
	const minAgreeing, maxEmpty = 3, 3
	var samples []prefixSample
	empty, records := 0, 0
	for i, extra := 0, 0; i < len(starts) && empty < maxEmpty*x.least && records < minAgreeing; {
		letters := []rune(strings.ToLower(starts[i]))
		stem := string(letters[:min(x.least+extra, len(letters))])
		r, err := p.read(ctx, Trial, x.with(whole.query, stem), afterOnePage)
		switch {
		case err != nil:
			return err
		case r.tooMany && x.least+extra < len(letters):
			extra++
			continue
		case r.refused && x.least < maxLeast && len(samples) == 0 && x.after == "", r.unrecognised && x.least == 1 && x.after == "" && empty == 0 && p.asksForLetters():
			x.least++
			continue
		case r.refused:
			empty = maxEmpty * maxLeast
		case len(r.sample) == 0:
			empty++
		default:
			if r.records > x.tried.records {
				x.tried = r
			}
			samples, records = append(samples, prefixSample{stem, r.sample}), records+len(r.sample)
		}
		i, extra = i+1, 0
	}
	if x.works = records >= minAgreeing && x.findColumn(samples, x.field != p.box || mentions(x.field, nameLabels)); !x.works {
		x.least = min(max(x.field.MinLength, 1), maxLeast)
		return nil
	}
	x.learnLetters(whole.sample)
	for _, s := range samples {
		x.learnLetters(s.records)
	}
	return nil
}

// asksForLetters reports whether the page may be naming a least length.
func (p *planner) asksForLetters() bool { return len(numbersIn(p.said(), 2, maxLeast)) > 0 }

// prefixSample is what a prefix brought.
type prefixSample struct {
	stem    string
	records []response.Record
}

// findColumn looks for a column in which every record begins with its prefix, and some go on within
// the word. Failing that, a box for a name may match the start of any word.
func (x *prefixes) findColumn(samples []prefixSample, mayBeAnyWord bool) bool {
	columns := append(slices.Sorted(maps.Keys(samples[0].records[0].Fields)), "")
	for _, x.anyWord = range slices.Compact([]bool{false, mayBeAnyWord}) {
		for _, x.column = range columns {
			all, goesOn := true, false
			for _, s := range samples {
				for _, record := range s.records {
					parts := words.Split(words.Fold(x.value(record)))
					at := slices.IndexFunc(parts, func(word string) bool { return strings.HasPrefix(word, words.Fold(s.stem)) })
					all = all && (at == 0 || at > 0 && x.anyWord)
					goesOn = goesOn || at >= 0 && len(parts[at]) > len(s.stem)
				}
			}
			if all && goesOn {
				return true
			}
		}
	}
	return false
}

// patternColumns are the records' fields that could stand in a preset such as "name=*": every record
// has them, and those with the most different first letters come first.
func patternColumns(records []response.Record) []string {
	const maxColumns = 3
	initials, have := map[string]map[rune]bool{}, map[string]int{}
	for _, record := range records {
		for name, value := range record.Fields {
			if first, _ := utf8.DecodeRuneInString(strings.ToLower(value)); identifier.MatchString(name) && unicode.IsLetter(first) && !strings.ContainsAny(value, "/=") {
				if initials[name] == nil {
					initials[name] = map[rune]bool{}
				}
				initials[name][first] = true
				have[name]++
			}
		}
	}
	columns := slices.DeleteFunc(slices.Sorted(maps.Keys(have)), func(name string) bool { return 10*have[name] < 9*len(records) })
	slices.SortStableFunc(columns, func(a, b string) int { return len(initials[b]) - len(initials[a]) })
	return columns[:min(len(columns), maxColumns)]
}
