package main

import (
	"encoding/json"
	"io"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
)

// jsonLines writes one value a line, leaving &, < and > in URLs and text as they are.
func jsonLines(w io.Writer) *json.Encoder {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc
}

// writeObject writes a command's one JSON value, laid out for reading if it goes to a terminal.
func writeObject(w io.Writer, value any) error {
	out := jsonLines(w)
	if isTerminal(w) {
		out.SetIndent("", "  ")
	}
	return out.Encode(value)
}

// printable keeps a site's text from sending commands to the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func count(n int, noun string) string { return english.Count(n, noun) }

func number(n int) string { return english.Number(n) }
