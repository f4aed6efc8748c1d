package client

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file decides whether a page's copy may be stored. A store must never hold what would let its reader act as
// the visitor, so a page is left out at any sign of a token.

var (
	// namedToken matches a token's name and the long value after it, in markup, a script, JSON or an address.
	namedToken = regexp.MustCompile(`(?i)(\w*(?:session|sessid|\bsid\b|token|csrf|xsrf|nonce|viewstate|verification|authenticity))[^<>,&\n]{0,40}?["'=]([\w+/=.:~%-]{12,})`)
	inputTag   = regexp.MustCompile(`(?i)<input\s[^>]*`)
	longValue  = regexp.MustCompile(`(?i)\svalue\s*=\s*["']?([\w+/=.:~-]{12,})`)
)

// mayStore reports whether a whole page may go to the store: the site does not forbid that, and the page
// shows no key, cookie or token. Doubt only costs a whole page in the next run.
func (c *copies) mayStore(resp *fetch.Response) bool {
	header := resp.Header.Clone()
	header.Del("Set-Cookie")
	if strings.Contains(strings.ToLower(fmt.Sprint(header["Cache-Control"])), "no-store") || hasTokenHeader(header) {
		return false
	}
	text := fmt.Sprint(header) + string(resp.Body)
	for _, cookie := range c.cookies.Jar.Cookies(weburl.NetURL(resp.URL)) {
		if len(cookie.Value) >= minSecret && strings.Contains(text, cookie.Value) {
			return false
		}
	}
	return c.secrets.Hide(text) == text && !showsToken(text)
}

func hasTokenHeader(header http.Header) bool {
	for name := range header {
		if name == "Authorization" || weburl.MentionsToken(name) && !weburl.MentionsPosition(name) {
			return true
		}
	}
	return false
}

func showsToken(text string) bool {
	for _, match := range namedToken.FindAllStringSubmatch(text, -1) {
		if !weburl.MentionsPosition(match[1]) {
			return true
		}
	}
	for _, tag := range inputTag.FindAllString(text, -1) {
		value := longValue.FindStringSubmatch(tag)
		if value != nil && strings.ContainsAny(value[1], "0123456789") && strings.Contains(strings.ToLower(tag), "hidden") {
			return true
		}
	}
	return addressSession.MatchString(text)
}
