package browser_test

import (
	"context"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// Searches that the markup hardly gives away, and requests that take more to learn.
const (
	customElement = `<car-finder></car-finder>` + resultList + `<script>customElements.define('car-finder', class extends HTMLElement {
		connectedCallback() { this.innerHTML = '` + searchForm + `' } })</script>`

	noSign = `<div id="tool"></div>` + resultList + `<script>$('#tool').innerHTML = '` + searchForm + `'</script>`

	filterAsYouType = `<input placeholder="Filter the cars">` + resultList + `<script>
		$('input').oninput = e => ask({q: e.target.value}).then(show)</script>`

	selectsAlone = `<div><label>Make <select id="make"><option value="">Any make<option>Ford<option>Honda<option>Saab</select></label>
		<label>Model <select id="model"><option value="">Any model</select></label></div>` + resultList + `<script>
		$('#make').onchange = async () => {
			const models = await (await fetch('/api/models?make=' + $('#make').value)).json() || [];
			$('#model').innerHTML = '<option value="">Any model' + models.map(m => '<option>' + m).join('');
		};
		$('#model').onchange = () => ask({make: $('#make').value, model: $('#model').value}).then(show)</script>`

	// echoingShell is a plain form, whose answer repeats the query and leaves the rest to a script.
	echoingShell = `<form role="search" action="/shell"><input type="search" name="q" aria-label="Search cars"><button>Search</button></form>` +
		resultList + `<script>if (location.search) ask(location.search).then(show)</script>`

	// pagedBox has its paging controls drawn by the function pager.
	pagedBox = `<div><input id="words" placeholder="Search cars"><button onclick="go(0)">Search</button></div>` + resultList +
		`<div class="pagination"></div><script>
		async function go(batch) {
			const answer = await ask({q: $('#words').value, batch, _: Date.now()});
			show(answer);
			$('.pagination').innerHTML = pager(batch, Math.ceil(answer.total / 4));
		}</script>`

	numberedPages = pagedBox + `<script>const pager = (now, pages) => Array.from({length: pages}, (_, i) =>
		i == now ? '<b>' + (i + 1) + '</b>' : '<button onclick="go(' + i + ')">' + (i + 1) + '</button>').join(' ')</script>`

	namedMore = pagedBox + `<script>const pager = (now, pages) => now + 1 >= pages ? '' :
		'<button onclick="go(' + (now + 1) + ')">Show 4 more cars</button>' +
		'<button onclick="fetch(\'/decoy/filters\')">Show more filters</button><button onclick="fetch(\'/decoy/buy\')">Buy more credit</button>'</script>`

	linksByScript = `<div><input id="words" placeholder="Search cars"><button id="go">Search</button></div>` + resultList + `<script>
		$('#go').onclick = async () => {
			const answer = await (await fetch('/api/stock?q=' + $('#words').value)).json();
			answer.results.forEach(car => car.url = '/private/car/' + car.stock.number);
			show(answer);
		}</script>`

	byCursor = `<div><input id="words" placeholder="Search cars"><button onclick="go()">Search</button></div>` + resultList +
		`<button id="more" hidden>Load more</button><script>
		async function go(from) {
			const answer = await (await fetch('/api/feed?q=' + $('#words').value + (from ? '&from=' + from : ''))).json();
			$('#results').insertAdjacentHTML('beforeend', answer.results.map(row).join(''));
			$('#more').hidden = !answer.paging.mark;
			$('#more').onclick = () => go(answer.paging.mark);
		}</script>`

	valueInPath = `<form role="search" onsubmit="location = '/find/' + encodeURIComponent(this.q.value); return false">
		<input type="search" name="q" aria-label="Search cars"><button>Search</button></form>` + resultList

	// counted searches a list that it holds, and reports each query to a counter.
	counted = `<div><input id="words" placeholder="Search cars"><button id="go">Search</button></div>` + resultList + `<script>
		const all = ask({});
		$('#go').onclick = async () => {
			fetch('/api/count?q=' + $('#words').value);
			const results = (await all).results.filter(car => car.notes.includes($('#words').value));
			show({results, total: results.length});
		}</script>`
)

// these asks for each of its words in turn.
type these []string

func (words these) Probe(ctx context.Context, s *probe.Session) error {
	for _, word := range words {
		if _, err := s.Submit(ctx, formmodel.Query{s.Form().Fields[0].Name: {word}}); err != nil {
			return err
		}
	}
	return nil
}

func TestCrawlHarvestsOtherStyles(t *testing.T) {
	testenv.Slow(t)
	b := openBrowser(t)
	all, colours := these{"sold"}, these{"sold", "red", "green", "blue", "white"}
	for _, tt := range []struct {
		name, page string
		strategy   probe.Strategy
		pageSize   int
		inBrowser  int // the most queries
	}{
		{"a custom element", customElement, all, 12, 1},
		{"a script that leaves no sign", noSign, all, 12, 1},
		{"a filter that acts as you type", filterAsYouType, all, 12, 1},
		{"dependent selects with no button", selectsAlone, nil, 12, 8},
		{"a shell that repeats the query", echoingShell, colours, 12, 1},
		{"a pager with only numbers, and timestamps", numberedPages, these{"sold", "as", "seen"}, 4, 1},
		{"a button that names what it loads", namedMore, all, 4, 1},
		{"JSON without links", linksByScript, colours, 12, 1},
		{"a cursor", byCursor, these{"sold", "as", "seen"}, 4, 1},
		{"paging that the first query does not show", numberedPages, these{"red", "green", "sold"}, 4, 2},
		{"a value in the path", valueInPath, colours, 12, 1},
		{"first queries that match nothing", looseBox, these{"oak", "elm", "ash", "fir", "sold"}, 12, 2},
		{"a counter, which is no search", counted, these{"oak", "elm", "sold"}, 12, 3},
	} {
		t.Run(tt.name, func(t *testing.T) {
			d := newDealer(t, tt.page, 12)
			d.pageSize = tt.pageSize
			c := crawl(t, hiddenweb.Config{Browser: b, Strategy: tt.strategy}, d.job())
			d.wantAll(t, c)
			if c.inBrowser > tt.inBrowser {
				t.Errorf("%d queries were made in the browser, want at most %d", c.inBrowser, tt.inBrowser)
			}
		})
	}
}

func TestCrawlAdvisesABrowserOnFaintSigns(t *testing.T) {
	for page, want := range map[string]bool{
		customElement: true, filterAsYouType: true, selectsAlone: true, echoingShell: true, noSign: true,
		searchForm + resultList: false, `<input type="checkbox"><x-icon></x-icon><x-note>Open daily</x-note>`: false,
	} {
		problems := crawl(t, hiddenweb.Config{}, newDealer(t, page, 12).job()).Problems
		if advised := len(problems) == 1 && strings.Contains(problems[0].Cause, "Config.Browser"); advised != want {
			t.Errorf("%.60s: problems = %v, want advice: %v", page, problems, want)
		}
	}
}
