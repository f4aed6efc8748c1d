package response_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/response"
)

const searchURL = "https://example.com/search?q=oak"

func page(content string) *response.Exchange {
	return &response.Exchange{URL: searchURL, Body: []byte(`<meta charset=utf-8><ul><li><a href=/>Home</a><li><a href=/about>About us</a>
		<li><a href=/help>Help</a></ul><form action=/search><input name=q></form>` + content)}
}

func hits(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, `<li><h3><a href="/trees/%d">Tree %d</a></h3><p>A tall <b>oak</b>en thing that grows by the river.</p>`, i, i)
	}
	return "<ol>" + b.String() + "</ol>"
}

func TestVerdicts(t *testing.T) {
	for _, tt := range []struct {
		name, content  string
		status         int
		verdict        response.Verdict
		records, total int
		stale          bool
	}{
		{name: "one", content: hits(1), verdict: response.Results, records: 1},
		{name: "two lists", content: hits(2) + strings.ReplaceAll(hits(3), "/trees", "/woods"), verdict: response.Results, records: 5},
		{name: "counted", content: "<p>1-3 of about 1,204</p>" + hits(3), verdict: response.Results, records: 3, total: 1204},
		{name: "counted in German", content: "<p>1.204 Treffer</p>" + hits(3), verdict: response.Results, records: 3, total: 1204},
		{name: "only a menu", verdict: response.Empty},
		{name: "suggestions", content: "<p>Nothing found, but you may like these.</p>" + hits(9), verdict: response.Empty},
		{name: "query quoted", content: `<p>No results.</p><p>Create the page "Expired"</p>`, verdict: response.Empty},
		{name: "refused", content: "<p>Your query is too short.</p>", verdict: response.Error},
		{name: "soft 404", content: "<h1>Page not found</h1>", verdict: response.Error},
		{name: "token", content: "<p>CSRF check failed</p>", status: 403, verdict: response.Error, stale: true},
		{name: "forbidden", status: 403, verdict: response.Blocked},
		{name: "login", content: "<form><input type=password></form>", verdict: response.Blocked},
	} {
		x := page(tt.content)
		x.Status = tt.status
		if j := judge(t, x); j.Verdict != tt.verdict || len(j.Records) != tt.records || j.Total != tt.total || j.Stale != tt.stale {
			t.Errorf("%s: got %+v", tt.name, j)
		}
	}
}

func TestPaging(t *testing.T) {
	for controls, want := range map[string]string{
		`<a href="?q=oak&c=x">Weiter</a>`:                                      searchURL + "&c=x",
		`<a href="?q=oak&p=1">1</a> <b>2</b> <a href="?q=oak&p=3">3</a>`:       searchURL + "&p=3",
		`<a href="?q=oak&p=1">1</a> <a href="?q=oak&p=2">2</a> <span>3</span>`: "",
		`<a href="?q=oak">Next</a>`:                                            "",
	} {
		got := ""
		if next := judge(t, page(hits(3)+controls)).Next; next != nil {
			got = next.URL
		}
		if got != want {
			t.Errorf("%s: next is %q, want %q", controls, got, want)
		}
	}
	j := judge(t, page(`<p>Showing the first 100 of 4,312</p>`+hits(3)+`<a href="?o=3">next</a> <a href="?n=20">20</a> | <a href="?n=50">50</a>`))
	if j.Cap != 100 || j.Total != 4312 || j.Larger == nil || !strings.HasSuffix(j.Larger.URL, "n=50") {
		t.Errorf("cap %d, total %d, larger %v", j.Cap, j.Total, j.Larger)
	}
}

func TestPagingByForm(t *testing.T) {
	for form, want := range map[string]string{
		`<form><input name=q value=oak><input type=submit value=Search><input type=submit name=go value=Next>`: "GET " + searchURL + "&go=Next ",
		`<form method=post action=/join><input type=password name=p><input type=submit name=go value=Next>`:    "",
		`<form method=post><input type=hidden name=__VIEWSTATE value=v><input name=q><input type=submit name=b value=Search>
			<a href="javascript:__doPostBack('grid','Page$2')">Next</a>`: "POST " + searchURL + " __EVENTTARGET=grid&__EVENTARGUMENT=Page%242&__VIEWSTATE=v&q=",
	} {
		got := ""
		if next := judge(t, page(hits(3)+form)).Next; next != nil {
			got = fmt.Sprintf("%s %s %s", next.Method, next.URL, next.Body)
		}
		if got != want {
			t.Errorf("%s: next is %q, want %q", form, got, want)
		}
	}
}

func TestLayouts(t *testing.T) {
	for name, layout := range map[string][2]string{
		"definitions": {"<dl>", `<dt><a href=/t/#>Tree#</a><dd>grows by the river, tall and green`},
		"siblings":    {"<div>", `<h3><a href=/t/#>Tree#</a></h3><p>grows by the river,</p><p>tall and green</p>`},
		"no links":    {"<table><tr><th>Name<th>Notes", `<tr><td>Tree#<td>grows by the river, tall and green`},
		"one address": {"<ul>", `<li><a href=/all#t#>Tree#</a><p>grows by the river, tall and green`},
	} {
		item := func(n string) string { return strings.NewReplacer("#t", "#t", "#", n).Replace(layout[1]) }
		got := judge(t, page(layout[0]+item("1")+item("2")+item("3"))).Records
		if len(got) != 3 || got[2].Title != "Tree3" || got[2].Text != "Tree3 grows by the river, tall and green" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestTable(t *testing.T) {
	got := judge(t, page(`<p>1 result</p><table><tr><th>id ▼<th>name<tr><td><a href=/t/k7>k7</a><td>Red <b>oak</b>s</table>`)).Records
	if len(got) != 1 || got[0].Title != "Red oaks" || got[0].Text != "k7 Red oaks" ||
		!maps.Equal(got[0].Fields, map[string]string{"id": "k7", "name": "Red oaks"}) {
		t.Errorf("got %+v", got)
	}
}

func TestNumberAsTitle(t *testing.T) {
	if got := judge(t, page(strings.Replace(hits(3), "Tree 0", "404", 1))).Records[0].Title; got != "404" {
		t.Errorf("title is %q, want 404", got)
	}
}

func TestJumpHasTheListedID(t *testing.T) {
	jump := judge(t, &response.Exchange{
		URL: "https://example.com/trees/0", Body: []byte("<h1>Tree 0</h1><p>Tall."), Request: formmodel.Request{URL: searchURL},
	})
	if listed := judge(t, page(hits(3))).Records[0]; len(jump.Records) != 1 || jump.Records[0].ID != listed.ID {
		t.Errorf("got %+v, want the ID %s", jump, listed.ID)
	}
}

func TestIdentify(t *testing.T) {
	var ids []string
	for _, same := range [][]string{
		{"a.com/t/1", "a.com/t/1?utm_source=x&q=oak&rank=3", "a.com/t/1;jsessionid=AB12"},
		{"a.com/t/1#b"},
		{"b.com/t/1", "s.com/url?q=https%3A%2F%2Fb.com%2Ft%2F1&sig=9"},
		{"a.com/ask.php?qid=1"},
		{"a.com/ask.php?qid=2"},
		{"a.com/show.php?id=1&v=2", "a.com/show.php?v=2&id=1&PHPSESSID=9"},
		{"a.com/show.php?q=1"},
		{"a.com/show.php?q=2"},
		{"a.com/cgi-bin/show?index=1"},
		{"a.com/cgi-bin/show?index=2"},
	} {
		id := response.Identify(response.Record{URL: "https://" + same[0]})
		for _, url := range same {
			if response.Identify(response.Record{URL: "https://" + url}) != id || slices.Contains(ids, id) {
				t.Errorf("%s must have the ID of %s and of no other", url, same[0])
			}
		}
		ids = append(ids, id)
	}
}

func FuzzJudge(f *testing.F) {
	f.Add(hits(3) + `<p>1-3 of 9</p>1 <a href="?p=2">2</a>`)
	f.Add(`<table><tr><th>a<th>b<tr><td colspan=9>x<td>y</table>`)
	f.Add(`<table><tr><th>a<th>b<th>c<tr><td rowspan=2>x<td>1<td>y<tr><td>2<td>z</table>`)
	f.Add(`<b class=active>New (3)</b><a href="?q=oak&t=2">Old (4)</a>` + hits(3) + `<form>Page <select name=p><option>1<option>2</select></form>`)
	f.Add(hits(3) + `<form method=post><a onclick="jsfcljs(f,{'a':'b'})"><img src=next.gif></a></form>`)
	f.Add(`{"total":2,"items":[{"id":1},{"id":2}]}`)
	f.Add(`<b s=>New)</b><a t=2>Old (4)<a><ol><li><h3><a href=s/">e<a><h3><li>ree 1</a></h3><p>A tall <b>oak</b>en thing that grows by the river.</p><li><h3><a href="/trees/2">Tree 2</a></h3><p>A tall <b>oak</b>en thing that grows by the river.</p></ol><form>Page <select name=p><option>1<option>2</seles by torm>`) // one heading is inside another
	f.Add(`<h3><a href="/trees/1">Oak`)                                                                                                                                                                                                                                                                                     // the record is all that the page has
	f.Fuzz(func(t *testing.T, body string) {
		j, err := response.Judge{}.Judge(t.Context(), &response.Exchange{URL: searchURL, Body: []byte(body)})
		if err != nil || (j.Verdict == response.Results) != (len(j.Records) > 0) {
			t.Errorf("%s with %d records", j.Verdict, len(j.Records))
		}
	})
}
