package archive_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/archive"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

func ExampleArchive_Jobs() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "jobs")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()
	store, err := sqlite.Open(filepath.Join(dir, "crawl.db"))
	check(err)
	defer func() { check(store.Close()) }()
	engine, err := hiddenweb.New(hiddenweb.Config{Store: store, Fetcher: hiddenwebtest.Cars(5, 1), Delay: hiddenweb.NoDelay})
	check(err)

	for _, tenant := range []string{"ann", "bob", "ann"} {
		job := hiddenweb.Job{Name: tenant, Seeds: []string{"https://cars.example/"}}
		summary, err := engine.Crawl(ctx, job, func(context.Context, *hiddenweb.Result) error { return nil })
		check(err)
		fmt.Println(tenant, "had nothing to do:", summary.NothingToDo)
	}

	bobs := archive.New(store).Named("bob")
	jobs, err := bobs.Jobs(ctx)
	check(err)
	for _, job := range jobs {
		fmt.Println("deleting", job.Progress.Records, "records of", job.Name)
		check(bobs.DeleteJob(ctx, job.ID))
	}
	// Output:
	// ann had nothing to do: false
	// bob had nothing to do: false
	// ann had nothing to do: true
	// deleting 5 records of bob
}
