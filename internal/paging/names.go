package paging

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file reads the names that a site's programmers chose: those of parameters, classes and paths.

// nameWords splits a name such as "ctl00$pollBox$btnNext", or a path, into its words, without digits.
func nameWords(name string) []string { return lang.NameWithoutNumbers(name) }

// mentions reports whether one of a name's words belongs to a concept.
func mentions(name string, concept *lang.Concept) bool {
	return slices.ContainsFunc(nameWords(name), concept.Has)
}

// mentionsPosition reports whether a name has a word for a place in a list, such as "page" or "offset".
func mentionsPosition(name string) bool { return mentions(name, lang.PositionParameter) }

// setsSize reports whether a parameter's whole name is one for the size of a page, such as "per_page".
func setsSize(name string) bool {
	return lang.SizeParameter.Has(strings.Join(lang.Read(name).Words, ""))
}

// sameAddress reports whether two URLs differ at most in their parameters' order and escaping.
func sameAddress(a, b string) bool {
	x, y := weburl.Split(a), weburl.Split(b)
	if x.Origin() != y.Origin() || x.Path != y.Path {
		return false
	}
	if x.Query == y.Query {
		return true
	}
	// Some sites part their parameters by semicolons, and such a query is safely compared only as written.
	return !strings.Contains(x.Query, ";") && weburl.Parameters(a).Encode() == weburl.Parameters(b).Encode()
}
