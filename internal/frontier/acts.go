package frontier

import (
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/command"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Acts reports whether following a link may change something on the site: log out, delete, add to
// a cart, unsubscribe, vote and the like. It reads the URL, and the anchor if there is one. A page
// that is only about such a thing, like /wiki/Delete_key, does not act.
func Acts(l Link) bool {
	parts := weburl.Split(l.URL)
	segments := strings.Split(unescape(strings.Trim(parts.Path, "/")), "/")
	if queryActs(parts.Query) || slices.ContainsFunc(segments, namespacedCommand) {
		return true
	}
	// In a work of reference any word may be a title, unless it follows an entry's number.
	if slices.ContainsFunc(segments[:len(segments)-1], func(dir string) bool { return lang.ReferenceDirectory.Has(strings.ToLower(dir)) }) {
		end := segments[len(segments)-2:]
		return isNumber(end[0]) && pathActs(end, "")
	}
	return pathActs(segments, parts.Query) || anchorActs(l.Anchor, segments, parts.Query) || isButton(l.Anchor, segments, parts.Query)
}

func queryActs(query string) bool {
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' || r == ';' }) {
		name, value, _ := strings.Cut(pair, "=")
		name, value = unescape(name), unescape(value)
		key := plain(name)
		switch {
		case lang.ProofParameter.Has(key), lang.DestroyVerb.Has(key), lang.VoteVerb.Has(key), isCommand(name), namespacedCommand(value):
			return true
		case (lang.ChangeVerb.Has(key) || lang.Imperative.Has(key)) && isNumber(value):
			return true
		case lang.PathParameter.Has(key) && pathActs(strings.Split(value, "/"), ""):
			return true
		case lang.ActionParameter.Has(key) && (isCommand(value) || slices.ContainsFunc(words.OfIdentifier(value), isVerb)):
			return true
		}
	}
	return false
}

// pathActs finds a command, or a verb with something to act on.
func pathActs(segments []string, query string) bool {
	for i, segment := range segments {
		segment, _, _ = strings.Cut(segment, ";")
		name := strings.TrimSuffix(segment, path.Ext(segment))
		if isCommand(name) {
			return true
		}
		verb := plain(name)
		if !isVerb(verb) {
			continue
		}
		var before, after string
		if i > 0 {
			before = segments[i-1]
		}
		if i+1 < len(segments) {
			after = segments[i+1]
		}
		if lang.VoteVerb.Has(verb) && (isYear(before) || isYear(after)) {
			continue // an election
		}
		followsID := after == "" && (generalize(before) == anyID || strings.Contains(before, "-"))
		takesArgument := isNumber(after) || isToken(after) || after == "" && query != ""
		if lang.MildVerb.Has(verb) {
			takesArgument = verb != "watch" && verb != "place" && (isNumber(after) && !isYear(after) || after == "" && namesRecord(query))
		}
		if lang.LinkObject.Has(squeeze(before)) || lang.LinkObject.Has(squeeze(after)) || followsID && words.Fold(name) == verb || takesArgument {
			return true
		}
	}
	return false
}

// namesRecord reports whether a query gives a record's number, as "item_id=5" does and "page=2" does not.
func namesRecord(query string) bool {
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(strings.ToLower(pair), "=")
		if isNumber(value) && (strings.HasSuffix(name, "id") || lang.LinkObject.Has(name) || pair == query && !lang.PagingParameter.Has(name)) {
			return true
		}
	}
	return false
}

// anchorActs finds text that is a command and nothing else. A verb counts if the link has something
// for it to act on, unless the query looks that word up.
func anchorActs(anchor string, segments []string, query string) bool {
	const maxLength, maxWords = 60, 5
	anchor = strings.TrimFunc(anchor, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
	if anchor == "" || query != "" && strings.Contains(strings.ToLower(unescape(query)), "="+strings.ToLower(anchor)) {
		return false
	}
	numbered, length := slices.ContainsFunc(segments, isNumber), strings.Count(anchor, " ")+1
	switch command.Of(anchor) {
	case command.Sure: // a long text, such as a verb and a book's title, needs a query to act on
		if query != "" || length <= maxWords && (numbered || length > 1) {
			return true
		}
	case command.Possible, command.Submits:
		if length == 1 && namesRecord(query) {
			return true
		}
	}
	if len(anchor) > maxLength {
		return false
	}
	if isCommand(anchor) {
		return true
	}
	folded := words.Fold(anchor)
	said := words.Split(folded)
	if len(said) == 0 || len(said) > maxWords {
		return false
	}
	first, last := said[0], said[len(said)-1]
	switch word := squeeze(folded); {
	case lang.Imperative.Has(first) || lang.Imperative.Has(last):
		return query != "" || numbered || len(said) > 1
	case lang.DestroyVerb.Has(word) || lang.VoteVerb.Has(word) || lang.ChangeVerb.Has(word):
		return query != "" || numbered
	case len(said) == 1:
		return lang.MildVerb.Has(word) && word != "watch" && namesRecord(query)
	case !isVerb(first) && !lang.ButtonVerb.Has(first):
		return false
	}
	rest := said[1:]
	return slices.Equal(rest, []string{"all"}) || lang.CommandPointer.Opens(lang.Join(rest...))
}

// isButton finds links such as "Save job" to /save?job=5: a verb, said twice, and a key to act on.
func isButton(anchor string, segments []string, query string) bool {
	const maxLength, maxWords = 40, 4
	if len(anchor) > maxLength || query == "" && !slices.ContainsFunc(segments, isNumber) {
		return false
	}
	said := words.Split(words.Fold(anchor))
	if len(said) == 0 || len(said) > maxWords || !lang.ButtonVerb.Has(said[0]) {
		return false
	}
	return slices.ContainsFunc(segments, func(segment string) bool {
		name := words.OfIdentifier(strings.TrimSuffix(segment, path.Ext(segment)))
		return len(name) > 0 && len(name) <= 2 && strings.TrimSuffix(name[0], "s") == said[0]
	}) || strings.Contains("&"+strings.ToLower(query), "&"+said[0]+"=")
}

// isCommand reports whether a name is a known command, or is made of a verb and its object.
func isCommand(name string) bool {
	const maxLength = 60
	if len(name) > maxLength {
		return false
	}
	folded := words.Fold(name)
	if lang.LinkCommand.Has(squeeze(folded)) {
		return true
	}
	if spaced := words.SpaceHumps(name); spaced != name {
		folded = words.Fold(spaced)
	}
	var verb, object bool
	for word := range words.SplitSeq(folded) {
		switch {
		case lang.LinkObject.Has(word) && (verb || !isVerb(word)):
			object = true
		case lang.LinkCommand.Has(word), isVerb(word):
			verb = true
		case !lang.CommandFiller.Has(word) && !isNumber(word):
			return false
		}
	}
	return verb && object
}

// namespacedCommand finds a wiki's "Special:UserLogout".
func namespacedCommand(title string) bool {
	_, name, ok := strings.Cut(title, ":")
	return ok && lang.LinkCommand.Has(plain(name))
}

func isVerb(word string) bool { return verbs()[word] }

// verbs are all that may act on an object.
var verbs = sync.OnceValue(func() map[string]bool {
	all := map[string]bool{}
	for _, kind := range []*lang.Concept{lang.DestroyVerb, lang.VoteVerb, lang.ChangeVerb, lang.Imperative, lang.MildVerb} {
		maps.Copy(all, kind.Set())
	}
	return all
})

// plain brings text to the form of the word lists.
func plain(text string) string { return squeeze(words.Fold(text)) }

func unescape(text string) string {
	if strings.IndexByte(text, '%') < 0 {
		return strings.ReplaceAll(text, "+", " ")
	}
	if decoded, err := url.QueryUnescape(text); err == nil {
		return decoded
	}
	return text
}
