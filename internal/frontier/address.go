package frontier

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// address is a URL without its noise: the parts that change while the page stays the same. It
// serves to compare URLs, and is never requested.
type address struct {
	origin, path string
	params       []param // sorted
	canonical    string  // the three together
	noisy        bool    // something was left out
}

type param struct{ name, value string }

// parseAddress reads a URL that was found on the page from, which may be empty.
func parseAddress(url, from string) address {
	parts := weburl.Split(url)
	a := address{origin: parts.Origin(), path: withoutSession(parts.Path, from), canonical: url}
	a.noisy = a.path != parts.Path
	if parts.Query == "" && !a.noisy {
		return a
	}
	for pair := range strings.SplitSeq(parts.Query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if p := (param{name, value}); p.isNoise() {
			a.noisy = true
		} else if pair != "" {
			a.params = append(a.params, p)
		}
	}
	slices.SortFunc(a.params, func(p, q param) int {
		return cmp.Or(strings.Compare(p.name, q.name), strings.Compare(p.value, q.value))
	})
	a.params = slices.Compact(a.params)

	text := append(append(make([]byte, 0, 256), a.origin...), a.path...)
	separator := byte('?')
	for _, p := range a.params {
		text = append(append(append(append(text, separator), p.name...), '='), p.value...)
		separator = '&'
	}
	a.canonical = string(text)
	return a
}

func (p param) isNoise() bool {
	name := words.Squeeze(p.name)
	return lang.NoiseParameter.Has(name) || weburl.IsSessionID(name) || strings.HasPrefix(p.name, "utm_") ||
		weburl.MayBeSessionID(name) && weburl.LooksRandom(p.value) ||
		lang.LayoutParameter.Has(name) && lang.LayoutValue.Has(strings.ToLower(p.value))
}

// withoutSession takes session ids out of a path: ";jsessionid=ID", "/(S(ID))/", "/sid/ID/", and a
// token as first directory where the linking page has one too.
func withoutSession(path, from string) string {
	if before, after, ok := strings.Cut(path, ";"); ok {
		if name, value, _ := strings.Cut(after, "="); (param{name, value}).isNoise() {
			path = before
		}
	}
	previous := ""
	for segment := range strings.SplitSeq(path, "/") {
		cookieless := strings.HasPrefix(segment, "(") && strings.HasSuffix(segment, "))")
		if cookieless || weburl.LooksRandom(segment) && (len(previous) > 1 && weburl.MayBeSessionID(words.Squeeze(previous)) ||
			startsWithToken(path) && startsWithToken(weburl.Split(from).Path)) {
			return strings.Replace(path, "/"+segment, "", 1)
		}
		previous = segment
	}
	return path
}

func startsWithToken(path string) bool {
	first, _, isDir := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return isDir && weburl.LooksRandom(first)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// anyID stands for a path segment that is one of many. No real segment holds it.
const anyID = "#"

// generalize replaces a segment that has a digit by anyID.
func generalize(segment string) string {
	if weburl.SegmentHasDigit(segment) {
		return anyID
	}
	return segment
}

// listName is the parameter's name without an index: "f" for "f[0]".
func (p param) listName() string {
	name, _, _ := strings.Cut(p.name, "[")
	name, _, _ = strings.Cut(name, "%5B")
	return name
}

func paramNames(params []param) string {
	var names strings.Builder
	for _, p := range params {
		names.WriteString(p.listName())
		names.WriteByte('&')
	}
	return names.String()
}
