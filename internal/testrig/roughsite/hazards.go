package roughsite

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Hazard is a page that is hard on a crawler.
type Hazard struct {
	Path    string
	Problem string // part of the cause that a crawl should report; empty if it should read the page
	Gives   bool   // it ends in a link to /behind+Path, and a search form that is sent to /find+Path
	tries   int    // the requests that it may take to find its problem, if more than one
	serve   http.HandlerFunc
}

// Hazards returns them all.
func Hazards() []Hazard {
	return []Hazard{
		{Path: "/endless", Problem: "over the limit of 16777216 bytes", serve: endless("<p>More and more.</p>")},
		{Path: "/drip", Problem: "did not end within the time limit", serve: drip},
		{Path: "/bomb", Problem: "over the limit of 16777216 bytes", serve: bomb},
		{Path: "/loop", Problem: "they loop through", tries: 3, serve: redirect("/loop")},
		{Path: "/chain", Problem: "too many redirects: over 20", tries: 21, serve: chain},
		{Path: "/refreshing", Problem: "they loop through", tries: 7, serve: refreshing},
		{Path: "/to-disallowed", serve: redirect(Disallowed + "ledger")},
		{Path: "/to-the-door", serve: redirect(LogOut)},
		{Path: "/cut-short", Problem: "cut short", tries: 3, serve: cutShort},
		{Path: "/cut-gzip", Problem: "cut short", tries: 3, serve: cutGzip},
		{Path: "/not-a-page", serve: typed("text/html", strings.Repeat("\x89PNG\x00<\xff\xfe", 5000))},
		{Path: "/said-to-be-an-image", Gives: true, serve: giving("image/png", "")},
		{Path: "/said-to-be-utf8", Gives: true, serve: giving("text/html; charset=utf-8", "<p>Caf\xe9 cr\xe8me")},
		{Path: "/said-to-be-utf16", Gives: true, serve: giving("text/html; charset=utf-16", "")},
		{Path: "/unknown-charset", Gives: true, serve: giving("text/html; charset=klingon", "")},
		{Path: "/unclosed-fonts", Gives: true, serve: giving(html, strings.Repeat("<font size=2>A line<br>", 2000))},
		{Path: "/stray-ends", Gives: true, serve: giving(html, strings.Repeat("<div>", 500)+strings.Repeat("</p>", 250_000))},
		{Path: "/unclosed-bold", Gives: true, serve: giving(html, numbered(2000, "<p><b id=%d>"))},
		{Path: "/form-in-table", Gives: true, serve: giving(html, "<div><table></div>")},
		{Path: "/noscript", Gives: true, serve: giving(html, "<noscript>")},
		{Path: "/many-fields", Gives: true, serve: giving(html,
			`<form method=post action="/survey">`+numbered(10_000, "<label>Answer %[1]d <input name=a%[1]d></label>")+"<button>Send</button></form>")},
		{Path: "/many-options", Gives: true, serve: giving(html,
			`<form method=post action="/survey"><input type=email name=email><select name=town>`+
				numbered(100_000, "<option value=%[1]d>Town %[1]d</option>")+"</select><button>Subscribe</button></form>")},
		{Path: "/vast-search", Gives: true, serve: giving(html,
			`<form role=search action="`+Vast+`">`+numbered(10_000, "<input type=search name=q%d>")+"<button>Search</button></form>")},
		{Path: "/dense", Problem: "over the limit of 500000 elements", serve: giving(html, strings.Repeat("<p>x", 1<<20))},
		{Path: "/controls", Problem: "over the limit of 50000 forms and controls", serve: giving(html, strings.Repeat("<input>", 100_000))},
		{Path: "/cookies", Gives: true, serve: cookies},
		{Path: Calendar, serve: calendar},
		{Path: Sessions, serve: sessions},
	}
}

const html = "text/html; charset=utf-8"

// numbered repeats a format for each number below n.
func numbered(n int, format string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

func typed(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, body)
	}
}

// giving serves markup, and after it the link and the form of [Hazard.Gives].
func giving(contentType, markup string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", contentType)
		fmt.Fprintf(w, `<html><title>%[1]s</title>%[2]s<form role=search action="/find%[1]s"><input type=search name=q>
			<button>Search</button></form><a href="/behind%[1]s">Behind %[1]s</a>`, r.URL.Path, markup)
	}
}

func redirect(to string) http.HandlerFunc {
	return http.RedirectHandler(to, http.StatusFound).ServeHTTP
}

// endless writes until the client leaves.
func endless(piece string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		pieces := strings.Repeat(piece, 1000)
		for err := error(nil); err == nil; {
			_, err = io.WriteString(w, pieces)
		}
	}
}

func drip(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, "<html>")
	for tick := time.Tick(100 * time.Millisecond); http.NewResponseController(w).Flush() == nil; fmt.Fprint(w, ".") {
		select {
		case <-tick:
		case <-r.Context().Done():
			return
		}
	}
}

func gzipped(text string) []byte {
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	fmt.Fprint(z, text)
	_ = z.Close() // a buffer takes every write
	return packed.Bytes()
}

// gigabyte is a megabyte of gzip.
var gigabyte = sync.OnceValue(func() []byte {
	return bytes.Repeat(gzipped(strings.Repeat("<br>", 1<<18)), 1<<10)
})

func bomb(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Encoding", "gzip")
	typed(html, string(gigabyte()))(w, r)
}

func chain(w http.ResponseWriter, r *http.Request) {
	step, _ := strconv.Atoi(r.FormValue("step"))
	redirect(fmt.Sprint("/chain?step=", step+1))(w, r)
}

func refreshing(w http.ResponseWriter, r *http.Request) {
	fmt.Fprintf(w, `<html><meta http-equiv=refresh content="0; url=/refreshing?back=%t">`, r.FormValue("back") != "true")
}

func cutShort(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", "5000")
	fmt.Fprint(w, "<html><p>It began well")
}

func cutGzip(w http.ResponseWriter, r *http.Request) {
	whole := gzipped(numbered(1000, "<p>Line %d"))
	w.Header().Set("Content-Encoding", "gzip")
	typed(html, string(whole[:len(whole)/2]))(w, r)
}

func cookies(w http.ResponseWriter, r *http.Request) {
	for i := range 2500 {
		w.Header().Add("Set-Cookie", fmt.Sprintf("crumb%d=%0100d; Path=/", i, i))
	}
	giving(html, "")(w, r)
}

func calendar(w http.ResponseWriter, r *http.Request) {
	month, err := time.Parse("2006-01", r.FormValue("month"))
	if err != nil {
		month = time.Now()
	}
	fmt.Fprintf(w, `<html><title>Events in %s</title><a href="?month=%s">Previous month</a> <a href="?month=%s">Next month</a>`,
		month.Format("January 2006"), month.AddDate(0, -1, 0).Format("2006-01"), month.AddDate(0, 1, 0).Format("2006-01"))
}

func sessions(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprintf(w, `<html><title>Lobby</title><a href="%[1]s?PHPSESSID=%032[2]x">Lobby</a> <a href="%[1]s;jsessionid=%032[2]X">Hall</a>`,
		Sessions, time.Now().UnixNano())
}
