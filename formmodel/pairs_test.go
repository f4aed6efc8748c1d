package formmodel_test

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

func TestTwoBoxesWithAWordBetweenThem(t *testing.T) {
	for markup, isRange := range map[string]bool{
		`<label>Ano <input name="a"> até <input name="b"></label>`:                  true,
		`<label>Data <input name="a"> até <input name="b"></label>`:                 true,
		`<label for="a">Valor</label> <input id="a" name="a"> até <input name="b">`: true,
		`Período: <input name="ini"> até <input name="fim">`:                        true,
		`<label>Year <input name="a"> hyd <input name="b"></label>`:                 true,
		`Urtea <input type="number" name="a"> arte <input type="number" name="b">`:  true,
		`From <input name="a"> to <input name="b">`:                                 false,
		`Name <input name="a"> or <input name="b">`:                                 false,
		`Year <input name="a"> month <input name="b">`:                              false,
		`Year <input name="a" size="4"> nr <input name="b" size="8">`:               false,
		`Size <input name="a"> x <input name="b">`:                                  false,
		`year <input name="year"> make <input name="make">`:                         false,
		`year <input name="y"> make <input name="car_make">`:                        false,
	} {
		forms, err := formmodel.Parse("http://site.test/", "text/html; charset=utf-8", []byte("<form>"+markup+"<button>Search</button></form>"))
		if err != nil {
			t.Fatal(err)
		}
		low, high := forms[0].Fields[0], forms[0].Fields[1]
		if got := low.Role == formmodel.RoleRangeLow && high.Role == formmodel.RoleRangeHigh && low.Partner == high.Name; got != isRange {
			t.Errorf("%s: the fields are %+v and %+v", markup, low, high)
		}
	}
}
