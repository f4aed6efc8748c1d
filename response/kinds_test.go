package response_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response"
)

// each writes a template n times, with "@" counting from 1.
func each(n int, template string) string {
	var b strings.Builder
	for i := 1; i <= n; i++ {
		b.WriteString(strings.ReplaceAll(template, "@", strconv.Itoa(i)))
	}
	return b.String()
}

const prose = "A tall oak that grows by the river, and has done so for as long as anyone in the village can remember."

var (
	webHit = `<div class=g><div><a href="https://site@.org/r/@"><h3>Record @</h3><cite>site@.org › r</cite></a></div>
		<div class=s>` + prose + ` <a href="/cache?u=@">Cached</a></div></div>`
	plainHit = `<li class=b><h2><a href="https://site@.org/r/@">Record @</a></h2><div><cite>site@.org</cite><p>` + prose + `</div>`
	product  = `<div class="col tile"><a href=/r/@><img src=/i/@.jpg alt=""></a><a class=n href=/r/@>Record @</a><span>$@9.00</span>
		<a href="/cart?add=@">Add to cart</a></div>`
	facets = `<div id=left>` + each(3, `<h4>Group @</h4><ul>`+
		each(9, `<li><a href="/search?q=oak&f=@">Narrow to kind number @</a> (1@)`)+`</ul>`) + `</div>`
	relatedSearches = `<div><h2>Related searches</h2><ul>` + each(8, `<li><a href="/search?q=tall+oak+@">tall oak trees near me @</a>`) + `</ul></div>`
	footerLinks     = `<div>` + each(4, `<div><h4>About @</h4><ul><li><a href=/a@>Terms and conditions @</a><li><a href=/b@>Work with us @</a></ul></div>`) + `</div>`
)

// Each page must yield "Record 1" to "Record n" and nothing else, linked to /r/1 and so on.
var resultPages = map[string]struct {
	content  string
	n        int
	unlinked bool
}{
	"web search": {n: 6, content: `<div id=top>` + each(3, `<div class=u><span>Sponsored</span><a href="/aclk?i=@"><h3>Buy oak @</h3></a><div>`+prose+`</div></div>`) +
		`</div><div id=all>` + strings.Replace(each(6, webHit), `<div class=g>`, `<div class=g><h2>People also ask</h2>`+
		each(4, `<div><a href="/search?q=why+oak+@"><h3>Why is oak @ tall?</h3></a></div>`)+`</div><div class=g>`, 1) + `</div>` + relatedSearches},
	"adverts built like hits": {n: 5, content: `<ol>` + each(2, `<li class=b><h2><a href="https://shop@.com/">Buy oak @</a></h2><div><span>Ad</span> <cite>shop.com</cite><p>`+prose+`</div>`) +
		each(5, plainHit) + `<li class=b><h2><a href="https://shop.de/">Eiche</a></h2><div><span>Anzeige</span><p>` + prose + `</div></ol>`},
	"adverts by class": {n: 3, content: `<ol>` + each(3, plainHit) + each(2, `<li class="b b_ad"><h2><a href="https://shop@.com/">Buy @</a></h2><p>`+prose) + `</ol>`},
	"adverts by rel":   {n: 4, content: `<ol>` + each(4, plainHit) + `<li class=b><h2><a rel=sponsored href="https://shop.com/">Buy</a></h2><p>` + prose + `</ol>`},
	"mixed blocks": {n: 4, content: `<div id=results>` + each(3, `<div class=result><h3><a href=/r/@>Record @</a></h3><p>`+prose+`</div>`) +
		`<article class="result video"><a href=/r/4><img src=v.jpg></a><h3><a href=/r/4>Record 4</a></h3><time>3:10</time></article></div>`},
	"site links":                  {n: 3, content: `<ol>` + strings.Replace(each(3, plainHit), `</div>`, `</div><ul>`+each(6, `<li><h3><a href=https://site1.org/s@>Section @</a></h3><p>A part of the site`)+`</ul>`, 1) + `</ol>`},
	"related searches among hits": {n: 4, content: `<ol>` + each(4, plainHit) + `<li class=b><h2><a href="/images?q=oak">Images of oak</a></h2><div><p>See them all</div></ol>` + relatedSearches},
	"one web hit":                 {n: 1, content: each(1, webHit) + relatedSearches + footerLinks},
	"two web hits":                {n: 2, content: each(2, webHit) + relatedSearches + footerLinks},
	"bare paragraphs":             {n: 4, content: each(4, `<p><b>@.</b> <a href=/r/@>Record @</a><br>`+prose+`<br><font color=green>example.com/r/@ - 4k</font></p>`)},
	"bare lines":                  {n: 4, content: `<div>` + each(4, `<a href=/r/@>Record @</a><br>`+prose+`<br><br>`) + `</div>`},
	"only titles":                 {n: 3, content: `<h1>Search results</h1><ul>` + each(3, `<li><a href=/r/@>Record @</a>`) + `</ul>` + footerLinks},
	"one title":                   {n: 1, content: `<p>1 result for oak</p><ul>` + each(1, `<li><a href=/r/@>Record @</a>`) + `</ul>` + footerLinks},
	"shop":                        {n: 8, content: facets + `<div>` + each(2, `<div class=row></div>`) + each(8, product) + `</div>` + footerLinks},
	"shop with two":               {n: 2, content: facets + `<div>` + each(2, product) + `</div>` + footerLinks},
	"shop with one":               {n: 1, content: facets + `<div>` + each(1, product) + `</div>` + footerLinks},
	"one and suggestions": {n: 1, content: `<div>` + each(1, plainHit) + `</div><section><h2>You may also like</h2>` +
		strings.ReplaceAll(each(6, product), "Record", "Other") + `</section>`},
	"one and recent posts": {n: 1, content: `<div><article><h2><a href=/r/1>Record 1</a></h2><p>` + prose + `</article></div>
		<div id=secondary><h3>Recent Posts</h3><ul>` + each(10, `<li><a href=/p/@>What I did on my holidays, part @</a> <span>May @, 2020</span>`) + `</ul></div>`},
	"catalogue": {n: 3, content: `<form><table>` + each(3, `<tr><td><input type=checkbox name=b value=@><td>@.<td><a href=/r/@>Record @</a> by <a href="/search?au=@">Author, Some Long Name @</a>
		<div>Publisher: Acorn Press, 199@</div><div>Availability: 2 copies</div><a href="/hold?b=@">Place hold</a>`) + `</table></form>`},
	"author first": {n: 3, content: `<table><tr><th>#<th>Author<th>Title<th>Year` +
		each(3, `<tr><td>@<td><a href=/by/@>Featherstonehaugh, Anne @</a><td><a href=/r/@>Record @</a><td>199@`) + `</table>`},
	"two rows each": {n: 3, content: `<table>` + each(3, `<tr><td>@.<td><a href=/r/@>Record @</a><tr><td><td>`+prose+` by <a href=/u/@>ann@</a><tr class=gap><td>`) + `</table>`},
	"preprints": {n: 3, content: `<dl>` + each(3, `<dt>[@] <a href=/r/@>ref:2401.0000@</a> [<a href=/pdf/@>pdf</a>]<dd><div class=list-title>Record @</div>
		<div class=authors><a href=/a/@>Ann Author @</a>, <a href=/b/@>Bob Writer @</a></div><p>`+prose) + `</dl>`},
	"details link":          {n: 3, content: `<table><tr><th>Name<th>Town<th>` + each(3, `<tr><td>Record @<td>Leeds<td><a href=/r/@>View</a>`) + `</table>`},
	"whole card":            {n: 3, content: each(3, `<a class=c href=/r/@><div><b>Record @</b></div><div>`+prose+`</div></a>`)},
	"a table each":          {n: 3, content: each(3, `<table><tr><th>Title<td><a href=/r/@>Record @</a><tr><th>Year<td>199@<tr><th>Notes<td>`+prose+`</table>`)},
	"Japanese":              {n: 2, content: `<p>2件中 1～2件を表示</p><ul>` + each(2, `<li><a href=/r/@>Record @</a><p>川のそばに生える高い木です。`) + `</ul>`},
	"Arabic":                {n: 2, content: `<div dir=rtl>` + each(2, `<div><h3><a href=/r/@>Record @</a></h3><p>شجرة طويلة تنمو بجانب النهر</div>`) + `</div>`},
	"named after a CAPTCHA": {n: 1, content: `<ul><li id=captcha><h3><a href=/r/1>Record 1</a></h3><p>Tells people from programs.</ul>`},
	"one card":              {n: 1, content: `<div><div><h4>Record 1</h4><dl><dt>Year<dd>1990<dt>Notes<dd>` + prose + `</dl><a href=/r/1>Details</a></div></div>`},
	"grouped by kind":       {n: 4, content: `<h2>Books</h2><ul>` + each(2, plainHit) + `</ul><h2>Films</h2><ul>` + strings.TrimPrefix(each(4, plainHit), each(2, plainHit)) + `</ul>`},
	"address first":         {n: 3, content: each(3, `<article><a class=url href=/r/@>example.com › r › @</a><h3><a href=/r/@>Record @</a></h3><p>`+prose+`<div><a href="/proxy?u=@">proxied</a></div></article>`)},
	"a panel beside":        {n: 3, content: `<div><ol>` + each(3, plainHit) + `</ol></div><div><h2>Oak</h2><p>` + prose + `<table>` + each(6, `<tr><th>Fact @<td><a href=/f/@>Value number @</a>`) + `</table></div>`},
	"tabs above":            {n: 2, content: `<div>` + each(6, `<div><a href="/kind@?q=oak">Kind @ of oak</a></div>`) + `</div><ol>` + each(2, plainHit) + `</ol>`},
	"did you mean":          {n: 1, content: `<p>Did you mean <a href="/search?q=oaks">oaks</a>?</p><ol>` + each(1, plainHit) + `</ol>`},
	"other kinds are empty": {n: 4, content: `<h2>Pages</h2><ol>` + each(4, plainHit) + `</ol><h2>People</h2><p>No people found.`},
	"no titles match":       {n: 4, content: `<h2>Title matches</h2><p>No page title matches</p><h2>Text matches</h2><ol>` + each(4, plainHit) + `</ol>`},
	"advice beside":         {n: 2, content: `<p>Please enter at least 3 characters.</p><p>No results? Ask a librarian.</p><ol>` + each(2, plainHit) + `</ol>`},
	"a cookie warning":      {n: 1, content: `<noscript><div class=warning>Please enable JavaScript and cookies to continue.</div></noscript><ol>` + each(1, plainHit) + `</ol>`},
	"forum":                 {n: 3, content: each(3, `<div class=post><dl class=profile><dt>by <a href=/u/@>someone@</a><dd>Forum: <a href=/f/1>Trees</a></dl><h3><a href="/r/@">Record @</a></h3><div>`+prose+`</div></div>`)},
	"definitions":           {n: 2, content: `<dl>` + each(2, `<dt><strong><a href=/r/@>Record @</a></strong><img src=s.gif alt="*"><dd>`+prose+`<br><i><a href=/r/@>http://example.com/r/@</a></i> 5k`) + `</dl>`},
	"login box too":         {n: 2, content: `<form><input name=u><input type=password name=p></form>` + each(2, plainHit)},
	"grid with postbacks": {n: 3, unlinked: true, content: `<form method=post><table><tr><th><a href="javascript:__doPostBack('g','Sort$N')">Name</a><th>Town<th>` +
		each(3, `<tr><td>Record @<td>Leeds<td><a href="javascript:__doPostBack('g','Select$@')">Select</a>`) +
		`<tr><td colspan=3><table><tr><td><span>1</span><td><a href="javascript:__doPostBack('g','Page$2')">2</a></table></table></form>`},
	"one row":              {n: 1, unlinked: true, content: `<table><tr><th>Name<th>Town` + each(1, `<tr><td>Record @<td>Leeds`) + `</table>` + footerLinks},
	"rows with a total":    {n: 3, unlinked: true, content: `<table><thead><tr><td>Name<td>Sum<tbody>` + each(3, `<tr><td>Record @<td>1@`) + `<tfoot><tr><td>Total<td>36</table>`},
	"header by class":      {n: 3, unlinked: true, content: `<table><tr class=header><td>Name<td>Town` + each(3, `<tr><td>Record @<td>Leeds`) + `</table>`},
	"rows with inputs":     {n: 3, unlinked: true, content: `<table><tr><th>Name<th>Town<th>Quantity` + each(3, `<tr><td>Record @<td>Leeds<td><input name=n@>`) + `</table>`},
	"rows with one link":   {n: 3, unlinked: true, content: `<table><tr><th>Name<th>Town<th>Help` + each(3, `<tr><td>Record @<td>Leeds<td><a href=/help>?</a>`) + `</table>`},
	"fragments":            {n: 3, unlinked: true, content: `<ul>` + each(3, `<li><a href="#r@">Record @</a><p>`+prose) + `</ul>`},
	"unlinked definitions": {n: 3, unlinked: true, content: `<dl>` + each(3, `<dt>Record @<dd>`+prose) + `</dl>`},
	"unlinked cards":       {n: 2, unlinked: true, content: each(2, `<div class=office><h3>Record @</h3><p>@ High Street, Leeds<p>Phone: 555 010@</div>`)},
}

func TestKindsOfResultPage(t *testing.T) {
	for name, tt := range resultPages {
		j := judge(t, page(tt.content))
		right := j.Verdict == response.Results && len(j.Records) == tt.n
		var got []string
		for i, r := range j.Records {
			nth := strconv.Itoa(i + 1)
			right = right && r.Title == "Record "+nth && (tt.unlinked || strings.HasSuffix(r.URL, "/r/"+nth))
			got = append(got, r.Title+" "+r.URL)
		}
		if !right {
			t.Errorf("%s: %s (%s) with %q, want %d records", name, j.Verdict, j.Reason, got, tt.n)
		}
	}
}
