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
		"01/02/1999": "29/02/2020", "dd/mm/yy": "2020-02-29", "": "2020-02-29",
	} {
		box := &formmodel.Field{Name: "date", Type: "text", Placeholder: hint}
		d := newDates(&formmodel.Form{Fields: []*formmodel.Field{box}}, box, box)
		if got := d.write(lowEnd, day)["date"][0]; got != want {
			t.Errorf("with the hint %q, wrote %s; want %s", hint, got, want)
		}
		if unclear := hint == "01/02/1999" || hint == "dd/mm/yy" || hint == ""; d.settled == unclear {
			t.Errorf("with the hint %q, the layout is settled: %v; want the site asked only if the hint leaves doubt", hint, d.settled)
		}
		if got, ok := d.read("Filed " + want); !ok || got != day {
			t.Errorf("with the hint %q, read %s as day %v", hint, want, got)
		}
	}
}
