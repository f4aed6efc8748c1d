package fetch

// This file reads a Set-Cookie line as browsers do (RFC 6265, 5.1 and 5.2). net/http is stricter: it
// knows two layouts of date, so it misses many a deletion, and it drops a path with a byte past ASCII.

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// SetCookies returns the cookies that an answer sets.
func SetCookies(header http.Header) (cookies []*http.Cookie) {
	for _, line := range header.Values("Set-Cookie") {
		pair, attributes, _ := strings.Cut(line, ";")
		cookie, err := http.ParseSetCookie("name=value;" + attributes)
		if err != nil {
			continue
		}
		cookie.Name, cookie.Value, cookie.Quoted = splitCookie(pair)
		readPathAndLifetime(cookie, attributes)
		if cookie.Raw = line; sendable(cookie) {
			cookies = append(cookies, cookie)
		}
	}
	return cookies
}

// readPathAndLifetime replaces what net/http made of those attributes. The last valid one of each counts.
func readPathAndLifetime(cookie *http.Cookie, attributes string) {
	cookie.Path, cookie.Expires, cookie.MaxAge = "", time.Time{}, 0
	for attribute := range strings.SplitSeq(attributes, ";") {
		name, value, _ := strings.Cut(attribute, "=")
		value = strings.Trim(value, " \t")
		switch strings.ToLower(strings.Trim(name, " \t")) {
		case "path":
			// A jar compares this with a URL's Path, in which "/my%20app" is "/my app".
			cookie.Path = weburl.Unescape(value)
		case "expires":
			if date, ok := parseCookieDate(value); ok {
				cookie.Expires = date
			}
		case "max-age":
			if seconds, ok := parseMaxAge(value); ok {
				cookie.MaxAge = seconds
			}
		}
	}
}

var wholeNumber = regexp.MustCompile(`^-?\d+$`)

// parseMaxAge returns a value for [http.Cookie.MaxAge], in which -1 deletes the cookie.
func parseMaxAge(text string) (seconds int, ok bool) {
	const longest = 400 * 24 * 60 * 60 // as in browsers; centuries would overflow in a jar, and delete the cookie
	if !wholeNumber.MatchString(text) {
		return 0, false
	}
	seconds, _ = strconv.Atoi(text) // a number that is out of range comes back as the nearest int
	if seconds <= 0 {
		return -1, true
	}
	return min(seconds, longest), true
}

// The parts of a cookie's date. Each may have other text after it, as "6th" and "November" do.
var (
	dateToken  = regexp.MustCompile(`[^\t\x20-\x2F\x3B-\x40\x5B-\x60\x7B-\x7E]+`)
	timeToken  = regexp.MustCompile(`^(\d\d?):(\d\d?):(\d\d?)(?:\D|$)`)
	dayToken   = regexp.MustCompile(`^(\d\d?)(?:\D|$)`)
	monthToken = regexp.MustCompile(`^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`)
	yearToken  = regexp.MustCompile(`^(\d{2,4})(?:\D|$)`)
)

// parseCookieDate takes the first time, day, month and year that it finds, in any order, as UTC.
func parseCookieDate(text string) (date time.Time, ok bool) {
	tokens := dateToken.FindAllString(strings.ToLower(text), -1)
	var parts []string
	for _, pattern := range []*regexp.Regexp{timeToken, dayToken, monthToken, yearToken} {
		i := slices.IndexFunc(tokens, pattern.MatchString)
		if i < 0 {
			return time.Time{}, false
		}
		parts = append(parts, pattern.FindStringSubmatch(tokens[i])[1:]...)
		tokens = slices.Delete(tokens, i, i+1)
	}
	last := len(parts) - 1
	year, _ := strconv.Atoi(parts[last]) // it has four digits at most
	switch {
	case year < 70:
		year += 2000
	case year < 100:
		year += 1900
	case year <= 1600:
		return time.Time{}, false
	}
	parts[last] = strconv.Itoa(year)
	date, err := time.Parse("15 4 5 2 Jan 2006", strings.Join(parts, " "))
	return date, err == nil
}
