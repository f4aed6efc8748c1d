package crawl

import (
	"context"
	"net/http"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// The box in a site's header is often a shortcut to a fuller form, which stands at the address that the box
// is sent to. That form's switches, such as "any of these words", may reach records that the box cannot.
// Whichever is asked second is left as a copy, so the fuller one goes first.

// exploreOwnPages reads the pages that some boxes are sent to, where a page links to them as well.
func (e *exploration) exploreOwnPages(ctx context.Context, found []*harvest, from frontier.Link, links []frontier.Link) error {
	for _, h := range found {
		model := h.form.Model
		isShortcut := h.isHTMLForm() && model.Method == http.MethodGet && len(visibleFields(model)) == 1
		if !isShortcut {
			continue
		}
		at := slices.IndexFunc(links, func(link frontier.Link) bool { return weburl.WithoutFragment(link.URL) == model.Action })
		if at < 0 || !e.visit.explorer.Take(model.Action) {
			continue
		}
		link := links[at]
		link.From, link.Depth = model.Page, from.Depth+1
		if err := e.explorePage(ctx, link); err != nil {
			return err
		}
	}
	return nil
}
