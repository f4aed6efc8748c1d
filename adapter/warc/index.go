package warc

// Which recorded exchange answers a request. Method, address and body decide; headers do not. One
// request may have had several answers, such as "?page=2" on a site that keeps the query in its
// session, so the index follows each host's exchanges in the order of the recording.

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// digest stands for a request, so that the index holds neither addresses nor bodies.
type digest [16]byte

// signature identifies a request.
type signature struct {
	host     string
	post     bool
	hasQuery bool
	exact    digest
	// loose leaves out what differs from one session to the next. By it a replay, which is one
	// session, gets the answers that a resumed crawl had in its second.
	loose digest
}

// sessionName matches "csrfmiddlewaretoken", "search_formToken" and jQuery's "_", but not a
// bare "token", which may say what page is wanted.
var sessionName = regexp.MustCompile(`(?i)[cx]srf|nonce|verification|authenticity|(form|request|security)_?token|^_token$|^_$`)

func dropSession(name, value string) string {
	if weburl.IsSessionID(name) || sessionName.MatchString(name) && !weburl.MentionsPosition(name) {
		return ""
	}
	return value
}

// sign takes an address and a body that are free of passwords.
func sign(method, address, contentType string, body []byte) signature {
	if _, parameters, _ := mime.ParseMediaType(contentType); parameters["boundary"] != "" { // browsers make it up
		body = bytes.ReplaceAll(body, []byte("--"+parameters["boundary"]), []byte("--"))
	}
	sum := func(address string, body []byte) digest {
		full := sha256.Sum256(fmt.Appendf(nil, "%s %s\n%s", method, address, body))
		return digest(full[:len(digest{})])
	}
	return signature{
		host: weburl.Split(address).Origin(), post: method == http.MethodPost, hasQuery: strings.Contains(address, "?"),
		exact: sum(address, body), loose: sum(rewriteQuery(address, dropSession), rewriteBody(contentType, body, dropSession)),
	}
}

// entry is an exchange of the recording.
type entry struct {
	request, outcome int64 // the records' offsets
	at               time.Time
	exact            digest
	after            digest // the host's latest POST before it, which may have set what the session shows
	used             bool
}

// place is how far a host's exchanges have come.
type place struct {
	offset int64
	after  digest
}

// index is not safe for concurrent use.
type index struct {
	entries map[digest][]*entry // by loose digest, in the order of the file
	places  map[string]place
}

func newIndex() *index { return &index{entries: map[digest][]*entry{}, places: map[string]place{}} }

func (x *index) add(s signature, e entry) {
	e.exact, e.after = s.exact, x.places[s.host].after
	x.entries[s.loose] = append(x.entries[s.loose], &e)
	x.advance(s, e.request)
}

func (x *index) advance(s signature, offset int64) {
	p := place{offset, x.places[s.host].after}
	if s.post {
		p.after = s.loose
	}
	x.places[strings.Clone(s.host)] = p
}

// rewind goes back to the start, once all entries are added.
func (x *index) rewind() { clear(x.places) }

// take returns the entry that answers a request, or nil. Of several it is the next in the recording,
// else the first that is unused, else the last.
func (x *index) take(s signature) *entry {
	here := x.places[s.host]
	all := x.entries[s.loose]
	found := filter(all, func(e *entry) bool { return e.after == here.after })
	if len(found) == 0 && !followsSession(s, all) {
		found = all
	}
	if len(found) == 0 {
		return nil
	}
	if exact := filter(found, func(e *entry) bool { return e.exact == s.exact }); len(exact) > 0 {
		found = exact
	}
	i := slices.IndexFunc(found, func(e *entry) bool { return !e.used && e.request > here.offset })
	if i < 0 {
		i = slices.IndexFunc(found, func(e *entry) bool { return !e.used })
	}
	if i < 0 {
		i = len(found) - 1
	}
	found[i].used = true
	x.advance(s, found[i].request)
	return found[i]
}

// followsSession reports whether a page may show whichever search was posted last, so that its
// answer after one search must not be passed off as that after another.
func followsSession(s signature, all []*entry) bool {
	if s.post || slices.ContainsFunc(all, func(e *entry) bool { return e.after == digest{} }) {
		return false
	}
	return s.hasQuery || slices.ContainsFunc(all, func(e *entry) bool { return e.after != all[0].after })
}

func filter(entries []*entry, keep func(*entry) bool) []*entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return !keep(e) })
}
