package e2e

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// board is a licence register behind a link, searched by POST. Tests change it between crawls.
type board struct {
	rows     []map[string]string
	columns  []string
	class    string // of its table
	path     string // of its form
	action   string
	button   string
	cap      int
	terms    int // the searches for which accepted terms hold; 0 if it has none
	accepted int
	searches []string
}

func newBoard(n int) *board {
	b := &board{columns: []string{"Licence", "Name", "Trade", "Issued", "Fee"}, class: "hits", path: "/lookup", action: "/results", button: "Search"}
	b.add(n)
	return b
}

// add makes more rows. The first dates all fit both day first and month first.
func (b *board) add(n int) {
	for range n {
		i := len(b.rows)
		b.rows = append(b.rows, map[string]string{
			"Licence": fmt.Sprint("L", 7000+i), "Name": strings.Fields("Adler Brook Castle Dunn Ørsted Frost Gale")[i%7] + fmt.Sprintf("%c%c", 'a'+i%23, 'a'+i%19),
			"Trade": strings.Fields("Nurse Plumber Vet")[i%3], "Issued": time.Date(2024, time.Month(1+i%12), 1+i/4, 0, 0, 0, 0, time.UTC).Format("02/01/2006"),
			"Fee": fmt.Sprintf("1.%03d,50 €", i),
		})
	}
}

func (b *board) web() *web {
	w := newWeb(map[string]string{"/{$}": `<html><title>The board</title><a href="/about">About</a> <a href="` + b.path + `">Search the register</a>`, "/about": "<html>About us."})
	guard := func(next http.HandlerFunc) http.HandlerFunc {
		return func(rw http.ResponseWriter, r *http.Request) {
			if b.terms > 0 && b.accepted == 0 {
				fmt.Fprint(rw, `<html><title>Disclaimer</title><p>No warranty.</p><form action="/yes" method="post"><button>I agree</button></form>`)
				return
			}
			next(rw, r)
		}
	}
	w.HandleFunc("/yes", func(rw http.ResponseWriter, r *http.Request) {
		b.accepted = b.terms
		http.Redirect(rw, r, "/", http.StatusSeeOther)
	})
	w.HandleFunc(b.path, guard(func(rw http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(rw, `<html><form id="in" action="/in" method="post"><input name="user"><input type="password" name="pw"><button>Log in</button></form>
<form id="lookup" action="`, b.action, `" method="post"><input type="hidden" name="csrf" value="f00dfeed12345678">
<label>Last name <input name="ln"></label> <label>Trade <select name="t"><option value="">Any<option value="n">Nurse<option value="p">Plumber<option value="v">Vet</select></label>
<label>Issued from <input name="from"></label> <label>to <input name="to"></label>
<button name="go" value="1">`, b.button, `</button><button name="go" value="del">Delete matches</button></form>
<a href="/hold/place?id=1">Place a hold</a>`)
	}))
	w.HandleFunc(b.action, guard(b.answer))
	return w
}

func (b *board) answer(rw http.ResponseWriter, r *http.Request) {
	const pageSize = 20
	day := func(text string) string {
		return text[min(6, len(text)):] + text[min(3, len(text)):min(5, len(text))] + text[:min(2, len(text))]
	}
	found := slices.DeleteFunc(slices.Clone(b.rows), func(row map[string]string) bool {
		return !strings.HasPrefix(strings.ToLower(row["Name"]), strings.ToLower(r.FormValue("ln"))) || !strings.HasPrefix(strings.ToLower(row["Trade"]), r.FormValue("t")) ||
			day(row["Issued"]) < day(r.FormValue("from")) || day(row["Issued"]) > cmp.Or(day(r.FormValue("to")), "9")
	})
	b.searches = append(b.searches, r.Form.Encode())
	b.accepted = max(b.accepted-1, 0)
	if len(found) == 0 {
		fmt.Fprint(rw, "<html><p>No results found.</p>")
		return
	}
	total := len(found)
	found = found[:min(total, cmp.Or(b.cap, total))]
	start, _ := strconv.Atoi(r.FormValue("start"))
	end := min(start+pageSize, len(found))
	fmt.Fprintf(rw, `<html><meta charset="utf-8"><p>Results %d - %d of %d</p><table class="%s"><thead><tr><th>%s</thead>`, start+1, end, total, b.class, strings.Join(b.columns, "<th>"))
	for _, row := range found[min(start, end):end] {
		class := "plain"
		if strings.HasSuffix(row["Licence"], "9") {
			class = "lapsed"
		}
		fmt.Fprintf(rw, "<tr class=%s>", class)
		for _, column := range b.columns {
			fmt.Fprint(rw, "<td>", row[column])
		}
	}
	fmt.Fprint(rw, "</table>")
	if r.Form.Set("start", strconv.Itoa(end)); end < len(found) {
		fmt.Fprintf(rw, `<a href="%s?%s">Next</a>`, b.action, r.Form.Encode())
	}
}
