package scan

import (
	"strings"
	"testing"
)

func TestControlsAreNoLinks(t *testing.T) {
	rows := func(row string) (all string) {
		for _, n := range []string{"11", "12", "13"} {
			all += "<p>Tree " + n + strings.ReplaceAll(row, "#", n)
		}
		return all
	}
	const token = "9f8e7d6c5b4a39281706f5e4"
	for page, want := range map[string]Sign{
		`<a href=/a onclick="return confirm('Sure?')">Oak</a>`:                  Guarded,
		`<a href=/a>Oak</a> <a href=/a data-method=delete rel=nofollow>Oak</a>`: Guarded,
		`<a href=/a data-turbo-confirm=Sure>Oak</a>`:                            Guarded,
		`<a href=/a?n=1><i class="fa fa-trash"></i></a>`:                        Guarded,
		`<a href=/a?token=` + token + `>Oak</a>`:                                Token,
		`<a href=/a?n=1&h=` + token + `>Oak</a>`:                                Token,
		rows(`<a href=/a?n=#>Varaa</a>`):                                        Repeated,
		rows(`<a href=/a/#><img src=/i/7.png></a>`):                             Repeated,
		`<a href=/a?n=1>×</a>`:                                                  Symbol,
		`Did this help? <a href=/a?v=1>Ja</a> <a href=/a?v=0>Nej</a>`:           Symbol,
		rows(`<a href=/a?n=#>Polecam (#)</a>`):                                  Repeated,
		`<p>Oak <a href=/1/a>Stöd</a> <a href=/1/b>Gilla</a><p>Old elm <a href=/2/a>Stöd</a> <a href=/2/b>Gilla</a>`: Repeated,
		`<p>Oaks <a href=/1/a>Start</a><p>Old elms <a href=/2/a>Start</a>`:                                           0,
		`<a href=/a>I agree</a>`:                           Assent,
		`<a href=/a>I am over 18</a>`:                      Claim,
		`<a href=/a data-method=get>Oak</a>`:               0,
		`<a href=/a?id=` + token + `>Oak</a>`:              0,
		rows(`<a href=/a?n=#>Read more</a>`):               0,
		rows(`<a href=/a?n=#>Notes on oaks and elms</a>`):  0,
		rows(`<a href=/node/#?v=` + token + `>Tree #</a>`): 0,
		rows(`<a href=/a?n=#>Tree #</a>`):                  0,
		rows(`<a href=/a?n=#><img src=/menu#.png></a>`):    0,
		strings.ReplaceAll(`<a href=/a?#>A</a><a href=/b?#>B</a><a href=/c?#>C</a>`, "#", "token="+token): 0,
	} {
		got := Read("http://site.test/", "text/html", []byte(`<a href=/home>Home</a>`+page))
		if want == 0 && len(got.Controls) > 0 || want != 0 && (len(got.Links) != 1 || got.Controls[0].Sign != want) {
			t.Errorf("%s: links %v and controls %v, want the sign %d", page, got.Links, got.Controls, want)
		}
	}
}
