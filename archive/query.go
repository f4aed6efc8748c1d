package archive

import (
	"iter"
	"regexp"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// This file reads the syntax of [Query.Text]: words, "phrases", -exclusions, prefixes* and Field:value.

// maxQueryTokens bounds the work that a pasted page can ask of the index.
const maxQueryTokens = 64

// parseQuery reads what a person typed. No text is an error: what is not syntax is words, and
// punctuation inside a word, as in e-mail, makes a phrase of its parts.
func parseQuery(text string) store.Search {
	var search store.Search
	room := maxQueryTokens
	for term := range terms(text) {
		name, tokens := splitField(term)
		phrase := store.Phrase{Tokens: tokens, Prefix: strings.HasSuffix(strings.TrimRight(term, quotes), "*")}
		if len(phrase.Tokens) > room {
			phrase = store.Phrase{Tokens: phrase.Tokens[:room]}
		}
		excluded := strings.HasPrefix(term, "-")
		if len(name) > 0 {
			search.InFields = append(search.InFields, store.FieldPhrase{Name: name, Phrase: phrase, Absent: excluded})
		}
		switch {
		case len(phrase.Tokens) == 0, excluded && len(name) > 0:
		case term == "AND" && len(search.All) > 0: // says only what holds anyway
		case excluded:
			search.None = append(search.None, phrase)
		default:
			search.All = append(search.All, phrase)
		}
		if room -= len(phrase.Tokens); room == 0 {
			break
		}
	}
	return search
}

// quotes are those that keyboards and word processors put round a phrase.
const quotes = `"“”„«»＂「」`

const (
	quoted    = `[` + quotes + `][^` + quotes + `]*[` + quotes + `]`
	fieldName = `(?:` + quoted + `|[^\s\pZ:` + quotes + `]+):` // Subject: or "Last name":
	unspaced  = `[^\s\pZ]+`
)

var (
	// termPattern is a phrase in quotes, or else a run of anything but space, either perhaps after a
	// field's name. So a quote that is never closed, or stands inside a word as in 12", is only punctuation.
	termPattern  = regexp.MustCompile(`-?(?:` + fieldName + `)?` + quoted + `(?:\*|:` + unspaced + `)?|` + unspaced)
	fieldPattern = regexp.MustCompile(`^-?` + fieldName)
)

// splitField parts a term like Subject:History. Any other has no name.
func splitField(term string) (name, tokens []string) {
	prefix := fieldPattern.FindString(term)
	name, tokens = store.Tokens(prefix), store.Tokens(term[len(prefix):])
	if len(tokens) == 0 {
		return nil, name
	}
	return name, tokens
}

func terms(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			at := termPattern.FindStringIndex(text)
			if at == nil || !yield(text[at[0]:at[1]]) {
				return
			}
			text = text[at[1]:]
		}
	}
}
