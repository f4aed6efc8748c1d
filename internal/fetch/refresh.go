package fetch

import (
	"bytes"
	"net/http"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

const (
	// maxRefreshSeconds parts a redirect from a page that is meant to be read before it moves on.
	maxRefreshSeconds = 5
	// refreshWindow is how far into a page a refresh is looked for.
	refreshWindow = 32 << 10
)

// refreshTarget is the other URL that a page at once refreshes to, or empty.
func refreshTarget(resp *Response) string {
	if resp.Status != http.StatusOK || resp.Streamed {
		return ""
	}
	content, base, charset := weburl.EscapeBytes(resp.Header.Get("Refresh")), resp.URL, ""
	if contentType := resp.Header.Get("Content-Type"); content == "" && mayRefresh(contentType, resp.Body) {
		var text []byte
		text, charset = dom.Decode(resp.Body, contentType)
		content, base = metaRefresh(text, resp.URL)
	}
	ref := refreshRef(content)
	if ref == "" {
		return ""
	}
	target, err := weburl.NewResolver(base, charset).Resolve(ref)
	if err != nil || weburl.WithoutFragment(target) == resp.URL {
		return ""
	}
	return target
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

// refreshRef is the link in a value like "0; url='/next'", or empty if the wait is a long one.
func refreshRef(content string) string {
	const space = " \t\r\n\f"
	content = strings.TrimLeft(content, space)
	ref := strings.TrimLeft(content, "0123456789.")
	if wait, err := strconv.ParseFloat(content[:len(content)-len(ref)], 64); err != nil || wait > maxRefreshSeconds {
		return ""
	}
	if strings.IndexAny(ref, space+";,") != 0 {
		return ""
	}
	ref = strings.TrimLeft(ref, space+";,")
	if key, value, ok := strings.Cut(ref, "="); ok && strings.EqualFold(strings.TrimSpace(key), "url") {
		ref = strings.TrimLeft(value, space)
	}
	if strings.IndexAny(ref, `'"`) == 0 {
		ref, _, _ = strings.Cut(ref[1:], ref[:1])
	}
	return ref
}
