package crawl

import (
	"context"
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/lists"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/recipes"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A link such as "Permits (742)" says that the site has so many records. The count is explained once the site
// has given as many, or the link's page has shown a list, which then answers for it, or a search that the job
// is not after. One that is still unexplained when exploring ends is kept as a list that was not read.

// explainCount drops the count of the link whose page has just been read, if that has a search which the
// job's table rules out.
func (v *visit) explainCount(link frontier.Link) {
	if slices.ContainsFunc(v.step.Forms, func(f store.Form) bool { return f.Class.Kind == formmodel.Search && !f.Match.Relevant }) {
		v.explorer.Explain(link.URL)
	}
}

// noteUnexplainedCount puts the largest such count in the step. A site that gave nothing claims nothing.
func (v *visit) noteUnexplainedCount(ctx context.Context) {
	promise, ok := v.explorer.Unexplained()
	if !ok || v.records == 0 {
		return
	}
	page := weburl.WithoutSecrets(promise.Link.URL)
	h := &harvest{visit: v, form: store.Form{
		ID: listID(lists.Key(page)), Site: v.site.Name(), Model: lists.Form(page, lists.Series{}), Class: recipes.Stated, IsList: true,
		State: store.UnreadList, Stated: promise.Count,
		Skipped: fmt.Sprintf("the link to it counts %d, and its page showed no list that could be read", promise.Count),
	}}
	if !v.forms.ids[h.form.ID] {
		v.forms.ids[h.form.ID] = true
		h.save(ctx)
	}
}
