package archive_test

import (
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/archive"
)

func ExampleStructure() {
	site := archive.NewStructure([]archive.Page{
		{URL: "/", Status: 200, Links: []string{"/about", "/old"}},
		{URL: "/old", Status: 404},
		{URL: "/about", Status: 200, Links: []string{"/", "/library"}},
		{URL: "/library", Status: 200, Links: []string{"/books", "/maps"}},
		{URL: "/books", Status: 200},
		{URL: "/maps", Status: 200},
	}, "/")

	for n := range site.Nodes() {
		if n.Depth > 2 {
			fmt.Println(n.URL, "is", n.Depth, "clicks deep")
		}
	}
	for l := range site.BrokenLinks() {
		fmt.Println("broken:", l.From, "to", l.To, l.Status)
	}
	for path := range site.Paths("/maps", 3) {
		fmt.Println(path)
	}
	links, unhelped := site.SuggestLinks([]string{"/books", "/maps", "/music"}, 2, 3)
	for _, l := range links {
		fmt.Println("add:", l.From, "to", l.To)
	}
	fmt.Println("unhelped:", unhelped)
	// Output:
	// /books is 3 clicks deep
	// /maps is 3 clicks deep
	// broken: / to /old 404
	// [/ /about /library /maps]
	// add: / to /library
	// unhelped: [/music]
}
