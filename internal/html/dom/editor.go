package dom

// editor makes a changed copy of a page's source. The changes must come in the order of their places.
type editor struct {
	text, out []byte
	copied    int
}

// replace puts other text in the place of text[from:to].
func (e *editor) replace(from, to int, with string) {
	if e.out == nil {
		e.out = make([]byte, 0, len(e.text)+len(e.text)/16)
	}
	e.out = append(append(e.out, e.text[e.copied:from]...), with...)
	e.copied = to
}

func (e *editor) result() []byte {
	if e.out == nil {
		return e.text
	}
	return append(e.out, e.text[e.copied:]...)
}
