// Package recordid has the formulas of records' IDs. Stores hold these IDs, so no formula may change.
package recordid

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Bytes is the length of an ID, before it is written in hexadecimal.
const Bytes = 12

// Digest is the ID that rests on these parts.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:Bytes])
}

// IsDigest reports whether an ID is written as ours are, and so is no name that a caller made up.
func IsDigest(id string) bool {
	return len(id) == 2*Bytes && strings.Trim(id, "0123456789abcdef") == ""
}

// Scope keeps apart the IDs that rest on no link. Licence 17 of one register is not licence 17 of another.
type Scope struct {
	Register string // if a recipe serves many; otherwise the page's host and port stand for it
	Page     string // the address of the answer
}

// Unlinked is the ID of a record that is known by what it says.
func (s Scope) Unlinked(content string) string {
	if s.Register != "" {
		return Digest(s.Register, content)
	}
	origin := weburl.Split(s.Page)
	return Digest(origin.Host, origin.Port, content)
}

// Keyed is the ID that a key's fields give to a row. It is empty if the row has none of them.
func (s Scope) Keyed(row Row, key []string) string {
	parts, hasKey := []string{"key"}, false
	for _, name := range key {
		value := row.Value(name)
		parts, hasKey = append(parts, value), hasKey || value != ""
	}
	if !hasKey {
		return ""
	}
	return s.Unlinked(strings.Join(parts, "\x00"))
}
