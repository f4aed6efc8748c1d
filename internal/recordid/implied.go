package recordid

import (
	"maps"
	"slices"
)

// StatedFields returns a record's fields without those that its row only implies, such as a heading
// above it. Those never tell two records apart. The given map is left as it is.
func StatedFields(fields map[string]string, implied []string) map[string]string {
	if len(implied) == 0 {
		return fields
	}
	fields = maps.Clone(fields)
	maps.DeleteFunc(fields, func(name, _ string) bool { return slices.Contains(implied, name) })
	return fields
}
