package probe_test

import (
	"html"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

var (
	brandList  = list("Brand", "brand", anyOr(brands)...)
	kindList   = list("Type", "kind", anyOr(kinds)...)
	priceBoxes = box("Min price", "minPrice", "") + box("Max price", "maxPrice", "")
	dateBoxes  = box("Listed from", "date_from", `type="date"`) + box("Listed to", "date_to", `type="date"`)
	priceLists = list("Min price", "minPrice", strings.Fields("Any 300 500 600 700 800 1000 1200 1500")...) +
		list("Max price", "maxPrice", strings.Fields("Any 500 600 700 800 1000 1200 1500 3000")...)
)

func modelList() string {
	var models []string
	for _, b := range stock(600) {
		models = append(models, b.model)
	}
	slices.Sort(models)
	return list("Model", "model", anyOr(slices.Compact(models))...)
}

// needs refuses a search that has none of the fields.
func needs(complaint string, names ...string) func(url.Values) string {
	return func(q url.Values) string {
		if slices.ContainsFunc(names, func(name string) bool { return q.Get(name) != "" }) {
			return ""
		}
		return complaint
	}
}

func TestFormsOfManyFieldsAreEmptied(t *testing.T) {
	records := 600 // the floor is 30 requests
	if testing.Short() {
		records = 240
	}
	type form struct {
		html      string
		exclusive bool
		order     int
		refuse    func(url.Values) string
		change    func(*bike)
		table     [][]string
		requests  int
	}
	for name, tt := range map[string]form{
		"a range alone":           {html: priceBoxes, requests: 70},
		"number boxes with steps": {html: box("Min price", "minPrice", `type="number" min="0" step="100"`) + box("Max price", "maxPrice", `type="number" max="20000" step="100"`), requests: 70},
		"a required range":        {html: box("Min price", "minPrice", "required") + box("Max price", "maxPrice", "required"), refuse: needs("Enter a price.", "maxPrice"), requests: 70},
		"a ZIP code and a distance": {
			html:  priceBoxes + box("ZIP code", "zip", "required") + list("Distance", "miles", "25", "50", "100"),
			table: [][]string{append([]string{"ZIP code"}, zips...)}, requests: 100,
		},
		"price ends as selects":            {html: brandList + priceLists, requests: 90},
		"exclusive upper bounds":           {html: priceBoxes, exclusive: true, requests: 70},
		"cheapest first":                   {html: brandList + priceBoxes, order: 1, requests: 45},
		"dearest first":                    {html: brandList + priceBoxes, order: -1, requests: 45},
		"decimal prices":                   {html: priceBoxes, change: func(b *bike) { b.price = 1 + float64(b.id*37%300)/100 }, requests: 90},
		"a third at one price":             {html: brandList + priceBoxes, change: everyNth(3, 999), requests: 90},
		"a third at one price, in order":   {html: brandList + priceBoxes, change: everyNth(3, 999), order: 1, requests: 90},
		"records with no price":            {html: brandList + kindList + modelList() + priceBoxes, change: everyNth(15, 0), requests: 110},
		"selects with no any":              {html: list("Brand", "brand", brands...) + list("Type", "kind", kinds...) + priceBoxes, requests: 70},
		"radio buttons and checkboxes":     {html: group("radio", "Type", "kind", kinds) + group("checkbox", "Brand", "brand", brands) + priceBoxes, requests: 70},
		"a date range":                     {html: dateBoxes, requests: 80},
		"dates with an exclusive end":      {html: dateBoxes, exclusive: true, requests: 130},
		"a select that does nothing":       {html: list("Theme", "theme", "Any", "Dawn", "Noon", "Dusk") + priceBoxes, requests: 80},
		"a range that does nothing":        {html: box("Min weight", "minWeight", "") + box("Max weight", "maxWeight", "") + modelList(), requests: 110},
		"one criterion is needed":          {html: brandList + kindList + priceBoxes, refuse: needs("Please enter at least one search criterion.", "brand", "kind", "minPrice", "maxPrice"), requests: 70},
		"one select is needed":             {html: brandList + kindList + priceBoxes, refuse: needs("Please narrow your search.", "brand", "kind"), requests: 100},
		"a name box, from the records":     {html: kindList + box("Last name", "seller", ""), requests: 120},
		"a required name box, with values": {html: kindList + box("Last name", "seller", "required"), table: [][]string{append([]string{"Last name"}, sellers...)}, requests: 80},
		"a model needs its brand": {html: modelList() + brandList, requests: 200, refuse: func(q url.Values) string {
			if q.Get("model") == "" {
				return ""
			}
			return needs("Please select a brand.", "brand")(q)
		}},
		"a range needs both ends": {html: priceBoxes, requests: 70, refuse: func(q url.Values) string {
			if (q.Get("minPrice") == "") == (q.Get("maxPrice") == "") {
				return ""
			}
			return "Please enter a valid range."
		}},
		"a ZIP code that narrows": {
			html: brandList + priceBoxes + box("ZIP code", "zip", "required"), table: [][]string{append([]string{"ZIP code"}, zips...)}, requests: 100,
		},
		"a ZIP code that only a complaint asks for": {
			html: brandList + priceBoxes + box("ZIP code", "zip", ""), refuse: needs("ZIP code is required.", "zip"),
			table: [][]string{append([]string{"ZIP code"}, zips...)}, requests: 100,
		},
	} {
		for totals, silent := range map[string]bool{"stated": false, "silent": true} {
			t.Run(name+"/"+totals, func(t *testing.T) {
				skipIfEasier(t, silent, tt.change != nil)
				t.Parallel()
				s := &shop{form: tt.html, stock: stock(records), exclusive: tt.exclusive, order: tt.order, refuse: tt.refuse, silent: silent}
				for i := range s.stock {
					if tt.change != nil {
						tt.change(&s.stock[i])
					}
				}
				var table *matcher.Table
				if tt.table != nil {
					table = tableOf(t, tt.table...)
				}
				got, report := s.crawl(t, nil, table)
				if len(got) != records || report.Requests > tt.requests {
					t.Errorf("got %d records in %d requests, want %d within %d", len(got), report.Requests, records, tt.requests)
				}
			})
		}
	}
}

// skipIfEasier leaves out of quick runs a shop that states its totals, since a silent one is harder.
// With odd prices it stays, because its totals are then what shows that records are missing.
func skipIfEasier(t *testing.T, silent, hasOddPrices bool) {
	t.Helper()
	if silent {
		return
	}
	testenv.Long(t)
	if !hasOddPrices {
		testenv.Repeats(t, "the same form with no totals")
	}
}

func everyNth(n int, price float64) func(*bike) {
	return func(b *bike) {
		if b.id%n == 0 {
			b.price = price
		}
	}
}

func noted(report probe.Report, text string) bool {
	return slices.ContainsFunc(report.Notes, func(note string) bool { return strings.Contains(note, text) })
}

func TestOnlyInformativeFieldsAreVaried(t *testing.T) {
	s := &shop{
		form:  brandList + kindList + modelList() + list("Sort by", "sort", "Relevance", "Price", "Newest") + list("View", "view", "List", "Grid", "Gallery"),
		stock: stock(120), refuse: needs("Please choose something to search for.", "brand", "kind", "model"),
	}
	got, report := s.crawl(t, nil, nil)
	if len(got) != len(s.stock) || report.Queries > 16 {
		t.Errorf("got %d records from %d queries, want %d from at most 16", len(got), report.Queries, len(s.stock))
	}
	for _, q := range s.asked {
		if q.Get("sort") != "Relevance" || q.Get("view") != "List" {
			t.Errorf("%s changes the order or the layout", q.Encode())
		}
	}
}

func TestRequiredFieldWithNoValueIsNamed(t *testing.T) {
	for name, attributes := range map[string]string{"marked": "required", "complained of": ""} {
		t.Run(name, func(t *testing.T) {
			s := &shop{form: brandList + box("ZIP code", "zip", attributes), stock: stock(50), refuse: needs("ZIP code is required.", "zip")}
			if _, report := s.crawl(t, nil, nil); report.Stop != probe.NoValue || !noted(report, `"ZIP code"`) || report.Requests > 2 {
				t.Errorf("got %+v, want a quick stop that names the field", report)
			}
		})
	}
}

func TestQueryThatMustBeSplitIsNotPaged(t *testing.T) {
	s := &shop{form: brandList + priceBoxes, stock: stock(600)}
	s.crawl(t, nil, nil)
	paged := 0
	for _, q := range s.asked {
		if q.Get("start") == "20" && len(s.search(q)) > shopCap {
			paged++
		}
	}
	if paged != 1 {
		t.Errorf("%d queries over the cap were paged, want only the one that shows the cap", paged)
	}
}

func TestPartThatCannotBeSplit(t *testing.T) {
	s := &shop{form: kindList, stock: stock(300)}
	got, report := s.crawl(t, nil, nil)
	if len(got) != len(kinds)*shopCap || !hasGap(report, probe.GapCapped) || report.Gaps[0].Query["kind"] == nil || report.Completeness != probe.Incomplete {
		t.Errorf("got %d records, stop %q and notes %q, want all that is shown and a gap", len(got), report.Stop, report.Notes)
	}

	s = &shop{form: box("Keywords", "q", "") + kindList, stock: stock(300)}
	got, report = s.crawl(t, nil, nil)
	inside := slices.ContainsFunc(s.asked, func(q url.Values) bool { return q.Get("q") != "" && q.Get("kind") != "" })
	if len(got) != len(s.stock) || !inside {
		t.Errorf("with a box: got %d records and notes %q, want all, by words inside the parts", len(got), report.Notes)
	}
}

func TestTaskAsksOnlyForTheTable(t *testing.T) {
	form := brandList + modelList() + priceBoxes + box("ZIP code", "zip", "required")
	for name, tt := range map[string]struct {
		form, table string
		want        func(bike) bool
	}{
		"one brand near one place": {form, "Brand,ZIP code\nAlder,10001", func(b bike) bool { return b.brand == "Alder" && b.zip == "10001" }},
		"rows stay together": {form, "Brand,ZIP code\nAlder,10001\nBirch,94103", func(b bike) bool {
			return b.brand == "Alder" && b.zip == "10001" || b.brand == "Birch" && b.zip == "94103"
		}},
		"a brand that is not on offer":      {form, "Brand,ZIP code\nAlder,10001\nZelkova,94103", func(b bike) bool { return b.brand == "Alder" && b.zip == "10001" }},
		"only brands that are not on offer": {form, "Brand,ZIP code\nZelkova,10001", func(bike) bool { return false }},
		"a select with no any is gone through": {
			brandList + list("Type", "kind", kinds...) + priceBoxes, "Brand\nAlder", func(b bike) bool { return b.brand == "Alder" },
		},
	} {
		for totals, silent := range map[string]bool{"stated": false, "silent": true} {
			t.Run(name+"/"+totals, func(t *testing.T) {
				table, err := matcher.Read(strings.NewReader(tt.table))
				if err != nil {
					t.Fatal(err)
				}
				s := &shop{form: tt.form, stock: stock(1200), silent: silent}
				got, report := s.crawl(t, probe.Task{}, table)
				slices.SortFunc(got, func(a, b bike) int { return a.id - b.id })
				want := slices.DeleteFunc(s.stock, func(b bike) bool { return !tt.want(b) })
				if !slices.Equal(got, want) || report.Requests > 3*len(want)/shopPage {
					t.Errorf("got %d records in %d requests, want the table's %d within three times the floor", len(got), report.Requests, len(want))
				}
			})
		}
	}
}

func TestAConditionThatCannotBeLeftOpen(t *testing.T) {
	const marks = `<select name=mark><option>1<option>2<option>3<option>4<option>5<option>6<option>7<option>8<option>9</select>`
	for name, tc := range map[string]struct {
		operators     string
		byMark        map[int]int // how many records have each
		presetIsNone  bool
		records, most int
	}{
		"all have the preset":      {operators: "= != >", byMark: map[int]int{1: 7}, records: 7, most: 27},
		"the preset is no choice":  {operators: "= != >", byMark: map[int]int{1: 7, 4: 6}, presetIsNone: true, records: 13, most: 11},
		"values beyond the list":   {operators: "= != >", byMark: map[int]int{1: 7, 0: 6, 12: 3}, records: 16, most: 27},
		"the operator narrows too": {operators: "> = <", byMark: map[int]int{0: 4, 1: 7, 4: 6}, records: 17, most: 27},
	} {
		operators := "<option>" + strings.Join(strings.Fields(html.EscapeString(tc.operators)), "<option>")
		site := &fakeSite{html: `<form><label>Mark <select name=op>` + operators + `</select></label> ` + marks + `<button>Search</button></form>`}
		site.answer = func(q url.Values) probe.Answer {
			a := verdict(response.Empty)
			asked, _ := strconv.Atoi(q.Get("mark"))
			for _, mark := range slices.Sorted(maps.Keys(tc.byMark)) {
				holds := map[string]bool{"=": mark == asked, "!=": mark != asked, ">": mark > asked, "<": mark < asked}[q.Get("op")]
				if holds || tc.presetIsNone && asked == 1 {
					a.Verdict, a.Records = response.Results, append(a.Records, listing(100*mark, tc.byMark[mark], "").Records...)
				}
			}
			a.Total = len(a.Records)
			return a
		}
		if report := site.run(t, probe.Adaptive{}, probe.Target{}); report.Records != tc.records || report.Completeness != probe.Estimated || len(site.asked) > tc.most {
			t.Errorf("%s: %d records, %s, by %q", name, report.Records, report.Completeness, site.asked)
		}
	}
}
