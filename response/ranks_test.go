package response_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// In want, each letter stands for a record's ID, and a space for the end of an answer.
func TestLinksThatAreOnlyTheQueryAndARank(t *testing.T) {
	type answer struct{ query, names string }
	for name, tc := range map[string]struct {
		answers  []answer
		pictures bool
		want     string
	}{
		"everything, then a part": {want: "abcd bcd", answers: []answer{{"", "Oak Ash Elm Yew"}, {"wood=7", "Ash Elm Yew"}}},
		"a part, then everything": {want: "abc dabc", answers: []answer{{"wood=7", "Ash Elm Yew"}, {"", "Oak Ash Elm Yew"}}},
		"everything, then one":    {want: "abcd c", answers: []answer{{"", "Oak Ash Elm Yew"}, {"wood=7", "Elm"}}},
		"two fields":              {want: "abc cda", answers: []answer{{"wood=7", "Oak Ash Elm"}, {"soil=9", "Elm Yew Oak"}}},
		"namesakes":               {want: "abcd bd", answers: []answer{{"", "Oak Ash Elm Ash"}, {"wood=7", "Ash Ash"}}},
		"one field, with pictures": {
			want: "abc cda", pictures: true, answers: []answer{{"wood=7", "Oak Ash Elm"}, {"wood=8", "Elm Yew Oak"}},
		},
		"numbers that start again in each volume": {
			want: "abc def", answers: []answer{{"volume=7", "Preface Oak Index"}, {"volume=8", "Ash Preface Yew"}},
		},
	} {
		memory, letters := &response.Memory{}, map[string]string{}
		var got []string
		for _, a := range tc.answers {
			names := strings.Fields(a.names)
			var content strings.Builder
			fmt.Fprintf(&content, "<p>%d results</p><ul>", len(names))
			for rank, title := range names {
				picture := ""
				if tc.pictures {
					picture = fmt.Sprintf(`<img src="/thumbs/%s.jpg">`, title)
				}
				fmt.Fprintf(&content, `<li class=result>%s<h3><a href="/show?%s&at=%d">%s</a></h3><p>%s</li>`, picture, a.query, rank, title, prose)
			}
			query, _ := url.ParseQuery(a.query)
			x := page(content.String() + "</ul>")
			x.URL, x.Query, x.Page, x.Memory = "https://example.org/search", formmodel.Query(query), 1, memory
			x.Form = &formmodel.Form{Fields: []*formmodel.Field{{Name: "wood", Type: "select"}, {Name: "soil", Type: "select"}, {Name: "volume", Type: "select"}}}
			var line strings.Builder
			for _, r := range judge(t, x).Records {
				if letters[r.ID] == "" {
					letters[r.ID] = string(rune('a' + len(letters)))
				}
				line.WriteString(letters[r.ID])
			}
			got = append(got, line.String())
		}
		if strings.Join(got, " ") != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}
