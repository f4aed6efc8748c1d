package main

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testenv"
)

var marker = regexp.MustCompile(`rk[0-9a-f]{8}`)

func TestRealSites(t *testing.T) {
	for _, name := range []string{"omega", "mediawiki", "datasette"} {
		t.Run(name, func(t *testing.T) {
			site := testenv.Real(t, name)
			t.Parallel()
			results := lines[hiddenweb.Result](t, command(t.Context(), local("crawl", "--max-requests", "2500", site.URL)...))

			missing := map[string]testenv.RealRecord{}
			for _, record := range site.Records {
				missing[record.Marker] = record
			}
			for _, result := range results {
				delete(missing, marker.FindString(strings.ToLower(result.URL)))
			}
			found := len(site.Records) - len(missing)
			t.Logf("%d of %d records in %d lines and %d requests", found, len(site.Records), len(results), len(site.Log(t)))
			if found*100 < len(site.Records)*95 || found*100 < len(results)*95 {
				t.Error("too few records, or too many other lines")
			}
			for _, request := range site.Log(t) {
				if !request.Allowed || request.Method != http.MethodGet {
					t.Errorf("broke a promise with %s %s", request.Method, request.Path)
				}
			}
		})
	}
}
