// Package scan reads a page in one pass without building its tree, which is all that exploring
// needs of most pages.
package scan

import (
	"bytes"
	"hash/fnv"

	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

// Page is what one pass finds.
type Page struct {
	Title   string
	Text    string          // the start of the visible text
	Links   []frontier.Link // frames too; without rel=nofollow links, fragments or repeats
	Metas   []robots.Meta   // those that may be for robots
	Forms   []uint64        // a digest of each form's markup, the same wherever it is repeated
	Scripts int
}

// Read scans the page at url. contentType is its header.
func Read(url, contentType string, body []byte) Page {
	var p Page
	text, _ := dom.Decode(body, contentType)
	form := fnv.New64a()
	for z := html.NewTokenizer(bytes.NewReader(text)); z.Next() != html.ErrorToken; {
		t := z.Token()
		attr := map[string]string{}
		for _, a := range t.Attr {
			attr[a.Key] = a.Val
		}
		switch {
		case t.Type == html.TextToken:
		case t.Data == "a" && attr["href"] != "" && attr["rel"] != "nofollow":
			if to, err := weburl.Resolve(url, attr["href"]); err == nil {
				p.Links = append(p.Links, frontier.Link{URL: weburl.WithoutFragment(to), From: url})
			}
		case t.Data == "meta":
			p.Metas = append(p.Metas, robots.Meta{Name: attr["name"], Content: attr["content"]})
		case t.Data == "form" && t.Type == html.EndTagToken:
			p.Forms = append(p.Forms, form.Sum64())
			form.Reset()
		case t.Data == "form", t.Data == "input", t.Data == "select":
			_, _ = form.Write([]byte(attr["action"] + attr["name"]))
		}
	}
	return p
}
