package copied

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

const (
	maxHARBytes = 128 << 20
	maxEntries  = 20_000
)

// HAR makes a recipe of the call that lists records in a HAR file of at most 128 MiB. The notes name the
// other calls that do. Where the file shows that a token came from the page, a cookie or an earlier
// call, the recipe has that place.
func HAR(in io.Reader) (_ *recipe.Recipe, notes []string, _ error) {
	exchanges, err := readHAR(in)
	if err != nil {
		return nil, nil, err
	}
	found, err := listings(exchanges)
	if err != nil {
		return nil, nil, err
	}
	best := found[0]
	d, err := draftOf(best.request, func(token string) (recipe.Value, bool) { return trace(token, best.request, exchanges[:best.index]) })
	if err != nil {
		return nil, nil, err
	}
	const maxNamed = 10
	for _, other := range found[1:min(len(found), 1+maxNamed)] {
		d.note("Another candidate: %s, with %d records. For that one, use \"Copy as cURL\" on it.", other.name(), other.records)
	}
	return d.recipe, d.notes, nil
}

// exchange is a request with its answer.
type exchange struct {
	request
	status     int
	answer     api.Document
	answerHead http.Header
}

// name leaves out the query, which may hold a key.
func (r request) name() string {
	address, _, _ := strings.Cut(r.url, "?")
	return r.method + " " + sessionsPath.ReplaceAllString(weburl.Redact(address), "")
}

type harPairs []struct{ Name, Value string }

func (pairs harPairs) header() http.Header {
	header := http.Header{}
	for _, pair := range pairs {
		header.Add(pair.Name, pair.Value)
	}
	return header
}

type harEntry struct {
	Request struct {
		Method, URL      string
		Headers, Cookies harPairs
		PostData         struct {
			MimeType, Text string
			Params         harPairs
		}
	}
	Response struct {
		Status  int
		Headers harPairs
		Content struct{ MimeType, Text, Encoding string }
	}
}

func readHAR(in io.Reader) ([]exchange, error) {
	data, err := readText(in, maxHARBytes, "a HAR file")
	if err != nil {
		return nil, err
	}
	var file struct {
		Log struct{ Entries []json.RawMessage }
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("it is not a HAR file, or it is cut off: %w", err)
	}
	switch count := len(file.Log.Entries); {
	case count == 0:
		return nil, errors.New("it has no requests under log.entries: open the developer tools, search, and then save the HAR file")
	case count > maxEntries:
		return nil, fmt.Errorf("it has more than %d requests: clear the list, search once, and save it again", maxEntries)
	}
	var exchanges []exchange
	for i, raw := range file.Log.Entries {
		var entry harEntry
		if err := json.Unmarshal(raw, &entry); err != nil {
			return nil, fmt.Errorf("its request number %d is not as a HAR file has one: %w", i+1, err)
		}
		exchanges = append(exchanges, entry.exchange())
	}
	return exchanges, nil
}

func (e harEntry) exchange() exchange {
	sent, content := e.Request.PostData, e.Response.Content
	x := exchange{
		request: request{method: strings.ToUpper(e.Request.Method), url: e.Request.URL, header: e.Request.Headers.header(), body: sent.Text},
		status:  e.Response.Status, answerHead: e.Response.Headers.header(),
	}
	if sent.MimeType != "" {
		x.header.Set("Content-Type", sent.MimeType)
	}
	if x.body == "" {
		var pairs []string
		for _, p := range sent.Params {
			pairs = append(pairs, url.QueryEscape(p.Name)+"="+url.QueryEscape(p.Value))
		}
		x.body = strings.Join(pairs, "&")
	}
	if x.header.Get("Cookie") == "" {
		for _, cookie := range e.Request.Cookies {
			x.header.Add("Cookie", cookie.Name+"="+cookie.Value)
		}
	}
	media, _, _ := strings.Cut(content.MimeType, ";")
	x.answer = api.Document{URL: x.url, ContentType: media + "; charset=utf-8", Body: []byte(content.Text)} // the browser has decoded it
	if content.Encoding == "base64" {
		x.answer.ContentType = content.MimeType
		x.answer.Body, _ = base64.StdEncoding.DecodeString(content.Text) // a damaged answer lists no records
	}
	x.answerHead.Set("Content-Type", x.answer.ContentType)
	return x
}

// trace looks for a request's token in its page and its cookies, and then in the answers before it.
func trace(token string, r request, earlier []exchange) (recipe.Value, bool) {
	isPage := func(x exchange) bool { return x.method == http.MethodGet && weburl.WithoutFragment(x.url) == r.page() }
	for _, x := range slices.Backward(earlier) {
		if !isPage(x) {
			continue
		}
		if place, ok := api.Trace(token, x.answer, nil); ok && isPublic(place) {
			return place, true
		}
	}
	inCookie, isInCookie := api.Trace(token, api.Document{}, r.cookies())
	for _, x := range earlier {
		place, ok := inCookie, x.sets(inCookie.Cookie)
		if !isInCookie {
			place, ok = api.Trace(token, x.answer, nil)
		}
		if !ok || !isPublic(place) {
			continue
		}
		if isPage(x) {
			return place, true
		}
		if place.Call = x.tokenCall(r); place.Call != nil {
			return place, true
		}
	}
	return inCookie, isInCookie
}

// isPublic reports whether the text before a token is free of anything that may be the end of another secret.
func isPublic(place recipe.Value) bool { return !randomRun.MatchString(place.After) }

func (x exchange) sets(cookie string) bool {
	return slices.ContainsFunc(x.answerHead.Values("Set-Cookie"), func(line string) bool { return strings.HasPrefix(line, cookie+"=") })
}

// tokenCall is the call as a recipe for another request may repeat it. It is nil for a call to
// another site, and for one that needs a secret itself, such as a sign-in.
func (x exchange) tokenCall(r request) *recipe.Request {
	call, err := x.call()
	if err != nil || weburl.Site(call.Request().URL) != weburl.Site(r.page()) || x.header.Get("Authorization") != "" {
		return nil
	}
	s := newSecrets(x.request, untraced, &draft{})
	if slices.ContainsFunc(call.Parameters(), s.isSecret) {
		return nil
	}
	public, _ := s.parameters(call)
	return &public
}
