package client

import "github.com/hiddenweb-go/hiddenweb/internal/html/scan"

// maxControls bounds the addresses that a site's client remembers as acting.
const maxControls = 20_000

// noteControls remembers the links that a page's markup shows to act, so that the gate refuses them
// wherever else they turn up without that markup: on another page, in a sitemap, after a redirect.
func (c *Client) noteControls(controls []scan.Control) {
	for _, control := range controls {
		if control.Sign == scan.Guarded && len(c.acting) < maxControls {
			if c.acting == nil {
				c.acting = map[string]bool{}
			}
			c.acting[control.URL] = true
		}
	}
}

// SeenToAct reports whether some page of the site has shown that a link acts.
func (c *Client) SeenToAct(url string) bool { return c.acting[url] }
