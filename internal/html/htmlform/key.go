package htmlform

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file gives a form an identity that holds across a site's pages, and across visits. Keys are
// stored, so what goes into them must not change.

// Key is the same for one form wherever on a site it appears, whatever its tokens hold. It covers
// the method, the action without session ids, the visible fields' names, and the parameters that
// choose what is searched.
func Key(m *Form, target Target) string {
	action, method := weburl.Split(target.Action), MethodOf(target.Method)
	path := sessionInPath.ReplaceAllString(action.Path, "")
	isOnEveryPage := followsPage(m, target.Page, path)
	if isOnEveryPage {
		path = ""
	}
	var parts []string
	if method == MethodPost { // a GET does not send its action's query
		for pair := range strings.SplitSeq(action.Query, "&") {
			if name, value, _ := strings.Cut(pair, "="); IsRoute(name, value) || !isOnEveryPage && isStable(name, value) {
				parts = append(parts, "?"+pair)
			}
		}
	}
	for _, c := range m.InFocus {
		switch {
		case !c.IsField(), m.outlying[c]:
		case c.unseen && c.IsBox() && LooksRandom(c.Name): // A trap for robots has another name each time.
		case c.IsFillable():
			parts = append(parts, c.Name)
		case IsRoute(c.Name, c.Value):
			parts = append(parts, "?"+c.Name+"="+c.Value)
		}
	}
	slices.Sort(parts)
	where := []string{method, strings.TrimPrefix(action.Host, "www."), action.Port, path}
	sum := sha256.Sum256([]byte(strings.Join(append(where, slices.Compact(parts)...), "\x00")))
	return hex.EncodeToString(sum[:8])
}

// followsPage reports whether a form that is sent to path is one that posts back to whichever page shows it.
func followsPage(m *Form, page, path string) bool {
	if sessionInPath.ReplaceAllString(weburl.Split(page).Path, "") != path {
		return false
	}
	if m.Wraps {
		return true
	}
	if lang.Search.In(lang.TermsOf(path)) {
		return false // A form on a search page belongs to that page.
	}
	// So does one that spells out the address of the section it heads. A record or an "About" page is no section.
	return m.NoAction || itemPath.MatchString(path) || lang.InfoPage.In(lang.TermsOf(lastSegment(path)))
}

func lastSegment(path string) string {
	path = strings.TrimRight(path, "/")
	return path[strings.LastIndexByte(path, '/')+1:]
}

var (
	sessionInPath = regexp.MustCompile(`(?i);[^/]*|/\((?:[a-z]\(\w+\))+\)|/[0-9a-f]{24,}\b`)
	itemPath      = regexp.MustCompile(`/\d+/?$|\d\.\w+$`)
)

// IsRoute reports whether a parameter chooses a part of a site that has one address, as "module=library" does.
func IsRoute(name, value string) bool {
	return lang.FormRouteParameter.Has(strings.ToLower(name)) && isStable(name, value)
}

// isStable reports whether a parameter is likely to be the same on the next visit.
func isStable(name, value string) bool {
	if !words.HasWord(name) || weburl.MentionsToken(name) {
		return false
	}
	return !lang.VolatileParameter.In(lang.TermsOf(name)) && !LooksRandom(value)
}

// LooksRandom reports whether text is a token or a clock's reading.
func LooksRandom(text string) bool {
	const clockDigits, tokenLength, tokenRuns = 9, 10, 5
	digits := 0
	for _, r := range text {
		if '0' <= r && r <= '9' {
			digits++
		}
	}
	if digits >= clockDigits {
		return true
	}
	// In a token, letters and digits keep changing places.
	return digits > 0 && len(text) >= tokenLength && len(lang.TermsOf(text).Words()) >= tokenRuns
}
