package hiddenwebtest_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

func ExampleRun() {
	site := &hiddenwebtest.Site{
		Columns: []string{"Name", "Wood", "Price"},
		Records: [][]string{
			{"Dining table", "oak", "$900"},
			{"Garden bench", "teak", "$450"},
			{"Rocking chair", "oak", "$320"},
			{"Writing desk", "oak", "$610"},
		},
	}
	onlyOak := probe.StrategyFunc(func(ctx context.Context, s *probe.Session) error {
		_, err := s.Submit(ctx, formmodel.Query{"q": {"oak"}})
		return err
	})

	report, err := hiddenwebtest.Run(context.Background(), site, hiddenweb.Config{Strategy: onlyOak}, hiddenweb.Job{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("coverage:", report.Coverage())
	for _, r := range site.Requests() {
		if r.Records > 0 {
			fmt.Println(r.Method, r.Path, r.Values.Encode(), "listed", r.Records)
		}
	}
	// Output:
	// coverage: 0.75
	// GET /search q=oak listed 3
}

// A site that silently shows only its best 20 matches gives no more to one query.
func ExampleBooks() {
	site := hiddenwebtest.Books(500, 1)
	site.Ranked, site.Cap, site.Total = true, 20, hiddenwebtest.NoTotal
	commonest := probe.StrategyFunc(func(ctx context.Context, s *probe.Session) error {
		_, err := s.Submit(ctx, formmodel.Query{"q": {"the"}})
		return err
	})

	report, err := hiddenwebtest.Run(context.Background(), site, hiddenweb.Config{Strategy: commonest}, hiddenweb.Job{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Found, "of", report.Records)
	// Output: 20 of 500
}

func ExampleWeb() {
	engine, err := hiddenweb.New(hiddenweb.Config{
		Fetcher: hiddenwebtest.Web{
			"library.example": hiddenwebtest.Books(40, 1),
			"archive.example": hiddenwebtest.Books(60, 2),
		},
		Delay: hiddenweb.NoDelay,
	})
	if err != nil {
		log.Fatal(err)
	}
	records := map[string]int{}
	job := hiddenweb.Job{Seeds: []string{"https://library.example/", "https://archive.example/"}}
	if _, err := engine.Crawl(context.Background(), job, func(_ context.Context, r *hiddenweb.Result) error {
		records[r.Site]++
		return nil
	}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(records)
	// Output: map[archive.example:60 library.example:40]
}

func ExampleCheckClassifier() {
	eager := hiddenweb.FormClassifierFunc(func(context.Context, *formmodel.Form) (formmodel.Class, error) {
		return formmodel.Class{Kind: formmodel.Search, Confidence: 1}, nil
	})
	fmt.Println(hiddenwebtest.CheckClassifier(eager))
	// Output:
	// a login form: it took the form for a search
	// a contact form: it took the form for a search
}
