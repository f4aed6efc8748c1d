package sqlite_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

var nursery = &hiddenwebtest.Site{
	Name: "Tree nursery", About: "Find a tree for your garden.",
	Columns: []string{"Name", "Notes"},
	Records: [][]string{
		{"Oak", "A slow tree that bears acorns"},
		{"Willow", "A fast tree for wet ground"},
		{"Yew", "A slow evergreen tree for hedges"},
	},
}

// crawl is one run of a program that keeps its crawl at path.
func crawl(path string) (records int, err error) {
	store, err := sqlite.Open(path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = store.Close() }()

	engine, err := hiddenweb.New(hiddenweb.Config{Store: store, Fetcher: nursery, Delay: hiddenweb.NoDelay})
	if err != nil {
		return 0, err
	}
	job := hiddenweb.Job{Seeds: []string{"https://nursery.example/"}}
	_, err = engine.Crawl(context.Background(), job, func(context.Context, *hiddenweb.Result) error {
		records++
		return nil
	})
	return records, err
}

// The same job carries on where it stopped, so a second run has nothing left to deliver.
func ExampleOpen() {
	folder, err := os.MkdirTemp("", "crawl")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()

	for range 2 {
		fmt.Println(crawl(filepath.Join(folder, "trees.db")))
	}
	// Output:
	// 3 <nil>
	// 0 <nil>
}
