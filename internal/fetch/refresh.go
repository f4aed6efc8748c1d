package fetch

import (
	"bytes"
	"net/http"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

const (
	// maxRedirectWait parts a redirect from a page that is meant to be read before it moves on.
	maxRedirectWait = 5 * time.Second
	// refreshWindow is how far into a page a refresh is looked for.
	refreshWindow = 32 << 10
)

// refreshTarget is the other URL that a page at once refreshes to, or empty. With keepsTimed, a refresh
// that comes after any wait at all is left to the caller.
func refreshTarget(resp *Response, keepsTimed bool) string {
	refresh, ok := RefreshOf(resp)
	if !ok || !refresh.IsRedirect(resp) || keepsTimed && refresh.After > 0 {
		return ""
	}
	return refresh.URL
}

// Refresh is a page's request that the browser load an address after a while.
type Refresh struct {
	URL   string // the page's own, if it names none
	After time.Duration
}

// IsRedirect reports whether the refresh soon leads away from a page, which is then not meant to be read.
func (r Refresh) IsRedirect(from *Response) bool {
	return from.Status == http.StatusOK && r.After <= maxRedirectWait && weburl.WithoutFragment(r.URL) != from.URL
}

// RefreshOf reads a response's Refresh header, or else its meta element.
func RefreshOf(resp *Response) (_ Refresh, ok bool) {
	if resp.Streamed {
		return Refresh{}, false
	}
	content, base, charset := weburl.EscapeBytes(resp.Header.Get("Refresh")), resp.URL, ""
	if contentType := resp.Header.Get("Content-Type"); content == "" && mayRefresh(contentType, resp.Body) {
		var text []byte
		text, charset = dom.Decode(resp.Body, contentType)
		content, base = metaRefresh(text, resp.URL)
	}
	ref, after, ok := splitRefresh(content)
	if !ok || ref == "" {
		return Refresh{resp.URL, after}, ok
	}
	target, err := weburl.NewResolver(base, charset).Resolve(ref)
	return Refresh{target, after}, err == nil
}

// mayRefresh spares nearly every page the tokenizer.
func mayRefresh(contentType string, body []byte) bool {
	if contentType != "" && !strings.Contains(strings.ToLower(contentType), "html") {
		return false
	}
	for rest := body[:min(len(body), refreshWindow)]; ; {
		const value = `="refresh"`
		i := bytes.IndexByte(rest, '-')
		if i < 0 {
			return false
		}
		rest = rest[i+1:]
		if n := len("equiv"); len(rest) > n && rest[0]|0x20 == 'e' && bytes.EqualFold(rest[:n], []byte("equiv")) &&
			bytes.Contains(bytes.ToLower(rest[:min(len(rest), n+2*len(value))]), []byte("refresh")) {
			return true
		}
	}
}

// metaRefresh returns the content of a page's refresh element, and the base that it resolves against.
//
// A browser with scripts off obeys one inside <noscript>. But that often leads only to a plea to
// turn scripts on, so a page that has links or a form of its own is kept.
func metaRefresh(page []byte, url string) (content, base string) {
	var inNoscript, usable bool
	base = url
	for z := html.NewTokenizer(bytes.NewReader(page)); z.Next() != html.ErrorToken; {
		token := z.Token()
		element := &html.Node{Attr: token.Attr}
		switch token.DataAtom {
		case atom.Noscript:
			inNoscript = token.Type == html.StartTagToken
			z.NextIsNotRawText()
		case atom.A, atom.Form:
			usable = usable || !inNoscript
		case atom.Base:
			if href, err := weburl.Resolve(url, dom.Attr(element, "href")); err == nil && base == url {
				base = href
			}
		case atom.Meta:
			if strings.EqualFold(dom.Attr(element, "http-equiv"), "refresh") {
				if content = dom.Attr(element, "content"); !inNoscript {
					return content, base
				}
			}
		}
	}
	if usable {
		return "", base
	}
	return content, base
}

// splitRefresh reads a value like "0; url='/next'" or "3".
func splitRefresh(content string) (ref string, after time.Duration, ok bool) {
	const space = " \t\r\n\f"
	content = strings.TrimLeft(content, space)
	ref = strings.TrimLeft(content, "0123456789.")
	after, err := time.ParseDuration(content[:len(content)-len(ref)] + "s")
	if err != nil || ref != "" && strings.IndexAny(ref, space+";,") != 0 {
		return "", 0, false
	}
	ref = strings.TrimLeft(ref, space+";,")
	if key, value, ok := strings.Cut(ref, "="); ok && strings.EqualFold(strings.TrimSpace(key), "url") {
		ref = strings.TrimLeft(value, space)
	}
	if strings.IndexAny(ref, `'"`) == 0 {
		ref, _, _ = strings.Cut(ref[1:], ref[:1])
	}
	return ref, after, true
}
