package response_test

import (
	"context"
	"fmt"
	"log"
	"regexp"

	"github.com/hiddenweb-go/hiddenweb/response"
)

const books = `<p>1-2 of about 40 results</p>
	<div class=book><h3><a href=/books/1>Oaks</a></h3> 212 pages, $12.50</div>
	<div class=book><h3><a href=/books/2>Oak and Ash</a></h3> 96 pages, $8.00</div>
	<a href="?q=oak&page=2">Next</a>`

func ExampleJudge_Judge() {
	j, err := response.Judge{}.Judge(context.Background(), &response.Exchange{URL: "https://example.com/?q=oak", Body: []byte(books)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(j.Verdict, j.Total, j.Next.URL)
	for _, r := range j.Records {
		fmt.Println(r.Title, r.URL, r.Fields)
	}
	// Output:
	// results 40 https://example.com/?q=oak&page=2
	// Oaks https://example.com/books/1 map[price:$12.50]
	// Oak and Ash https://example.com/books/2 map[price:$8.00]
}

func ExampleJudge_Judge_json() {
	j, err := response.Judge{}.Judge(context.Background(), &response.Exchange{
		URL:  "https://example.com/api?q=oak",
		Body: []byte(`{"total": 9, "offset": 0, "items": [{"id": 1, "name": "Oaks"}]}`),
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(j.Records[0].Title, j.Total, j.Next.URL)
	// Output: Oaks 9 https://example.com/api?offset=1&q=oak
}

func ExampleFilter() {
	judge := response.Judge{
		Records: "div.book",
		Filters: []response.Filter{{Name: "pages", Pattern: regexp.MustCompile(`(\d+) pages`)}},
	}
	j, err := judge.Judge(context.Background(), &response.Exchange{URL: "https://example.com/", Body: []byte(books)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(j.Records[0].Fields["pages"])
	// Output: 212
}

func ExampleJudge_Details() {
	listed := response.Record{Title: "Oaks", URL: "https://example.com/books/1"}
	own := &response.Exchange{URL: listed.URL, Body: []byte(`<h1>Oaks</h1><dl><dt>Author<dd>A. Corn</dl>`)}
	r, err := response.Judge{}.Details(context.Background(), listed, own)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Fields)
	// Output: map[Author:A. Corn]
}
