package browser_test

import (
	"context"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
)

// The page has its cars in a script, so no request can stand in for the tab.
func TestASearchsTabOutlastsTheContextsOfItsCalls(t *testing.T) {
	const page = `<div><input id="words" placeholder="Search cars"><button id="go">Search</button></div>` + resultList + `<script>
		const cars = ['red', 'green', 'blue'].flatMap(colour => ['sedan', 'wagon', 'coupe'].map(body =>
			({url: '/private/car/' + colour + body, title: 'Saab ' + body, notes: 'A ' + colour + ' ' + body + ', sold as seen.'})));
		$('#go').onclick = () => {
			const results = cars.filter(car => car.notes.includes($('#words').value));
			show({results, total: results.length});
		}</script>`
	engine, err := hiddenweb.New(hiddenweb.Config{Browser: openBrowser(t), AllowPrivate: true, Delay: hiddenweb.NoDelay})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	search, err := engine.Open(ctx, newDealer(t, page, 0).job(), "Search cars")
	cancel()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = search.Close() }()
	for _, tc := range []struct {
		words   string
		status  hiddenweb.LookupStatus
		records int
	}{
		{"red", hiddenweb.LookupFound, 3},
		{"purple", hiddenweb.LookupNotFound, 0},
		{"blue wagon", hiddenweb.LookupFound, 1},
		{"red", hiddenweb.LookupFound, 3},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		got, err := search.Ask(ctx, map[string]string{"Search cars": tc.words})
		cancel()
		if got.Status != tc.status || len(got.Records) != tc.records {
			t.Errorf("%s: got %s with %d records and the error %v", tc.words, got.Status, len(got.Records), err)
		}
	}
}
