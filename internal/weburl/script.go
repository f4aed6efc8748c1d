package weburl

import (
	"net/url"
	"strings"
)

// A link's address may be a script in place of a web address, as in href="javascript:go(2)".

const scriptScheme = "javascript:"

// IsScript reports whether an address is a script. Its scheme may be in any case, and follow white space.
func IsScript(href string) bool {
	href = strings.TrimSpace(href)
	return len(href) >= len(scriptScheme) && strings.EqualFold(href[:len(scriptScheme)], scriptScheme)
}

// ScriptCode returns the code of an address that is a script, with its percent escapes decoded:
// "javascript:go(%272%27)" has the code "go('2')". ok is false for any other address.
//
// Code with a "%" that begins no escape, such as "go(n % 2)", was never escaped and is returned as it is.
func ScriptCode(href string) (code string, ok bool) {
	if !IsScript(href) {
		return "", false
	}
	code = strings.TrimSpace(href)[len(scriptScheme):]
	if plain, err := url.PathUnescape(code); err == nil {
		return plain, true
	}
	return code, true
}
