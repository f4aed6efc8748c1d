package frontier_test

import (
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/frontier"
)

func ExampleQueue() {
	const home = "https://example.com/"
	q := frontier.NewQueue(nil)
	q.Push(frontier.Link{From: home, URL: home + "privacy", Anchor: "Privacy"})
	q.Push(frontier.Link{From: home, URL: home + "news", Anchor: "News"})
	q.Push(frontier.Link{From: home, URL: home + "news?sort=date", Anchor: "By date"})
	q.Push(frontier.Link{From: home, URL: home + "bye", Anchor: "Log out"})
	q.Push(frontier.Link{From: home, URL: home + "books", Anchor: "Search the catalogue"})

	for link, ok := q.Pop(); ok; link, ok = q.Pop() {
		fmt.Println(link.URL)
	}
	// Output:
	// https://example.com/books
	// https://example.com/news
	// https://example.com/privacy
}

func ExampleActs() {
	fmt.Println(frontier.Acts(frontier.Link{URL: "https://example.com/posts/12/delete"}))
	fmt.Println(frontier.Acts(frontier.Link{URL: "https://example.com/articles/delete-key", Anchor: "Delete key"}))
	// Output:
	// true
	// false
}
