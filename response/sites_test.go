package response_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestCheckJudge(t *testing.T) {
	if err := hiddenwebtest.CheckJudge(response.Judge{}); err != nil {
		t.Error(err)
	}
}

func TestEveryPageOfTheFakeSites(t *testing.T) {
	for layout := range simsite.Cards + 1 {
		for paging := range simsite.NoPaging {
			for _, site := range []*simsite.Site{simsite.Books(21, 1), simsite.Cars(21, 1), simsite.Books(1, 1)} {
				site.Layout, site.Paging, site.MatchAll, site.PageSize = layout, paging, true, 10
				if paging == simsite.Cursor {
					site.Total = simsite.NoTotal
				}
				got := readAll(t, site)
				if len(got) != len(site.Records) {
					t.Fatalf("layout %d, paging %d: %d records of %d", layout, paging, len(got), len(site.Records))
				}
				for i, r := range got {
					if want := site.Records[i]; r.Title != want[0] || r.URL == "" || r.Fields[site.Columns[2]] != want[2] {
						t.Fatalf("layout %d, paging %d: got %+v, want %q", layout, paging, r, want)
					}
				}
			}
		}
	}
}

func TestOneMatchWithoutATotal(t *testing.T) {
	for layout := range simsite.Cards + 1 {
		site := simsite.Books(21, 1)
		site.Layout, site.Total, site.MatchAll = layout, simsite.NoTotal, true
		site.Records[3][0] = "Quercus"
		var memory response.Memory
		for _, query := range []string{"quercus", "xqzv", "quercus", "", "quercus"} {
			w := httptest.NewRecorder()
			x := asked(query, "", &memory)
			site.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, x.URL, nil))
			x.Body = w.Body.Bytes()
			j := judge(t, x)
			if query == "quercus" && (len(j.Records) != 1 || j.Records[0].Fields[site.Columns[1]] != site.Records[3][1]) {
				t.Errorf("layout %d: %s (%s) with %+v", layout, j.Verdict, j.Reason, j.Records)
			}
		}
	}
}

// readAll pages through the answer to an empty search.
func readAll(t *testing.T, site http.Handler) (records []response.Record) {
	var memory response.Memory
	for n, address := 1, "https://example.com/search?q="; address != "" && n < 9; n++ {
		w := httptest.NewRecorder()
		site.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, address, nil))
		j := judge(t, &response.Exchange{URL: address, Status: w.Code, Body: w.Body.Bytes(), Page: n, Memory: &memory})
		if records, address = append(records, j.Records...), ""; j.Next != nil {
			address = j.Next.URL
		}
	}
	return records
}
