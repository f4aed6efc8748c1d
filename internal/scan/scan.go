// Package scan reads a page in one pass without building its tree, which is all that exploring
// needs of most pages.
package scan

import (
	"github.com/hiddenweb-go/hiddenweb/frontier"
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
func Read(url, contentType string, body []byte) Page { panic("unbuilt") }
