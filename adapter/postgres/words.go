package postgres

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// A tsvector's limits.
const (
	maxLexeme    = 2046    // bytes
	maxPosition  = 16383   // later words share it: see phrases.go
	maxPositions = 255     // of one word
	maxVector    = 1 << 20 // bytes of words and positions
)

// lexeme is a token as it is indexed. Tokens hold no quote and no backslash.
func lexeme(token string) string {
	return strings.ToValidUTF8(token[:min(len(token), maxLexeme)], "")
}

// wordVector is a record's tokens as a tsvector: the title's with weight A, then those of its fields
// and text. A position is left out between two parts, so that no phrase runs across.
func wordVector(r *store.Result) string {
	positions := map[string][]int{}
	position, size := 0, 0
	add := func(part string) {
		for _, token := range store.Tokens(part) {
			word := lexeme(token)
			position = min(position+1, maxPosition)
			seen, cost := positions[word], 2
			if seen == nil {
				cost += len(word) + 3 // with its padding and count
			} else if len(seen) == maxPositions || seen[len(seen)-1] == position {
				continue
			}
			if size+cost < maxVector {
				positions[word], size = append(seen, position), size+cost
			}
		}
		position++
	}
	add(r.Title)
	titleEnd := position
	for _, name := range slices.Sorted(maps.Keys(r.Fields)) {
		add(r.Fields[name])
	}
	add(r.Text)

	var vector []byte
	for word, all := range positions {
		vector = append(append(append(vector, " '"...), word...), '\'')
		separator := byte(':')
		for _, at := range all {
			vector, separator = strconv.AppendInt(append(vector, separator), int64(at), 10), ','
			if at < titleEnd {
				vector = append(vector, 'A')
			}
		}
	}
	return string(vector)
}
