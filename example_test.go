package hiddenweb_test

import (
	"context"
	"fmt"
	"iter"
	"log"
	"strings"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// nursery is the site that the examples crawl, in place of the network.
func nursery() *hiddenwebtest.Site {
	return &hiddenwebtest.Site{
		Name: "Tree nursery", About: "Find a tree for your garden.",
		Columns: []string{"Name", "Notes"},
		Records: [][]string{
			{"Oak", "A slow tree that bears acorns"},
			{"Willow", "A fast tree for wet ground"},
			{"Yew", "A slow evergreen tree for hedges"},
		},
	}
}

var nurseryJob = hiddenweb.Job{Seeds: []string{"https://nursery.example/"}}

// offline returns an engine that has the site for its network.
func offline(site *hiddenwebtest.Site, config hiddenweb.Config) *hiddenweb.Engine {
	config.Fetcher, config.Delay = site, hiddenweb.NoDelay
	engine, err := hiddenweb.New(config)
	if err != nil {
		log.Fatal(err)
	}
	return engine
}

func printTitle(_ context.Context, r *hiddenweb.Result) error {
	fmt.Println(r.Title)
	return nil
}

func Example() {
	engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: nursery(), Delay: hiddenweb.NoDelay})
	if err != nil {
		log.Fatal(err)
	}
	job := hiddenweb.Job{Seeds: []string{"https://nursery.example/"}}
	_, err = engine.Crawl(context.Background(), job, func(_ context.Context, r *hiddenweb.Result) error {
		fmt.Println(r.Title, "-", r.Fields["Notes"])
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Unordered output:
	// Oak - A slow tree that bears acorns
	// Willow - A fast tree for wet ground
	// Yew - A slow evergreen tree for hedges
}

// A search stays open, so each look-up costs the site only its own requests.
func ExampleEngine_Open() {
	ctx := context.Background()
	search, err := offline(nursery(), hiddenweb.Config{}).Open(ctx, nurseryJob, "q")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = search.Close() }()
	for _, words := range []string{"slow", "baobab"} {
		found, err := search.Ask(ctx, map[string]string{"q": words})
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(words+":", found.Status)
		for _, record := range found.Records {
			fmt.Println("-", record.Title)
		}
	}
	// Output:
	// slow: found
	// - Oak
	// - Yew
	// baobab: not-found
}

// A crawler of your own wraps the engine. This one passes on only some records.
func ExampleCrawler() {
	engine := offline(nursery(), hiddenweb.Config{})
	slowTrees := hiddenweb.CrawlerFunc(func(ctx context.Context, job hiddenweb.Job, handle hiddenweb.Handler) (hiddenweb.Summary, error) {
		return engine.Crawl(ctx, job, func(ctx context.Context, r *hiddenweb.Result) error {
			if !strings.Contains(r.Text, "slow") {
				return nil
			}
			return handle(ctx, r)
		})
	})
	if _, err := slowTrees.Crawl(context.Background(), nurseryJob, printTitle); err != nil {
		log.Fatal(err)
	}
	// Unordered output:
	// Oak
	// Yew
}

// A classifier can add a rule of its own, and leave the rest to the default.
func ExampleFormClassifier() {
	choosy := hiddenweb.FormClassifierFunc(func(ctx context.Context, form *formmodel.Form) (formmodel.Class, error) {
		if form.Field("isbn") == nil {
			return formmodel.Class{Kind: formmodel.Other, Confidence: 1, Reason: "it has no ISBN field"}, nil
		}
		return formmodel.Classifier{}.Classify(ctx, form)
	})
	summary, err := offline(nursery(), hiddenweb.Config{Classifier: choosy}).Crawl(context.Background(), nurseryJob, printTitle)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.Queries, "queries:", summary.Forms[0].Class.Reason)
	// Output: 0 queries: it has no ISBN field
}

// A value source gives a form what only you know.
func ExampleValueSource() {
	site := nursery()
	site.Fields = []hiddenwebtest.Field{{}, {Control: hiddenwebtest.InertBox, Label: "Postcode", Required: true, Pattern: `[A-Z]+\d \d[A-Z]+`}}
	postcodes := hiddenweb.ValueSourceFunc(func(_ context.Context, _ *formmodel.Form, field *formmodel.Field) iter.Seq2[matcher.Value, error] {
		return func(yield func(matcher.Value, error) bool) {
			if strings.HasPrefix(field.Label, "Postcode") {
				yield(matcher.Value{Text: "TW9 3AE", Confidence: 1}, nil)
			}
		}
	})
	if _, err := offline(site, hiddenweb.Config{Values: postcodes}).Crawl(context.Background(), nurseryJob, printTitle); err != nil {
		log.Fatal(err)
	}
	// Unordered output:
	// Oak
	// Willow
	// Yew
}

// A judge can correct what the default reads.
func ExampleResponseJudge() {
	shouting := hiddenweb.ResponseJudgeFunc(func(ctx context.Context, x *response.Exchange) (response.Judgement, error) {
		judgement, err := response.Judge{}.Judge(ctx, x)
		for i, record := range judgement.Records {
			judgement.Records[i].Title = strings.ToUpper(record.Title)
		}
		return judgement, err
	})
	if _, err := offline(nursery(), hiddenweb.Config{Judge: shouting}).Crawl(context.Background(), nurseryJob, printTitle); err != nil {
		log.Fatal(err)
	}
	// Unordered output:
	// OAK
	// WILLOW
	// YEW
}
