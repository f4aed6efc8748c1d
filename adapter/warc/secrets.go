package warc

// What is written of a request and of a response's header. Bodies of responses are kept as they
// came, since a replay must read the same pages.

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/secret"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// removed stands in for a secret.
const removed = "removed"

// minShown is the shortest cookie that the engine looks for in addresses.
const minShown = 8

var (
	// secretHeader matches a request's "Authorization", "X-Api-Key" and "X-CSRF-Token".
	secretHeader = regexp.MustCompile(`(?i)auth|token|key|secret|sess|passw|[cx]srf|signature`)
	// grantHeader is narrower, for responses: a page's script may need "X-Next-Page-Token".
	grantHeader = regexp.MustCompile(`(?i)authoriz|authentication|(auth|access|session)-?(token|id)|api-?key`)
)

func hidePasswords(name, value string) string {
	if value != "" && weburl.NamesPassword(name) {
		return removed
	}
	return value
}

// publicURL is a request's address without a login, a password or the keys of its job's seeds.
func publicURL(req *http.Request, keys secret.Keys) string {
	u := *req.URL
	weburl.Regularize(&u)
	return withoutPasswords(keys.Hide(weburl.WithoutFragment(u.String())))
}

// publicBody is the same of a request's body.
func publicBody(req *http.Request, body []byte, keys secret.Keys) []byte {
	return rewriteBody(req.Header.Get("Content-Type"), secret.HideIn(keys, body), hidePasswords)
}

func keysOf(req *http.Request) secret.Keys { return secret.FromContext(req.Context()) }

// revealLocation gives a replayed redirect the seeds' keys again, so that the crawl sees the addresses
// that it saw when it was recorded. Its records' IDs may rest on them.
func revealLocation(req *http.Request, header http.Header) {
	target, err := weburl.Resolve(req.URL.String(), header.Get("Location"))
	if revealed := keysOf(req).Reveal(target); err == nil && header.Get("Location") != "" && revealed != target {
		header.Set("Location", revealed)
	}
}

func withoutPasswords(address string) string {
	return rewriteQuery(weburl.Redact(address), hidePasswords)
}

// publicRequest is a request as HTTP/1.1 text, without its secrets.
func publicRequest(req *http.Request, body []byte) []byte {
	keys := keysOf(req)
	address, header := publicURL(req, keys), http.Header{}
	for name, values := range req.Header {
		for _, value := range values {
			value = keys.Hide(value)
			switch name := http.CanonicalHeaderKey(name); {
			case secret.IsOwnHeader(req.Context(), name):
				value = removed
			case name == "Cookie":
				value = hideCookies(value, address)
			case name == "Referer":
				value = withoutPasswords(value)
			case secretHeader.MatchString(name):
				value = removed
			}
			header.Add(name, value)
		}
	}
	body = publicBody(req, body, keys)
	header.Set("Host", req.URL.Host)
	if len(body) > 0 {
		header.Set("Content-Length", strconv.Itoa(len(body)))
	}
	target := "/"
	if u, err := url.Parse(address); err == nil {
		target = u.RequestURI()
	}
	return append(head(method(req)+" "+target+" HTTP/1.1", header), body...)
}

// publicResponse is the head of a response as HTTP/1.1 text, whatever protocol it came by, without its secrets.
func publicResponse(req *http.Request, resp *http.Response) []byte {
	keys := keysOf(req)
	address, header := publicURL(req, keys), http.Header{}
	for name, values := range resp.Header {
		for _, value := range values {
			value = keys.Hide(value)
			switch name := http.CanonicalHeaderKey(name); {
			case name == "Set-Cookie":
				pair, _, _ := strings.Cut(value, ";")
				value = hideCookies(pair, address) + value[len(pair):]
			case name == "Location":
				value = withoutPasswords(value)
			case grantHeader.MatchString(name):
				value = removed
			}
			header.Add(name, value)
		}
	}
	header.Del("Transfer-Encoding") // the transport has undone it
	if resp.ContentLength > 0 {
		header.Set("Content-Length", strconv.FormatInt(resp.ContentLength, 10))
	} else if resp.ContentLength < 0 {
		header.Del("Content-Length")
	}
	return head(fmt.Sprintf("HTTP/1.1 %03d %s", resp.StatusCode, http.StatusText(resp.StatusCode)), header)
}

func method(req *http.Request) string { return cmp.Or(req.Method, http.MethodGet) }

func head(firstLine string, header http.Header) []byte {
	text := bytes.NewBufferString(firstLine + "\r\n")
	_ = header.Write(text) // a buffer never fails
	return append(text.Bytes(), "\r\n"...)
}

// hideCookies takes the values out of "a=1; b=2". One that the address shows anyway stays, so that a
// replay knows that address for one with a session in it, as the recorded crawl did.
func hideCookies(line, address string) string {
	pairs := strings.Split(line, ";")
	for i, pair := range pairs {
		at := strings.IndexByte(pair, '=') + 1 // without a name, all of it is the value
		if value := strings.Trim(pair[at:], ` "`); value != "" && !shows(address, value) {
			pairs[i] = pair[:at] + removed
		}
	}
	return strings.Join(pairs, ";")
}

func shows(address, cookieValue string) bool {
	return len(cookieValue) >= minShown && strings.Contains(address, cookieValue)
}
