package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// expectTitle looks up a value, and wants the one record with that title, or not-found if the title is empty.
func (d openDesk) expectTitle(field, value, title string) hiddenweb.Lookup {
	d.t.Helper()
	got, err := d.Ask(d.t.Context(), map[string]string{field: value})
	isRight := got.Status == hiddenweb.LookupNotFound && len(got.Records) == 0
	if title != "" {
		isRight = got.Status == hiddenweb.LookupFound && len(got.Records) == 1 && got.Records[0].Title == title
	}
	if !isRight {
		d.t.Fatalf("%s: got %s with %d records and the error %v, want %q", value, got.Status, len(got.Records), err, title)
	}
	return got
}

func woodland() *simsite.Site {
	site := &simsite.Site{Name: "Woodland", Columns: []string{"Name", "Notes"}}
	for _, tree := range trees {
		site.Records = append(site.Records, []string{tree, "A tree of the northern forest"})
	}
	return site
}

// expectTrees asks for each tree, and for one that is absent.
func (d openDesk) expectTrees(field string) {
	d.t.Helper()
	for _, tree := range trees {
		d.expectTitle(field, tree, tree)
		d.expectTitle(field, "baobab", "")
	}
}

// treeRow is a table with the tree of that name, or with no rows.
func treeRow(name string) string {
	row := ""
	if i := slices.Index(trees, name); i >= 0 {
		row = fmt.Sprintf(`<tr><td><a href="/tree/%d">%s</a><td>3 May 199%[1]d<td>1%[1]d`, i, name)
	}
	return "<table><thead><tr><th>Name<th>Planted<th>Height</thead><tbody>" + row + "</tbody></table>"
}

func TestLookupsByARecipeTakeItsStepsAgainAndAreTyped(t *testing.T) {
	w, left, accepted := newWeb(nil), 0, 0
	w.HandleFunc("/yes", func(rw http.ResponseWriter, r *http.Request) {
		left, accepted = 4, accepted+1
		http.Redirect(rw, r, "/", http.StatusSeeOther)
	})
	w.HandleFunc("/", func(rw http.ResponseWriter, r *http.Request) {
		switch row := treeRow(r.FormValue("q")); {
		case left == 0:
			fmt.Fprint(rw, `<html><title>Disclaimer</title><p>The records come with no warranty.</p><a href="/yes">I agree</a>`)
		case r.URL.Path != "/search":
			fmt.Fprint(rw, "<html>", searchBox)
		case strings.Contains(row, "<td>"):
			left--
			fmt.Fprint(rw, "<html><h1>Search results</h1>", row)
		default:
			left--
			fmt.Fprint(rw, "<html><p>No results found.")
		}
	})
	stated, err := recipe.Parse([]byte("page: http://trees.test/\nbefore: [{press: I agree}]\ncolumns: {planted: {from: Planted, type: date}}"))
	if err != nil {
		t.Fatal(err)
	}
	d := openSearch(t, w, hiddenweb.Config{}, hiddenweb.Job{Recipe: stated})
	d.expectTrees("q")
	if got := d.expectTitle("q", "elm", "elm").Records[0]; !strings.HasPrefix(fmt.Sprint(got.Fields["planted"]), "1991-05-03") || accepted < 3 {
		t.Errorf("got %+v after accepting the terms %d times", got, accepted)
	}
}

func TestLookupsAcceptTermsAgainWithoutARecipe(t *testing.T) {
	w := termsSite(`<a href="/yes?ok=1">I agree</a>`, 3)
	openSearch(t, w, hiddenweb.Config{}, hiddenweb.Job{Seeds: []string{"http://trees.test/"}, AcceptTerms: true}, "q").expectTrees("q")
}

func TestLookupsByAStatedRequestRenewItsToken(t *testing.T) {
	site, w := woodland(), newWeb(nil)
	site.API, site.MatchAll, site.POST, site.Tokens = true, true, true, true
	site.Fault = func(n int) int {
		if n%7 == 0 {
			return simsite.EndSessions
		}
		return 0
	}
	w.Handle("/", site)
	openSearch(t, w, hiddenweb.Config{}, statedJob(site)).expectTrees("q")
}

func TestLookupsHaveALostSessionPreparedAgain(t *testing.T) {
	const signIn = "http://books.test/session"
	for _, turnAway := range []http.HandlerFunc{sendTo(signIn), wall(http.StatusOK, loginPage), wall(http.StatusUnauthorized, "")} {
		m := newMembers(woodland(), 6, turnAway)
		openSearch(t, m.web, hiddenweb.Config{Prepare: signInAt(signIn)}, hiddenweb.Job{Seeds: []string{"http://books.test/"}}, "q").expectTrees("q")
		if m.signIns < 3 {
			t.Errorf("it signed in %d times", m.signIns)
		}
	}
}

func TestALookupMayJumpToItsOnlyMatch(t *testing.T) {
	w := answeredBy(searchBox, func(rw http.ResponseWriter, r *http.Request) {
		if name := r.FormValue("q"); strings.Contains(treeRow(name), "<td>") {
			http.Redirect(rw, r, "/species/"+name, http.StatusFound)
			return
		}
		fmt.Fprint(rw, "<html><p>No results found.")
	})
	w.HandleFunc("/species/{name}", func(rw http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(rw, "<html><title>%s</title><h1>%[1]s</h1><dl><dt>Name<dd>%[1]s<dt>Home<dd>The northern forest<dt>Leaves<dd>Green</dl>", r.PathValue("name"))
	})
	openSearch(t, w, hiddenweb.Config{}, hiddenweb.Job{Seeds: []string{"http://trees.test/"}}, "q").expectTrees("q")
}

func TestAFormsOwnWordsAreNeitherRecordsNorEchoesOfALookup(t *testing.T) {
	const form = `<html><h1>Forest register</h1><form><label>Name <input name=name></label><ul>`
	var boxes strings.Builder
	for i := range 14 {
		fmt.Fprintf(&boxes, `<li><label><input type=checkbox name=soil value=%d> Northern soil of kind %c</label>`, i, 'A'+i)
	}
	w := newWeb(nil)
	w.HandleFunc("/{$}", func(rw http.ResponseWriter, r *http.Request) {
		fmt.Fprint(rw, form, boxes.String(), "</ul><button>Search</button></form>", treeRow(r.FormValue("name")))
	})
	d := openSearch(t, w, hiddenweb.Config{}, hiddenweb.Job{Seeds: []string{"http://trees.test/"}}, "Name")
	d.expectTrees("Name")
	for _, absent := range []string{"northern baobab", "forest baobab", "gist"} {
		d.expectTitle("Name", absent, "")
	}
}

func TestALookupTellsASearchThatIsKeptFromAFormThatStores(t *testing.T) {
	const form = `<html><h1>Trees</h1><form method=post><label>Name <input name=name></label>
		<label>Town <select name=town><option value="">Any<option>Ashby<option>Brill</select></label><button>Filter</button></form>`
	for _, stores := range []bool{false, true} {
		var posted []string
		w := newWeb(nil)
		w.HandleFunc("/{$}", func(rw http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				posted = append(posted, r.FormValue("name"))
			}
			switch fmt.Fprint(rw, form); {
			case len(posted) == 0:
			case stores:
				fmt.Fprint(rw, "<ul><li>", strings.Join(posted, "<li>"), "</ul>")
			default:
				fmt.Fprint(rw, treeRow(posted[len(posted)-1]))
			}
		})
		d := openSearch(t, w, hiddenweb.Config{}, hiddenweb.Job{Seeds: []string{"http://trees.test/"}, AllowPOST: true}, "Name")
		if !stores {
			d.expectTrees("Name")
			continue
		}
		for _, tree := range trees {
			if got, err := d.Ask(t.Context(), map[string]string{"Name": tree}); err == nil || len(posted) > 1 {
				t.Fatalf("a form that stores was sent %q, and the look-up is %s", posted, got.Status)
			}
		}
	}
}

func TestRecordsThatAnyValueGetsAreNoMatchesOfALookup(t *testing.T) {
	w := answeredBy(searchBox, func(rw http.ResponseWriter, r *http.Request) {
		switch r.FormValue("q") {
		case "quercus": // the site knows its trees by names that it does not show
			r.Form.Set("q", "oak")
		case "elm":
		default:
			r.Form.Set("q", "")
		}
		listTrees(rw, r)
	})
	d := openSearch(t, w, hiddenweb.Config{}, hiddenweb.Job{Seeds: []string{"http://trees.test/"}}, "q")
	for range 2 {
		if got, err := d.Ask(t.Context(), map[string]string{"q": "baobab"}); !errors.Is(err, hiddenweb.ErrNoAnswer) {
			t.Errorf("a site that lists everything when nothing matches gave %s with %d records", got.Status, len(got.Records))
		}
		d.expectTitle("q", "elm", "elm")
		d.expectTitle("q", "quercus", "oak")
	}
}
