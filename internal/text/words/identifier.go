package words

import (
	"strings"
	"unicode"
)

// OfIdentifier splits "deleteItem" as well as "delete_item".
func OfIdentifier(name string) []string { return Split(Fold(SpaceHumps(name))) }

// SpaceHumps puts a space before each capital that follows a small letter.
func SpaceHumps(name string) string {
	var spaced strings.Builder
	done, previous := 0, ' '
	for i, r := range name {
		if (r < 'a' || r > 'z') && unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteString(name[done:i])
			spaced.WriteByte(' ')
			done = i
		}
		previous = r
	}
	if done == 0 {
		return name
	}
	spaced.WriteString(name[done:])
	return spaced.String()
}
