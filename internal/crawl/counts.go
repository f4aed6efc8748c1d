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
func (e *exploration) explainCount(link frontier.Link) {
	if slices.ContainsFunc(e.visit.step.Forms, func(f store.Form) bool { return f.Class.Kind == formmodel.Search && !f.Match.Relevant }) {
		e.visit.explorer.Explain(link.URL)
	}
}

// noteUnexplainedCount puts the largest such count in the step. A site that gave no record claims
// nothing, so there is no claim for the count to lower.
func (e *exploration) noteUnexplainedCount(ctx context.Context) {
	v := e.visit
	promise, ok := v.explorer.Unexplained()
	if !ok || v.yield.records == 0 {
		return
	}
	page := weburl.WithoutSecrets(promise.Link.URL)
	h := newHarvest(v, store.Form{
		ID: listID(lists.Key(page)), Site: v.site.Name(), Model: lists.Form(page, lists.Series{}), Class: recipes.Stated, IsList: true,
		State: store.UnreadList, Stated: promise.Count,
		Skipped: fmt.Sprintf("the link to it counts %d, and its page showed no list that could be read", promise.Count),
	}, 0)
	if !v.forms.ids[h.form.ID] {
		v.forms.ids[h.form.ID] = true
		h.save(ctx)
	}
}
