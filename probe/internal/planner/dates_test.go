package planner

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

func TestDatesAreWrittenAsTheBoxShows(t *testing.T) {
	const day = 18_321 // 29 February 2020
	for hint, want := range map[string]string{
		"MM/DD/YYYY": "02/29/2020", "TT.MM.JJJJ": "29.02.2020", "jj/mm/aaaa": "29/02/2020", "ДД.ММ.ГГГГ": "29.02.2020",
		"From (yyyy/mm/dd)": "2020/02/29", "e.g. 31/12/1999": "29/02/2020", "12/31/1999": "02/29/2020",
		"01/02/1999": "2020-02-29", "dd/mm/yy": "2020-02-29", "": "2020-02-29",
	} {
		box := &formmodel.Field{Name: "date", Type: "text", Placeholder: hint}
		s, _ := scaleOf(box, box)
		if got := s.format(day); got != want {
			t.Errorf("with the hint %q, wrote %s; want %s", hint, got, want)
		}
		if got, ok := columnOf(box).parse("Filed " + want); !ok || got != day {
			t.Errorf("with the hint %q, read %s as day %v", hint, want, got)
		}
	}
}
