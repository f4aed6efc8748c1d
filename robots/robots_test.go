package robots_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/polite"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

func TestAllowed(t *testing.T) {
	for _, c := range []struct {
		rules, url string
		want       bool
	}{
		{"Disallow: /*?q=", "http://a.test/find?q=x", false},
		{"Disallow: /?", "http://a.test?x", false},
		{"Disallow: /a", "/b/a", true},
		{"Disallow: /a$", "/a/a", true},
		{"Disallow: /a$", "/a#b", false},
		{"Disallow: /*ab*ba$", "/aba", true},
		{"Disallow: /a****b", "/a/b", false},
		{"Disallow: /a%2A", "/ab", true},
		{"Disallow: /é", "/%c3%a9", false},
		{"Disallow: /a%2Fb", "/a/b", true},
		{"Disallow: /*title=Special:Search", "/w?title=Special%3ASearch&q=a", false},
		{"Disallow: /wiki/Special%3a", "/wiki/Special:Search", false},
		{"Disallow: /*f[", "/find?f%5B0%5D=a", false},
		{"Disallow: /*f%5b0%5d$", "/find?f[0]", false},
		{"Disallow: /*r=a/b,c", "/?r=a%2Fb%2Cc", false},
		{"Disallow: /*r=a%2Fb", "/?r=a/b", false},
		{"Disallow: /*q=a%20b", "/?q=a+b", false},
		{"Disallow: /*f[\nAllow: /*f[0]", "/?f%5B0%5D=a", true},
		{"Disallow: /*a:b", "/?a%253Ab", true},
		{"Disallow: /a\nAllow: /a", "/a", true},
		{"Disallow: /", "/robots.txt", true},
		{"nonsense\rDisallow /a", "/a", false},
		{"#" + strings.Repeat("x", polite.MaxRobotsBytes) + "\nDisallow: /", "/a", true},
	} {
		if got := robots.Parse([]byte("\uFEFFUser-agent: *\n"+c.rules), "carbot").Allowed(c.url); got != c.want {
			t.Errorf("%.40q: Allowed(%q) = %v", c.rules, c.url, got)
		}
	}
}

func TestWhichGroupHolds(t *testing.T) {
	var file []byte
	for i, name := range []string{"*", "hiddenweb", "CarBot2/1.0", "360bot", "vanbot", "Mozilla"} {
		file = fmt.Appendf(file, "User-agent: %s\nCrawl-delay: %d\nDisallow:\n", name, i)
	}
	for agent, want := range map[string]time.Duration{
		"other/1":                              0,
		"Mozilla/5.0":                          0,
		"other/1 (vanbot) hiddenweb/1":         1,
		"carbot3/1 hiddenweb/1":                1,
		"carbot2/3 hiddenweb/1":                2,
		"360Bot/1":                             3,
		"Mozilla/5.0 (compatible; VanBot/2.1)": 4,
	} {
		if got := robots.Parse(file, agent).CrawlDelay() / time.Second; got != want {
			t.Errorf("%q got group %d, want %d", agent, got, want)
		}
	}
}

func TestADelayBindsOnlyTheAgentsAboveIt(t *testing.T) {
	for file, want := range map[string]time.Duration{
		"User-agent: other\nCrawl-delay: 9\n\nUser-agent: *\nDisallow: /a":                   0,
		"User-agent: *\nCrawl-delay: 2\n\nUser-agent: other\nCrawl-delay: 9\nDisallow: /a":   2,
		"User-agent: other\nCrawl-delay: 9\nUser-agent: *\nDisallow: /a\nCrawl-delay: 3":     3,
		"User-agent: carbot\nUser-agent: other\nCrawl-delay: 4\nUser-agent: b\nDisallow: /a": 4,
		"Crawl-delay: 9\nUser-agent: *\nDisallow: /a":                                        0,
	} {
		if rules := robots.Parse([]byte(file), "carbot"); rules.CrawlDelay() != want*time.Second || rules.Allowed("/a") {
			t.Errorf("%q: the delay is %v, want %d s; /a is allowed: %v", file, rules.CrawlDelay(), want, rules.Allowed("/a"))
		}
	}
}

func TestPageDirectives(t *testing.T) {
	noIndex, noFollow := robots.Directives{NoIndex: true}, robots.Directives{NoFollow: true}
	for _, c := range []struct {
		header, name, content string
		want                  robots.Directives
	}{
		{name: "ROBOTS", content: "NoIndex, follow", want: noIndex},
		{name: "carbot2", content: "index nofollow", want: noFollow},
		{name: "otherbot", content: "none"},
		{name: "robots", content: "max-image-preview: none"},
		{header: "noindex", name: "robots", content: "nofollow", want: robots.Directives{NoIndex: true, NoFollow: true}},
		{header: "none", want: robots.Directives{NoIndex: true, NoFollow: true}},
		{header: "otherbot: noindex, nofollow"},
		{header: "otherbot: noindex, hiddenweb: nofollow", want: noFollow},
		{header: "noindex;max-snippet:5", want: noIndex},
		{header: "unavailable_after: Friday, 25-Jun-10 15:00:00 GMT, nofollow", want: noFollow},
	} {
		header, metas := http.Header{"X-Robots-Tag": {c.header}}, []robots.Meta{{Name: c.name, Content: c.content}}
		if got := robots.PageDirectives(header, metas, "carbot2/1 hiddenweb/1"); got != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

// hugeFile is full of wildcard rules that nearly match hugePath.
func hugeFile() []byte {
	file := []byte("User-agent: *\n")
	for i := 0; len(file) < polite.MaxRobotsBytes; i++ {
		file = fmt.Appendf(file, "Disallow: /*catalogue*%d*%s\n", i%1000, []string{"$x", "find", "q=$"}[i%3])
	}
	return file
}

const hugePath = "/find/catalogue/0123456789?q=cars"

func TestRulesThatDoNotMatchAreNotCompiled(t *testing.T) {
	file := hugeFile()
	// Parsing is kept out of the count, since its allocations vary under the race detector.
	// AllocsPerRun warms up with one call, so the call that it counts needs rules of its own.
	rules, unused := robots.Parse(file, "carbot"), robots.Parse(file, "carbot")
	allocations := testing.AllocsPerRun(1, func() {
		rules.Allowed(hugePath)
		rules = unused
	})
	if allocations > 100 {
		t.Errorf("the first match took %.0f allocations", allocations)
	}
}

func BenchmarkHugeFile(b *testing.B) {
	file := hugeFile()
	b.Run("parse", func(b *testing.B) {
		for b.Loop() {
			robots.Parse(file, "carbot")
		}
	})
	b.Run("match", func(b *testing.B) {
		rules := robots.Parse(file, "carbot")
		for b.Loop() {
			rules.Allowed(hugePath)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: a\nDisallow: /*%$\nCrawl-delay: 1e99", "a/1 (compatible; b", "http://a.test/%")
	f.Add("\xEF\xBBuser agent: *\rallow /\nCrawl-delay: NaN", "", "?")
	f.Fuzz(func(t *testing.T, file, agent, url string) {
		rules := robots.Parse([]byte(file), agent)
		if rules.CrawlDelay() < 0 || !rules.Allowed("/robots.txt") {
			t.Errorf("Crawl-delay is %v, or the file bars itself", rules.CrawlDelay())
		}
		if rules.Allowed(url) != rules.Allowed(url+"#part") {
			t.Error("a fragment changes the answer")
		}
	})
}

func FuzzWildcards(f *testing.F) {
	f.Add([]byte{0, 3, 1, 3, 3}, []byte{0, 2, 1}, true)
	f.Add([]byte{0}, []byte{0, 2, 0}, true)
	f.Fuzz(func(t *testing.T, rule, url []byte, toEnd bool) {
		spell := func(picks []byte, letters string) string {
			text := []byte("/")
			for _, pick := range picks[:min(len(picks), 20)] {
				text = append(text, letters[int(pick)%len(letters)])
			}
			return string(text)
		}
		pattern, path := spell(rule, "ab/*"), spell(url, "ab/")
		if toEnd {
			pattern += "$"
		}
		barred := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*")).MatchString(path)
		if robots.Parse([]byte("User-agent: *\nDisallow: "+pattern), "a").Allowed(path) == barred {
			t.Errorf("%q bars %q: want %v", pattern, path, barred)
		}
	})
}
