package weburl

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// passwordName matches "user[password]", "pwd" and "api_key", but not "passport" or "bypass".
	passwordName = regexp.MustCompile(`(?i)passw|passphrase|passcode|kennwort|contrase|wachtwoord|mot_?de_?passe|l.{1,2}senord|salasana|adgangskode|` +
		`(^|[^a-z])(pass|pw|senha|clave|has.o|heslo|secret|api_?key|access_?token|refresh_?token)\d*($|[^a-z])|pwd$`)
	// keyName matches "key", "subscription-key" and "sig", but not "keyword" or "author".
	keyName = regexp.MustCompile(`(?i)(key|auth|sig|signature|secret|appid|jwt|credentials?|ticket|(^|access|auth)[_-]?code)$`)
	// longCode matches the value of "sesion=a81f0c9e77b24d1c", but not of "cmd=query_engine".
	longCode = regexp.MustCompile(`^[\w+/=.~%-]{16,}$`)
	mixedRun = regexp.MustCompile(`\d[A-Za-z]+\d`)
)

// NamesPassword reports whether a parameter's name is that of a password or a key.
func NamesPassword(name string) bool { return passwordName.MatchString(name) }

// WithoutSecrets leaves out of an address each parameter that may be a password, a token or a session,
// so that it can be shown or handed on.
func WithoutSecrets(address string) string {
	base, query, _ := strings.Cut(Redact(address), "?")
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return pair == "" || NamesPassword(name) || MentionsToken(name) || IsCode(value)
	})
	if len(kept) == 0 {
		return base
	}
	return base + "?" + strings.Join(kept, "&")
}

// IsCredential reports whether a parameter of an address that the caller gave lets its holder in.
// Names such as "key" and "session" have everyday meanings too, so they count only with a long code.
func IsCredential(name, value string) bool {
	lower := strings.ToLower(name)
	switch {
	case value == "", MentionsPosition(name):
		return false
	case NamesPassword(name), strings.HasSuffix(lower, "token"), isSession(name, value):
		return true
	}
	return IsCode(value) && (MentionsToken(name) || keyName.MatchString(name))
}

// IsCode reports whether a value is long and looks random.
func IsCode(value string) bool {
	const shortest = 16 // as in longCode; every link's parameters come here, and few are that long
	return len(value) >= shortest && longCode.MatchString(value) && mixedRun.MatchString(value)
}
