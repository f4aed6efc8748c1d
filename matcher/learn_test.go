package matcher_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

func TestLearnedValuesFillAnotherSitesBox(t *testing.T) {
	selects := func(f *field) matcher.Lesson { return matcher.Lesson{Form: form(f)} }
	records := func(r ...row) matcher.Lesson { return matcher.Lesson{Records: r} }
	for _, c := range []struct {
		why         string
		lesson      matcher.Lesson
		label, want string
	}{
		{"select", selects(menu("m", "Brand", "=Any", "1=Kia (4)", "2=FORD")), "Make", "Ford|Kia"},
		{"new attribute", selects(menu("c", "Colours", "Red", "Blue")), "Choose a colour", "Red|Blue"},
		{"records", records(row{"Brand": "Opel"}, row{"Brand": " opel"}), "Make", "Ford|Opel"},
		{"bounds", selects(menu("p", "Max price", "100", "200")), "Price", ""},
		{"sort order", selects(as(formmodel.RoleSort, menu("s", "Order", "up", "down"))), "Order", ""},
		{"prose and links", records(row{"Make": "one two three four five six seven"}, row{"Make": "http://a.test/"}), "Make", "Ford"},
		{"nameless field", records(row{"field1": "Opel"}), "field1", ""},
	} {
		table := read(t, "attribute,aliases,values\nMake,Brand,Ford")
		check(t, table.Learn(t.Context(), c.lesson))
		expect(t, c.why, offered(t, table, box("f", c.label)), c.want)
	}
}

// taught returns a table that has seen a form and three answers to it.
func taught(t *testing.T) (*matcher.Table, *formmodel.Form) {
	t.Helper()
	table := read(t, "Make,Model\nFord,Ka\nŠkoda,Fabia")
	f := form(menu("m", "Make", "1=Ford", "2=Skoda", "3=Kia", "4=Opel"), menu("c", "Colour", "Red", "Blue"))
	for _, lesson := range []matcher.Lesson{
		{Form: f},
		{Form: f, Query: formmodel.Query{"m": {"1"}}},
		{Form: f, Query: formmodel.Query{"m": {"1"}}},
		{Form: f, Query: formmodel.Query{"m": {"4"}, "c": {"Blue"}}, Good: true},
	} {
		check(t, table.Learn(t.Context(), lesson))
	}
	return table, f
}

func TestConfidenceFollowsAnswers(t *testing.T) {
	table, f := taught(t)
	var got []string
	for _, a := range table.Attributes() {
		for _, v := range a.Values {
			got = append(got, fmt.Sprintf("%s %.2f", v.Text, v.Confidence))
		}
	}
	expect(t, "confidences", strings.Join(got, ", "),
		"Škoda 1.00, Ford 0.50, Opel 0.80, Kia 0.70, Ka 1.00, Fabia 1.00, Blue 0.80, Red 0.70")
	expect(t, "match", fmt.Sprint(table.Match(f).Attributes), "map[m:Make]")
	expect(t, "assignments", assigned(t, table.Assignments(t.Context(), f)), "m=1 1, m=2 1")
}

func TestLearnSeesNewAttributes(t *testing.T) {
	table := read(t, "Make\nFord")
	f := form(menu("c", "Colour", "Red", "Blue"))
	lesson := matcher.Lesson{Form: f, Records: []row{{"colour": "Pink"}}}
	check(t, table.Learn(t.Context(), lesson))
	check(t, table.AddRow(row{"Colour": "Green"}))
	check(t, table.Learn(t.Context(), lesson))
	expect(t, "values", offered(t, table, box("f", "Colour")), "Green|Red|Blue|Pink")
}

func TestLearningIsBounded(t *testing.T) {
	table := read(t, "Make\nFord")
	for i := range 600 {
		name := "x" + string(rune('a'+i%26)) + string(rune('a'+i/26)) + "z"
		check(t, table.Learn(t.Context(), matcher.Lesson{Records: []row{{"Make": name, name: "v"}}}))
	}
	expect(t, "attributes", len(table.Attributes()), 1+200)
	expect(t, "values", len(table.Attributes()[0].Values), 1+500)
}

func TestSaveLoadAndMerge(t *testing.T) {
	table, _ := taught(t)
	want := saved(t, table)
	expect(t, "read back", saved(t, read(t, want)), want)

	resumed := read(t, "Make,Model\nFord,Ka\nŠkoda,Fabia")
	for _, other := range []*matcher.Table{read(t, want), table, resumed, read(t, "Make,Fuel\nFiat,Diesel")} {
		resumed.Merge(other)
		expect(t, "merged", saved(t, resumed), want)
	}

	table.Threshold, table.Ranking, table.MinRank = 0.7, matcher.Mean, 0.2
	check(t, resumed.UnmarshalJSON([]byte(saved(t, table))))
	expect(t, "settings", fmt.Sprintf("%v %v %v", resumed.Threshold, resumed.Ranking, resumed.MinRank), "0.7 mean 0.2")
}

func TestConcurrentUse(t *testing.T) {
	table, f := taught(t)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			for range table.Values(t.Context(), f, f.Fields[0]) { // no lock is held while it yields
				lesson := matcher.Lesson{Form: f, Query: formmodel.Query{"m": {"3"}}, Good: true, Records: []row{{"Model": fmt.Sprint("M", i)}}}
				expect(t, "Learn", table.Learn(t.Context(), lesson), nil)
			}
			expect(t, "AddRow", table.AddRow(row{"Make": "Ford", "Model": fmt.Sprint("T", i)}), nil)
			expect(t, "Assignments", firstError(table.Assignments(t.Context(), f)), nil)
			expect(t, "Match", table.Match(f).Attributes["m"], "Make")
			table.Merge(table)
		})
	}
	group.Wait()
	expect(t, "every answer is counted", strings.Contains(saved(t, table), `"asked":32,"good":32`), true)
	expect(t, "models", len(table.Attributes()[1].Values), 2+8+8)
}

// BenchmarkLearn learns from an answer of 20 records. Matching its form once is the yardstick.
func BenchmarkLearn(b *testing.B) {
	cars := exampleTable(b, "cars.csv")
	f := labelled("Model", "Min price", "Max price", "Year from", "Year to", "Postcode", "Keywords")
	f.Fields = append(f.Fields, menu("make", "Make", strings.Fields("=Any Audi BMW Fiat Ford Honda Kia Opel Seat Toyota Volvo")...))
	lesson := matcher.Lesson{Form: f, Query: formmodel.Query{"make": {"Ford"}}, Good: true}
	for i := range 20 {
		lesson.Records = append(lesson.Records, row{
			"Make": "Ford", "Model": fmt.Sprint("Model ", i), "Price": fmt.Sprint("$", 900*i), "Year": fmt.Sprint(2000 + i), "Colour": "Dark red",
		})
	}
	b.Run("answer", func(b *testing.B) {
		for b.Loop() {
			if err := cars.Learn(b.Context(), lesson); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("match", func(b *testing.B) {
		for b.Loop() {
			cars.Match(f)
		}
	})
}
