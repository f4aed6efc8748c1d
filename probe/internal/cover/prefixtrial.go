package cover

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// No markup says that a box matches the start of a name, so that is found out by trial. If "mar" brings Marsh
// and Martin, and every record begins so in one column, the box can be gone through by prefixes.

var (
	// presetPattern is a box's preset of the kind "name=*".
	presetPattern = regexp.MustCompile(`^(\(?)[\w.-]+([=:])\*(\)?)$`)
	identifier    = regexp.MustCompile(`^[A-Za-z][\w.-]*$`)
	commonStarts  = []string{"mar", "har", "bar", "sal", "can", "ber"}
)

// rareStart begins few names, so a site that refuses it does so for its length, and not for its matches.
const rareStart = "xqz"

// test finds out whether the box matches prefixes, in which column, how they are written and how short
// they may be. It asks within a task's region, and goes by its records if it has any.
func (x *prefixCutter) test(ctx context.Context, whole *task) error {
	if x.tested {
		return nil
	}
	x.tested, x.site.Tactic = true, "try prefixes"
	x.names.readPage(x.site.Space.Language, x.box.Help+" "+x.site.Text)
	if m := presetPattern.FindStringSubmatch(x.box.Preset); m != nil {
		return x.tryColumns(ctx, whole, m)
	}
	syntax := x.site.Space.Syntax
	endings := append([]string{""}, syntax.Wildcards()...)
	if syntax.Wildcard != "" {
		endings[0], endings[1] = endings[1], endings[0]
	}
	starts := x.starts(whole.answer.Sample)
	if err := x.preferWildcardIfNeeded(ctx, whole, starts[0], endings); err != nil {
		return err
	}
	for i, ending := range endings {
		x.pattern.After = ending
		matched, err := x.try(ctx, whole, starts[:max(1, len(starts)/(1+i*2))])
		if err != nil {
			return err
		}
		if matched {
			break // if its matches do not begin so, a wildcard will not make them
		}
	}
	if !x.works {
		x.pattern.After = ""
	}
	if !x.works || x.box.Stated > 0 {
		return nil
	}
	if x.least == 1 || x.pattern.After != "" {
		return nil // a prefix cannot be shorter, or has its wildcard already
	}
	// A wildcard may count as a letter, which saves all but a twenty-sixth of the walk.
	shorter := &prefixCutter{site: x.site, box: x.box, least: x.least - 1, pattern: space.Pattern{After: syntax.Wildcards()[0]}}
	_, err := shorter.try(ctx, whole, starts[:1])
	if shorter.works && shorter.least < x.least {
		x.least, x.pattern = shorter.least, shorter.pattern
	}
	return err
}

// preferWildcardIfNeeded asks for one beginning with each of the first two endings, and swaps them if only
// the second finds something. The full trials would ask the same, but only after several in vain.
func (x *prefixCutter) preferWildcardIfNeeded(ctx context.Context, whole *task, start string, endings []string) error {
	for i, ending := range endings[:2] {
		x.pattern.After = ending
		_, a, err := x.askShortest(ctx, whole, []rune(strings.ToLower(start)))
		if err != nil || a.End >= ledger.Failed {
			return err
		}
		if a.HasMatches() {
			endings[0], endings[i] = endings[i], endings[0]
			return nil
		}
	}
	return nil
}

// tryColumns tries the records' fields in the place of the name in a preset such as "name=*".
func (x *prefixCutter) tryColumns(ctx context.Context, whole *task, preset []string) error {
	const maxStarts = 2
	for _, column := range patternColumns(whole.answer.Sample) {
		x.pattern = space.Pattern{Before: preset[1] + column + preset[2], After: "*" + preset[3]}
		var starts []string
		for _, record := range whole.answer.Sample {
			if value := record.Fields[column]; value != "" && len(starts) < maxStarts {
				starts = append(starts, value)
			}
		}
		if _, err := x.try(ctx, whole, starts); err != nil || x.works {
			return err
		}
	}
	return nil
}

// starts are the beginnings to test with: of known records, of the site's own words if those are in
// another script, and common ones.
func (x *prefixCutter) starts(records []space.Record) (starts []string) {
	const maxOwn = 2
	for _, record := range records {
		text, ok := x.box.Column.Labelled(record)
		if !ok && x.box == x.site.Space.Main {
			text = record.Title
		}
		if first, _ := utf8.DecodeRuneInString(text); unicode.IsLetter(first) && len(starts) < maxOwn {
			starts = append(starts, text)
		}
	}
	all := words.Split(x.site.Text)
	foreign := slices.DeleteFunc(slices.Clone(all), func(word string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return !unicode.IsLetter(first) || unicode.Is(unicode.Latin, first)
	})
	if 4*len(foreign) > len(all) { // it is more than a menu of languages
		starts = append(starts, foreign[:min(len(foreign), maxOwn)]...)
	}
	return append(starts, commonStarts...)[:len(commonStarts)]
}

// prefixSample is what a prefix brought.
type prefixSample struct {
	stem    string
	records []space.Record
}

// try asks for some beginnings, as short as the site allows, until there are enough records to agree
// on a column. It reports whether there were.
func (x *prefixCutter) try(ctx context.Context, whole *task, starts []string) (matched bool, err error) {
	const minAgreeing, maxEmpty = 3, 3
	var samples []prefixSample
	least, empty, records := x.least, 0, 0
	for i := 0; i < len(starts) && empty < maxEmpty*x.least && records < minAgreeing; i++ {
		stem, a, err := x.askShortest(ctx, whole, []rune(strings.ToLower(starts[i])))
		switch {
		case err != nil:
			return false, err
		case a.End >= ledger.Failed && i > 0:
			empty = maxEmpty * maxLeast
		case len(a.Sample) == 0:
			empty++
		default:
			if x.fullest.Observation == nil || a.Rows > x.fullest.Rows {
				x.fullest = survey.Answer{Observation: a.Observation}
			}
			samples, records = append(samples, prefixSample{stem, a.Sample}), records+len(a.Sample)
		}
	}
	mayBeAnyWord := x.box != x.site.Space.Main || x.box.ForNames
	if x.works = records >= minAgreeing && x.names.findColumn(samples, mayBeAnyWord); !x.works {
		x.least = least
		return records >= minAgreeing, nil
	}
	x.names.learn("", whole.answer.Sample)
	for _, s := range samples {
		x.names.learn(s.stem, s.records)
	}
	return true, nil
}

// askShortest asks for the shortest beginning of a name that the site answers.
func (x *prefixCutter) askShortest(ctx context.Context, whole *task, name []rune) (stem string, a survey.Answer, err error) {
	ask := func(stem string) (survey.Answer, error) {
		return x.site.Read(ctx, ledger.Trial, whole.region().With(x.prefix(stem)), survey.AfterOnePage)
	}
	for length := x.least; ; length++ {
		stem = string(name[:min(length, len(name))])
		if a, err = ask(stem); err != nil || length >= len(name) || length > maxLeast {
			return stem, a, err
		}
		// A site may answer one letter with a blank page, and say only in its help that it wants "at least 3".
		mayBeSilentRefusal := a.Silent && length == 1 && len(numbersIn(x.box.Help+" "+x.site.Text, 2, maxLeast)) > 0
		mayBeTooShort := a.End == ledger.Refused || mayBeSilentRefusal
		if !mayBeTooShort && a.End != ledger.TooMany {
			return stem, a, nil
		}
		if mayBeTooShort && length == x.least && length < maxLeast {
			rare, err := ask(rareStart[:length])
			if err != nil {
				return stem, a, err
			}
			if rare.End == a.End && rare.Silent == a.Silent {
				x.least++
			}
		}
	}
}

// patternColumns are the records' fields that could stand in a preset such as "name=*": every record
// has them, and those with the most different first letters come first.
func patternColumns(records []space.Record) []string {
	const maxColumns = 3
	initials, have := map[string]map[rune]bool{}, map[string]int{}
	for _, record := range records {
		for name, value := range record.Fields {
			first, _ := utf8.DecodeRuneInString(strings.ToLower(value))
			if !identifier.MatchString(name) || !unicode.IsLetter(first) || strings.ContainsAny(value, "/=") {
				continue
			}
			if initials[name] == nil {
				initials[name] = map[rune]bool{}
			}
			initials[name][first] = true
			have[name]++
		}
	}
	columns := slices.DeleteFunc(slices.Sorted(maps.Keys(have)), func(name string) bool { return 10*have[name] < 9*len(records) })
	slices.SortStableFunc(columns, func(a, b string) int { return len(initials[b]) - len(initials[a]) })
	return columns[:min(len(columns), maxColumns)]
}
