package crawl

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// Tokens stand for a visitor's session, so they are never stored.
var (
	tokenName      = regexp.MustCompile(`(?i)[cx]srf|token|nonce|viewstate|eventvalidation|verification|authenticity|sess(ion|id)|^sid$`)
	cursorName     = regexp.MustCompile(`(?i)page|next|cursor|continu`)
	addressSession = regexp.MustCompile(`(?i);\w*(sess\w*|sid)=|/\((\w\(\w+\))+\)`)
	tokenValue     = regexp.MustCompile(`^[\w+/=.:~-]{12,}$`)
)

// minSecret is the shortest cookie whose value is looked for in requests.
const minSecret = 8

// withoutTokens returns an answer as it may be stored. A request that holds a token gives way to
// one with no URL, which says that the query must be begun again to get there.
func (h *harvest) withoutTokens(answer probe.Answer) *probe.Answer {
	if answer.Next != nil && (h.scripted != nil || h.holdsToken(*answer.Next)) {
		answer.Next = unspokenNext()
	}
	if answer.Larger != nil && h.holdsToken(*answer.Larger) {
		answer.Larger = &formmodel.Request{Method: "larger"}
	}
	answer.URL = h.safeURL(answer.URL)
	return &answer
}

// unspokenNext says that there is a next page, but not how to ask for it.
func unspokenNext() *formmodel.Request { return &formmodel.Request{Method: "next"} }

// safeURL cuts a URL short of any token.
func (h *harvest) safeURL(address string) string {
	if at := addressSession.FindStringIndex(address); at != nil {
		address = address[:at[0]]
	}
	if at := strings.IndexAny(address, "?;"); at >= 0 && h.holdsToken(get(address)) {
		return address[:at]
	}
	return address
}

func (h *harvest) holdsToken(request formmodel.Request) bool {
	if request.URL == "" {
		return false
	}
	if strings.HasPrefix(request.ContentType, "multipart/") || strings.HasPrefix(request.ContentType, "text/plain") {
		return true // it cannot be told
	}
	if addressSession.MatchString(request.URL) {
		return true
	}
	for _, cookie := range h.jar.Cookies(weburl.NetURL(request.URL)) {
		if len(cookie.Value) >= minSecret && strings.Contains(request.URL+string(request.Body), cookie.Value) {
			return true
		}
	}
	parameters, _ := url.ParseQuery(weburl.Split(request.URL).Query + "&" + string(request.Body)) // what does parse is enough
	for name, values := range parameters {
		if values[0] == "" || cursorName.MatchString(name) && !tokenValue.MatchString(values[0]) {
			continue
		}
		field := h.form.Model.Field(name)
		hidden := field != nil && field.Type == "hidden"
		if tokenName.MatchString(name) && (hidden || !cursorName.MatchString(name)) ||
			hidden && tokenValue.MatchString(values[0]) && strings.ContainsAny(values[0], "0123456789") {
			return true
		}
	}
	return false
}
