package response_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// repeated fills in a row's # with 1 to n, and its ~ with a stripe's letter.
func repeated(n int, row string) string {
	var b strings.Builder
	for i := 1; i <= n; i++ {
		b.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "~", string(rune('a'+i%2))).Replace(row))
	}
	return b.String()
}

func sent(r *formmodel.Request) string {
	if r == nil {
		return ""
	}
	return strings.TrimSpace(strings.TrimPrefix(r.URL, "https://example.com") + " " + string(r.Body))
}

func TestRegisterLayouts(t *testing.T) {
	const (
		head   = `<table><tr><th>Number<th>Name<th>Town`
		linked = `<td><a href=/r/#>10#</a><td>Firm #<td>Town #`
	)
	columns := map[string]string{"Number": "104", "Name": "Firm 4", "Town": "Town 4"}
	pairs := map[string]string{"Name": "Firm 4", "Town": "Town 4"}
	for name, tt := range map[string]struct {
		markup, link string
		fields       map[string]string
	}{
		"striped rows":   {head + repeated(4, `<tr class=~><td class=~><a class=~ href=/r/#>10#</a><td class=~>Firm #<td class=~>Town #`), "/r/4", columns},
		"striped boxes":  {repeated(4, `<div class=~><a href=/r/#>Firm #</a> sells oak by the river</div>`), "/r/4", nil},
		"a tbody a row":  {head + repeated(4, `<tbody><tr>`+linked+`</tbody>`), "/r/4", columns},
		"a header of td": {`<table><tr class=top><td>Number<td>Name<td>Town` + repeated(4, `<tr><td>10#<td>Firm #<td>Town #`), "", columns},
		"grouped names":  {`<table><tr><th rowspan=2>Number<th colspan=2>Holder<tr><th>Name<th>Town` + repeated(4, `<tr>`+linked), "/r/4", columns},
		"stacked rows":   {`<table><tr><th>Number<th>Name<tr><th>Town<th>Note` + repeated(4, `<tr><td><a href=/r/#>10#</a><td>Firm #<tr><td>Town #<td>`), "/r/4", columns},
		"a further row": {head + repeated(4, `<tr><td>10#<td>Firm #<td>Town #<tr><td><td colspan=2>Trade: oak`), "",
			map[string]string{"Number": "104", "Name": "Firm 4", "Town": "Town 4", "Trade": "oak"}},
		"hidden until a script runs": {`<div style="display:none">` + head + repeated(4, `<tr>`+linked), "/r/4", columns},
		"in a wrapper called nav":    {`<p>` + repeated(40, `<a href=/m/#>Menu</a> `) + `<div class=side-nav-page>` + head + repeated(4, `<tr>`+linked), "/r/4", columns},
		"under a dormant dialog":     {`<div><p>Your session is about to expire.</div>` + head + repeated(4, `<tr>`+linked), "/r/4", columns},
		"decorations":                {head + `<th>` + repeated(4, `<tr>`+linked+`<td><img src=dot.gif alt=Dot> <button>Print</button>`), "/r/4", columns},
		"labels without a colon": {repeated(4, `<div class=hit><div><div>Name</div><div>Firm #</div></div><div><div>Town</div><div>Town #</div></div>
			<p class=date>Soon</p><a href=/r/#>Hämta filen</a></div>`), "/r/4", pairs},
		"a row's onclick": {head + repeated(4, `<tr onclick="location.href='/r/#'"><td>10#<td>Firm #<td>Town #`), "/r/4", columns},
		"an icon's window": {head + repeated(4, `<tr><td>10#<td>Firm #<td>Town #<td><a onclick="window.open('/p?id=#')" title="Comprar"></a>
			<a onclick="window.open('/r/#')" title="Ver ficha"></a>`), "/r/4", columns},
		"a button that acts": {head + repeated(4, `<tr><td>10#<td>Firm #<td>Town #<td><a onclick="location='/cart/add?id=#'" title="Details"></a>`), "", columns},
	} {
		records := judge(t, page(tt.markup)).Records
		if len(records) != 4 {
			t.Errorf("%s: %d records", name, len(records))
			continue
		}
		if r := records[3]; r.Title != "Firm 4" || strings.TrimPrefix(r.URL, "https://example.com") != tt.link || !maps.Equal(r.Fields, tt.fields) {
			t.Errorf("%s: got %+v", name, r)
		}
	}
}

func TestAScriptsLinkLeavesTheIDAsItWas(t *testing.T) {
	const table = `<table><tr><th>Number<th>Name<th>Town`
	plain := judge(t, page(table+repeated(3, `<tr><td>10#<td>Firm #<td>Town #`))).Records
	clicked := judge(t, page(table+repeated(3, `<tr onclick="location='/r/#'"><td>10#<td>Firm #<td>Town #`))).Records
	if clicked[0].URL == "" || clicked[0].ID != plain[0].ID {
		t.Errorf("got %+v, want the ID of %+v", clicked[0], plain[0])
	}
}

func TestPagersOfRegisters(t *testing.T) {
	const (
		finder  = `<form name=f method=post action=/search><input type=hidden name=q value=oak><input type=hidden name=page value=1></form>`
		webForm = `<form method=post><input type=hidden name=__VIEWSTATE value=v>`
	)
	back := func(argument, label string) string {
		return `<a href="javascript:__doPostBack('g','` + argument + `')">` + label + `</a> `
	}
	for _, tt := range []struct {
		before, after string
		page          int
		want          string
	}{
		{"", `<script>function go(n) { document.f.page.value = n; document.f.submit() }</script><a href="javascript:go(2)">Next</a>` + finder, 1, "/search page=2&q=oak"},
		{"", `<input type=button value="Next 10" onclick="location='?q=oak&start=10'">`, 1, "/search?q=oak&start=10"},
		{"", `<a href="?q=oak&from=10">→</a>`, 1, "/search?q=oak&from=10"},
		{"", `<form><input type=hidden name=q value=oak><button name=from value=10>Continue search</button></form>`, 1, "/search?q=oak&from=10"},
		{webForm, back("1", "1") + back("2", "2") + "<b>3</b> " + back("4", "..."), 3, "/search?q=oak __EVENTTARGET=g&__EVENTARGUMENT=4&__VIEWSTATE=v"},
		{webForm, back("3", "...") + back("4", "4") + "<b>5</b>", 5, ""},
		{"", `<a href=# onclick="location='/cart/add?id=2'">Next</a>`, 1, ""},
	} {
		x := searched(t, tt.before+hits(10)+tt.after)
		x.Page = tt.page
		if got := sent(judge(t, x).Next); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.after, got, tt.want)
		}
	}
}

func TestLargerPages(t *testing.T) {
	const form = `<form action=/search><input type=hidden name=q value=oak>`
	for controls, want := range map[string]string{
		`<select name=size><option value=10>10 items<option value=100>100 items<option value=5000>5,000 items</select>`:                          "/search?q=oak&size=100",
		form + `<input name=PageSize value=10></form>`:                                                                                           "/search?q=oak&PageSize=1000",
		form + `<input name=PageSize value=10 type=number max=200></form>`:                                                                       "/search?q=oak&PageSize=200",
		form + `<select name=rows><option selected>2<option>20</select><select name=cols><option selected>5<option>20</select></form>`:           "/search?q=oak&rows=20&cols=20",
		`<form method=post action=/basket><select name=count><option>10<option>50</select></form>`:                                               "",
		`<p>4,000 results</p><div class=pager><a href="?q=oak&all=1">Show all</a></div>`:                                                         "",
		`<a href="?view=hits&p=2">Next</a><form action=/photos><input type=hidden name=view value=hits><input name=size value=10 max=50></form>`: "/photos?view=hits&size=50",
	} {
		if got := sent(judge(t, searched(t, hits(10)+`<a href="?q=oak&p=2">Next</a>`+controls)).Larger); got != want {
			t.Errorf("%s: got %q, want %q", controls, got, want)
		}
	}
}

func TestTotalsByAnyName(t *testing.T) {
	const pager = `<div class=pager><b>1</b> <a href="?q=oak&p=2">2</a> <a href="?q=oak&p=3">3</a> … <a href="?q=oak&p=21">21</a></div>`
	for line, want := range map[string]int{
		`<p>Opinions and orders: 203 opinions</p>`: 203,
		`<p>Written by 12 judges</p>`:              0,
		`<h2>1,546 Court Opinions</h2>`:            1546,
		`<h2>2024 Court Opinions</h2>`:             0,
	} {
		if got := judge(t, searched(t, line+hits(10)+pager)).Total; got != want {
			t.Errorf("%s: got %d, want %d", line, got, want)
		}
	}
}
