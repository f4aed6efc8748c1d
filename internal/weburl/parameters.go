package weburl

import (
	"net/url"
	"slices"
	"strings"
)

// Parameters are those of an address's query that can be read. The address may be a relative one.
func Parameters(address string) url.Values {
	_, query := cutAt(WithoutFragment(address), '?')
	parameters, _ := url.ParseQuery(query) // it returns the pairs that are well formed
	return parameters
}

// WithParameters replaces an address's query.
func WithParameters(address string, parameters url.Values) string {
	address, _ = cutAt(address, '?')
	return strings.TrimSuffix(address+"?"+parameters.Encode(), "?")
}

// WithParameter sets one parameter, and leaves the others byte for byte, in whatever encoding they are.
func WithParameter(address, name, value string) string {
	path, query := cutAt(WithoutFragment(address), '?')
	key := url.QueryEscape(name) + "="
	pairs := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool { return pair == "" || strings.HasPrefix(pair, key) })
	return path + "?" + strings.Join(append(pairs, key+url.QueryEscape(value)), "&")
}
