package client

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Tokens stand for a visitor's session, so they are never stored. This file finds them in addresses and requests:
// by their names, by their looks, or because a cookie has the same value.
var (
	stateName      = regexp.MustCompile(`(?i)viewstate|eventvalidation|verification|authenticity`)
	addressSession = regexp.MustCompile(`(?i);\w*(sess\w*|sid)=|/\((\w\(\w+\))+\)`) // ";jsessionid=" or "/(S(x1))"
	tokenValue     = regexp.MustCompile(`^[\w+/=.:~-]{12,}$`)
)

// minSecret is the shortest cookie whose value is looked for in requests.
const minSecret = 8

// SafeURL cuts a URL of a form's site short of any token.
func (c *cookies) SafeURL(address string, form *formmodel.Form) string {
	if at := addressSession.FindStringIndex(address); at != nil {
		address = address[:at[0]]
	}
	if at := strings.IndexAny(address, "?;"); at >= 0 && c.HoldsToken(Get(address), form) {
		return address[:at]
	}
	return address
}

// WithoutTokens takes the tokens out of a link, and leaves the other parameters, which say where it leads.
func (c *cookies) WithoutTokens(address string, form *formmodel.Form) string {
	if !c.HoldsToken(Get(address), form) {
		return address
	}
	path, query, _ := strings.Cut(weburl.WithoutSessions(address, c.CookieName), "?")
	path = c.SafeURL(path, form)
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool { return c.HoldsToken(Get(path+"?"+pair), form) })
	return strings.TrimSuffix(path+"?"+strings.Join(kept, "&"), "?")
}

// HoldsToken reports whether a request of a form, or of one of its answers, may not be stored.
func (c *cookies) HoldsToken(request formmodel.Request, form *formmodel.Form) bool {
	if request.URL == "" {
		return false
	}
	if strings.HasPrefix(request.ContentType, "multipart/") || strings.HasPrefix(request.ContentType, "text/plain") {
		return true // it cannot be told
	}
	if addressSession.MatchString(request.URL) {
		return true
	}
	for _, cookie := range c.Jar.Cookies(weburl.NetURL(request.URL)) {
		if len(cookie.Value) >= minSecret && strings.Contains(request.URL+string(request.Body), cookie.Value) {
			return true
		}
	}
	for name, values := range weburl.Parameters("?" + weburl.Split(request.URL).Query + "&" + string(request.Body)) {
		field := form.Field(name)
		if isToken(name, values[0], field != nil && field.Type == "hidden") {
			return true
		}
	}
	return false
}

// isToken reports whether a parameter stands for the session. isHidden says that it is a hidden field of the form.
func isToken(name, value string, isHidden bool) bool {
	isLong, namesPosition := tokenValue.MatchString(value), weburl.MentionsPosition(name)
	if value == "" || namesPosition && !isLong {
		return false // "pageToken=2" only counts the pages
	}
	// A name such as "nextPageToken" is that of a cursor, unless the form itself carries it.
	namesToken := weburl.MentionsToken(name) || stateName.MatchString(name)
	if namesToken && (isHidden || !namesPosition) {
		return true
	}
	// Whatever its name, a hidden field with a long value such as "9f8b2c41d07e" was made for this visitor.
	return isHidden && isLong && strings.ContainsAny(value, "0123456789")
}

// CookieName names the cookie with a value among those of the page that was last fetched, or is empty.
func (c *cookies) CookieName(value string) string {
	if len(value) < minSecret || c.lastPage == "" {
		return ""
	}
	for _, cookie := range c.Jar.Cookies(weburl.NetURL(c.lastPage)) {
		if cookie.Value == value {
			return cookie.Name
		}
	}
	return ""
}
