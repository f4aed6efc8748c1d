package scan

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// text is UTF-8 in which each run of white space is one space.
type text []byte

// addEscaped adds text that may hold character references.
func (t *text) addEscaped(raw []byte) {
	for i := bytes.IndexByte(raw, '&'); i >= 0; i = bytes.IndexByte(raw, '&') {
		end := referenceEnd(raw, i)
		t.add(raw[:i])
		t.add([]byte(decode(raw[i:end])))
		raw = raw[end:]
	}
	t.add(raw)
}

// add does not branch on spaces, which come too irregularly for a processor to predict.
func (t *text) add(more []byte) {
	n := len(*t)
	out := slices.Grow(*t, len(more))[:n+len(more)]
	afterWord := 0
	if n > 0 {
		afterWord = visible(out[n-1])
	}
	for i := 0; i < len(more); i++ {
		c := spaced[more[i]]
		if c == 0xC2 && i+1 < len(more) && more[i+1] == 0xA0 { // a no-break space
			c = ' '
			i++
		}
		out[n] = c
		n += visible(c) | afterWord
		afterWord = visible(c)
	}
	*t = out[:n]
}

// spaced turns all white space into spaces.
var spaced = func() (table [256]byte) {
	for c := range table {
		if table[c] = byte(c); classes[c] == space {
			table[c] = ' '
		}
	}
	return table
}()

func visible(c byte) int {
	if c == ' ' {
		return 0
	}
	return 1
}

func (t *text) space() {
	if n := len(*t); n > 0 && (*t)[n-1] != ' ' {
		*t = append(*t, ' ')
	}
}

// clip is the start of t, in whole characters and at most limit bytes, trimmed.
func (t text) clip(limit int) []byte {
	return bytes.Trim(t[:t.charStart(limit)], " ")
}

// around is t[start:end] with the whole words within reach bytes on either side.
func (t text) around(start, end, reach int) []byte {
	from, to := t.charStart(max(start-reach, 0)), t.charStart(end+reach)
	if i := bytes.IndexByte(t[from:start], ' '); from > 0 && i >= 0 {
		from += i
	}
	if i := bytes.LastIndexByte(t[end:to], ' '); to < len(t) && i >= 0 {
		to = end + i
	}
	return bytes.Trim(t[from:to], " ")
}

// charStart is the offset of the character that holds byte i, or t's length.
func (t text) charStart(i int) int {
	if i >= len(t) {
		return len(t)
	}
	for i > 0 && !utf8.RuneStart(t[i]) {
		i--
	}
	return i
}

func collapse(raw []byte, limit int) string {
	var t text
	t.add(raw)
	return string(t.clip(limit))
}
