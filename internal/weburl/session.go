package weburl

import (
	"slices"
	"strings"
)

// Three questions tell whether a parameter holds a session or a token, by its name. They differ in
// what a mistake costs: a record's ID may lose only what surely is a session, while a store must
// leave out all that might be.

// IsSessionID reports whether a name is one that a web framework gives its session ID.
func IsSessionID(name string) bool {
	switch strings.ToLower(name) {
	case "jsessionid", "phpsessid", "aspsessionid", "cfid", "cftoken", "oscsid", "zenid", "sessionid", "session_id", "sessid":
		return true
	}
	return false
}

// MayBeSessionID reports whether a name stands for a session if its value is long and random.
func MayBeSessionID(name string) bool {
	switch strings.ToLower(name) {
	case "s", "sid", "sess", "session", "sessionkey", "session_key", "session-id", "token":
		return true
	}
	return IsSessionID(name)
}

// MentionsToken reports whether a name so much as suggests a session or a token against forgery.
func MentionsToken(name string) bool {
	name = strings.ToLower(name)
	return name == "sid" || IsSessionID(name) ||
		slices.ContainsFunc([]string{"sess", "token", "csrf", "xsrf", "nonce"}, func(part string) bool { return strings.Contains(name, part) })
}

// MentionsPosition reports whether a name suggests a place in an answer. A "pageToken" is then no secret.
func MentionsPosition(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"page", "next", "cursor", "continu"}, func(part string) bool { return strings.Contains(name, part) })
}
