package crawl

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/lists"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/recipes"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A seed's site may list its register and have no search for it. Each list that exploring meets is noted as a
// form that is not read. When exploring ends, it is read if no search has given the site's records.

// maxListed bounds the addresses of parts, and of records, that a visit remembers.
const maxListed = 20_000

// registerOverSearches is how many times longer than all that the searches gave a list must be, to be the register after all.
const registerOverSearches = 10

// siteLists are the lists that a site has shown.
type siteLists struct {
	visit   *visit
	waiting []*harvest
	series  map[string]indexed // by the address of each part
	whole   map[string]bool    // of each page with a list, whether it seems to have all its rows
	records map[string]bool    // the numbered pages of listed records, whose tables are no registers
	boxes   []*harvest         // that say that they search the site, and wait until its lists are known
}

// indexed is a series with the page that links to its parts.
type indexed struct {
	lists.Series
	page string
}

// listing is what a visit has seen of a list.
type listing struct {
	sample   []response.Record // of one page; none if the list came from the store
	scripted bool              // its page has a box or a button that only a script works
}

func newSiteLists(v *visit) *siteLists {
	return &siteLists{visit: v, series: map[string]indexed{}, whole: map[string]bool{}, records: map[string]bool{}}
}

func listID(key string) string {
	sum := sha256.Sum256([]byte(key))
	return "list-" + hex.EncodeToString(sum[:6])
}

// see notes a page's list, if it is a register's, and takes the links into it out of the page.
func (l *siteLists) see(ctx context.Context, link frontier.Link, resp *fetch.Response, page *client.Scanned) error {
	v := l.visit
	if !v.run.purpose.readsLists() || !v.isSeed() {
		return nil
	}
	l.noteSeries(resp.URL, page.Links)
	series, isPart := l.series[link.URL]
	if !isPart && (l.records[link.URL] || link.Source == frontier.OnResults) {
		return nil
	}
	first, err := l.judge(ctx, resp, page, isPart)
	if first == nil {
		return err
	}
	if _, isIndex := l.series[first.Records[0].URL]; isIndex {
		return nil // its rows are the years, and not their records
	}
	for _, record := range first.Records {
		if lists.IsNumbered(record.URL) && len(l.records) < maxListed {
			l.records[record.URL] = true
		}
	}
	keptRecords := 0
	if len(l.whole) == 0 {
		keptRecords = 2 // a record's page may lead to a search
	}
	page.Links, l.whole[resp.URL] = lists.WithoutOwnLinks(page.Links, resp.URL, *first, keptRecords), lists.SeemsWhole(*first)
	promised := v.explorer.Explain(link.URL)
	if !v.run.plan.Table.Match(lists.Columns(resp.URL, first.Records[0])).Relevant {
		return nil
	}
	if !isPart {
		series.page = resp.URL
	}
	h := l.newList(series, page, *first)
	h.form.Stated = cmp.Or(h.form.Stated, promised)
	if v.forms.ids[h.form.ID] || len(v.forms.ids) >= maxSiteSearches {
		return nil
	}
	v.forms.ids[h.form.ID] = true
	h.form.Skipped, h.form.State = "it is a list, and is read only if no search gives the site's records", store.UnreadList
	h.save(ctx)
	l.waiting = append(l.waiting, h)
	return nil
}

// noteSeries keeps for each part the page that links to most of its series.
func (l *siteLists) noteSeries(page string, links []frontier.Link) {
	for _, series := range lists.FindSeries(l.visit.site.Name(), links) {
		for _, link := range series.Links {
			if len(series.Links) > len(l.series[link.URL].Links) && len(l.series) < maxListed {
				l.series[link.URL] = indexed{series, page}
			}
		}
	}
}

// judge reads a page's list. It returns nil unless that is a register's.
func (l *siteLists) judge(ctx context.Context, resp *fetch.Response, page *client.Scanned, isPart bool) (*response.Judgement, error) {
	r := l.visit.run
	hasRows := bytes.Contains(resp.Body, []byte("<td")) || bytes.Contains(resp.Body, []byte("<TD")) || bytes.Contains(resp.Body, []byte("<dd"))
	isStated := l.visit.turns.route != nil && fit.StatesRows(l.visit.recipe())
	looksLikeList := hasRows || len(page.Links) >= lists.MinRows // which spares most pages a tree
	mayList := isStated || isPart || looksLikeList
	if !mayList || page.NoIndex {
		return nil, nil
	}
	x := exchangeOf(resp)
	x.Request, x.Page, x.Attributes = client.Get(resp.URL), 1, r.attributes
	if isStated {
		first, err := l.visit.judge(ctx, x)
		if err != nil || len(first.Records) == 0 {
			return nil, err
		}
		return &first, nil
	}
	// The caller's judge is for answers, and may take any page for one.
	defer r.terms.Parsing.Enter(ctx, resp.Body)()
	first, err := response.Judge{}.Judge(ctx, x)
	if err != nil || !lists.IsRegister(resp.URL, page.Title, first, isPart) {
		return nil, err
	}
	return &first, nil
}

func (l *siteLists) newList(series indexed, page *client.Scanned, first response.Judgement) *harvest {
	key := series.Pattern
	if key == "" {
		key = lists.Key(weburl.WithoutSecrets(series.page))
	}
	h := newHarvest(l.visit, store.Form{
		ID: listID(key), Site: l.visit.site.Name(), Model: lists.Form(series.page, series.Series), Class: recipes.Stated, IsList: true,
	}, 0)
	h.loader.loaded = true
	if !first.Approximate {
		h.form.Stated = first.Total
	}
	h.form.Match.Relevant, h.triage.isInFull = true, true
	h.listing = listing{sample: first.Records, scripted: hasScriptedControls(page)}
	return h
}

func hasScriptedControls(page *client.Scanned) bool { return page.NeedsScripts || page.MoreButton }

// restore takes up a list from the store, and reports whether it is one that is being read.
func (l *siteLists) restore(h *harvest) (isChosen bool) {
	h.triage.isInFull = true
	if h.form.State == store.UnreadList {
		l.waiting = append(l.waiting, h)
	}
	return h.form.Skipped == ""
}

// settle reads the waiting lists, unless the site's searches have given more than they show.
func (l *siteLists) settle(ctx context.Context) error {
	v, searched := l.visit, l.visit.yield.records
	waiting := l.waiting
	l.waiting = nil
	for _, h := range waiting {
		isCopy, err := l.isCopy(ctx, h)
		switch {
		case err != nil:
			return err
		case isCopy && searched > 0:
			h.form.Skipped, h.form.State = "it lists records that a search has given", ""
			h.save(ctx)
		case searched < max(lists.MinRows, len(h.listing.sample)), // the searches gave less than one page of it
			searched*registerOverSearches <= h.form.Stated:
			h.form.Skipped, h.form.State = "", ""
			v.forms.suited++
			h.save(ctx)
			if err := h.run(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// isCopy reports whether the job has the records that a list has shown, and as many as it states.
func (l *siteLists) isCopy(ctx context.Context, h *harvest) (bool, error) {
	fresh, err := l.visit.freshRecords(ctx, h.listing.sample)
	return len(h.listing.sample) > 0 && len(fresh) == 0 && h.form.Stated <= l.visit.yield.records, err
}

// withoutFilters drops the forms that a page's scripts have made, if they probably only filter its list.
func (l *siteLists) withoutFilters(page string, live []*formmodel.Form) []*formmodel.Form {
	if l.whole[page] {
		return nil
	}
	return live
}
