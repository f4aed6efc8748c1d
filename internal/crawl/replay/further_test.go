package replay

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestReadingMoreIsNoChange(t *testing.T) {
	const address = "http://amt.test/fall/7"
	table := func(rows ...map[string]string) []response.Table { return []response.Table{{Rows: rows}} }
	links := []response.Link{{Text: "Fall", URL: address}}
	released := response.Record{URL: address, Text: "Fall offen", Fields: map[string]string{"Stand": "offen"}, Tables: table(map[string]string{"Nr": "1"})}
	whole := func(state string) response.Record {
		return response.Record{
			URL: address, Text: "Fall " + state + "\nKläger Brandt", Links: links,
			Fields: map[string]string{"Stand": state, "Kläger": "Brandt", "Art": "Buch"},
			Tables: table(map[string]string{"Nr": "1", "Art": "Brief"}, map[string]string{"Nr": "2"}),
		}
	}
	linked := released
	linked.Links = links
	for name, c := range map[string]struct {
		old, now response.Record
		want     bool
	}{
		"more is read":             {released, whole("offen"), false},
		"and something is edited":  {released, whole("erledigt"), true},
		"the site has added a tab": {linked, whole("offen"), true},
	} {
		for _, rules := range []Rules{{}, {Columns: true}} {
			old, now := &store.Result{Record: c.old}, &store.Result{Record: c.now}
			if got := rules.compare(old, now).certain; got != c.want || rules.isStored(old, now) {
				t.Errorf("%s, with %+v: changed is %t, want %t and the new reading stored", name, rules, got, c.want)
			}
		}
	}
}
