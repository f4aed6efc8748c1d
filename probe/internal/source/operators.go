package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fieldpart"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// readConditions finds filters of the shape column, operator, value. It returns those that every record should meet.
func (r *reader) readConditions() (alwaysTrue []space.Query) {
	fields := slices.DeleteFunc(slices.Clone(r.form.Fields), func(f *formmodel.Field) bool { return f.Type == "hidden" })
	for i, field := range fields[:max(len(fields)-1, 0)] { // an operator does nothing without its value
		if field.Part == fieldpart.Operator && canBeLeftOpen(fields[i+1]) {
			r.taken[field.Name] = true
		}
	}
	for i := 1; i+1 < len(fields); i++ {
		column, operator, value := fields[i-1], fields[i], fields[i+1]
		columns := choices(column)
		presence, hasPresence := optionLike(operator, presenceOperators)
		negation, hasNegation := optionLike(operator, negationOperators)
		canMatchAll := hasPresence || hasNegation // by "is not empty", or by "is not" a word that no record has
		if len(columns) == 0 || !takesWords(value) || !canMatchAll {
			continue
		}
		r.taken[column.Name], r.taken[operator.Name], r.taken[value.Name] = true, true, true
		if len(alwaysTrue) > 0 {
			continue // further rows are like the first
		}
		if hasPresence {
			alwaysTrue = append(alwaysTrue, space.Query{column.Name: columns[:1], operator.Name: {presence}})
		}
		if hasNegation {
			alwaysTrue = append(alwaysTrue, space.Query{column.Name: columns[:1], operator.Name: {negation}, value.Name: {space.Nonsense}})
		}
	}
	return alwaysTrue
}

// canBeLeftOpen reports whether a condition's value may be none. If not, its operator narrows too.
func canBeLeftOpen(value *formmodel.Field) bool {
	return preset(value) == "" || slices.ContainsFunc(value.Options, func(o formmodel.Option) bool { return o.Any })
}

func optionLike(field *formmodel.Field, phrases []string) (value string, ok bool) {
	for _, phrase := range phrases {
		for _, option := range field.Options {
			if strings.Contains(strings.ToLower(option.Label), phrase) {
				return option.Value, true
			}
		}
	}
	return "", false
}

// anyWordOption recognises the choice between "all words" and "any word".
func anyWordOption(field *formmodel.Field) (value string, ok bool) {
	const maxModes = 5 // all, any, phrase and the like; a longer list is of something else
	find := func(set map[string]bool) int {
		return slices.IndexFunc(field.Options, func(o formmodel.Option) bool {
			label := words.Split(o.Label)
			if len(label) > 1 && label[0] == "match" {
				label = label[len(label)-1:]
			}
			return set[strings.ToLower(o.Value)] || len(label) > 0 && set[label[0]]
		})
	}
	either, both := find(anyWordLabels), find(allWordLabels)
	if len(field.Options) > maxModes || min(either, both) < 0 || either == both {
		return "", false
	}
	return field.Options[either].Value, true
}

// isAllWordsBox recognises the same choice as one ticked box, "All words".
func isAllWordsBox(field *formmodel.Field) bool {
	isTicked := field.Type == "checkbox" && len(field.Options) == 1 && len(field.Default) > 0
	return isTicked && mentions(field, allWordLabels) && mentions(field, lang.Words.Set())
}

// wildcardQueries are what people type to see all that a search has, the likeliest first.
func wildcardQueries(s *space.Space) (all []space.Query) {
	const maxBoxes = 2
	syntax := s.Syntax
	if s.Main == nil {
		boxes := slices.DeleteFunc(slices.Clone(s.Boxes), func(b *space.Box) bool { return b.ForCodes })
		for _, box := range boxes[:min(len(boxes), maxBoxes)] {
			for _, wildcard := range syntax.Wildcards() {
				all = append(all, space.One(box.Name, wildcard))
			}
		}
		return all
	}
	typed := []string{"*", "-" + space.Nonsense, "%", syntax.Operator("NOT") + " " + space.Nonsense}
	if at := slices.Index(typed, syntax.Wildcard); at > 0 {
		typed[0], typed[at] = typed[at], typed[0]
	}
	for _, text := range typed {
		all = append(all, space.One(s.Main.Name, text))
	}
	return all
}

var (
	// lowerCaseOperators finds help such as: combine words with "and", "or" and "not".
	lowerCaseOperators = regexp.MustCompile(`\bor\b["'”’]?(,| and| or|/) ?["'“‘]?not\b|["'“‘]not["'”’]`)
	// loneWildcard finds a sign that stands alone or ends an example, as in "use % for" and "Sm*", but not "50%".
	loneWildcard = regexp.MustCompile(`(?:^|[\s"'“(\pL])%(?:$|[^\d])|(?:["'“(]|\pL{2})\*(?:$|[\s"'”).,])`)
)

// readSyntax reads the help of a search's boxes, and the site's text.
func readSyntax(s *space.Space, text string) space.Syntax {
	for _, box := range s.Boxes {
		text = box.Help + " " + text
	}
	syntax := space.Syntax{LowerCase: lowerCaseOperators.MatchString(text)}
	match := loneWildcard.FindString(text)
	if at := strings.IndexAny(match, space.Wildcards); at >= 0 {
		syntax.Wildcard = match[at : at+1]
	}
	return syntax
}
