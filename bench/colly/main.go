// Colly explores a site with colly at its cheapest, and prints each distinct form. It uses colly's
// queue on one thread, and drops repeated links before colly sees them.
package main

import (
	"flag"
	"fmt"
	"log"
	"strings"

	"github.com/gocolly/colly/v2"
	"github.com/gocolly/colly/v2/queue"
)

func main() {
	pages := flag.Int("pages", 10_000, "pages to read")
	flag.Parse()
	if err := explore(flag.Arg(0), *pages); err != nil {
		log.Fatal(err)
	}
}

// explore starts from the root of a site, and stays within it.
func explore(root string, pages int) error {
	waiting, err := queue.New(1, &queue.InMemoryQueueStorage{MaxSize: pages})
	if err != nil {
		return err
	}
	hrefs, urls, forms := set{}, set{root: {}}, set{}
	c := colly.NewCollector(colly.AllowURLRevisit()) // so it keeps no second set of URLs
	c.OnHTML("a[href]", func(e *colly.HTMLElement) {
		href := e.Attr("href")
		if len(urls) == pages || strings.HasPrefix(href, "/") && !hrefs.add(href) {
			return
		}
		url, _, _ := strings.Cut(e.Request.AbsoluteURL(href), "#")
		if strings.HasPrefix(url, root) && urls.add(url) {
			if err := waiting.AddURL(url); err != nil {
				delete(urls, url)
			}
		}
	})
	c.OnHTML("form", func(e *colly.HTMLElement) {
		if form := fmt.Sprintf("%q %q", e.Attr("action"), e.ChildAttrs("[name]", "name")); forms.add(form) {
			fmt.Println(form)
		}
	})
	if err := waiting.AddURL(root); err != nil {
		return err
	}
	return waiting.Run(c)
}

type set map[string]struct{}

// add reports whether key is new.
func (s set) add(key string) bool {
	_, known := s[key]
	if !known {
		s[key] = struct{}{}
	}
	return !known
}
