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
		isPlainSmall := 'a' <= r && r <= 'z' // most are, and need no look-up
		if !isPlainSmall && unicode.IsUpper(r) && unicode.IsLower(previous) {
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

// Squeeze lowers text's case and joins its words, so that "Log-Out" and "log_out" are one.
func Squeeze(text string) string {
	text = strings.ToLower(text)
	joined := make([]byte, 0, 64)
	for _, c := range []byte(text) {
		if c != '-' && c != '_' && c != ' ' {
			joined = append(joined, c)
		}
	}
	if len(joined) == len(text) {
		return text
	}
	return string(joined)
}
