package browser_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// keeper is a site in front of a dealer. Its list of cars has one address, as it keeps the query in
// its session or reads it from a cookie.
type keeper struct {
	dealer *dealer
	script string // what the search button does with q

	mu    sync.Mutex
	query string
}

const keeperPage = `<!doctype html><title>Used cars</title><h1>Used cars</h1>
<div><input id="words" placeholder="Search cars"><button id="go">Search</button></div><ul id="results">%s</ul><script>
const grid = async () => results.innerHTML = await (await fetch('/grid')).text();
go.onclick = async () => { const q = words.value; %s };
if (!results.innerHTML) grid();
</script>`

func (k *keeper) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if cookie, err := r.Cookie("q"); err == nil && cookie.Value != "none" {
		k.query = cookie.Value
	}
	rows := ""
	if k.query != "" && (r.URL.Path == "/grid" || r.URL.Path == "/") {
		rows, k.query = k.dealer.rows(&http.Request{Form: url.Values{"q": {k.query}}}), ""
	}
	w.Header().Set("Content-Type", "text/html")
	switch r.URL.Path {
	case "/":
		w.Header().Set("Set-Cookie", "q=none; Path=/")
		fmt.Fprintf(w, keeperPage, rows, k.script)
	case "/grid":
		w.Header().Set("Cache-Control", "no-cache")
		fmt.Fprint(w, rows)
	case "/filter":
		k.query = r.FormValue("q")
	case "/find":
		k.query = r.FormValue("q")
		http.Redirect(w, r, "/", http.StatusSeeOther)
	default:
		http.NotFound(w, r)
	}
}

func TestCrawlOfASiteThatKeepsTheQuery(t *testing.T) {
	b := openBrowser(t)
	for name, script := range map[string]string{
		"a POST redirects to the form's page": `const form = document.body.appendChild(document.createElement('form'));
			form.method = 'post'; form.action = '/find?q=' + q; form.submit()`,
		"a grid loads its address again":          `await fetch('/filter', {method: 'POST', body: new URLSearchParams({q})}); grid()`,
		"a script overwrites the server's cookie": `document.cookie = 'q=' + q + '; path=/'; grid()`,
	} {
		t.Run(name, func(t *testing.T) {
			if quickest := "a script overwrites the server's cookie"; name != quickest {
				testenv.Repeats(t, quickest)
			}
			d := newDealer(t, "", 24)
			site := httptest.NewServer(&keeper{dealer: d, script: script})
			defer site.Close()
			job := hiddenweb.Job{Seeds: []string{site.URL}, AllowPOST: true}
			c := crawl(t, hiddenweb.Config{Browser: b, Strategy: byYear{2}}, job)
			for _, car := range d.cars {
				wanted := strings.Contains(car.Notes, " red ") || car == d.cars[1]
				if got := c.urls[site.URL+car.URL] > 0; got != wanted {
					t.Errorf("%s was found: %t, want %t", car.Title, got, wanted)
				}
			}
		})
	}
}
