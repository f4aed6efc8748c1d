package response_test

import (
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// pieces are what answers are made of. Changing a page piece by piece reaches shapes that changing it
// byte by byte seldom does.
var pieces = strings.Split(`<h1>|</h1>|<h3>|</h3>|<a href=/oak>|<a href=/elm>|<a href="?page=2">|<a rel=next href="?q=oak&start=9">|</a>|`+
	`<ul>|</ul>|<li>|<li class=current>|<dl>|<dt>|<dd>|<table>|</table>|<thead>|<tr>|<th>|<td>|<td colspan=3>|<p>|<br>|<hr>|<b>|</b>|`+
	`<div>|<div class=result>|<div class=pagination>|<div class=error>|<div class=ad>|</div>|<span>|</span>|<article>|<main>|<nav>|<aside>|`+
	`<html class=result>|<body class=item>|<html hidden>|<frameset>|<img src=a alt=Oak>|<form>|</form>|<label>|<input name=q aria-invalid=true>|`+
	`<input type=submit value=Next>|<input type=password>|<select name=size><option>10<option>50</select>|<title>Oak</title>|`+
	`oak|Elm tree|Year:|1|2|3| |Next|Sponsored|Results for oak|1-2 of 9 results|No results found.|Please enter a word|$12|`+
	`A tall tree of the northern forest, whose wood is hard.`, "|")

func FuzzShapes(f *testing.F) {
	f.Add([]byte{2, 4, 53}, []byte{9, 11, 4, 53, 8, 11, 5, 54, 8, 10, 63})
	f.Add([]byte{16, 19, 20, 55, 20, 54, 19, 21, 56, 21, 4, 53}, []byte{64})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		var memory response.Memory
		for _, shape := range [][]byte{first, second, first} {
			x := &response.Exchange{URL: searchURL, Query: formmodel.Query{"q": {"oak"}}, Memory: &memory}
			for _, piece := range shape {
				x.Body = append(x.Body, pieces[int(piece)%len(pieces)]...)
			}
			j, err := response.Judge{}.Judge(t.Context(), x)
			if err != nil || (j.Verdict == response.Results) != (len(j.Records) > 0) {
				t.Errorf("%s with %d records from %s: %v", j.Verdict, len(j.Records), x.Body, err)
			}
			if _, err := (response.Judge{}).Details(t.Context(), response.Record{Title: "Oak"}, x); err != nil {
				t.Errorf("%s: %v", x.Body, err)
			}
		}
	})
}
