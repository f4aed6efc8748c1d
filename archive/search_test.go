package archive_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/archive"
)

func TestSearch(t *testing.T) {
	store, remove := crawlShop()
	defer remove()
	var pasted strings.Builder
	for i := range 100_000 {
		pasted.WriteString(" -w" + strconv.Itoa(i))
	}
	const table, bench, chest, desk = "Dining table;", "Garden bench;", "Tea chest;", "Writing desk;"
	for _, c := range []struct {
		query archive.Query
		want  string
	}{
		{archive.Query{Text: "table"}, table + bench},
		{archive.Query{Text: "dining"}, table + desk},
		{archive.Query{Text: "table", Limit: 1}, table},
		{archive.Query{Text: "table", Offset: 1}, bench},
		{archive.Query{Text: "table AND oak"}, table},
		{archive.Query{Text: "table -oak"}, bench},
		{archive.Query{Text: `"any table"`}, bench},
		{archive.Query{Text: `"table any"`}, ""},
		{archive.Query{Text: `"table any`}, bench},
		{archive.Query{Text: "writ*"}, desk},
		{archive.Query{Text: "c++"}, desk},
		{archive.Query{Text: "BESANCON cafè"}, table},
		{archive.Query{Text: "タワー 東京"}, chest},
		{archive.Query{Text: "京東"}, ""},
		{archive.Query{Text: "cedar" + pasted.String()}, chest},
		{archive.Query{Text: "table wood:TEAK"}, bench},
		{archive.Query{Text: "table -wood:teak"}, table},
		{archive.Query{Text: "wood:table"}, ""},
		{archive.Query{Text: "title:table"}, table},
		{archive.Query{Text: "any:table"}, bench},
		{archive.Query{Text: "-oak"}, ""},
		{archive.Query{Text: `(*"^:`}, ""},
		{archive.Query{}, ""},
		{archive.Query{Text: "table", Filter: archive.Filter{Fields: map[string]string{"WOOD": "teak"}}}, bench},
		{archive.Query{Text: "teak", Filter: archive.Filter{Site: "shop.example"}}, bench},
		{archive.Query{Text: "teak", Filter: archive.Filter{Site: "WWW.shop.example:8080"}}, bench},
		{archive.Query{Text: "teak", Filter: archive.Filter{Site: "https://shop.example/a"}}, bench},
		{archive.Query{Text: "teak", Filter: archive.Filter{Site: "other.example"}}, ""},
		{archive.Query{Text: "teak", Filter: archive.Filter{Site: "no such site"}}, ""},
	} {
		hits, err := archive.New(store).Search(t.Context(), c.query)
		var got strings.Builder
		for _, hit := range hits {
			got.WriteString(hit.Title + ";")
		}
		if err != nil || got.String() != c.want {
			t.Errorf("%.40q in %v: got %q, %v; want %q", c.query.Text, c.query.Filter, got.String(), err, c.want)
		}
	}
	if _, err := archive.New(store).Search(t.Context(), archive.Query{Text: "oak", Offset: -1}); err == nil {
		t.Error("a negative offset is accepted")
	}
}
