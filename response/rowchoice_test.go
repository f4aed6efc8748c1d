package response_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestTheRunnerUpIsReadWhenTheSiteContradictsTheFirstList(t *testing.T) {
	cards := func(n int, word string) string {
		return "<div>" + each(n, `<article class=result><h3><a href="/cards/`+word+`@">Card @ of `+word+`</a></h3><p>`+strings.Repeat("Some long prose. ", 20)+`</article>`) + "</div>"
	}
	lines := func(n int, word string) string {
		return "<ul>" + each(n, `<li><a href="/lines/`+word+`@">Line @ of the `+word+` register</a>, entered at Lyon in the spring`) + "</ul>"
	}
	count := func(n int) string { return fmt.Sprintf("<p>%d results</p><p>Sorted by their age.</p>", n) }
	for name, tc := range map[string]struct {
		answers []string // to "oak", "elm" and "yew"
		want    string
	}{
		"the same whatever is asked": {
			[]string{cards(9, "news") + lines(4, "oak"), cards(9, "news") + lines(5, "elm"), cards(9, "news") + lines(3, "yew")},
			"9 Card, 5 Line and 4 unread, 3 Line",
		},
		"more than the total": {
			[]string{count(4) + cards(9, "news") + lines(4, "a"), cards(9, "news") + lines(5, "b")}, "4 Line, 5 Line",
		},
		"a field that the site ignores, beside a list that changes": {
			[]string{cards(9, "news") + lines(4, "a"), cards(9, "news") + lines(5, "b"), cards(9, "news") + lines(3, "c")},
			"9 Card, 9 Card, 9 Card",
		},
		"a first page, beside a list as long as the total": {
			[]string{count(12) + cards(9, "oak") + `<a rel=next href="?q=oak&p=2">Next</a>` + lines(12, "a")}, "9 Card",
		},
		"a list that has been borne out": {
			[]string{count(9) + cards(9, "oak") + lines(4, "a"), count(4) + cards(5, "elm") + lines(4, "a")}, "9 Card, 5 Card",
		},
	} {
		memory := &response.Memory{}
		var got []string
		for i, content := range tc.answers {
			j := judge(t, asked([]string{"oak", "elm", "yew"}[i], content, memory))
			if len(j.Records) == 0 {
				t.Fatalf("%s: answer %d is %+v", name, i+1, j)
			}
			reading := fmt.Sprint(len(j.Records), " ", j.Records[0].Title[:4])
			if j.Unread > 0 {
				reading += fmt.Sprintf(" and %d unread", j.Unread)
			}
			got = append(got, reading)
		}
		if strings.Join(got, ", ") != tc.want {
			t.Errorf("%s: got %q, want %s", name, got, tc.want)
		}
	}
}
