package robots_test

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/hiddenweb-go/hiddenweb/robots"
)

func ExampleParse() {
	rules := robots.Parse([]byte(`
User-agent: *
Disallow: /

User-agent: carbot
Disallow: /*sort=
Crawl-delay: 2
`), "carbot/1.0")

	fmt.Println(rules.Allowed("https://example.com/find?q=van"))
	fmt.Println(rules.Allowed("https://example.com/find?q=van&sort=price"))
	fmt.Println(rules.CrawlDelay())
	// Output:
	// true
	// false
	// 2s
}

func ExamplePageDirectives() {
	header := http.Header{"X-Robots-Tag": {"otherbot: nofollow"}}
	metas := []robots.Meta{{Name: "robots", Content: "noindex"}}
	fmt.Printf("%+v\n", robots.PageDirectives(header, metas, "carbot/1.0"))
	// Output: {NoIndex:true NoFollow:false}
}

func ExamplePacer() {
	pacer := robots.NewPacer(time.Second)
	busy := &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"3600"}}}
	pacer.Observe("example.com", 20*time.Millisecond, busy, nil)

	fmt.Println(pacer.Wait(context.Background(), "example.org", 0, nil))
	fmt.Println(pacer.Wait(context.Background(), "example.com", 0, nil) != nil)
	// Output:
	// <nil>
	// true
}
