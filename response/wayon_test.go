package response_test

import (
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestARecordsNumberIsNoPage(t *testing.T) {
	for after, isPager := range map[string]bool{
		`<p>Síðast skoðað: <a href="/item/2">2</a></p>`:                                                           false,
		`<p>Síðast skoðað: <a href="/item/1">1</a>, <a href="/item/2">2</a></p>`:                                  false,
		`<div><table>` + each(3, `<tr><td><a href="/mal/@">@</a><td>Lokað`) + `</table></div>`:                    false,
		`<div><ul>` + each(3, `<li><a href="?id=@">@</a> Lokað`) + `</ul></div>`:                                  false,
		`<p><b>1</b> <a href="/listi/2">2</a> <a href="/listi/3">3</a></p>`:                                       true,
		`<div><table><tr><td>Síða<td>1<td><a href="?q=elm&z=2">2</a><td><a href="?q=elm&z=3">3</a></table></div>`: true,
	} {
		if j := judge(t, asked("elm", register(12)+after, nil)); (j.Next != nil) != isPager || len(j.Records) < 12 {
			t.Errorf("%s: next is %v, with %d records", after, j.Next, len(j.Records))
		}
	}
}

func TestAnUnexplainedControlKeepsTheAnswerOpen(t *testing.T) {
	for after, want := range map[string]bool{
		`<button type=button>More</button>`:                                                   true,
		`<button>Load more</button>`:                                                          true,
		`<button class=btn data-cursor=x7>Sýna fleiri</button>`:                               true,
		`<a href="#">Sýna fleiri</a>`:                                                         true,
		`<div role=button>Sýna fleiri</div>`:                                                  true,
		`<div class=load-more>Sýna fleiri</div>`:                                              true,
		`<button><svg></svg></button>`:                                                        true,
		`<form method=post><input type=hidden name=c value=x7><button>Fleiri</button></form>`: true,
		`<button disabled>Sýna fleiri</button>`:                                               false,
		`<button onclick="window.print()">Prenta</button>`:                                    false,
		`<button>Previous</button>`:                                                           false,
		`<button>Export CSV</button>`:                                                         false,
		`<button>Save this search</button>`:                                                   false,
		`<a href="#top">Efst</a>`:                                                             false,
		`<form><input name=q><button>Áfram</button></form>`:                                   false,
		`<footer><button>Vafrakökur</button></footer>`:                                        false,
		`<p>1-10 of 10</p><button>Sýna fleiri</button>`:                                       false,
	} {
		for _, page := range []int{1, 3} {
			x := asked("elm", register(10)+after, nil)
			x.Page = page
			if j := judge(t, x); j.Stuck != want {
				t.Errorf("%s on page %d: stuck is %t", after, page, j.Stuck)
			}
		}
	}
}

func TestAControlThatEveryPageHasIsExplained(t *testing.T) {
	const copyButton, moreButton = `<button>Afrita</button>`, `<button>Sýna fleiri</button>`
	var memory response.Memory
	for i, step := range []struct {
		content string
		isStuck bool
	}{
		{register(10) + copyButton, true},
		{register(4) + copyButton, false},
		{register(10) + copyButton, false},
		{register(10) + copyButton + moreButton, true},
		{register(10) + copyButton + moreButton, true},
	} {
		if j := judge(t, asked("elm", step.content, &memory)); j.Stuck != step.isStuck {
			t.Errorf("answer %d: stuck is %t", i+1, j.Stuck)
		}
	}
}

func TestAStatedNextThatCannotBeUsedSaysWhy(t *testing.T) {
	for after, want := range map[string]string{
		`<a class=on href="?q=elm&page=2" data-method=post>Áfram</a>`: "another task",
		`<a class=on href="https://example.org/2">Áfram</a>`:          "another site",
		`<a class=on href="javascript:app.load()">Áfram</a>`:          "browser",
		`<p>302 results</p><span class=on>Áfram</span>`:               "no link or button",
		`<a href="?q=elm&page=2"><i class=on>Áfram</i></a>`:           "",
		// These are last pages.
		``:                                    "",
		`<span class=on>Áfram</span>`:         "",
		`<a class=on href="?q=elm">Áfram</a>`: "",
		`<a class="on disabled" href="#">Áfram</a>`: "",
	} {
		j, err := response.Judge{Next: ".on"}.Judge(t.Context(), asked("elm", register(10)+after, nil))
		if err != nil || j.Stuck != (want != "") || !strings.Contains(j.Reason, want) {
			t.Errorf("%s: stuck is %t (%s), error %v; want %q", after, j.Stuck, j.Reason, err, want)
		}
	}
}
