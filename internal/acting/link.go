package acting

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file reads the text of a link on an ordinary page, together with its address.

// Link reports whether following a link may change something on the site: log out, delete, add to
// a cart, unsubscribe, vote and the like. The text may be empty. A page that is only about such a
// thing, like /wiki/Delete_key, does not act.
func Link(url, text string) bool {
	a := readAddress(url)
	if queryActs(a.query) || slices.ContainsFunc(a.segments, isWikiCommand) {
		return true
	}
	// In a work of reference any word may be a title, unless it follows an entry's number.
	if a.isInReferenceWork() {
		end := a.segments[len(a.segments)-2:]
		return words.IsNumber(end[0]) && pathActs(end, "")
	}
	return pathActs(a.segments, a.query) || textActs(text, a) || repeatsVerb(text, a)
}

// maxCommandWords is the length of the longest text that is taken for a command and nothing else.
const maxCommandWords = 5

// textActs finds text that is a command and nothing else. A verb counts if the link has something
// for it to act on.
func textActs(text string, a address) bool {
	const maxLength = 60 // bytes
	text = strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
	if text == "" || looksUp(a.query, text) {
		return false
	}
	if commandHasObject(text, a) {
		return true
	}
	return len(text) <= maxLength && (isCommandName(text) || linkVerbActs(text, a))
}

// looksUp reports whether a query searches for a link's text, as the tag "delete" does with ?tag=delete.
func looksUp(query, text string) bool {
	return query != "" && strings.Contains(strings.ToLower(weburl.UnescapeQuery(query)), "="+strings.ToLower(text))
}

// commandHasObject reports whether a text is a [Command], and it or its address says what to act on.
func commandHasObject(text string, a address) bool {
	length := strings.Count(text, " ") + 1
	switch Command(text) {
	case Sure:
		if length > maxCommandWords { // A verb and a book's title need a query to act on.
			return a.query != ""
		}
		return length > 1 || a.hasArgument()
	case Possible, Submits:
		return length == 1 && namesRecord(a.query)
	default:
		return false
	}
}

// linkVerbActs goes by the kind of verb that a short text has.
func linkVerbActs(text string, a address) bool {
	folded := words.Fold(text)
	said := words.Split(folded)
	if len(said) == 0 || len(said) > maxCommandWords {
		return false
	}
	first, last := said[0], said[len(said)-1]
	switch whole := words.Squeeze(folded); {
	case lang.Imperative.Has(first) || lang.Imperative.Has(last):
		return a.hasArgument() || len(said) > 1
	case lang.DestroyVerb.Has(whole) || lang.VoteVerb.Has(whole) || lang.ChangeVerb.Has(whole):
		return a.hasArgument()
	case len(said) == 1:
		return lang.MildVerb.Has(whole) && whole != "watch" && namesRecord(a.query)
	case !isVerb(first) && !lang.ButtonVerb.Has(first):
		return false
	}
	// "Renew all" and "Request this book" are commands, and "Save the Tiger" is a title.
	rest := said[1:]
	return slices.Equal(rest, []string{"all"}) || lang.CommandPointer.Opens(lang.Join(rest...))
}

// repeatsVerb finds such links as "Save job" to /save?job=5. Their verb may also be a noun, but both the
// text and the address begin with it, and there is a key to act on.
func repeatsVerb(text string, a address) bool {
	const maxLength, maxWords, maxNameWords = 40, 4, 2
	if len(text) > maxLength || !a.hasArgument() {
		return false
	}
	said := words.Split(words.Fold(text))
	if len(said) == 0 || len(said) > maxWords || !lang.ButtonVerb.Has(said[0]) {
		return false
	}
	beginsWithVerb := func(segment string) bool {
		name := words.OfIdentifier(withoutExtension(segment))
		return len(name) > 0 && len(name) <= maxNameWords && strings.TrimSuffix(name[0], "s") == said[0]
	}
	return slices.ContainsFunc(a.segments, beginsWithVerb) || strings.Contains("&"+strings.ToLower(a.query), "&"+said[0]+"=")
}

// Icon reports whether the file name or the class of a link's picture is that of a control, such as "fa-trash".
func Icon(name string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if lang.ActingIcon.Has(word) {
			return true
		}
	}
	return false
}
