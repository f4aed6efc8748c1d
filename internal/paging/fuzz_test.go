package paging

import (
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// FuzzCounts requires that what is read from a line could be true of an answer, and that the script of
// its digits makes no difference.
func FuzzCounts(f *testing.F) {
	f.Add("Results 21-40 of about 1,204", 20)
	f.Add("Your search matched more than 40 records. Only the first 40 are displayed.", 40)
	f.Add("~1,23,456 件 1〜10", 10)
	f.Add("100 of 9 329", 0)
	f.Fuzz(func(t *testing.T, text string, rows int) {
		line := lang.Read(PlainDigits(text))
		count := ReadCount(line)
		if min(count.Total, count.Shown, count.Last, count.Cap) < 0 {
			t.Errorf("%+v has a negative number", count)
		}
		if count.Shown > count.Total && !count.Approximate {
			t.Errorf("%+v shows more than its exact total", count)
		}
		if things := Things(line); len(things) > 0 && slices.Min(things) < 0 {
			t.Errorf("it counts %v things", things)
		}

		figures := Figures(text)
		if span, ok := ReadRange(figures, rows); ok && (span.Shown != rows || span.Last > span.Total) {
			t.Errorf("%+v is no range of %d rows", span, rows)
		}
		if other := Figures(strings.Map(arabicDigit, text)); !slices.Equal(figures, other) {
			t.Errorf("the figures are %v, but %v in Arabic digits", figures, other)
		}
	})
}

func arabicDigit(r rune) rune {
	if '0' <= r && r <= '9' {
		return '\u0660' + r - '0'
	}
	return r
}
