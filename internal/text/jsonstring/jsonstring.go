// Package jsonstring writes a text as JSON that people can read.
package jsonstring

import (
	"encoding/json"
	"strings"
)

// Quote returns text as a JSON string. Unlike [json.Marshal], it leaves <, > and & as they are.
func Quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a text always encodes
	return strings.TrimSpace(out.String())
}
