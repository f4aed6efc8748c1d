package probe_test

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// shop is a site that shares no code or markup with simsite's. A test writes its form by hand.
// It shows at most 60 matches, 20 a page.
type shop struct {
	form      string
	stock     []bike
	exclusive bool                    // upper bounds are not part of a range
	silent    bool                    // it states no total
	order     int                     // 1 lists the cheapest first, -1 the dearest
	refuse    func(url.Values) string // why it will not search

	mu    sync.Mutex
	asked []url.Values
}

const shopCap, shopPage = 60, 20

type bike struct {
	id                                    int
	brand, model, kind, seller, zip, date string
	price                                 float64 // 0 if it has none
}

var (
	brands  = strings.Fields("Alder Birch Cedar Damson Elm Fir")
	kinds   = strings.Fields("road gravel city")
	zips    = strings.Fields("10001 60601 94103")
	sellers = strings.Fields("Abbott Baker Castro Dunn Ellis Flores Grant Hayes Ibarra Jensen Khan Lopez Moreau Novak Okafor Patel")
)

func stock(n int) []bike {
	random := rand.New(rand.NewPCG(7, uint64(n)))
	pick := func(list []string) string { return list[random.IntN(len(list))] }
	bikes := make([]bike, n)
	for i := range bikes {
		brand := brands[min(random.IntN(len(brands)), random.IntN(len(brands)))]
		bikes[i] = bike{
			id: i, brand: brand, model: brand[:3] + pick([]string{"ix", "on", "us", "ara", "etta", "ino"}),
			kind: pick(kinds), seller: pick(sellers), zip: pick(zips),
			date:  time.Date(2023, 1, 1+random.IntN(90), 0, 0, 0, 0, time.UTC).Format(time.DateOnly),
			price: 10 * math.Ceil(80*math.Exp(0.6*random.NormFloat64())),
		}
	}
	return bikes
}

// search returns every match of a query.
func (s *shop) search(q url.Values) []bike {
	found := slices.Clone(s.stock)
	drop := func(name string, unfit func(b bike, value string) bool) {
		if value := q.Get(name); value != "" {
			found = slices.DeleteFunc(found, func(b bike) bool { return unfit(b, value) })
		}
	}
	beyond := func(order int) bool { return order > 0 || order == 0 && s.exclusive }
	low, _ := strconv.ParseFloat(q.Get("minPrice"), 64)
	high, _ := strconv.ParseFloat(q.Get("maxPrice"), 64)
	drop("brand", func(b bike, _ string) bool { return !slices.Contains(q["brand"], b.brand) })
	drop("model", func(b bike, v string) bool { return b.model != v })
	drop("kind", func(b bike, v string) bool { return b.kind != v })
	drop("zip", func(b bike, v string) bool { return b.zip != v })
	drop("seller", func(b bike, v string) bool { return !strings.EqualFold(b.seller, v) })
	drop("minPrice", func(b bike, _ string) bool { return b.price == 0 || b.price < low })
	drop("maxPrice", func(b bike, _ string) bool { return b.price == 0 || beyond(cmp.Compare(b.price, high)) })
	drop("date_from", func(b bike, v string) bool { return b.date < v })
	drop("date_to", func(b bike, v string) bool { return beyond(cmp.Compare(b.date, v)) })
	drop("q", func(b bike, v string) bool {
		return !strings.EqualFold(b.brand, v) && !strings.EqualFold(b.model, v) && !strings.EqualFold(b.seller, v)
	})
	return found
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body string
	switch r.URL.Path {
	case "/":
		body = `<form action="/find" role="search">` + s.form + `<button>Search</button></form>`
	case "/find":
		body = s.answer(r.URL.Query())
	default:
		http.NotFound(w, r)
		return
	}
	fmt.Fprintf(w, `<!doctype html><meta charset="utf-8"><title>Bikes</title><h1>Second-hand bikes</h1><main>%s</main>`, body)
}

func (s *shop) answer(q url.Values) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = append(s.asked, maps.Clone(q))
	if s.refuse != nil && s.refuse(q) != "" {
		return `<p class="error">` + s.refuse(q) + `</p>`
	}
	found := s.search(q)
	slices.SortStableFunc(found, func(a, b bike) int { return s.order * cmp.Compare(a.price, b.price) })
	if len(found) == 0 {
		return "<p>No results found.</p>"
	}
	var out strings.Builder
	if !s.silent {
		fmt.Fprintf(&out, "<p>%d results found</p>", len(found))
	}
	start, _ := strconv.Atoi(q.Get("start"))
	found = found[min(start, len(found)):min(shopCap, len(found))]
	out.WriteString("<section>")
	for _, b := range found[:min(shopPage, len(found))] {
		price := "Ask us"
		if b.price > 0 {
			price = fmt.Sprintf("£%.2f", b.price)
		}
		fmt.Fprintf(&out, `<article><h3><a href="/bike/%d">%s %s</a></h3> <b>%s</b> <p>A %s bike, since %s</p> <dl><dt>Last name</dt> <dd>%s</dd></dl></article>`,
			b.id, b.brand, b.model, price, b.kind, b.date, b.seller)
	}
	out.WriteString("</section>")
	if len(found) > shopPage {
		q.Set("start", strconv.Itoa(start+shopPage))
		fmt.Fprintf(&out, `<a rel="next" href="/find?%s">Next</a>`, q.Encode())
	}
	return out.String()
}

// crawl returns the bikes that were delivered, and the form's report.
func (s *shop) crawl(t *testing.T, strategy probe.Strategy, table *matcher.Table) ([]bike, probe.Report) {
	t.Helper()
	engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: hiddenwebtest.Web{"shop.example": s}, Delay: hiddenweb.NoDelay, Strategy: strategy})
	if err != nil {
		t.Fatal(err)
	}
	var got []bike
	job := hiddenweb.Job{Seeds: []string{"https://shop.example/"}, Table: table, MaxRequests: 400}
	summary, err := engine.Crawl(t.Context(), job, func(_ context.Context, r *hiddenweb.Result) error {
		id, err := strconv.Atoi(strings.TrimPrefix(r.URL, "https://shop.example/bike/"))
		got = append(got, s.stock[id])
		return err
	})
	if err != nil || len(summary.Forms) != 1 || summary.Forms[0].Skipped != "" {
		t.Fatalf("got forms %+v and error %v, want one form that was asked", summary.Forms, err)
	}
	return got, summary.Forms[0].Report
}

func box(label, name, attributes string) string {
	return fmt.Sprintf(`<label>%s <input name=%q %s></label>`, label, name, attributes)
}

// list is a select. An option "Any" sends nothing.
func list(label, name string, options ...string) string {
	html := strings.ReplaceAll("<option>"+strings.Join(options, "<option>"), "<option>Any", `<option value="">Any`)
	return fmt.Sprintf(`<label>%s <select name=%q>%s</select></label>`, label, name, html)
}

func anyOr(options []string) []string { return append([]string{"Any"}, options...) }

func group(kind, label, name string, options []string) string {
	var html strings.Builder
	for _, option := range options {
		fmt.Fprintf(&html, `<label><input type=%q name=%q value=%q> %s</label>`, kind, name, option, option)
	}
	return fmt.Sprintf("<fieldset><legend>%s</legend>%s</fieldset>", label, &html)
}
