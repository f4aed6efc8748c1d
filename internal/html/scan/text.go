package scan

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/html/lex"
)

// text is UTF-8 in which each run of white space is one space.
type text []byte

// addEscaped adds text that may hold character references.
func (t *text) addEscaped(raw []byte) {
	if indent := spacePrefix(raw); indent > 0 { // most texts are no more than that
		t.space()
		raw = raw[indent:]
	}
	if len(raw) == 0 {
		return
	}
	for i := bytes.IndexByte(raw, '&'); i >= 0; i = bytes.IndexByte(raw, '&') {
		end := referenceEnd(raw, i)
		t.add(raw[:i])
		t.add([]byte(decode(raw[i:end])))
		raw = raw[end:]
	}
	t.add(raw)
}

func (t *text) add(more []byte) {
	n := len(*t)
	out := slices.Grow(*t, len(more))[:n+len(more)]
	afterSpace := n == 0 || out[n-1] == ' '
	for len(more) > 0 {
		if !afterSpace {
			tidy := copy(out[n:], more[:tidyPrefix(more)])
			if n, more = n+tidy, more[tidy:]; len(more) == 0 {
				break
			}
			afterSpace = out[n-1] == ' '
		}
		c := more[0]
		if more = more[1:]; c == 0xC2 && len(more) > 0 && more[0] == 0xA0 { // a no-break space
			c, more = ' ', more[1:]
		} else if lex.IsSpace(c) {
			c, more = ' ', more[spacePrefix(more):]
		}
		if c != ' ' || !afterSpace {
			out[n] = c
			n++
		}
		afterSpace = c == ' '
	}
	*t = out[:n]
}

// spacePrefix is the length of the white space that b starts with.
func spacePrefix(b []byte) int {
	for i, c := range b {
		if !lex.IsSpace(c) {
			return i
		}
	}
	return len(b)
}

// tidyPrefix is the length of a start of b that needs no change: it has no control character, no
// 0xC2 and no two spaces together. It tests eight bytes at once, each giving its top bit.
func tidyPrefix(b []byte) int {
	const each, top, low = 0x0101010101010101, 0x8080808080808080, 0x7F7F7F7F7F7F7F7F
	below := func(x, limit uint64) uint64 { return ^(x&low + (0x80-limit)*each | x) & top }
	n, lastSpace := 0, uint64(0)
	for ; n+8 <= len(b); n += 8 {
		x := binary.LittleEndian.Uint64(b[n:])
		spaces := below(x^' '*each, 1)
		if untidy := below(x, ' ') | below(x^0xC2*each, 1) | spaces&(spaces<<8|lastSpace); untidy != 0 {
			return n + bits.TrailingZeros64(untidy)/8
		}
		lastSpace = spaces >> 56
	}
	return n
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
