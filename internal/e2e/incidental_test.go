package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
)

func TestARowsRunningNumberIsNoChange(t *testing.T) {
	for _, number := range []string{"%d", "%d."} {
		site := newPermitSite(12)
		f := newFeed(t, site, "")
		f.serves = answeredBy(searchBox, func(rw http.ResponseWriter, r *http.Request) {
			if r.FormValue("q") != "" {
				fmt.Fprint(rw, "<html>No results found.")
				return
			}
			fmt.Fprintf(rw, "<html><p>%d results</p><table><tr><th>Nr<th>Name<th>Town", len(site.permits))
			for i, p := range site.permits {
				fmt.Fprintf(rw, "<tr><td>"+number+`<td><a href="/permit/%d">%s</a><td>%s`, i+1, p.number, p.name, p.town)
			}
		})
		f.expect("the crawl", changeCounts{"": 12})
		site.permits = slices.Insert(site.permits, 0, newPermit(2000))
		site.permits[5].town = "Dunwich"
		f.expect("a record at the top", changeCounts{hiddenweb.Added: 1, hiddenweb.Changed: 1})
	}
}

func TestARecordThatMovesToAnotherOptionHasChanged(t *testing.T) {
	const form = `<form action=/search><label>Town <select name=town required><option>Ashby<option>Brill<option>Corfe</select></label>
		<label>Holder <input name=q></label><button>Search</button></form>`
	site := newPermitSite(18)
	f := newFeed(t, site, "each: [{field: town, options: true}]")
	f.serves = answeredBy(form, func(rw http.ResponseWriter, r *http.Request) {
		fmt.Fprint(rw, "<html><h1>Results</h1><ul>")
		for _, p := range site.permits {
			if p.town == r.FormValue("town") && r.FormValue("q") == "" {
				fmt.Fprintf(rw, `<li><h3><a href="/permit/%d">%s</a></h3><p>May fell timber near %s until further notice.</p>`, p.number, p.name, p.town)
			}
		}
	})
	f.expect("the crawl", changeCounts{"": 18})
	site.permits[0].town = site.permits[1].town
	f.expect("a move", changeCounts{hiddenweb.Changed: 1})
}
