package columns

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func tableOf(t *testing.T, text string, state State) (*recipe.Recipe, *Table) {
	t.Helper()
	r, err := recipe.Parse([]byte("page: https://a.example/\n" + text))
	if err != nil {
		t.Fatal(err)
	}
	table, err := New(r, state)
	if err != nil {
		t.Fatal(err)
	}
	return r, table
}

func row(issued, fee string) response.Record {
	return response.Record{Title: "Oak", Fields: map[string]string{"Issued on": issued, "FEE": fee, "Other": "x"}}
}

const text = "columns: {name: {from: title}, issued: {from: Issued on, type: date}, fee: {type: money}}\n"

func TestAStyleIsSettledOnceAndSurvivesARestart(t *testing.T) {
	_, table := tableOf(t, text, State{})
	early := row("03/04/2024", "12,50 €")
	if table.Observe(early); table.Ready(early) {
		t.Error("03/04/2024 was read with no evidence")
	}
	table.Observe(row("25/04/2024", ""))
	var state State
	if stored, err := json.Marshal(table.State()); err != nil || json.Unmarshal(stored, &state) != nil {
		t.Fatal(err)
	}
	r, table := tableOf(t, text, state)
	late := row("04/26/2024", "free")
	table.Observe(late, late, late)
	want := map[string]string{"name": "Oak", "issued": "2024-04-03", "fee": "12.50", "fee_currency": "€"}
	if got := table.Apply(early, "").Fields; !table.Ready(early) || !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if got := table.Apply(late, "").Fields; got["issued"] != "04/26/2024" || got["fee"] != "free" || late.Fields["Other"] != "x" {
		t.Errorf("got %v", got)
	}
	if got := table.Counts().Columns["issued"]; got != (Count{Filled: 1, Unparsed: 1, Example: "04/26/2024"}) || len(Notes(r, table.Counts())) != 2 {
		t.Errorf("got %+v and %q", got, Notes(r, table.Counts()))
	}
	if got := table.Settled(); got[1].Layout != "dd/mm/yyyy" || got[2].Layout != "1.234,5" {
		t.Errorf("got %+v", got)
	}
}

func TestANumberThatLeftAsTextIsNeverReadTheOtherWay(t *testing.T) {
	_, table := tableOf(t, text, State{})
	first := table.Apply(row("", "1.234"), "").Fields["fee"]
	table.Observe(row("", "12,50"))
	if again := table.Apply(row("", "1.234"), "").Fields["fee"]; first != "1.234" || again != first || table.Counts().Columns["fee"].Ambiguous != 2 {
		t.Errorf("got %q, then %q", first, again)
	}
}

func TestExpectations(t *testing.T) {
	counts := Counts{Records: 100, Columns: map[string]Count{"name": {Filled: 100}, "issued": {Filled: 70}, "fee": {Filled: 10}}}
	for expect, tc := range map[string]struct {
		failure string
		draft   recipe.Expect
	}{
		"":                               {"", recipe.Expect{Records: recipe.Bounds{Min: 80}, Filled: map[string]float64{"name": 0.95, "issued": 0.65}}},
		"expect: {records: {max: 99}}":   {"line 3: expect.records.max: got 100", recipe.Expect{Records: recipe.Bounds{Max: 99}}},
		"expect: {filled: {issued: .7}}": {"", recipe.Expect{Filled: map[string]float64{"issued": 0.7}}},
		"expect: {records: {min: 90}, filled: {issued: 0.9}}\nlearned: expect": {
			"70 of 100", recipe.Expect{Records: recipe.Bounds{Min: 90}, Filled: map[string]float64{"name": 0.95, "issued": 0.9}},
		},
	} {
		r, _ := tableOf(t, text+expect, State{})
		if err := Check(r, counts, Unread{}); (err == nil) != (tc.failure == "") || err != nil && !strings.Contains(fmt.Sprint(err), tc.failure) {
			t.Errorf("%s: got %v", expect, err)
		}
		if got := Draft(r, counts); !reflect.DeepEqual(got, tc.draft) {
			t.Errorf("%s: drafted %+v", expect, got)
		}
	}
}
