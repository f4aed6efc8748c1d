package archive_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/archive"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

// crawlShop crawls a small fake site into a store that lasts until remove is called.
func crawlShop() (store *hiddenweb.Store, remove func()) {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	folder, err := os.MkdirTemp("", "shop")
	check(err)
	store, err = sqlite.Open(filepath.Join(folder, "shop.db"))
	check(err)
	engine, err := hiddenweb.New(hiddenweb.Config{Store: store, Delay: hiddenweb.NoDelay, Fetcher: &hiddenwebtest.Site{
		MatchAll: true,
		Columns:  []string{"Name", "Wood", "Notes"},
		Records: [][]string{
			{"Dining table", "Oak", "Seats eight, from a café in Besançon"},
			{"Garden bench", "Teak", "Goes with any table"},
			{"Tea chest", "Cedar", "東京タワーの近くで作られた"},
			{"Writing desk", "Oak", "Once used for C++ and dining"},
		},
	}})
	check(err)
	_, err = engine.Crawl(context.Background(), hiddenweb.Job{Seeds: []string{"https://shop.example/"}},
		func(context.Context, *hiddenweb.Result) error { return nil })
	check(err)
	return store, func() { check(errors.Join(store.Close(), os.RemoveAll(folder))) }
}

func ExampleArchive_Search() {
	store, remove := crawlShop()
	defer remove()

	hits, err := archive.New(store).Search(context.Background(), archive.Query{Text: `"a cafe" besan* -teak`})
	if err != nil {
		fmt.Println(err)
	}
	for _, hit := range hits {
		fmt.Println(hit.Title)
		for _, span := range hit.Snippet {
			if span.Match {
				fmt.Println("matched:", span.Text)
			}
		}
	}
	// Output:
	// Dining table
	// matched: a café
	// matched: Besançon
}

func ExampleArchive_Records() {
	store, remove := crawlShop()
	defer remove()

	oak := archive.Filter{Fields: map[string]string{"wood": "oak"}}
	for record, err := range archive.New(store).Records(context.Background(), oak) {
		if err != nil {
			fmt.Println(err)
			break
		}
		fmt.Println(record.Title)
	}
	// Output:
	// Dining table
	// Writing desk
}

func ExampleArchive_WriteSitemap() {
	store, remove := crawlShop()
	defer remove()

	teak := archive.Filter{Fields: map[string]string{"wood": "teak"}}
	if _, err := archive.New(store).WriteSitemap(context.Background(), os.Stdout, teak); err != nil {
		fmt.Println(err)
	}
	// Output:
	// <?xml version="1.0" encoding="UTF-8"?>
	// <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
	// <url><loc>https://shop.example/item/10002</loc></url>
	// </urlset>
}

func ExampleArchive_WriteCSV() {
	store, remove := crawlShop()
	defer remove()

	var sheet strings.Builder
	tally, err := archive.New(store).WriteCSV(context.Background(), &sheet, archive.Filter{})
	header, _, _ := strings.Cut(sheet.String(), "\r\n")
	fmt.Printf("%q\n%+v %v\n", header, tally, err)
	// Output:
	// "\ufeffid,url,title,text,site,form,query,Notes,Wood,other_fields"
	// {Written:4 TooLong:0} <nil>
}
