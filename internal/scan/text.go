package scan

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// text is UTF-8 in which each run of white space is one space.
type text []byte

func (t *text) add(more []byte) {
	const worthChecking = 32
	if len(more) >= worthChecking && more[0] != ' ' && isCollapsed(more) {
		*t = append(*t, more...)
		return
	}
	n := len(*t)
	out := slices.Grow(*t, len(more))[:n+len(more)]
	afterSpace := n == 0 || out[n-1] == ' '
	for i := 0; i < len(more); i++ {
		c := more[i]
		if c == 0xC2 && i+1 < len(more) && more[i+1] == 0xA0 { // a no-break space
			c = ' '
			i++
		}
		isSpace := classes[c] == space
		if isSpace {
			c = ' '
		}
		if !isSpace || !afterSpace {
			out[n] = c
			n++
		}
		afterSpace = isSpace
	}
	*t = out[:n]
}

// isCollapsed makes several vectorised searches, which beat one loop over the bytes.
func isCollapsed(b []byte) bool {
	for _, c := range []byte("\n\t\r\f\xC2") {
		if bytes.IndexByte(b, c) >= 0 {
			return false
		}
	}
	return !bytes.Contains(b, []byte("  "))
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
