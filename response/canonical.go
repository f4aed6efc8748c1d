package response

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/internal/words"
)

// Parameters that say how a visitor came to a record, not which record it is.
var (
	visitParameters = words.Set(`jsessionid phpsessid sessionid session_id sessid aspsessionid cfid cftoken oscsid zenid
		gclid fbclid msclkid yclid mc_cid mc_eid _ga ved usg ei sa spm trk tracking trackingid click_id clickid
		highlight hilit hilite hl searchterm searchterms search_id searchid queryid query_id rank pos position
		referrer referer ref_ returnurl return_to returnto backurl csrf csrf_token _token _pos _sid _ss`)
	// These may also be a record's key, so they are dropped only beside one.
	contextParameters = words.Set(`q query search keyword keywords terms ref from source src sr sort order offset start index idx qid session`)
	// These hold a session if their value is long and random.
	sessionParameters = words.Set(`s sid sess session token`)
	// These hold the true address in a link that counts clicks.
	targetParameters = words.Set(`url u q uddg target dest to goto redirect`)

	clickCounters = words.Set(`url l r link click redirect redir out go goto track away`)

	pathSession = regexp.MustCompile(`(?i);(?:jsessionid|phpsessid|sid|sessionid)=[^/]*|/\([a-z]\([a-z0-9]{20,}\)\)|/ref=[^/]*$`)
)

// canonical spells a record's address in one way. echo reports the parameters that only repeat
// the search, and may be nil.
func canonical(address, title string, echo func(name, value string) bool) string {
	u := weburl.Split(address)
	if strings.ContainsAny(u.Path, ";(=") {
		u.Path = pathSession.ReplaceAllString(u.Path, "")
	}
	var keys, context []string
	for pair := range strings.SplitSeq(u.Query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		name, value = unescape(name, url.QueryUnescape), unescape(value, url.QueryUnescape)
		lower := strings.ToLower(name)
		if targetParameters[lower] && strings.HasPrefix(value, "http") && clickCounters[lastSegment(u.Path)] {
			if target, err := weburl.Resolve("", value); err == nil && len(target) < len(address) && !strings.Contains(target[4:], "http") {
				return canonical(target, title, nil)
			}
		}
		switch {
		case value == "" && pair != name || pair == "" || visitParameters[lower] || strings.HasPrefix(lower, "utm_"):
		case sessionParameters[lower] && len(value) >= 24:
		case contextParameters[lower] || echo != nil && echo(name, value):
			context = append(context, name+"="+value)
		default:
			keys = append(keys, name+"="+value)
		}
	}
	if len(keys) == 0 && !namesRecord(u.Path, title) {
		keys = context
	}
	slices.Sort(keys)
	fragment, _, _ := strings.Cut(u.Fragment, ":~:") // a text fragment highlights the query
	if strings.HasPrefix(fragment, "search=") {
		fragment = ""
	}
	host := strings.TrimPrefix(u.Host, "www.") + ":" + u.Port
	return strings.Join(append([]string{host, unescape(u.Path, url.PathUnescape), fragment}, keys...), "\x00")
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
	last := lastSegment(path)
	return strings.ContainsAny(last, "-_0123456789") || strings.HasSuffix(last, ".html") ||
		last != "" && strings.EqualFold(unescape(last, url.PathUnescape), title)
}

func lastSegment(path string) string {
	path = strings.TrimRight(path, "/")
	return path[strings.LastIndexByte(path, '/')+1:]
}

func unescape(text string, decode func(string) (string, error)) string {
	if plain, err := decode(text); err == nil {
		return plain
	}
	return text
}
