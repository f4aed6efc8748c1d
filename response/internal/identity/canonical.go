package identity

import (
	"iter"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file spells a record's address in one way, so that links which differ only in a session, a tracking parameter
// or the order of their parameters give one ID.

// pathSession matches the parts of a path that say how a visitor came to a record, and not which record it is.
var pathSession = regexp.MustCompile(`(?i);(?:jsessionid|phpsessid|sid|sessionid)=[^/]*|/\([a-z]\([a-z0-9]{20,}\)\)|/ref=[^/]*$`)

// minSessionID is the length from which a value under a name such as "s" is a session, not a key.
const minSessionID = 24

// A link is a record's address, less what is known by name to belong to the visit.
type link struct {
	host, path, fragment string
	title                string      // of the record
	keys                 []parameter // that may name the record
	context              []parameter // that mostly describe the search; they count only if nothing else names the record
	needsTitle           bool        // a parameter was dropped on a guess, so the title is added to keep records apart
}

type parameter struct{ name, value string }

// Canonical spells a record's address in one way.
func Canonical(address, title string) string { return readLink(address, title).String() }

// readLink parses the address of a record with this title. A link through a click counter is read as its target.
func readLink(address, title string) link {
	u := weburl.Split(address)
	if strings.ContainsAny(u.Path, ";(=") {
		u.Path = pathSession.ReplaceAllString(u.Path, "")
	}
	l := link{host: strings.TrimPrefix(u.Host, "www.") + ":" + u.Port, path: u.Path, title: title}
	for p := range parameters(u.Query) {
		lower := strings.ToLower(p.name)
		if lang.TargetParameter.Has(lower) && strings.HasPrefix(p.value, "http") && lang.ClickCounter.Has(weburl.LastSegment(u.Path)) {
			if target, err := weburl.Resolve("", p.value); err == nil && len(target) < len(address) && !strings.Contains(target[4:], "http") {
				return readLink(target, title)
			}
		}
		switch {
		case p.value == "" || belongsToVisit(lower):
		case weburl.MayBeSessionID(lower) && len(p.value) >= minSessionID:
		case lang.ContextParameter.Has(lower):
			l.context = append(l.context, p)
		default:
			l.keys = append(l.keys, p)
		}
	}
	if !strings.HasPrefix(u.Fragment, "search=") {
		l.fragment, _, _ = strings.Cut(u.Fragment, ":~:") // a text fragment highlights the query
	}
	return l
}

// belongsToVisit reports whether a parameter's name, in lower case, is that of a session or of tracking.
func belongsToVisit(name string) bool {
	return lang.VisitParameter.Has(name) || weburl.IsSessionID(name) || strings.HasPrefix(name, "utm_")
}

// parameters reads a query string. A word without "=", as in "?oak", is a value with no name.
func parameters(query string) iter.Seq[parameter] {
	return func(yield func(parameter) bool) {
		for pair := range strings.SplitSeq(query, "&") {
			name, value, named := strings.Cut(pair, "=")
			if !named {
				name, value = "", name
			}
			if pair != "" && !yield(parameter{unescape(name, url.QueryUnescape), unescape(value, url.QueryUnescape)}) {
				return
			}
		}
	}
}

// String is the text that a link's ID is the digest of.
func (l link) String() string {
	keys := l.keys
	if len(keys) == 0 && len(l.context) > 0 && !namesRecord(l.path, l.title) {
		keys = l.context
	}
	parts := append(make([]string, 0, 4+len(keys)), l.host, unescape(l.path, url.PathUnescape), l.fragment)
	for _, p := range keys {
		parts = append(parts, p.name+"="+p.value)
	}
	slices.Sort(parts[3:])
	if l.needsTitle {
		parts = append(parts, l.title)
	}
	return strings.Join(parts, "\x00")
}

// namesRecord guesses whether a path is a record's own, like /books/12 or one that spells its title,
// and not a script's.
func namesRecord(path, title string) bool {
	path = strings.Trim(path, "/")
	for _, script := range []string{".php", ".asp", ".aspx", ".jsp", ".cgi", ".cfm", ".do", ".pl"} {
		if strings.HasSuffix(path, script) {
			return false
		}
	}
	last := weburl.LastSegment(path)
	if strings.ContainsAny(last, "-_0123456789") || strings.HasSuffix(last, ".html") {
		return true
	}
	return last != "" && strings.EqualFold(unescape(last, url.PathUnescape), title)
}

func unescape(text string, decode func(string) (string, error)) string {
	if plain, err := decode(text); err == nil {
		return plain
	}
	return text
}
