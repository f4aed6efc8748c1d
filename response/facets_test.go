package response_test

import (
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestFacetsAreNotRecords(t *testing.T) {
	for name, facet := range map[string]string{
		"counted":               `<li><a href="/search?q=&f=@">Skjöl af tegund númer @</a> (1@)`,
		"counted in the link":   `<li class=item><a href="?f[kind]=k@">Skjöl af tegund númer @ <span>1@</span></a>`,
		"beneath the search":    `<li><a href="/search/kind/@">Skjöl af tegund númer @</a> <span>7@</span>`,
		"a choice of the form":  `<li><a href="/search?kind=@">Skjöl af tegund númer @</a>`,
		"named by their values": `<li><a href="/search?q=&by=Skjalasafn+Austurlands+@">Skjalasafn Austurlands @</a>`,
	} {
		menu := `<div><h4>Flokkur</h4><ul>` + each(25, facet) + `</ul></div>`
		var memory response.Memory
		for _, rows := range []int{0, 0, 2, 9, 0} {
			x := asked("", menu+`<p>Leitinni er lokið.</p>`+hits(rows), &memory)
			x.Form.Fields = append(x.Form.Fields, &formmodel.Field{Name: "kind", Type: "select", Options: []formmodel.Option{{Value: "1"}}})
			j := judge(t, x)
			if len(j.Records) != rows || rows > 0 && !strings.Contains(j.Records[0].URL, "/trees/") {
				t.Errorf("%s: %d records, want %d", name, len(j.Records), rows)
			}
		}
	}
}

func TestRecordsAtTheSearchsAddressAreNotFacets(t *testing.T) {
	for _, row := range []string{
		`<li><a href="/search?nr=@">Skýrsla um skógrækt númer @</a>`,
		`<li><a href="/search?nr=@">Skýrsla um skógrækt</a> (199@)`,
		`<li><a href="/search?id=@">Skýrsla um skógrækt</a> (1@)`,
		`<li><a href="/search?q=&nr=@">Skýrsla um skógrækt</a> (1@)<p>` + prose,
	} {
		if j := judge(t, asked("", `<div><ul>`+each(9, row)+`</ul></div>`, nil)); len(j.Records) != 9 {
			t.Errorf("%s: %d records", row, len(j.Records))
		}
	}
}
