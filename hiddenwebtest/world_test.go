package hiddenwebtest_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

func ExampleNewWorld() {
	world := hiddenwebtest.NewWorld(1)
	fmt.Printf("%d forms for %s\n", len(world.Relevant), world.Job.Topic)

	engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: world.Web, Delay: hiddenweb.NoDelay}) // and your Ranker
	if err != nil {
		panic(err)
	}
	world.Job.MaxRequests = 500
	found := 0
	_, err = engine.Locate(context.Background(), world.Job, func(_ context.Context, form *hiddenweb.Form) error {
		if world.Relevant[form.Model.Action] {
			found++
		}
		return nil
	})
	fmt.Println(found > 0, err)
	// Output:
	// 32 forms for books and library catalogues
	// true <nil>
}

func TestWorldIsHarvestedBeyondItsSeeds(t *testing.T) {
	world := hiddenwebtest.NewWorld(3)
	engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: world.Web, Delay: hiddenweb.NoDelay, Concurrency: 1})
	if err != nil {
		t.Fatal(err)
	}
	world.Job.MaxRequests = 1500
	summary, err := engine.Crawl(t.Context(), world.Job, func(context.Context, *hiddenweb.Result) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	harvested := 0
	for _, form := range summary.Forms {
		if world.Relevant[form.Model.Action] && form.Report.Records == 12 {
			harvested++
		}
	}
	if harvested <= len(world.Job.Seeds) {
		t.Errorf("%d relevant forms gave their dozen records, want more than there are seeds", harvested)
	}
}
