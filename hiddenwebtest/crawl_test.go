package hiddenwebtest

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// nursery is a site that is none of ours. Its first plant has the price given.
func nursery(price string) Web {
	plants := [][3]string{{"Alder", "wet", price}, {"Willow", "wet", "9"}, {"Broom", "dry", "4"}, {"Gorse", "dry", "5"}}
	return Web{"site.example": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/robots.txt" {
			fmt.Fprint(w, "User-agent: *\nCrawl-delay: 30\n")
			return
		}
		fmt.Fprint(w, `<html><form action=/find><label>Soil <input name=soil></label><button>Search</button></form>`)
		soil := r.FormValue("soil")
		for _, p := range plants {
			if soil == p[1] || soil == "any" {
				fmt.Fprintf(w, `<div class=hit><a href="/plant/%s">%[1]s</a><dl><dt>Price<dd>%s<dt>Soil<dd>%s</dl></div>`, p[0], p[2], p[1])
			}
		}
		if soil == "clay" {
			fmt.Fprint(w, "<p>No results found.")
		}
	})}
}

const homeURL = simsite.HomeURL

var nurseryJob = hiddenweb.Job{Seeds: []string{homeURL}}

func bySoil(soils ...string) probe.StrategyFunc {
	return func(ctx context.Context, s *probe.Session) error {
		if s.Form().Field("soil") == nil {
			return nil
		}
		for _, soil := range soils {
			if _, err := s.Submit(ctx, formmodel.Query{"soil": {soil}}); err != nil {
				return err
			}
		}
		return nil
	}
}

func crawlNursery(t testing.TB, price string, soils ...string) *Crawled {
	return Crawl(t, nursery(price), hiddenweb.Config{Strategy: bySoil(soils...), Judge: response.Judge{Records: ".hit"}}, nurseryJob)
}

func nurseryPage(target string) response.Exchange {
	w := httptest.NewRecorder()
	nursery("7")["site.example"].ServeHTTP(w, httptest.NewRequestWithContext(context.Background(), http.MethodGet, homeURL+target, nil))
	return response.Exchange{URL: homeURL + target, Body: w.Body.Bytes()}
}

// failures is a test that keeps what it is told.
type failures struct {
	testing.TB
	text string
}

func (f *failures) Errorf(format string, args ...any) { f.text += fmt.Sprintf(format, args...) }
func (f *failures) Fatal(args ...any)                 { f.Fatalf("%s", fmt.Sprint(args...)) }
func (f *failures) Fatalf(format string, args ...any) {
	f.Errorf(format, args...)
	runtime.Goexit()
}

// wantFailure requires that a test fail with all the texts.
func wantFailure(t *testing.T, test func(testing.TB), texts ...string) {
	t.Helper()
	f, done := &failures{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(f)
	}()
	<-done
	for _, text := range texts {
		if !strings.Contains(f.text, text) {
			t.Errorf("want a failure with %q, got:\n%s", text, f.text)
		}
	}
}

func TestWant(t *testing.T) {
	got := crawlNursery(t, "7", "wet", "clay")
	got.Want(t, response.Record{Title: "Willow"}, response.Record{URL: homeURL + "plant/Alder", Fields: map[string]string{"Price": "7"}})

	wantFailure(t, func(t testing.TB) {
		got.Want(t, response.Record{Title: "Gorse"}, response.Record{Title: "Willow"}, response.Record{Title: "Alder", Fields: map[string]string{"Price": "8"}})
	}, "Missing (2):\n  title \"Gorse\"\n", `the nearest has field "Price" "7", not "8"`,
		"Queries sent (2):\n  soil=wet: 2 records on 1 page\n  soil=clay: 0 records on 1 page (empty")
	wantFailure(t, func(t testing.TB) { got.Want(t) }, "needs records")
	wantFailure(t, func(t testing.TB) { got.Want(t, response.Record{}) }, "something to compare")
}

func TestARecipeOnAHandler(t *testing.T) {
	withSoils := func(soils string) hiddenweb.Job {
		r, err := recipe.Parse([]byte("page: " + homeURL + "\nrecords: {rows: .hit}\neach: [{field: Soil, values: [" + soils + "]}]"))
		if err != nil {
			t.Fatal(err)
		}
		return hiddenweb.Job{Recipe: r}
	}
	gorse := response.Record{Title: "Gorse"}
	Crawl(t, nursery("7"), hiddenweb.Config{}, withSoils("wet, dry")).Want(t, gorse)
	wantFailure(t, func(t testing.TB) { Crawl(t, nursery("7"), hiddenweb.Config{}, withSoils("wet")).Want(t, gorse) }, "Missing (1)", "soil=wet: 2 records")
}

func TestFailureSaysWhyNothingWasAsked(t *testing.T) {
	site := Books(10, 1)
	site.POST = true
	got := Crawl(t, site, hiddenweb.Config{}, nurseryJob)
	wantFailure(t, func(t testing.TB) { got.Want(t, response.Record{Title: "Emma"}) }, "No query was sent", "Forms skipped", "POST "+homeURL+"search: ")
	wantFailure(t, func(t testing.TB) { Crawl(t, site, hiddenweb.Config{}, hiddenweb.Job{}) }, "the crawl failed", "Job.Seeds")
	wantFailure(t, func(t testing.TB) { Crawl(t, nil, hiddenweb.Config{}, nurseryJob) }, "needs a site")
}

func TestGolden(t *testing.T) {
	path := filepath.Join(t.TempDir(), "testdata", "plants.jsonl")
	golden := func(price string, soils ...string) func(testing.TB) {
		return func(t testing.TB) { crawlNursery(t, price, soils...).Golden(t, path) }
	}
	wantFailure(t, golden("7", "wet"), "plants.jsonl", "go test -hiddenwebtest.update")

	defer func(was bool) { *update = was }(*update)
	*update = true
	golden("7", "dry", "wet")(t)
	wantFailure(t, golden("7", "clay"), "was not written: there are no records")
	*update = false

	golden("7", "any")(t) // other queries, in another order
	wantFailure(t, golden("8", "wet"), "Missing (2):\n  \"Broom\"", "Changed (1):\n  \"Alder\"", `field "Price" "8", not "7"`, "soil=wet: 2 records")

	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	write := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("\ufeff" + strings.ReplaceAll(string(text), "\n", "\r\n\r\n"))
	golden("7", "any")(t)
	first, _, _ := strings.Cut(string(text), "\n")
	write(first)
	wantFailure(t, golden("7", "wet"), "Unexpected (1):\n  \"Willow\"")
	write(first + "\n<<<<<<< ours\n")
	wantFailure(t, golden("7", "wet"), "plants.jsonl:2: ")
	write("")
	wantFailure(t, golden("7", "clay"), "holds no records")
}

func TestOnlyASiteInMemoryGetsNoPauses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, answers := time.Now(), 0
		config := hiddenweb.Config{Strategy: bySoil("wet")}
		config.Trace.Answer = func(context.Context, string, probe.Question, probe.Answer) { answers++ }
		Crawl(t, nursery("7"), config, nurseryJob)
		if took := time.Since(start); took != 0 || answers != 1 {
			t.Errorf("it took %v, and the caller's trace heard of %d answers", took, answers)
		}
		Crawl(t, struct{ http.RoundTripper }{nursery("7")}, config, nurseryJob)
		if took := time.Since(start); took < 30*time.Second {
			t.Errorf("a fetcher that may reach a server was crawled in %v, against its Crawl-delay", took)
		}
	})
}

func TestCheckStrategyOn(t *testing.T) {
	if err := CheckStrategyOn(bySoil("wet", "dry"), nursery("7"), nurseryJob); err != nil {
		t.Error(err)
	}
	wantError(t, CheckStrategy(bySoil("wet")), "use CheckStrategyOn")
	wantError(t, CheckStrategyOn(ask("oak"), nursery("7"), nurseryJob), "sent no query")
	var calls atomic.Int32
	wantError(t, CheckStrategyOn(probe.StrategyFunc(func(ctx context.Context, s *probe.Session) error {
		return bySoil(strconv.Itoa(int(calls.Add(1))))(ctx, s)
	}), nursery("7"), nurseryJob), "different outcomes")
}

func TestCheckValueSourceOn(t *testing.T) {
	soils := func(texts ...string) hiddenweb.ValueSourceFunc {
		return func(_ context.Context, _ *formmodel.Form, field *formmodel.Field) iter.Seq2[matcher.Value, error] {
			return func(yield func(matcher.Value, error) bool) {
				for _, text := range texts {
					if field.Name != "soil" || !yield(matcher.Value{Text: text}, nil) {
						return
					}
				}
			}
		}
	}
	home := nurseryPage("")
	if err := CheckValueSourceOn(soils("wet", "dry"), home); err != nil {
		t.Error(err)
	}
	wantError(t, CheckValueSourceOn(soils("wet", "wet"), home), `field soil: it yielded "wet" twice`)
	wantError(t, CheckValueSourceOn(soils(), home), "no value for any field")
	wantError(t, CheckValueSourceOn(soils("wet")), "at least one page")
	wantError(t, CheckValueSourceOn(soils("wet"), nurseryPage("robots.txt")), "has no form")
}

func TestCheckClassifierOn(t *testing.T) {
	if err := CheckClassifierOn(formmodel.Classifier{}, nurseryPage("")); err != nil {
		t.Error(err)
	}
	wantError(t, CheckClassifierOn(hiddenweb.FormClassifierFunc(func(_ context.Context, f *formmodel.Form) (formmodel.Class, error) {
		if f.Field("soil") != nil {
			return formmodel.Class{Kind: formmodel.Search, Confidence: 90}, nil
		}
		return formmodel.Class{Kind: formmodel.Other}, nil
	}), nurseryPage("")), "form 0 of "+homeURL+": the confidence 90")
}

func TestCheckJudgeOn(t *testing.T) {
	answers := []response.Exchange{nurseryPage("find?soil=wet"), nurseryPage("find?soil=dry"), nurseryPage("find?soil=any"), nurseryPage("find?soil=clay")}
	ours := response.Judge{Records: ".hit"}
	for _, err := range []error{CheckJudge(ours), CheckJudgeOn(ours, answers...)} {
		if err != nil {
			t.Error(err)
		}
	}
	withIDs := func(id func(x *response.Exchange, i int, r response.Record) string) hiddenweb.ResponseJudgeFunc {
		return func(ctx context.Context, x *response.Exchange) (response.Judgement, error) {
			j, err := ours.Judge(ctx, x)
			for i, r := range j.Records {
				j.Records[i].ID = id(x, i, r)
			}
			return j, err
		}
	}
	for want, judge := range map[string]hiddenweb.ResponseJudge{
		"no record in 4 answers": response.Judge{Records: ".row"},
		"two records have":       withIDs(func(_ *response.Exchange, i int, _ response.Record) string { return strconv.Itoa(i) }),
		"in another answer":      withIDs(func(x *response.Exchange, _ int, r response.Record) string { return x.URL + r.ID }),
		"with an empty body: it panicked": hiddenweb.ResponseJudgeFunc(func(ctx context.Context, x *response.Exchange) (response.Judgement, error) {
			_ = x.Body[0]
			return ours.Judge(ctx, x)
		}),
	} {
		wantError(t, CheckJudgeOn(judge, answers...), want)
	}
	wantError(t, CheckJudgeOn(ours, response.Exchange{Body: answers[0].Body}), "needs the full URL")
}
