package api

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

var browsersHeaders = strings.Fields(`accept-encoding accept-language cache-control connection content-length content-type cookie
	dnt host if-modified-since if-none-match origin pragma priority referer te upgrade-insecure-requests user-agent
	baggage sentry-trace traceparent tracestate`)

// IsBrowsersHeader reports whether a header of a copied request is one that a browser or its tracing adds to any request.
func IsBrowsersHeader(name, value string) bool {
	name = strings.ToLower(name)
	acceptsAll := name == "accept" && (value == "*/*" || strings.HasPrefix(value, "application/json"))
	return acceptsAll || slices.Contains(browsersHeaders, name) || strings.HasPrefix(name, "sec-") || strings.HasPrefix(name, ":")
}

var secretName = regexp.MustCompile(`(?i)auth(?:$|[^o]|oriz)|(?:api|access|app|search|subscription)[-_]?key|^key$|secret|signature|verification|^(?:jwt|sig|hmac|bearer)$`)

// NamesSecret reports whether a header or a parameter is named like a token, a key or a password.
func NamesSecret(name string) bool {
	own := name[strings.LastIndexByte(name, '.')+1:]
	if outer := pathOf(name); len(outer) > 1 && lang.OptionValue.Has(strings.ToLower(own)) && own != "key" {
		own = outer[len(outer)-2] // as in {"auth": {"value": "…"}}
	}
	return weburl.MentionsToken(own) && !weburl.MentionsPosition(own) && !namesCursor(own) || weburl.NamesPassword(own) || secretName.MatchString(own)
}
