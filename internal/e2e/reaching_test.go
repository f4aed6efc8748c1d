package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// listPlots answers with the plots of the given numbers.
func listPlots(rw http.ResponseWriter, numbers []int) {
	if len(numbers) == 0 {
		fmt.Fprint(rw, "<p>No results found.</p>")
		return
	}
	fmt.Fprintf(rw, "<p>%d results</p><ul>", len(numbers))
	for _, n := range numbers {
		fmt.Fprintf(rw, `<li><h3><a href="/plot/%d">Plot %[1]d</a></h3><p>A piece of woodland, entered as number %[1]d.</p></li>`, n)
	}
	fmt.Fprint(rw, "</ul>")
}

// plotsWhere are those of so many plots that pass a test.
func plotsWhere(all int, test func(int) bool) (numbers []int) {
	for n := range all {
		if test(n) {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func claimsWhole(s hiddenweb.Summary) bool {
	return s.Completeness == probe.Proven || s.Completeness == probe.Estimated
}

// nestedLists is a register whose lists each fill the next. Every list numbers its options from 1.
type nestedLists struct {
	method, onChange string
	levels           int
	hasPrompt        bool   // its lists begin with an option for no choice
	broken           string // the option of the first list that fails
}

const plotsAtLeaf, listLength = 4, 3

func (s nestedLists) plots() int {
	all := plotsAtLeaf
	for range s.levels {
		all *= listLength
	}
	return all
}

func (s nestedLists) ServeHTTP(rw http.ResponseWriter, r *http.Request) {
	if s.broken != "" && r.FormValue("l0") == s.broken {
		http.Error(rw, "Server Error", http.StatusInternalServerError)
		return
	}
	var lists strings.Builder
	path, leaf := "", 0
	for level := range s.levels {
		name := fmt.Sprint("l", level)
		chosen, _ := strconv.Atoi(r.FormValue(name))
		// A posted choice counts only if the page that it comes from had that list filled.
		if s.method == "post" && !strings.HasPrefix(r.FormValue("state"), path) || len(path) < level {
			chosen = 0
		}
		if chosen == 0 && !s.hasPrompt {
			chosen = 1
		}
		onChange := ""
		if level < s.levels-1 {
			onChange = strings.ReplaceAll(s.onChange, "NAME", name)
		}
		fmt.Fprintf(&lists, `<label>%s <select name="%s" onchange="%s">`, []string{"Bezirk", "Gemeinde", "Flur"}[level], name, onChange)
		if s.hasPrompt {
			lists.WriteString(`<option value="">--</option>`)
		}
		for i := 1; i <= listLength && len(path) == level; i++ {
			fmt.Fprintf(&lists, `<option value="%d" %s>Ort %s%[1]d</option>`, i, map[bool]string{true: "selected"}[i == chosen], path)
		}
		lists.WriteString("</select></label>")
		if chosen > 0 {
			path, leaf = path+strconv.Itoa(chosen), leaf*listLength+chosen-1
		}
	}
	fmt.Fprintf(rw, `<html><title>Flurstücke suchen</title><form action="/" method="%s"><input type="hidden" name="state" value="%s">%s
		<button name="go" value="1">Suchen</button></form>`, s.method, path, &lists)
	switch {
	case r.FormValue("go") == "":
	case len(path) < s.levels:
		fmt.Fprint(rw, `<p class="error">Bitte wählen.</p>`)
	default:
		listPlots(rw, plotsWhere(s.plots(), func(n int) bool { return n/plotsAtLeaf == leaf }))
	}
}

func TestListsThatOthersFillAreGoneThrough(t *testing.T) {
	const postBack, submit = `setTimeout('__doPostBack(\'NAME\',\'\')', 0)`, "this.form.submit()"
	for name, site := range map[string]nestedLists{
		"by postback":                {method: "post", onChange: postBack, levels: 2, hasPrompt: true},
		"three levels":               {method: "post", onChange: submit, levels: 3, hasPrompt: true},
		"three levels, all preset":   {method: "post", onChange: postBack, levels: 3},
		"by GET":                     {method: "get", onChange: submit, levels: 3, hasPrompt: true},
		"by an address, and preset":  {method: "get", onChange: "location.href='/?NAME='+this.value", levels: 2},
		"by a script that is unread": {method: "post", levels: 2, hasPrompt: true},
		"with an option that fails":  {method: "post", onChange: postBack, levels: 2, broken: "3"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWeb(nil)
			w.Handle("/{$}", site)
			results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{AllowPOST: true})
			want := site.plots()
			if site.broken != "" {
				want -= want / listLength
			}
			if len(results) != want || claimsWhole(summary) != (site.broken == "") {
				t.Errorf("%d records of %d, and %s: %+v", len(results), want, summary.Completeness, summary.Forms[0].Report)
			}
		})
	}
}

// slowSite has a search that shows a page of waiting until its answer is ready.
func slowSite(takes time.Duration, wait http.HandlerFunc) *web {
	w := treeSite(`<form action="/start" method="post"><input type="search" name="q"><button>Search</button></form>`)
	var ready time.Time
	var query string
	w.HandleFunc("/start", func(rw http.ResponseWriter, r *http.Request) {
		ready, query = time.Now().Add(takes), r.FormValue("q")
		http.Redirect(rw, r, "/job", http.StatusSeeOther)
	})
	w.HandleFunc("/job", func(rw http.ResponseWriter, r *http.Request) {
		if time.Now().Before(ready) {
			wait(rw, r)
			return
		}
		r.Form = map[string][]string{"q": {query}}
		listTrees(rw, r)
	})
	return w
}

func waitPage(markup string) http.HandlerFunc {
	return func(rw http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(rw, "<html>", markup, "<p>Itxaron, mesedez.</p>")
	}
}

func TestAnAnswerIsWaitedFor(t *testing.T) {
	for name, wait := range map[string]http.HandlerFunc{
		"a meta refresh":       waitPage(`<meta http-equiv="Refresh" content="10">`),
		"a script":             waitPage(`<script>setTimeout(function () { location.reload() }, 2000)</script>`),
		"a script that leaves": waitPage(`<body onload="setTimeout('location.href=\'/job?again\'', 2000)">`),
		"a header that counts": func(rw http.ResponseWriter, r *http.Request) {
			rw.Header().Set("Refresh", "1; url=/job?n=1"+r.FormValue("n"))
			waitPage("")(rw, r)
		},
		"status 202": func(rw http.ResponseWriter, _ *http.Request) {
			rw.Header().Set("Location", "/job")
			rw.WriteHeader(http.StatusAccepted)
		},
		"no results yet": waitPage(`<meta http-equiv="refresh" content="2"><p>0 results</p>`),
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				results, summary := crawl(t, hiddenweb.Config{Fetcher: slowSite(40*time.Second, wait)}, hiddenweb.Job{AllowPOST: true})
				if len(results) != len(trees) || len(summary.Problems) > 0 {
					t.Errorf("%d records, with the problems %v", len(results), summary.Problems)
				}
			})
		})
	}
}

func TestAWaitThatNeverEndsIsAGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, began := slowSite(24*time.Hour, waitPage(`<meta http-equiv="refresh" content="1">`)), time.Now()
		_, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{AllowPOST: true})
		if summary.Completeness != probe.Incomplete || !strings.Contains(fmt.Sprint(summary.Problems), "never came") {
			t.Errorf("%s, with the problems %v", summary.Completeness, summary.Problems)
		}
		if took := time.Since(began); took > 10*time.Minute || len(w.log) > 150 {
			t.Errorf("it gave up only after %v and %d requests", took, len(w.log))
		}
	})
}

func TestAnAnswerThatKeepsItselfCurrentIsNoWait(t *testing.T) {
	for _, refresh := range []string{"2", "30", "900; url=/logout"} {
		synctest.Test(t, func(t *testing.T) {
			w := newWeb(map[string]string{"/{$}": "<html>" + searchBox, "/tree/": "<html>A tree."})
			w.HandleFunc("/search", func(rw http.ResponseWriter, r *http.Request) {
				rw.Header().Set("Refresh", refresh)
				listTrees(rw, r)
			})
			results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
			if len(results) != len(trees) || len(summary.Problems)+len(w.hits("/logout")) > 0 {
				t.Errorf("Refresh: %s: %d records, with the problems %v", refresh, len(results), summary.Problems)
			}
		})
	}
}

func TestASecondFormDoesNotSilentlyNarrow(t *testing.T) {
	const all, goOn = 30, `<input type="submit" value="Continuar">`
	radio := func(value, label string) string {
		return fmt.Sprintf(`<label><input type="radio" name="last" value="%s" %s> %s</label><br>`, value, map[bool]string{true: "checked"}[value == "5"], label)
	}
	for name, c := range map[string]struct {
		controls   string
		records    int
		isNarrowed bool
	}{
		"an option for all":   {radio("5", "Último mês") + radio("99", "Todos") + radio("10", "Último ano") + goOn, all, false},
		"a list":              {`<select name="last"><option value="5">Last month<option value="99">All dates</select><button>Show</button>`, all, false},
		"only a warning":      {`<input type="hidden" name="last" value="99">` + goOn, all, false},
		"a button for all":    {`<button name="last" value="5">Show the latest</button><button name="last" value="99">Show all</button>`, all, false},
		"no option for all":   {radio("5", "Último mês") + radio("10", "Último ano") + goOn, 10, true},
		"all, but with a but": {radio("5", "The last month") + radio("10", "All since 2020") + goOn, 10, true},
		"a deletion":          {`<p>This will delete the matches.</p><input type="hidden" name="last" value="99">` + goOn, 0, false},
		"an alert":            {radio("5", "Daily") + radio("99", "Weekly") + "<button>Create alert</button>", 0, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWeb(map[string]string{"/{$}": "<html>" + searchBox})
			w.HandleFunc("/search", func(rw http.ResponseWriter, r *http.Request) {
				fmt.Fprintf(rw, `<html><p>A lista é longa.</p><form action="/report"><input type="hidden" name="q" value="%s">%s</form>`, r.FormValue("q"), c.controls)
			})
			w.HandleFunc("/report", func(rw http.ResponseWriter, r *http.Request) {
				last, _ := strconv.Atoi(r.FormValue("last"))
				fmt.Fprint(rw, "<html>")
				listPlots(rw, plotsWhere(min(all, last), func(n int) bool { return strings.Contains(fmt.Sprint("plot ", n), r.FormValue("q")) }))
			})
			results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
			if c.records == 0 && len(w.hits("/report")) > 0 {
				t.Fatal("the second form was sent")
			}
			if len(results) != c.records || c.records > 0 && claimsWhole(summary) == c.isNarrowed {
				t.Errorf("%d records, and %s: %+v", len(results), summary.Completeness, summary.Forms[0].Report)
			}
		})
	}
}

func TestProseBeforeABoxDoesNotMakeItAskForAnAddress(t *testing.T) {
	for _, home := range []string{
		`<p>Court notices, by mail</p><form action="/search"><input name="q"><button>Search</button></form>`,
		`<form action="/search"><p>Court notices, by mail</p><input name="q"><input type="submit" value="Go"></form>`,
	} {
		if results, summary := crawl(t, hiddenweb.Config{Fetcher: treeSite(home)}, hiddenweb.Job{}); len(results) != len(trees) {
			t.Errorf("%s: %d records from %+v", home, len(results), summary.Forms)
		}
	}
}

func TestAStatedFormAndButtonOverruleAGuess(t *testing.T) {
	for field, refusal := range map[string]string{
		`<label>Your e-mail <input name="q"></label>`:                        "",
		`<label>Message <textarea name="q"></textarea></label>`:              "",
		`<input name="q"><input type="password" name="p">`:                   "password",
		`<input name="q"><input type="file" name="f">`:                       "file",
		`<input name="q"><input name="n" autocomplete="cc-number">`:          "payment",
		`<input name="q"><input type="hidden" name="action" value="delete">`: "delete",
	} {
		for _, button := range []string{"OK", ""} {
			w := treeSite(`<form id="f" action="/search">` + field + `<button>OK</button></form>`)
			job := hiddenweb.Job{Recipe: &recipe.Recipe{Page: "http://trees.test/", Form: "#f", Button: button}}
			summary, err := newEngine(t, hiddenweb.Config{Fetcher: w}).Crawl(t.Context(), job, discard)
			isSent := slices.ContainsFunc(summary.Forms, func(f hiddenweb.Form) bool { return f.Report.Records == len(trees) })
			if mayBeSent := button != "" && refusal == ""; mayBeSent && !isSent {
				t.Errorf("%s was not asked: %v", field, err)
			} else if !mayBeSent && (len(w.hits("/search")) > 0 || err == nil || !strings.Contains(err.Error(), refusal)) {
				t.Errorf("%s with the button %q was sent %d times: %v", field, button, len(w.hits("/search")), err)
			}
		}
	}
}

func TestATimedRedirectThatActsIsNotFollowed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWeb(map[string]string{"/{$}": "<html>" + boxFor("/wells")})
		w.HandleFunc("/wells", func(rw http.ResponseWriter, r *http.Request) {
			rw.Header().Set("Refresh", "3; url=/logout")
			wellSearch(0, 43)(rw, r)
		})
		if results, _ := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{}); len(results) != 43 || len(w.hits("/logout")) > 0 {
			t.Errorf("%d records, and %d requests to log out", len(results), len(w.hits("/logout")))
		}
	})
}

func TestAnswersThatAlwaysRefreshAreNotProven(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWeb(map[string]string{"/{$}": "<html>" + boxFor("/wells")})
		w.HandleFunc("/wells", func(rw http.ResponseWriter, r *http.Request) {
			rw.Header().Set("Refresh", "2")
			wellSearch(0, 43)(rw, r)
		})
		if results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{}); len(results) != 43 || summary.Completeness == probe.Proven {
			t.Errorf("%d records, %s", len(results), summary.Completeness)
		}
	})
}
