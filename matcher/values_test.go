package matcher_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

func TestValueIsSpeltForItsField(t *testing.T) {
	options := func(list ...string) *field { return menu("f", "Thing", list...) }
	number := &field{Name: "f", Label: "Thing", Type: "number"}
	for _, c := range []struct {
		value string
		field *field
		want  string
	}{
		{"Ford", options("=Any", "7=FORD (120)", "8=Fordson"), "7"},
		{"Škoda", options("1=Seat", "2=Skoda"), "2"},
		{"Mercedes", options("1=Mercedes-Benz", "2=MG"), "1"},
		{"Rolls Royce", options("1=Rolls-Royce", "2=Rover"), "1"},
		{"NY", options("NJ=New Jersey", "NY=New York"), "NY"},
		{"New", options("NJ=New Jersey", "NY=New York"), ""},
		{"C", options("1=C++", "2=C#", "3=C"), "3"},
		{"3", options("3=2", "4=3"), "4"},
		{"3", options("3=Audi", "4=BMW"), "3"},
		{"Kia", options("=Any", "Ford"), ""},
		{"A4", options("1=1-5", "2=6-10"), ""},
		{"15000", options("1=Under $10,000", "2=$10k – $20k", "3=$20,000+"), "2"},
		{"25000", options("1=Under $10,000", "2=$10k – $20k", "3=$20,000+"), "3"},
		{"2", options("1=Under 5", "2=Under 10"), "1"},
		{"2", options("1=1+", "2=2+", "3=3+"), "2"},
		{"12000", as(formmodel.RoleRangeHigh, options("10000", "15000", "20000")), "15000"},
		{"12000", as(formmodel.RoleRangeLow, options("5000", "10000", "15000")), "10000"},
		{"2010-2015", as(formmodel.RoleRangeLow, box("f", "Thing")), "2010"},
		{"2010-2015", as(formmodel.RoleRangeHigh, box("f", "Thing")), "2015"},
		{"2020-01-31", as(formmodel.RoleRangeLow, box("f", "Thing")), "2020-01-31"},
		{"2020-11", as(formmodel.RoleRangeLow, box("f", "Thing")), "2020-11"},
		{"03/2020", as(formmodel.RoleRangeLow, box("f", "Thing")), "03/2020"},
		{"03-2020", as(formmodel.RoleRangeLow, box("f", "Thing")), "03-2020"},
		{"5 March 2020", as(formmodel.RoleRangeLow, box("f", "Thing")), "5 March 2020"},
		{"$12,500", number, "12500"},
		{"0.125", number, "0.125"},
		{"cheap", number, ""},
		{"02134", number, "02134"},
		{"02134", box("f", "Thing"), "02134"},
	} {
		table, err := matcher.New(matcher.Attribute{Name: "Thing", Values: []matcher.Value{{Text: c.value}}})
		check(t, err)
		expect(t, fmt.Sprint(c.value, " in ", *c.field), offered(t, table, c.field), c.want)
	}
}

func TestValuesOrder(t *testing.T) {
	table := read(t, "attribute,weight,values,confidence\nMake,0.6,Kia,0.4\nMake,,Ford,0.9\nZip,0.1,10001,")
	expect(t, "best first", offered(t, table, box("f", "Make")), "Ford|Kia")
	expect(t, "keyword box", offered(t, table, as(formmodel.RoleKeyword, box("q", "Search"))), "Ford|Kia")
	expect(t, "unknown field", offered(t, table, box("f", "Colour")), "")
}

func assigned(t *testing.T, assignments iter.Seq2[matcher.Assignment, error]) string {
	t.Helper()
	var all []string
	for _, a := range collect(t, assignments) {
		all = append(all, fmt.Sprint(url.Values(a.Query).Encode(), " ", a.Rank))
	}
	return strings.Join(all, ", ")
}

func TestRowsStayTogether(t *testing.T) {
	table := read(t, "Make,Model\nFord,Focus\nFord,Fiesta\nHonda,Civic")
	for want, f := range map[string]*formmodel.Form{
		"a=Ford&b=Focus 1, a=Ford&b=Fiesta 1, a=Honda&b=Civic 1": form(box("a", "Make"), box("b", "Model")),
		"q=Ford+Focus 1, q=Ford+Fiesta 1, q=Honda+Civic 1":       form(as(formmodel.RoleKeyword, box("q", "Search"))),
		"a=2&b=Civic 1":       form(menu("a", "Make", "1=Kia", "2=Honda"), box("b", "Model")),
		"a=Ford 1, a=Honda 1": form(box("a", "Make"), menu("b", "Model", "=Choose a make first")),
		"":                    form(box("a", "Colour")),
	} {
		expect(t, "assignments", assigned(t, table.Assignments(t.Context(), f)), want)
	}
}

func TestRankings(t *testing.T) {
	table := read(t, "attribute,values,confidence\nMake,A,1\nMake,B,0.5\nFuel,X,0.6\nFuel,Y,0.2")
	f := form(box("m", "Make"), box("f", "Fuel"))
	table.MinRank = 0.5
	for ranking, want := range map[matcher.Ranking]string{
		matcher.Weakest:  "f=X&m=A 0.6, f=X&m=B 0.5",
		matcher.Mean:     "f=X&m=A 0.8, f=Y&m=A 0.6, f=X&m=B 0.55",
		matcher.AnyRight: "f=X&m=A 1, f=Y&m=A 1, f=X&m=B 0.8, f=Y&m=B 0.6",
	} {
		table.Ranking = ranking
		expect(t, string(ranking), assigned(t, table.Assignments(t.Context(), f)), want)
	}
	table.Ranking = "best"
	expect(t, "unknown ranking fails", firstError(table.Assignments(t.Context(), f)) != nil, true)
}

func firstError[T any](items iter.Seq2[T, error]) error {
	for _, err := range items {
		if err != nil {
			return err
		}
	}
	return nil
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	cars, f := exampleTable(t, "cars.csv"), labelled("Make")
	expect(t, "Values", firstError(cars.Values(ctx, f, f.Fields[0])), context.Canceled)
	expect(t, "Assignments", firstError(cars.Assignments(ctx, f)), context.Canceled)
}

func TestAddRow(t *testing.T) {
	table := read(t, "attribute,aliases,values\nMake,Brand|Name,\nModel,Name,")
	check(t, table.AddRow(row{"brand": "Ford", "Model": "Ka"}))
	expect(t, "by alias", offered(t, table, box("f", "Make")), "Ford")
	before := saved(t, table)
	for want, values := range map[string]row{
		`matcher: "Name" is an alias of both "Make" and "Model": use the attribute's name`: {"Colour": "red", "Name": "Kia"},
		`matcher: a row has both "Brand" and "Make", which are one attribute`:              {"Make": "Kia", "Brand": "Fiat"},
		`matcher: a row has a value without an attribute name`:                             {" ": "Kia"},
	} {
		expect(t, "error", fmt.Sprint(table.AddRow(values)), want)
	}
	expect(t, "table after errors", saved(t, table), before)
}

var errDown = errors.New("the database is down")

type brokenSource struct{}

func (brokenSource) Values(context.Context, *formmodel.Form, *field) iter.Seq2[matcher.Value, error] {
	return func(yield func(matcher.Value, error) bool) { yield(matcher.Value{}, errDown) }
}

func (brokenSource) Learn(context.Context, matcher.Lesson) error { return errDown }

func TestChain(t *testing.T) {
	front, back, f := read(t, "Make\nKia\nFord"), read(t, "Make\nFord\nFiat"), labelled("Make")
	chain := matcher.Chain{nil, front, back}
	expect(t, "values", offered(t, chain, f.Fields[0]), "Kia|Ford|Fiat")
	expect(t, "assignments", assigned(t, chain.Assignments(t.Context(), f)), "f0=Kia 1, f0=Ford 1, f0=Fiat 1")

	broken := matcher.Chain{brokenSource{}, back}
	expect(t, "error", firstError(broken.Values(t.Context(), f, f.Fields[0])), errDown)
	err := broken.Learn(t.Context(), matcher.Lesson{Records: []row{{"make": "Opel"}}})
	expect(t, "Learn reports the error", errors.Is(err, errDown), true)
	expect(t, "and tells the rest", offered(t, back, f.Fields[0]), "Ford|Fiat|Opel")
}
