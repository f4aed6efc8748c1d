package formmodel

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Key is the same for one form wherever on a site it appears, whatever its tokens hold. It covers
// the method, the action without session ids, the visible fields' names, and the parameters that
// choose what is searched.
func (f *Form) Key() string {
	m := f.source()
	action := weburl.Split(f.Action)
	path := sessionInPath.ReplaceAllString(action.Path, "")
	roams := f.followsPage(m, path)
	if roams {
		path = ""
	}
	var parts []string
	if methodOf(f.Method) == methodPost { // a GET does not send its action's query
		for pair := range strings.SplitSeq(action.Query, "&") {
			if name, value, _ := strings.Cut(pair, "="); isRoute(name, value) || !roams && isStable(name, value) {
				parts = append(parts, "?"+pair)
			}
		}
	}
	for _, c := range m.inFocus {
		switch {
		case !c.isField(), m.outlying[c], c.unseen && c.isBox() && looksRandom(c.name):
		case c.fillable():
			parts = append(parts, c.name)
		case isRoute(c.name, c.value):
			parts = append(parts, "?"+c.name+"="+c.value)
		}
	}
	slices.Sort(parts)
	where := []string{methodOf(f.Method), strings.TrimPrefix(action.Host, "www."), action.Port, path}
	sum := sha256.Sum256([]byte(strings.Join(append(where, slices.Compact(parts)...), "\x00")))
	return hex.EncodeToString(sum[:8])
}

// followsPage reports whether the form is one that posts back to whichever page shows it. A form on
// a search page, or one that spells out the address of the section it heads, belongs to that address.
func (f *Form) followsPage(m *markup, path string) bool {
	if sessionInPath.ReplaceAllString(weburl.Split(f.Page).Path, "") != path {
		return false
	}
	if m.wraps {
		return true
	}
	return !lang.Search.In(termsOf(path)) && (m.noAction || itemPath.MatchString(path) || lang.InfoPage.In(termsOf(lastSegment(path))))
}

func lastSegment(path string) string {
	path = strings.TrimRight(path, "/")
	return path[strings.LastIndexByte(path, '/')+1:]
}

var (
	sessionInPath = regexp.MustCompile(`(?i);[^/]*|/\((?:[a-z]\(\w+\))+\)|/[0-9a-f]{24,}\b`)
	itemPath      = regexp.MustCompile(`/\d+/?$|\d\.\w+$`)
)

func isRoute(name, value string) bool {
	return lang.FormRouteParameter.Has(strings.ToLower(name)) && isStable(name, value)
}

func isStable(name, value string) bool {
	return hasWord(name) && !weburl.MentionsToken(name) && !lang.VolatileParameter.In(termsOf(name)) && !looksRandom(value)
}

// looksRandom reports whether text is a token or a clock's reading.
func looksRandom(text string) bool {
	digits := 0
	for _, r := range text {
		if '0' <= r && r <= '9' {
			digits++
		}
	}
	return digits >= 9 || digits > 0 && len(text) >= 10 && len(termsOf(text).Words()) >= 5
}
