package weburl

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// cookielessSession matches the "/(S(x1))" that ASP.NET puts in a path.
var cookielessSession = regexp.MustCompile(`/\((?:[A-Z]\([\w-]+\))*[SF]\([\w-]{20,}\)(?:[A-Z]\([\w-]+\))*\)`)

// WithoutSessions takes the session IDs out of the addresses in a text, which may be JSON. A link must
// still lead to its record, so a parameter with a doubtful name, such as "sid" or "token", goes only
// if cookieName knows its value. One with any other name goes if it is a code that repeats a cookie in
// name and value. The value alone is not enough, since a cookie may hold the last record viewed.
func WithoutSessions(text string, cookieName func(value string) string) string {
	if strings.Contains(text, "/(") {
		text = cookielessSession.ReplaceAllString(text, "")
	}
	// From the end, so that a cut moves nothing that is still to be looked at.
	for equals := strings.LastIndexByte(text, '='); equals >= 0; equals = strings.LastIndexByte(text[:equals], '=') {
		before := strings.TrimRightFunc(text[:equals], isNameRune)
		if strings.HasSuffix(before, `\`) && strings.HasPrefix(text[len(before):], jsonAmpersand[1:]) {
			before = text[:len(before)-1+len(jsonAmpersand)]
		}
		separator := slices.IndexFunc(separators, func(s string) bool { return strings.HasSuffix(before, s) })
		if separator < 0 {
			continue
		}
		name, value := text[len(before):equals], valueAt(text[equals+1:], separators[separator])
		if isSession(name, value) || repeatsCookie(name, value, cookieName) {
			equals = len(before) - len(separators[separator])
			text = text[:equals] + rejoin(separators[separator], text[len(before)+len(name)+1+len(value):])
		}
	}
	return text
}

func repeatsCookie(name, value string, cookieName func(value string) string) bool {
	if MayBeSessionID(name) || MentionsToken(name) {
		return cookieName(value) != ""
	}
	return name != "" && IsCode(value) && strings.EqualFold(cookieName(value), name)
}

const jsonAmpersand = `\u0026`

// separators are what a parameter comes after.
var separators = []string{"?", "&", ";", jsonAmpersand}

func isNameRune(r rune) bool {
	return strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789_-", unicode.ToLower(r))
}

// valueAt is the value with which a text begins, without the punctuation of a sentence around its address.
func valueAt(text, separator string) string {
	ends := "&;#?\"'<>\\ \t\n"
	if separator == ";" { // it is in a path
		ends += "/"
	}
	if end := strings.IndexAny(text, ends); end >= 0 {
		text = text[:end]
	}
	return strings.TrimRight(text, ":,.)")
}

// rejoin returns what follows a parameter that is cut. If that began the query, the next one now does.
func rejoin(separator, rest string) string {
	for _, next := range separators[1:] {
		if after, ok := strings.CutPrefix(rest, next); ok && separator == "?" {
			return "?" + after
		}
	}
	return rest
}

// isSession reports whether a parameter surely holds a visitor's session. A parliament or a conference
// has sessions too, so a name with that word in it needs a value that nobody would type.
func isSession(name, value string) bool {
	if strings.HasPrefix(strings.ToLower(name), "sess") {
		return MayBeSessionID(name) && IsCode(value) && !uuid.MatchString(value)
	}
	return IsSessionID(name)
}

// uuid matches an ID of the kind that databases give their rows.
var uuid = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)
