package data

import (
	"maps"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// Search services wrap each record in an object with its rank and highlights, as in {"_score": 2, "_source": {...}}.
// This file separates the record from that wrapping.

// wrapper is the key under which a row has its record, or nothing. A row with a name of its own is the
// record, whatever "attributes" it has.
func wrapper(values map[string]any) (key string) {
	for name, value := range values {
		_, isObject := value.(map[string]any)
		if !isObject || !lang.JSONWrapper.Has(strings.ToLower(name)) {
			continue
		}
		if key == "" || name < key { // Of several, the same one must be taken each time.
			key = name
		}
	}
	if key == "" || hasKey(values, lang.JSONTitle) {
		return ""
	}
	return key
}

// Lasting is a row without what depends on the query: highlighted copies, ranks and its place in the list.
func Lasting(values map[string]any) map[string]any {
	wrapped, kept := wrapper(values), maps.Clone(values)
	for name := range values {
		// A record may have a score of its own, so the name must be marked as the service's, or stand outside the record.
		isAddedByService := wrapped != "" || strings.HasPrefix(name, "_") || strings.HasPrefix(name, "@")
		if isAddedByService && lang.JSONRank.Has(PlainKey(name[strings.LastIndexAny(name, ".@")+1:])) {
			delete(kept, name)
		}
	}
	// If all that stood beside the record has gone, so does the wrapper.
	if inner, ok := kept[wrapped].(map[string]any); ok && len(kept) == 1 && len(values) > 1 {
		return inner
	}
	return kept
}

// Unwrapped lifts a wrapped record's values to the row's top. One whose name is taken stays where it is.
func Unwrapped(values map[string]any) map[string]any {
	key := wrapper(values)
	if key == "" {
		return values
	}
	inner, _ := values[key].(map[string]any)
	lifted, clashing := maps.Clone(values), map[string]any{}
	for name, value := range inner {
		if _, taken := values[name]; taken {
			clashing[name] = value
		} else {
			lifted[name] = value
		}
	}
	lifted[key] = clashing
	return lifted
}
