package outline

import (
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
)

func outlineOf(t *testing.T, markup string) *Page {
	t.Helper()
	doc, err := dom.Parse("http://site.test/find?q=oak&page=2", "", []byte(markup))
	if err != nil {
		t.Fatal(err)
	}
	return New(doc)
}

func TestTextIsWhatAPersonSees(t *testing.T) {
	for markup, want := range map[string]string{
		`<p>One   two</p><p>three`:                                                          "One two\nthree",
		`<p>o<b>a</b>k <a href=1>elm</a><a href=2>ash</a>`:                                  "oak elm ash",
		`<p>oak<script>elm</script><span hidden>ash</span><i style="DISPLAY: none">fir</i>`: "oak",
		`<p class="d-none">oak<p class="d-none d-md-block">elm`:                             "elm",
		`<p>oak<select><option>elm</select>`:                                                "oak",
	} {
		if got := strings.TrimSpace(outlineOf(t, markup).Text); got != want {
			t.Errorf("%s: got %q, want %q", markup, got, want)
		}
	}
}

func TestZones(t *testing.T) {
	prose := "<p>" + strings.Repeat("Some words. ", 20) + "</p>"
	for markup, want := range map[string]Hint{
		prose + `<nav><u>x</u></nav>`:                                   Menu,
		prose + `<div class="searchResults"><u>x</u></div>`:             Result,
		prose + `<article><header><u>x</u></header></article>`:          Item,
		prose + `<h2>Related searches</h2><div><u>x</u></div>`:          Offer | Aside,
		`<div class="with-sidebar sidebar">` + prose + `<u>x</u></div>`: 0,
	} {
		nodes := outlineOf(t, markup).Nodes
		if got := nodes[len(nodes)-1].Zone; got != want {
			t.Errorf("%s: zone %b, want %b", strings.ReplaceAll(markup, prose, ""), got, want)
		}
	}
}
