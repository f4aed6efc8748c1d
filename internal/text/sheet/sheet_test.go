package sheet_test

import (
	"bytes"
	"testing"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/text/sheet"
)

func FuzzRowsStandUnderTheirHeadings(f *testing.F) {
	f.Add([]byte("Name,Town\nOak,\"Lyon, Rhône\"\n"))
	f.Add([]byte("Register of 2020\r\n\r\nName;Fee\r\n;EUR\r\nM\xfcller;1,50\r\nName;Fee\r\nElm;2\r\n"))
	f.Add([]byte("\xff\xfea\x00\t\x00b\x00\n\x001\x00\t\x002\x00"))
	f.Fuzz(func(t *testing.T, file []byte) {
		text, err := sheet.Decode(bytes.NewReader(file))
		if err != nil {
			return
		}
		table, err := sheet.Open(text, func(sheet.Line) bool { return false })
		if err != nil {
			return
		}
		previous := table.Header.Number
		for line, err := range table.Rows() {
			if err != nil {
				return
			}
			if line.Number <= previous || line.Filled() == 0 {
				t.Fatalf("line %d, %q, came after line %d", line.Number, line.Cells, previous)
			}
			previous = line.Number
			for i, cell := range line.Cells {
				if isStray := cell != "" && table.Header.Cell(i) == ""; isStray || !utf8.ValidString(cell) {
					t.Fatalf("line %d has the cell %q under the heading %q", line.Number, cell, table.Header.Cell(i))
				}
			}
		}
	})
}
