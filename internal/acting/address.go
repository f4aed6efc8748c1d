package acting

import (
	"path"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file finds a command in an address. A verb alone seldom is one, since /buy and /wiki/Delete_key
// are pages to read. It counts when it has something to act on, as in /posts/12/delete.

// Address reports whether asking for a URL may change something on the site.
func Address(url string) bool { return Link(url, "") }

// address is the path and the query of a URL.
type address struct {
	segments []string // of the path, unescaped
	query    string
}

func readAddress(url string) address {
	parts := weburl.Split(url)
	return address{strings.Split(weburl.UnescapeQuery(strings.Trim(parts.Path, "/")), "/"), parts.Query}
}

// hasDigit reports whether the path holds what may be a record's number, such as 12 or K-1000.
func (a address) hasDigit() bool { return slices.ContainsFunc(a.segments, weburl.SegmentHasDigit) }

// hasArgument reports whether the address names anything that a verb could act on.
func (a address) hasArgument() bool { return a.query != "" || a.hasDigit() }

// isInReferenceWork holds under such directories as /wiki/, where any word may be an entry's title.
func (a address) isInReferenceWork() bool {
	directories := a.segments[:len(a.segments)-1]
	return slices.ContainsFunc(directories, func(name string) bool { return lang.ReferenceDirectory.Has(strings.ToLower(name)) })
}

func queryActs(query string) bool {
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' || r == ';' }) {
		name, value, _ := strings.Cut(pair, "=")
		if parameterActs(weburl.UnescapeQuery(name), weburl.UnescapeQuery(value)) {
			return true
		}
	}
	return false
}

func parameterActs(name, value string) bool {
	switch key := plain(name); {
	case lang.ProofParameter.Has(key): // _wpnonce=1f3a
		return true
	case lang.DestroyVerb.Has(key), lang.VoteVerb.Has(key), isCommandName(name): // del=12, add-to-cart=5
		return true
	case isWikiCommand(value): // title=Special:UserLogout
		return true
	case (lang.ChangeVerb.Has(key) || lang.Imperative.Has(key)) && words.IsNumber(value): // hide=5
		return true
	case lang.PathParameter.Has(key) && pathActs(strings.Split(value, "/"), ""): // route=checkout/cart/add
		return true
	case lang.ActionParameter.Has(key): // action=edit
		return isCommandName(value) || slices.ContainsFunc(words.OfIdentifier(value), isVerb)
	}
	return false
}

// pathActs finds a command, or a verb with something to act on.
func pathActs(segments []string, query string) bool {
	for i, segment := range segments {
		segment, _, _ = strings.Cut(segment, ";")
		name := withoutExtension(segment)
		if isCommandName(name) {
			return true
		}
		v := pathVerb{written: name, verb: plain(name), query: query}
		if !isVerb(v.verb) {
			continue
		}
		if i > 0 {
			v.before = segments[i-1]
		}
		if i+1 < len(segments) {
			v.after = segments[i+1]
		}
		if v.acts() {
			return true
		}
	}
	return false
}

// pathVerb is a segment of a path that is a verb, with what stands around it.
type pathVerb struct {
	written, verb string // as the path has it, and as the word lists do
	before, after string // the neighbouring segments, or empty
	query         string
}

func (v pathVerb) acts() bool {
	if lang.VoteVerb.Has(v.verb) && (words.IsYear(v.before) || words.IsYear(v.after)) {
		return false // /vote/2020 is about an election.
	}
	if lang.LinkObject.Has(words.Squeeze(v.before)) || lang.LinkObject.Has(words.Squeeze(v.after)) {
		return true // /cart/add
	}
	return v.followsRecord() || v.takesArgument()
}

// followsRecord holds for /posts/12/delete and /posts/my-first-post/delete. The verb must be written
// as one word, since one with a hyphen in it may be a title that only spells a verb once it is joined.
func (v pathVerb) followsRecord() bool {
	isRecord := weburl.SegmentHasDigit(v.before) || strings.Contains(v.before, "-")
	return v.after == "" && isRecord && words.Fold(v.written) == v.verb
}

// takesArgument holds for /delete/12 and /delete.php?id=3.
func (v pathVerb) takesArgument() bool {
	isMild := lang.MildVerb.Has(v.verb)
	switch {
	case !isMild && v.after == "":
		return v.query != ""
	case !isMild:
		return words.IsNumber(v.after) || weburl.LooksRandom(v.after)
	case v.verb == "watch", v.verb == "place":
		return false // /watch?id=5 shows a film, and /place/12 a place.
	case v.after == "":
		return namesRecord(v.query) // /buy?page=2 is a list.
	}
	return words.IsNumber(v.after) && !words.IsYear(v.after)
}

// namesRecord reports whether a query gives a record's number, as "item_id=5" does and "page=2" does not.
func namesRecord(query string) bool {
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(strings.ToLower(pair), "=")
		if !words.IsNumber(value) {
			continue
		}
		if strings.HasSuffix(name, "id") || lang.LinkObject.Has(name) {
			return true
		}
		if isAlone := pair == query; isAlone && !lang.PagingParameter.Has(name) {
			return true
		}
	}
	return false
}

// isCommandName reports whether a name is a known command, such as "logout", or is made of a verb and
// its object, such as "deleteItem".
func isCommandName(name string) bool {
	const maxLength = 60
	if len(name) > maxLength {
		return false
	}
	folded := words.Fold(name)
	if lang.LinkCommand.Has(words.Squeeze(folded)) {
		return true
	}
	if spaced := words.SpaceHumps(name); spaced != name {
		folded = words.Fold(spaced)
	}
	var hasVerb, hasObject bool
	for word := range words.SplitSeq(folded) {
		switch {
		case lang.LinkObject.Has(word) && (hasVerb || !isVerb(word)): // A word that may be either is the verb if it comes first.
			hasObject = true
		case lang.LinkCommand.Has(word), isVerb(word):
			hasVerb = true
		case !lang.CommandFiller.Has(word) && !words.IsNumber(word):
			return false // Any other word makes it a title.
		}
	}
	return hasVerb && hasObject
}

// isWikiCommand finds a command in a wiki's namespace, such as "Special:UserLogout".
func isWikiCommand(title string) bool {
	_, name, ok := strings.Cut(title, ":")
	return ok && lang.LinkCommand.Has(plain(name))
}

// plain brings text to the form of the word lists.
func plain(text string) string { return words.Squeeze(words.Fold(text)) }

func withoutExtension(segment string) string { return strings.TrimSuffix(segment, path.Ext(segment)) }
