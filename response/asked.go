package response

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
)

// Knowing what was asked helps to read the answer. Matches show the query's words, and a line that only repeats the
// query is not the site speaking. This file reads the query for those uses.

// asked is what was typed into the form. For a saved page, it is what the page's address suggests.
type asked struct {
	terms []string // its words, in lower case
	// misleading are the values that a site might also say itself, such as "access denied". Pages repeat
	// their query, so these are taken out of a line before it is read.
	misleading []string
}

const (
	maxTerms     = 32
	shortestTerm = 3 // bytes; almost any text holds a shorter one
)

// isTellingWord reports whether a word is rare enough that finding it in a record means something.
func isTellingWord(word string) bool {
	return len(word) >= shortestTerm && !lang.StopWord.HasSpelling(word)
}

func readAsked(x *Exchange) asked {
	var out asked
	query := url.Values(x.Query)
	if query == nil {
		query = weburl.Parameters(x.URL)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		value := strings.Join(query[name], " ")
		typed := textkind.IsTyped(x.Form, name, value)
		// A page may repeat any value of a known query, but an error page is believed whatever was asked.
		mayBeRepeated := (typed || x.Query != nil) && x.Status < http.StatusBadRequest
		if line := lang.Read(value); mayBeRepeated && isMisleading(line) {
			out.misleading = append(out.misleading, strings.Join(line.Words, " "))
		}
		for _, word := range words.Split(value) {
			if typed && isTellingWord(word) && len(out.terms) < maxTerms {
				out.terms = append(out.terms, word)
			}
		}
	}
	return out
}

// isMisleading reports whether a value would be taken for a count or for a message, if the site said it.
func isMisleading(line lang.Line) bool {
	sets := []*lang.Concept{
		lang.NoResults, lang.Refusal, lang.Failure, lang.Stale, lang.Banned, lang.SignInRequired, lang.SignInTitle,
		lang.TooMany, lang.CutShort, lang.TooFast, lang.Wait, lang.Closed,
	}
	return paging.ReadCount(line).Weight > 0 || slices.ContainsFunc(sets, func(s *lang.Concept) bool { return s.In(line.Terms) })
}

// read prepares a line of the page for matching, less any misleading echo of the query.
func (q asked) read(text string) lang.Line {
	line := lang.Read(text)
	for _, echo := range q.misleading {
		if spaced := strings.Join(line.Words, " "); strings.Contains(spaced, echo) {
			line = lang.Read(strings.ReplaceAll(spaced, echo, " "))
		}
	}
	return line
}

// in reports whether text holds one of the query's words.
func (q asked) in(text string) bool { return showsAny(text, q.terms) }

// askedWithChoices adds every value of the query to the terms, such as a menu's choice. They are sorted so that
// "oakham" comes before "oak", and can be removed from a line in that order.
func askedWithChoices(x *Exchange, q asked) asked {
	q.terms = slices.Clone(q.terms)
	for _, values := range x.Query {
		for _, value := range values {
			if len(value) >= shortestTerm {
				q.terms = append(q.terms, strings.ToLower(value))
			}
		}
	}
	slices.SortFunc(q.terms, func(a, b string) int { return strings.Compare(b, a) })
	return q
}

// echoedIn keeps the terms of those values that a line repeats whole. The heading "Forest register" has
// one word of "forest oak" and the letters of "gist", but it is no echo of either.
func echoedIn(x *Exchange, line string, q asked) asked {
	if x.Query == nil {
		return q
	}
	if !q.in(line) {
		return asked{}
	}
	said := words.Split(line)
	isLacking := func(word string) bool { return slices.Contains(q.terms, word) && !slices.Contains(said, word) }
	var repeated []string
	for _, values := range x.Query {
		for _, value := range values {
			if !slices.ContainsFunc(words.Split(value), isLacking) {
				repeated = append(repeated, value)
			}
		}
	}
	echoed := strings.ToLower(strings.Join(repeated, "\n"))
	return asked{terms: slices.DeleteFunc(slices.Clone(q.terms), func(term string) bool { return !strings.Contains(echoed, term) })}
}

// choiceNames are the names of the form's fields that have options.
func choiceNames(x *Exchange) (names []string) {
	if x.Form == nil {
		return nil
	}
	for _, field := range x.Form.Fields {
		if len(field.Options) > 0 {
			names = append(names, field.Name)
		}
	}
	return names
}

// presetChoices are the values that the query leaves its menus at. They narrow an answer as a choice does.
func presetChoices(x *Exchange) (values []string) {
	if x.Form == nil {
		return nil
	}
	for _, field := range x.Form.Fields {
		if _, isSet := x.Query[field.Name]; !isSet && len(field.Options) > 0 {
			values = append(values, field.Default...)
		}
	}
	return slices.DeleteFunc(values, func(value string) bool { return len(value) < shortestTerm })
}

// showsAny reports whether a text holds one of the terms, which are in lower case.
func showsAny(text string, terms []string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(terms, func(term string) bool { return strings.Contains(text, term) })
}

// termsWithLabels are the terms that were asked, and the labels of the options that were chosen.
func termsWithLabels(x *Exchange, q asked) []string {
	terms := q.terms
	for _, value := range presetChoices(x) {
		terms = append(terms, strings.ToLower(value))
	}
	for name, values := range x.Query {
		if x.Form == nil || x.Form.Field(name) == nil {
			continue
		}
		for _, option := range x.Form.Field(name).Options {
			if len(option.Label) >= shortestTerm && slices.Contains(values, option.Value) {
				terms = append(terms, strings.ToLower(option.Label))
			}
		}
	}
	return terms
}
