package browser_test

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

type car struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Make  string `json:"make"`
	Model string `json:"model"`
	Notes string `json:"notes"`
}

// dealer is a site whose cars show only through the search on its home page. Around that search
// are controls that a crawl must leave alone.
type dealer struct {
	*httptest.Server
	page     string // the search, and its script
	cars     []car
	pageSize int
	// refuses says why the site will not answer a search, if it will not.
	refuses func(*http.Request) string

	mu     sync.Mutex
	asked  map[string]int // by path
	faults []string
}

const dealerScripts = `
const $ = selector => document.querySelector(selector);
const row = car => '<li class="result"><a href="' + car.url + '">' + car.title + '</a><p>' + car.notes +
	'</p><button type="button" onclick="fetch(\'/decoy/cart\')">Add to cart</button></li>';
function show(answer, append) {
	if (!append) $('#results').innerHTML = '';
	$('#status').textContent = answer.error || (answer.total ? answer.total + ' results found' : 'No results found');
	$('#results').insertAdjacentHTML('beforeend', (answer.results || []).map(row).join(''));
}
const ask = query => fetch('/api/cars?' + new URLSearchParams(query)).then(r => r.json());
`

const dealerPage = `<!doctype html><title>Used cars</title><style>li {height: 150px}</style>
<script src="/dealer.js"></script><script src="/private/tracker.js"></script>
<h1>Used cars</h1><p>A sedan, a wagon or a coupe: red, green or blue, we have it.</p>
<main>%s</main>
<footer><button onclick="fetch('/decoy/delete')">Delete</button>
<form action="/decoy/subscribe"><input type="email" name="email" placeholder="Your e-mail"><button>Subscribe</button></form></footer>`

const resultList = `<p id="status"></p><ul id="results"></ul>`

var models = map[string][]string{"Ford": {"Focus", "Other"}, "Honda": {"Civic", "Other"}, "Saab": {"Sonett"}}

func newDealer(t *testing.T, page string, cars int) *dealer {
	t.Helper()
	d := &dealer{page: page, pageSize: cars, asked: map[string]int{}, refuses: func(*http.Request) string { return "" }}
	makes, colours, bodies := []string{"Ford", "Honda", "Saab"}, []string{"red", "green", "blue", "white"}, []string{"sedan", "wagon", "coupe", "van", "pickup"}
	for i := range cars {
		c := car{URL: fmt.Sprint("/private/car/", i), Make: makes[i%len(makes)]}
		c.Model = models[c.Make][i/len(makes)%len(models[c.Make])]
		c.Title = fmt.Sprint(1980+i, " ", c.Make, " ", c.Model)
		c.Notes = fmt.Sprintf("A %s %s, sold as seen.", colours[i%len(colours)], bodies[i%len(bodies)])
		d.cars = append(d.cars, c)
	}
	d.Server = httptest.NewServer(d)
	t.Cleanup(func() {
		d.Close()
		if len(d.faults) > 0 {
			t.Errorf("the crawl asked for %q", d.faults)
		}
	})
	return d
}

func (d *dealer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.asked[r.URL.Path]++
	if strings.HasPrefix(r.URL.Path, "/private/") || strings.HasPrefix(r.URL.Path, "/decoy/") || r.Method != http.MethodGet {
		d.faults = append(d.faults, r.Method+" "+r.URL.Path)
	}
	if word, ok := strings.CutPrefix(r.URL.Path, "/find/"); ok {
		r.URL.Path, r.URL.RawQuery = "/search", "q="+word
	}
	switch r.URL.Path {
	case "/robots.txt":
		_, _ = io.WriteString(w, "User-agent: *\nDisallow: /private/\n")
	case "/dealer.js":
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, dealerScripts)
	case "/":
		fmt.Fprintf(w, dealerPage, d.page)
	case "/api/models":
		_ = json.NewEncoder(w).Encode(models[r.FormValue("make")])
	case "/api/cars":
		w.Header().Set("Content-Type", "application/json")
		cars, total := d.search(r)
		_ = json.NewEncoder(w).Encode(map[string]any{"results": cars, "total": total, "error": d.refuses(r)})
	case "/api/stock":
		cars, total := d.search(r)
		unlinked := []any{}
		for _, c := range cars {
			unlinked = append(unlinked, map[string]any{"title": c.Title, "notes": c.Notes, "stock": map[string]string{"number": path.Base(c.URL)}})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"results": unlinked, "total": total})
	case "/api/feed": // its cursor is a run of letters, one for each page so far
		mark := r.FormValue("from")
		r.Form.Set("batch", strconv.Itoa(len(mark)))
		cars, total := d.search(r)
		if mark += "x"; len(mark)*d.pageSize >= total {
			mark = ""
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"results": cars, "paging": map[string]string{"mark": mark}})
	case "/api/count":
		_, _ = io.WriteString(w, `{"ok": true}`)
	case "/shell":
		fmt.Fprintf(w, dealerPage, "<h2>You asked for "+html.EscapeString(r.FormValue("q"))+"</h2>"+d.page)
	case "/rows":
		_, _ = io.WriteString(w, d.rows(r))
	case "/search":
		fmt.Fprintf(w, dealerPage, strings.Replace(d.page, resultList, `<ul id="results">`+d.rows(r)+`</ul>`, 1))
	default:
		http.NotFound(w, r)
	}
}

func (d *dealer) search(r *http.Request) (page []car, total int) {
	if d.refuses(r) != "" {
		return nil, 0
	}
	found := slices.DeleteFunc(slices.Clone(d.cars), func(c car) bool {
		words := strings.FieldsFunc(strings.ToLower(c.Title+" "+c.Notes), func(r rune) bool { return strings.ContainsRune(" ,.", r) })
		q, maker, model := strings.ToLower(r.FormValue("q")), r.FormValue("make"), r.FormValue("model")
		return q != "" && !slices.Contains(words, q) || maker != "" && maker != c.Make || model != "" && model != c.Model
	})
	batch, _ := strconv.Atoi(r.FormValue("batch"))
	from := min(batch*d.pageSize, len(found))
	return found[from:min(from+d.pageSize, len(found))], len(found)
}

func (d *dealer) rows(r *http.Request) string {
	var rows strings.Builder
	cars, _ := d.search(r)
	for _, c := range cars {
		fmt.Fprintf(&rows, `<li class="result"><a href="%s">%s</a><p>%s</p></li>`, c.URL, html.EscapeString(c.Title), c.Notes)
	}
	return rows.String()
}

func (d *dealer) count(file string) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.asked[file]
}

// The ways in which sites make a search with scripts.
const (
	searchForm = `<form role="search" action="/search"><input type="search" name="q" aria-label="Search cars"><button>Search</button></form>`

	createdForm = `<div id="search-panel"></div>` + resultList + `<script>$('#search-panel').innerHTML = '` + searchForm + `'</script>`

	looseBox = `<div><input id="words" placeholder="Search cars"><button id="go">Search</button></div>` + resultList + `<script>
		$('#go').onclick = () => ask({q: $('#words').value}).then(show)</script>`

	submitHandler = `<form role="search"><input type="search" name="words" aria-label="Search cars"><button>Search</button></form>` + resultList + `<script>
		$('form').addEventListener('submit', e => { e.preventDefault(); ask({q: e.target.words.value}).then(show) })</script>`

	rowsByXHR = `<form action="javascript:void(0)"><input id="words" placeholder="Search cars"><button>Search</button></form>` + resultList + `<script>
		$('form').onsubmit = () => {
			const xhr = new XMLHttpRequest();
			xhr.open('GET', '/rows?q=' + encodeURIComponent($('#words').value));
			xhr.onload = () => $('#results').innerHTML = xhr.responseText || 'No results found';
			xhr.send();
		}</script>`

	dependentSelects = `<form action="/search"><label>Make <select name="make"><option value="">Any make<option>Ford<option>Honda<option>Saab</select></label>
		<label>Model <select name="model" disabled><option value="">Any model</select></label><button>Search</button></form>` + resultList + `<script>
		const form = $('form');
		form.make.onchange = async () => {
			const models = await (await fetch('/api/models?make=' + form.make.value)).json() || [];
			form.model.innerHTML = '<option value="">Any model' + models.map(m => '<option>' + m).join('');
			form.model.disabled = false;
		};
		form.onsubmit = e => { e.preventDefault(); ask(new FormData(form)).then(show) }</script>`

	// loadMore has a plain form and a plain first page.
	loadMore = searchForm + resultList + `<button id="more">Load more</button><script>
		let batch = 0;
		$('#more').onclick = async () => {
			const rows = await (await fetch('/rows' + location.search + '&batch=' + ++batch)).text();
			$('#results').insertAdjacentHTML('beforeend', rows);
			$('#more').hidden = !rows;
		}</script>`

	endlessScroll = `<input type="search" aria-label="Search cars">` + resultList + `<div id="end">.</div><script>
		let q, batch;
		$('input').onkeydown = e => { if (e.key == 'Enter') { q = e.target.value; batch = 0; ask({q, batch}).then(show) } };
		new IntersectionObserver(([end]) => {
			if (end.isIntersecting && $('.result')) ask({q, batch: ++batch}).then(answer => show(answer, true));
		}).observe($('#end'))</script>`
)
