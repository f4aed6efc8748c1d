package ask

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/lists"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// list reads the pages of a list that has no form. It never moves to the browser, which would find nothing to fill in.
type list struct{ plain }

// NewList returns an asker of a form that stands for a list.
func NewList(site Site, form *store.Form) *Asker {
	a := New(site, form)
	a.ways.list = []way{&list{plain{reader: a.reader}}}
	return a
}

func (l *list) ask(ctx context.Context, q question) (probe.Answer, bool, error) {
	q.Request.URL = lists.Address(l.reader.form.Model, q.Request)
	return l.plain.ask(ctx, q)
}
