package matcher_test

import (
	"fmt"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

func TestFieldIsRecognised(t *testing.T) {
	table := read(t, "attribute,aliases,values\nMake,Manufacturer,Ford|Honda|Fiat\nModel,,\nYear,,\nPrice,,\n"+
		"Body style,,\nZip code,,\nCatégorie,,\nCountry,,\nDoors,,2|3|4\nSunroof,,Yes|No")
	for _, c := range []struct {
		why   string
		field *field
		want  string
	}{
		{"filler", box("f", "Please choose a make:"), "Make"},
		{"alias", box("f", "MANUFACTURER *"), "Make"},
		{"word order", box("f", "Style of body"), "Body style"},
		{"accents", box("f", "categorie"), "Catégorie"},
		{"stem", box("f", "Models"), "Model"},
		{"typo", box("f", "Manufactuer"), "Make"},
		{"swapped letters", box("f", "Pirce"), "Price"},
		{"run together", box("f", "Zipcode"), "Zip code"},
		{"camel case", box("bodyStyle", ""), "Body style"},
		{"capitals in a name", box("txtZIPCode2", ""), "Zip code"},
		{"path in a name", box("ctl00$Main$ddlMake", ""), "Make"},
		{"brackets in a name", box("car[model][]", ""), "Model"},
		{"range end", box("f", "Max. price"), "Price"},
		{"range end in a name", box("minYear", ""), "Year"},
		{"the last word leads", box("f", "Model year"), "Year"},
		{"placeholder option", menu("f", "", "=All makes", "Kia"), "Make"},
		{"options", menu("f", "", "1=Audi", "2=FORD (12)", "3=Honda (3)", "4=Kia"), "Make"},
		{"two options", menu("f", "Ours or theirs", "Ford", "Fiat"), "Make"},
		{"what options send", menu("f", "Origin", "ford=American", "fiat=Italian"), "Make"},
		{"placeholder", &field{Name: "f", Label: "Built by", Placeholder: "Enter a manufacturer"}, "Make"},
		{"example", &field{Name: "f", Label: "Built by", Placeholder: "e.g. Honda or Kia…"}, "Make"},
		{"example of something else", &field{Name: "f", Label: "Actor", Placeholder: "e.g. Harrison Ford"}, ""},
		{"datalist", &field{Name: "f", Label: "Built by", Suggestions: []string{"Fiat", "Ford", "Kia"}}, "Make"},
		{"one option is chance", menu("f", "", "Carter", "Ford", "Nixon"), ""},
		{"numbers suit any select", menu("f", "", "2", "3", "4"), ""},
		{"so do yes and no", menu("f", "", "Yes", "No"), ""},
		{"vague word", box("f", "Promo code"), ""},
		{"another short word", box("f", "Motel"), ""},
		{"another long word", box("f", "County"), ""},
		{"hidden", &field{Name: "make", Type: "hidden"}, ""},
		{"sort order", as(formmodel.RoleSort, menu("f", "Price", "up", "down")), ""},
	} {
		expect(t, c.why, table.Match(form(c.field)).Attributes[c.field.Name], c.want)
	}
}

func TestAttributeGoesToBestFieldOrBothEnds(t *testing.T) {
	low, high := as(formmodel.RoleRangeLow, box("a", "Year")), as(formmodel.RoleRangeHigh, box("b", "to"))
	low.Partner, high.Partner = "b", "a"
	cars := exampleTable(t, "cars.csv")
	for want, f := range map[string]*formmodel.Form{
		"map[a:Year b:Year]":   form(low, high),
		"map[a:Price b:Price]": form(box("a", "Price from"), box("b", "Price to")),
		"map[b:Model]":         form(box("a", "Model variant"), box("b", "Model")),
	} {
		expect(t, "attributes", fmt.Sprint(cars.Match(f).Attributes), want)
	}
}

func labelled(labels ...string) *formmodel.Form {
	f := form()
	for i, label := range labels {
		f.Fields = append(f.Fields, box(fmt.Sprint("f", i), label))
	}
	return f
}

func TestRelevanceToCars(t *testing.T) {
	cars := exampleTable(t, "cars.csv")
	for _, c := range []struct {
		site string
		form *formmodel.Form
		want bool
	}{
		{"dealer", labelled("Make", "Model", "ZIP"), true},
		{"classifieds", labelled("Manufacturer", "Min price", "Max price", "Year from", "Year to", "Postcode"), true},
		{"British", labelled("Select make", "Gearbox", "Fuel type", "Max mileage"), true},
		{"no make", labelled("Body type", "Transmission", "Odometer (km)"), true},
		{"long labels", labelled("Vehicle make", "Vehicle model", "Your ZIP code"), true},
		{"make, year and price", labelled("Make", "Year", "Price"), true},
		{"brand", labelled("Brand", "Model"), true},
		{"French", labelled("Marque", "Modèle", "Prix"), true},
		{"names only", form(box("ctl00$cph$ddlMake", ""), box("ctl00$cph$ddlModel", "")), true},
		{"options only", form(menu("a", "", "Audi", "BMW", "Ford", "Honda", "Toyota"), menu("b", "", "=Any model")), true},
		{"one box", form(as(formmodel.RoleKeyword, box("q", "Search by make or model"))), true},
		{"houses", labelled("Year built", "Min price", "Max price", "ZIP code", "Bedrooms", "Property type", "Style"), false},
		{"wine", labelled("Year", "Price", "ZIP", "Grape", "Body", "Region"), false},
		{"films", labelled("Title", "Year", "Price", "Postal code", "Type"), false},
		{"shoes", labelled("Brand", "Size", "Price", "Style"), false},
		{"clothes", labelled("Brand", "Year", "Price", "ZIP"), false},
		{"site search", form(as(formmodel.RoleKeyword, box("q", "Search"))), false},
	} {
		if m := cars.Match(c.form); m.Relevant != c.want {
			t.Errorf("%s: %+v", c.site, m)
		}
	}
}

func TestRelevanceAndThreshold(t *testing.T) {
	table := read(t, "attribute,weight,values\nMake,0.7,\nYear,0.1,")
	table.Threshold = 0.8
	expect(t, "at the threshold", table.Match(labelled("Make", "Year")).Relevant, true)
	expect(t, "under it", table.Match(labelled("Make")).Relevant, false)
	expect(t, "weight times confidence", table.Match(form(box("make", ""))).Relevance, 0.595)
	expect(t, "empty table", new(matcher.Table).Match(labelled("Make")).Relevant, true)

	unweighted := read(t, "Make,Model,Year,Price,Zip code,City,Colour,Condition")
	expect(t, "two specific", unweighted.Match(labelled("Make", "Model")).Relevant, true)
	expect(t, "all commonplace", unweighted.Match(labelled("Year", "Price", "ZIP code", "City", "Colour", "Condition")).Relevant, false)
	expect(t, "books", exampleTable(t, "books.csv").Match(labelled("Author's name", "Book title", "ISBN")).Relevant, true)
}
