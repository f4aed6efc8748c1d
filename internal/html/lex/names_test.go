package lex

import (
	"strings"
	"testing"
)

func TestReadNameAgreesWithLookUp(t *testing.T) {
	for name := range strings.FieldsSeq("a div DIV Option h1 blockquote my-div \x00div xxxxxxxxdiv x\x00\x00\x00\x00\x00div \x00") {
		for _, after := range []string{"", ">", "/>", " id=x>"} {
			if got, end := readName([]byte(name + after)); got != lookUp([]byte(name)) || end != len(name) {
				t.Errorf("%q: got %q, ending at %d", name+after, got, end)
			}
		}
	}
}
