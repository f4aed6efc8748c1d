package data

import (
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// This file compares the keys of an answer with the usual ones, however a service spells them.

// PlainKey is a key as the lists of usual keys spell it: in lower case, and without "_" or "-".
func PlainKey(key string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(key, "_", ""), "-", ""))
}

// sortedKeys gives an object's members a fixed order, so that an answer is always read the same way.
func sortedKeys(members map[string]any) []string { return slices.Sorted(maps.Keys(members)) }

// hasKey reports whether one of an object's own keys is of a kind.
func hasKey(members map[string]any, kind *lang.Concept) bool {
	for name := range members {
		if kind.Has(PlainKey(name)) {
			return true
		}
	}
	return false
}

// isFacet reports whether what stands under a key counts or describes the matches, and is none of them.
func isFacet(key string) bool {
	key = PlainKey(key)
	return slices.ContainsFunc(facetKeys, func(word string) bool { return strings.HasPrefix(key, word) || strings.HasSuffix(key, word) })
}

var facetKeys = lang.JSONFacet.Entries()

func isContainer(value any) bool {
	switch value.(type) {
	case map[string]any, []any:
		return true
	}
	return false
}
