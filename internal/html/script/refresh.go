package script

import (
	"bytes"
	"regexp"
	"strings"
	"time"
)

// A slow search may answer with a page that says to wait, and whose script then loads the results. This file
// finds such a script by patterns, without parsing the page.

var (
	// shortScript finds an inline script that is short enough to do just one thing, or a handler for the page's loading.
	shortScript = regexp.MustCompile(`(?is)<script[^>]*>([^<]{10,500})</script|<body[^>]*\sonload="([^"]*)"`)
	// navigation finds location.reload(), location.href = '/next' or location.replace('/next')
	navigation = regexp.MustCompile(`location\.reload\(|location(?:\.href\s*=|\s*=|\.replace\(|\.assign\()\s*\\?['"]([^'"\\]+)\\?['"]\s*(?:[;})"'\n,]|$)`)
	// timer finds the delay in setTimeout(..., 5000).
	timer = regexp.MustCompile(`(?s)set(?:Timeout|Interval)\(.*,\s*(\d+)\s*\)`)
	// unsure finds what makes code depend on a condition, a visitor or a request.
	unsure = regexp.MustCompile(`(?i)\bif\b|&&|click|change|submit|key|mouse|resize|ajax|fetch|then\(|confirm`)
)

// Refresh finds a script that does nothing but load an address, at once or after a while. ref is empty
// if that is the page's own.
func Refresh(page []byte) (ref string, after time.Duration, ok bool) {
	const maxPage = 64 << 10 // a page that only says to wait is small
	if len(page) > maxPage || !bytes.Contains(page, []byte("location")) {
		return "", 0, false
	}
	for _, found := range shortScript.FindAllSubmatch(page, -1) {
		code := string(found[1]) + string(found[2])
		move := navigation.FindStringSubmatch(code)
		if move == nil || unsure.MatchString(strings.Replace(code, move[0], "", 1)) {
			continue
		}
		if delay := timer.FindStringSubmatch(code); delay != nil {
			after, err := time.ParseDuration(delay[1] + "ms")
			return move[1], after, err == nil
		}
		if !strings.Contains(code, "{") { // Otherwise it is in a function, which perhaps nothing calls.
			return move[1], 0, true
		}
	}
	return "", 0, false
}
