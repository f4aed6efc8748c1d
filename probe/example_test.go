package probe_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// crawlBirds has a strategy ask a small site that shows two records a page.
func crawlBirds(strategy probe.Strategy) hiddenwebtest.Report {
	site := &hiddenwebtest.Site{PageSize: 2, Records: [][]string{
		{"Barn owl", "Hunts over fields at dusk"},
		{"Tawny owl", "Hunts in woods at night"},
		{"Little owl", "Perches on posts in fields"},
		{"Grey heron", "Hunts in rivers and lakes"},
		{"Night heron", "Feeds by lakes at dusk"},
	}}
	report, err := hiddenwebtest.Run(context.Background(), site, hiddenweb.Config{Strategy: strategy}, hiddenweb.Job{})
	if err != nil {
		log.Fatal(err)
	}
	return report
}

func ExampleAdaptive() {
	report := crawlBirds(probe.Adaptive{})
	fmt.Println(report.Found, "of", report.Records)
	// Output: 5 of 5
}

func ExampleWords() {
	report := crawlBirds(probe.Words{"heron", "woods"})
	fmt.Println(report.Found, "of", report.Records)
	// Output: 3 of 5
}

func ExampleSession_Submit() {
	crawlBirds(probe.StrategyFunc(func(ctx context.Context, s *probe.Session) error {
		for _, word := range []string{"owl", "hunts"} {
			out, err := s.Submit(ctx, formmodel.Query{"q": {word}})
			if err != nil {
				return err
			}
			fmt.Printf("%s: %d records, %d new, in %d requests\n", word, len(out.Records), out.New, out.Requests)
		}
		return nil
	}))
	// Output:
	// owl: 3 records, 3 new, in 2 requests
	// hunts: 3 records, 1 new, in 2 requests
}

// Leaving the loop leaves the other pages unread.
func ExampleSession_Pages() {
	crawlBirds(probe.StrategyFunc(func(ctx context.Context, s *probe.Session) error {
		for page, err := range s.Pages(ctx, formmodel.Query{"q": {"owl"}}) {
			if err != nil {
				return err
			}
			fmt.Println(len(page.Records), "of", page.Total, "more:", page.More)
			if page.Total > 2 {
				break
			}
		}
		return nil
	}))
	// Output: 2 of 3 more: true
}
