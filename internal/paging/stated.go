package paging

import (
	"maps"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb/internal/html/hypermedia"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// statesRequest reports whether a control that is no plain link has hx-get or hx-post.
func statesRequest(n *outline.Node) bool {
	request, _ := hypermedia.Of(n.HTML.Attr)
	return request.Method != "" && !isPlainLink(n)
}

// sendStated is the turn that such a control states. The controls that it includes are on the form's page,
// where they hold what was asked. A POST goes only to where the search itself was posted.
func (g *Pager) sendStated(n *outline.Node) *turn {
	stated, ok := hypermedia.Of(n.HTML.Attr)
	t := g.visit(stated.URL())
	if !ok || t == nil {
		return nil
	}
	sent := parameters(g.answer.Request)
	maps.Copy(sent, weburl.Parameters(t.request.URL))
	if stated.Method == http.MethodGet {
		if stated.Includes {
			t.request.URL = weburl.WithParameters(t.request.URL, sent)
		}
		return t
	}
	if search := g.answer.Request; search.Method != http.MethodPost || pathOf(search.URL) != pathOf(t.request.URL) {
		return nil
	}
	maps.Copy(sent, stated.Values)
	t.request.Method, t.request.ContentType, t.request.Body = http.MethodPost, "application/x-www-form-urlencoded", []byte(sent.Encode())
	return t
}
