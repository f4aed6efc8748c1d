package browser

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// finder gives a page ask, which shows what the site answers.
const finder = `<div id=out></div><script>
	const ask = async q => out.textContent = await (await fetch('/echo?q=' + encodeURIComponent(q))).text();
</script>`

func (v *visit) serveEcho() {
	v.site.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "found %s.", r.FormValue("q")) })
}

func TestSearch(t *testing.T) {
	v := newVisit(t)
	v.serveEcho()
	// Each of these differs from a case that always runs only in its markup.
	variants := []string{"form in a table", "form with a plain button", "icon as button", "link as button", "after a hidden form"}
	for _, c := range []struct{ name, page, field string }{
		{"plain form", `<form action=/echo><input name=q><input name=matches><input name=attributes><button>Search</button></form>`, "q"},
		{"POST to a new window", `<form action=/echo method=post target=_blank><input name=q></form>`, "q"},
		{"form made by a script", `<script>setTimeout(() => out.innerHTML = '<form action=/echo><input name=q></form>', 200)</script>`, "q"},
		{"submit handler", `<form action="javascript:void 0" onsubmit="ask(w.value); return false"><input id=w><input type=submit></form>`, "w"},
		{"form with a plain button", `<form><input id=w><button type=button onclick="ask(w.value)">Go</button></form>`, "w"},
		{"postback link", `<script>function __doPostBack(target) { ask(target == 'find' ? w.value : 'wrong') }</script><form action=/><input id=w name=w>
			<a href="javascript:__doPostBack('help','')">Help</a> <a href="javascript:__doPostBack('find','')">Search</a></form>`, "w"},
		{"form in a table", `<table><form action=/echo><tr><td><input name=q><td><input type=submit></tr></form></table>`, "q"},
		{"no form", `<input id=w><button onclick="ask('wrong')">Save search</button><button onclick="ask(w.value)">Suchen</button>`, "w"},
		{"link as button", `<table><tr><td><input id=w><td><a href=# onclick="ask(w.value)">Find</a></table>`, "w"},
		{"icon as button", `<p><input id=w><span role=button class=icon-search onclick="ask(w.value)"></span>`, "w"},
		{"Enter", `<input placeholder="Search books" onkeydown="if (event.keyCode == 13) ask(this.value)">`, "search_books"},
		{"debounced keyup", `<input type=search onkeyup="clearTimeout(window.t); t = setTimeout(() => ask(this.value), 600)">`, "field1"},
		{"value watched as React does", `<input type=search id=w><script>
			let known = ''; const real = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');
			Object.defineProperty(w, 'value', {get: () => real.get.call(w), set: v => real.set.call(w, known = v)});
			document.addEventListener('input', () => w.value != known && ask(w.value))</script>`, "w"},
		{"shadow root", `<div id=host></div><script>host.attachShadow({mode: 'open'}).innerHTML =
			'<input id=w><button onclick="ask(this.previousSibling.value)">Search</button>'</script>`, "w"},
		{"folded box", `<a href=# onclick="w.hidden = false">Search</a><p><input type=search id=w hidden onkeyup="ask(this.value)">`, "w"},
		{"after a hidden form", `<form hidden><input name=x></form><form><input type=password></form><form action=/echo><input name=q></form>`, "q"},
		{"form around the page", `<form onsubmit="ask(event.submitter.name == 'find' ? q.value : 'wrong'); return false"><input type=hidden name=__VIEWSTATE>
			<div><input name=u><input type=password name=p><input type=submit name=in value="Log in"></div>
			<div><input name=q><input type=submit name=find value=Search></div></form>`, "q"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if slices.Contains(variants, c.name) {
				testenv.Repeats(t, "the other forms and buttons")
			}
			v.on(t)
			v.open(finder + c.page)
			v.search(formmodel.Query{c.field: {`"é" & 'b'`}})
			v.want(`found "é" & 'b'.`)
		})
	}
}

func TestDependentSelects(t *testing.T) {
	v := newVisit(t)
	v.serveEcho()
	v.serve("/models.js", `["Ka", "Focus"]`)
	v.open(finder + `<div><label>Make <select id=make><option value="">Any<option>Ford</select></label>
		<label>Model <select id=model><option value="">Any</select></label>
		<label><input type=checkbox id=used checked> Used</label>
		<button onclick="ask([make.value, model.value, used.checked])">Search</button></div>
		<script>make.onchange = async () => (await (await fetch('/models.js')).json()).forEach(m => model.add(new Option(m)))</script>`)
	v.search(formmodel.Query{"make": {"Ford"}, "model": {"Focus"}, "used": nil})
	v.want("found Ford,Focus,false.")
	form := v.form()
	if got := len(form.Field("model").Options); got != 3 {
		t.Errorf("the model has %d options, want 3", got)
	}
	if got := slices.Concat(form.Field("make").Default, form.Field("model").Default, form.Field("used").Default); !slices.Equal(got, []string{"", "", "on"}) {
		t.Errorf("the defaults are now %q", got)
	}
	if _, err := v.tab.Fill(t.Context(), form, formmodel.Query{"make": {"Fiat"}}); err == nil {
		t.Error("chose an option that the select lacks")
	}
}

func TestMore(t *testing.T) {
	testenv.Slow(t)
	const list = `<ul id=list></ul><script>let n = 0;
		const add = () => { if (n < 3) list.insertAdjacentHTML('beforeend', '<li style="height:1500px">record ' + ++n) }; add()</script>`
	v := newVisit(t)
	for _, c := range []struct {
		name, page string
		more       int
	}{
		{"load more", `<button onclick="add()">Load 20 more</button>`, 2},
		{"next, in Japanese", `<a href=# onclick="add(); return false">次へ</a>`, 2},
		{"arrow in a pager", `<div class=pagination><a onclick="add()">›</a><a onclick="n = 9">»</a></div>`, 2},
		{"scrolling, beside a clock", `<p id=clock>0</p><script>onscroll = add; setInterval(() => clock.textContent = Date.now(), 50)</script>`, 2},
		{"sentinel", `<p id=end>end</p><script>new IntersectionObserver(e => e[0].isIntersecting && add()).observe(end)</script>`, 2},
		{"controls that do not page", `<button onclick="add()">Read more</button><button onclick="add()">Next step</button>
			<button onclick="add()">Buy more</button><li class=disabled><a onclick="add()">Next</a></li>
			<div class=carousel><button onclick="add()">Next</button></div>
			<article>One <a onclick="add()">Show more</a></article><article>Two</article>
			<form onsubmit="add(); return false"><input type=email><button>Next</button></form>`, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			v.on(t)
			v.open(list + c.page)
			if !v.view.HasMore {
				t.Error("HasMore is false")
			}
			for i := range c.more {
				if v.must(v.tab.More(t.Context())); v.view == nil {
					t.Fatalf("no more after %d", i)
				}
				v.want(fmt.Sprint("record ", i+2))
			}
			if v.must(v.tab.More(t.Context())); v.view != nil {
				t.Errorf("more after the end: %s", v.view.HTML)
			}
		})
	}
}
