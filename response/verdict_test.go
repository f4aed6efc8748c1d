package response_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// asked is a page as a crawl hands it over, in answer to the words.
func asked(words, content string, memory *response.Memory) *response.Exchange {
	x := page(content)
	x.Form = &formmodel.Form{Page: "https://example.com/", Fields: []*formmodel.Field{{Name: "q", Type: "text"}}}
	x.URL = "https://example.com/search?q=" + url.QueryEscape(words)
	x.Request = formmodel.Request{Method: http.MethodGet, URL: x.URL}
	x.Query, x.Page, x.Memory = formmodel.Query{"q": {words}}, 1, memory
	return x
}

func TestKindsOfVerdict(t *testing.T) {
	for want, pages := range map[response.Verdict][]string{
		response.Empty: {
			`<h1>Search</h1><p>Your search - <b>oak</b> - did not match any documents.<ul><li>Check the spelling<li>Use fewer words</ul>` + relatedSearches,
			facets + `<p>Sorry, we couldn't find anything for "oak".</p><h2>You may like</h2>` + each(8, product),
			`<h1>0 results</h1><h2>Best sellers</h2>` + each(8, product),
			`<h1>Hmm.</h1><h2>Popular products</h2>` + each(8, product),
			`<p>There are no products that match the search criteria.` + footerLinks,
			`<div class="alert alert-warning">Your search yielded no results</div>`,
			`<div class="alert alert-info">Ekkert fannst.</div>`,
			`<table><tr><th>Name<th>Town<tr><td colspan=2>No data</table>`,
			`<p>Search results (0)` + footerLinks,
			`<p>検索結果：0件` + footerLinks,
			`<p>抱歉，没有找到与“oak”相关的网页。` + each(4, product),
			`<p>لم يتم العثور على نتائج` + each(4, product),
			`<p>Ihre Suche ergab leider keine Treffer.` + each(4, product),
			`<p>Nothing here.</p><form><input name=u><input type=password name=p></form>` + footerLinks,
			`<p>Nothing here.</p><form><input type=email name=e><div class=g-recaptcha></div></form>`,
			`<p>No results.<p>Please log in to save this search.`,
			facets + footerLinks,
			`<p>This index contains 1,000 documents.<p>Stray quotes make a phrase invalid.` + each(6, `<h3><a name=s@>Syntax @</a></h3><p>`+strings.Repeat("Put words side by side to find them all. ", 5)) +
				`<ul>` + each(4, `<li><code>+field@:word</code><br>(finds the <code>word</code> in field number @ of a document)`) + `</ul>`,
			`<p>Ekkert fannst.<p>Did you mean <a href="/search?q=oaks">oaks</a>?<ul><li><a href="/search?q=oak+tree">oak tree</a><li><a href="/search?q=red+oak">red oak</a></ul>`,
			`<div><h3>Ekkert fannst</h3><p>Reyndu aftur með öðrum orðum.</p><a href="/">Heim</a></div>`,
			`<form><table><tr><th>Field<th>Value<tr><td>Title<td><input name=t><tr><td>Author<td><input name=a><tr><td>Year<td><select name=y></select></table></form>`,
			`<p>We found no exact matches for "oak". Here are some other things.` + each(9, plainHit),
		},
		response.Error: {
			`<p>The following words were ignored because they are too common: oak.` + footerLinks,
			`<p class=error>Search terms must have at least 4 characters.` + footerLinks,
			`<p>Der Suchbegriff ist zu kurz.`,
			`<p>キーワードは2文字以上で入力してください`,
			`<div class="alert alert-danger">Villa kom upp.</div>`,
			`<title>404</title><h1>Oops! That page can’t be found.</h1>` + footerLinks,
			`<h1>Not Found</h1><p>The requested URL was not found on this server.`,
			`<b>Warning</b>: mysql_fetch_array() expects parameter 1 to be resource in /var/www/s.php on line 4`,
		},
		response.Blocked: {
			`<h1>Members only</h1><p>You must be logged in to search.` + footerLinks,
			`<p>Our systems have detected unusual traffic from your network.`,
			`<form method=post><img src=/captcha.png><input name=captcha></form>`,
			`<title>Just a moment...</title><p>Enable JavaScript and cookies to continue`,
			`<h1>Anmelden</h1><form><input name=u><input type=password name=p></form>`,
		},
	} {
		for _, content := range pages {
			if j := judge(t, asked("oak", content, nil)); j.Verdict != want || j.Reason == "" {
				t.Errorf("%.90s: %s (%s), want %s", content, j.Verdict, j.Reason, want)
			}
		}
	}
}

var alarmingWords = []string{
	"captcha", "login", "error", "no results", "access denied", "page not found", "please log in", "log in", "csrf", "invalid",
	"too many requests", "0 results", "denied", "session expired", "sponsored", "related searches",
}

func TestWordsInRecordsDecideNothing(t *testing.T) {
	for _, words := range alarmingWords {
		for _, query := range []string{words, "oak"} {
			for n := 1; n <= 3; n++ {
				content := `<title>` + query + ` - Search</title><h1>Results for ` + query + `</h1><ul>` +
					each(n, `<li><h3><a href=/r/@>`+words+`</a></h3><p>On the oak, and <b>`+words+`</b> too.`) + `</ul>`
				if j := judge(t, asked(query, content, nil)); j.Verdict != response.Results || len(j.Records) != n {
					t.Errorf("%d of %q for %q: %s (%s) with %d records", n, words, query, j.Verdict, j.Reason, len(j.Records))
				}
			}
		}
	}
}

func TestWordsInTheQueryDecideNothing(t *testing.T) {
	for _, words := range alarmingWords {
		content := `<title>` + words + ` - Search</title><h1>Results for ` + words + `</h1><p>Ekkert fannst.`
		if j := judge(t, asked(words, content, nil)); j.Verdict != response.Empty {
			t.Errorf("nothing for %q: %s (%s)", words, j.Verdict, j.Reason)
		}
		x := asked(words, `<title>`+words+`</title><h1>`+words+`</h1><p>`+prose, nil)
		x.URL = "https://example.com/wiki/" + url.PathEscape(words)
		if j := judge(t, x); len(j.Records) != 1 {
			t.Errorf("jump to %q: %s (%s)", words, j.Verdict, j.Reason)
		}
	}
}

func TestFieldComplainedOf(t *testing.T) {
	for _, form := range []string{
		`<input name=town><input name=zip aria-invalid=true><p class=error>Villa kom upp.`,
		`<div><input name=town></div><div><input name=zip><span class=field-error>Villa kom upp.</span></div>`,
		`<p>Postal code is required.</p><label>Town <input name=town></label><label>Postal code <input name=zip></label>`,
		`<div><input name=town></div><div class=has-error><input name=zip><span>Villa kom upp.</span></div>`,
	} {
		if j := judge(t, page("<form>"+form+"</form>")); j.Verdict != response.Error || j.Field != "zip" {
			t.Errorf("%s: %s, field %q", form, j.Verdict, j.Field)
		}
	}
}

// The pages are in a language that no phrase list has.
func TestMemoryNeedsNoLanguage(t *testing.T) {
	found := func(n int, word string) string {
		return `<h2>Niðurstöður fyrir ` + word + `</h2><div>` + strings.NewReplacer("Record", word, "/r/", "/"+word+"/").Replace(each(n, product)) + `</div>`
	}
	nothing := func(word, offers string) string {
		return `<h2>Ekkert fannst fyrir ` + word + `</h2><div>` + strings.ReplaceAll(each(6, product), "/r/", offers) + `</div>`
	}
	var memory response.Memory
	for i, step := range []struct {
		word, content string
		records       int
	}{
		{"eik", found(8, "eik"), 8},
		{"askur", found(5, "askur"), 5},
		{"xqzv", nothing("xqzv", "/a/"), 0},
		{"birki", found(1, "birki"), 1},
		{"hlynur", nothing("hlynur", "/b/"), 0},
		{"tre", strings.Replace(found(6, "fura"), "fyrir fura", "fyrir tre", 1), 6}, // matched by words that are not shown
	} {
		if j := judge(t, asked(step.word, step.content, &memory)); len(j.Records) != step.records {
			t.Errorf("answer %d: %s with %d records, want %d", i+1, j.Verdict, len(j.Records), step.records)
		}
	}
}

func TestLoginBoxAfterRedirect(t *testing.T) {
	for content, want := range map[string]response.Verdict{"<p>Ekkert fannst fyrir oak": response.Empty, "<p>Velkomin": response.Blocked} {
		x := asked("oak", content+`<form><input name=u><input type=password name=p></form>`, nil)
		x.URL = "https://example.com/leit/17"
		if j := judge(t, x); j.Verdict != want {
			t.Errorf("%s: %s, want %s", content, j.Verdict, want)
		}
	}
}

func TestStandingBanner(t *testing.T) {
	const banner = `<div class=error>An update is waiting to be installed.</div>`
	var memory response.Memory
	judge(t, asked("oak", banner+hits(9), &memory))
	if j := judge(t, asked("xqzv", banner+`<p>Ekkert fannst.`, &memory)); j.Verdict != response.Empty {
		t.Errorf("got %s (%s)", j.Verdict, j.Reason)
	}
}

// The records are few and do not show the query, so they weigh little.
func TestSideFormsBlockNothing(t *testing.T) {
	for _, form := range []string{
		`<input name=u><input type=password name=p>`,
		`<textarea name=comment></textarea><p>Verify you are human</p><img src=/captcha.png>`,
		`<input name=alert><div class=g-recaptcha></div>`,
	} {
		x := asked("quercus", hits(2)+`<form>`+form+`</form>`, nil)
		x.URL = "https://example.com/search/17"
		if j := judge(t, x); len(j.Records) != 2 {
			t.Errorf("%s: %s (%s)", form, j.Verdict, j.Reason)
		}
	}
}

func TestOneRowInANewPlace(t *testing.T) {
	var memory response.Memory
	judge(t, asked("oak", hits(9), &memory))
	j := judge(t, asked("ash", `<table><tr><th>Name<th>Town<tr><td><a href=/r/1>Ash</a><td>Leeds</table>`, &memory))
	if len(j.Records) != 1 {
		t.Errorf("got %s (%s)", j.Verdict, j.Reason)
	}
}
