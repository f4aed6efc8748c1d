package crawl

import (
	"context"
	"fmt"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/browse"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/discovery"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/replay"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// maxSiteText bounds the text that a strategy takes its first words from.
const maxSiteText = 16 << 10

// visit is the work on one site. One goroutine does it all, so nothing here needs a lock.
type visit struct {
	run        *run
	site       store.Site
	durable    store.DurableSite // the same, or nil if nothing is kept
	epoch      int64             // of the hold, in a cluster
	refreshing bool
	runNumber  int             // 0 for the crawl itself, and one more for each refresh
	changes    *replay.Changes // nil unless it is refreshing
	visited    []string        // by earlier runs
	revisited  revisitMark
	explored   time.Time  // when a page was last read in search of forms
	step       store.Step // what the next commit holds

	client   *client.Client
	explorer *discovery.Site
	tab      *browse.Tab
	forms    *siteForms
	lists    *siteLists
	terms    *siteTerms
	help     siteHelp
	turns    recipeTurns
	route    *route // nil unless a recipe leads to the form

	proof  proof
	shared handoff.Site // what the judge knows of all the site's forms

	text        []byte         // the site's own words, for first queries
	records     int            // that its forms have given
	best        *store.Form    // the one that gave most of its own; nil if none gave any
	opened      []*harvest     // the forms that were to be asked
	asked       []*harvest     // those of them that gave some
	superseded  []string       // the IDs of stored forms that a recipe no longer leads to
	setAside    []*harvest     // and those that were left early
	postponed   []*harvest     // lone boxes, until the links that speak of searching have been followed
	obstruction *store.Problem // why the search may have been missed
	advised     bool           // to use a browser
	lostPage    string         // a learned recipe's, if it has failed to lead to the form
}

func newVisit(r *run, site store.Site) *visit {
	v := &visit{run: r, site: site}
	v.client = client.New(r.terms, site.Name(), v.isSeed(), &v.step)
	v.explorer = r.web.NewSite(site, v, v.client, &v.step)
	v.tab = browse.NewTab(r.parts.Browser, v.client)
	v.forms, v.lists, v.terms = newSiteForms(v), newSiteLists(v), &siteTerms{visit: v}
	v.shared.Register = r.plan.Register
	v.hold(site)
	return v
}

// hold has the visit work through this hold on its site.
func (v *visit) hold(site store.Site) {
	v.site = site
	if durable, ok := site.(store.DurableSite); ok {
		v.durable = revealingSite{durable, v.run.plan.Secrets}
	}
	if shared, ok := site.(store.SharedSite); ok {
		v.epoch = shared.Epoch()
	}
	v.client.Hold(site)
	if v.refreshing {
		v.changes.Use(v.asStored())
	}
}

// continuesIn reports whether no other process has had a turn between the visit's last and this one.
func (v *visit) continuesIn(site store.Site) bool {
	shared, ok := site.(store.SharedSite)
	return !ok || shared.Epoch() == v.epoch+1
}

func (v *visit) isSeed() bool { return v.run.plan.Discovery.SeedSites[v.site.Name()] }

func (v *visit) SuitedForms() int { return v.forms.suited }

func (v *visit) Records() int { return v.records }

func (v *visit) IsLast() bool {
	p := v.run.job.Progress()
	return p.Sites-p.SitesDone <= 1
}

// begin does what an earlier visit left unfinished, and then explores.
func (v *visit) begin(ctx context.Context) error {
	defer v.tab.Close(ctx)
	unfinished, err := v.restore(ctx)
	if err == nil && v.run.plan.Recipe != nil && !v.exploresInstead() {
		return v.followRecipes(ctx, unfinished)
	}
	if err == nil {
		err = harvestAll(ctx, unfinished)
	}
	if err != nil {
		return err
	}
	if err := v.terms.resume(ctx); err != nil {
		return err
	}
	if v.refreshing {
		return v.revisit(ctx)
	}
	return v.explore(ctx)
}

// explore visits the site's pages, best first, and harvests each form as soon as it is found.
func (v *visit) explore(ctx context.Context) error {
	defer v.tab.Close(ctx)
	v.explorer.Enter(withKeys(v.run.plan.Secrets, v.site.Entries()), nil)
	for {
		link, ok, err := v.nextLink(ctx)
		if err != nil {
			return err
		}
		if !ok && len(v.lists.boxes) > 0 { // their answers may have links to follow
			if err := v.lists.askBoxes(ctx); err != nil {
				return err
			}
			continue
		}
		if !ok {
			return v.finish(ctx)
		}
		if err := v.explorePage(ctx, link); err != nil {
			return err
		}
		if len(v.postponed) == 0 && v.explorer.ShouldWait() {
			if err := v.explorer.Finish(ctx); err != nil {
				return err
			}
			v.run.paused.Store(v.site.Name(), v)
			return v.explorer.Pause(link)
		}
	}
}

// explorePage follows a link, takes in the page's text, forms and links, and harvests its new forms.
func (v *visit) explorePage(ctx context.Context, link frontier.Link) error {
	v.explored = v.run.parts.Now()
	resp, err := v.explorer.Fetch(ctx, link)
	switch {
	case err != nil || v.step.Page == nil:
		return err
	case resp == nil:
		return v.Commit(ctx)
	}
	found, terms, err := v.readPage(ctx, link, resp)
	if err == nil && terms != nil {
		var more []*harvest
		more, err = v.readBehind(ctx, link, terms)
		found = append(found, more...)
	}
	if err == nil {
		err = v.Commit(ctx)
	}
	if err == nil && len(found) > 0 {
		err = v.exploreOwnPages(ctx, found, link, v.client.Scan(resp).Links)
	}
	if err != nil {
		return err
	}
	return harvestAll(ctx, v.postponeBoxes(link, found))
}

// readBehind accepts the terms that a link met, if it may. It reads the page that follows them, and
// the link's own if that is another.
func (v *visit) readBehind(ctx context.Context, link frontier.Link, terms *termsPage) ([]*harvest, error) {
	if terms.never == nil && terms.accept.URL == v.terms.acceptedBy {
		return nil, nil // a banner that every page has
	}
	resp, err := v.terms.accept(ctx, terms, link.URL)
	if resp == nil {
		return nil, err
	}
	v.explorer.Take(resp.URL)
	found, _, err := v.readPage(ctx, link, resp)
	if err != nil || resp.URL == link.URL || len(found) > 0 {
		return found, err
	}
	if resp, err = v.client.Read(ctx, client.Request{Request: client.Get(link.URL), Purpose: client.Seed, Referer: link.From}); err != nil {
		return nil, v.client.Survive(ctx, link.URL, err)
	}
	found, _, err = v.readPage(ctx, link, resp)
	return found, err
}

// readPage takes in a page that a link led to. It returns the forms to ask, and any terms to accept.
func (v *visit) readPage(ctx context.Context, link frontier.Link, resp *fetch.Response) ([]*harvest, *termsPage, error) {
	if !client.MayBeHTML(resp) {
		found, err := v.readAddress(ctx, resp)
		return found, nil, err
	}
	page := v.client.Scan(resp)
	v.client.Log.DebugContext(ctx, "page read", "url", weburl.Redact(resp.URL), "links", len(page.Links), "nofollow", page.Withheld, "forms", len(page.Forms))
	v.noteText(page.Page, resp.Body)
	switch {
	case page.TooManyLinks:
		v.client.Problem(ctx, resp.URL, fmt.Errorf("only its first %d links were read", scan.MaxLinks))
	case page.Withheld > 0:
		v.obstruct(resp.URL, "it says nofollow, so its links were left: if one leads to the search, start from there")
	}
	if err := v.lists.see(ctx, link, resp, &page); err != nil {
		return nil, nil, err
	}
	before, models := v.forms.suited, v.forms.parse(ctx, resp, page)
	found, err := v.forms.read(ctx, resp, &page, models, link.Depth)
	if err != nil {
		return nil, nil, err
	}
	v.explainCount(link)
	v.explorer.Read(link, resp.URL, page, v.forms.suited-before)
	return found, findTerms(resp, page.Page, models), nil
}

// finish does what is left when exploring ends.
func (v *visit) finish(ctx context.Context) error {
	if o := v.run.opening; o != nil {
		return o.lastResorts(ctx, v)
	}
	if err := v.forms.renderSuspects(ctx); err != nil {
		return err
	}
	if err := v.lists.askBoxes(ctx); err != nil {
		return err
	}
	if err := harvestAll(ctx, v.forms.dueFallbacks()); err != nil {
		return err
	}
	if err := v.retrySetAside(ctx); err != nil {
		return err
	}
	if err := v.lists.settle(ctx); err != nil {
		return err
	}
	if err := v.forms.askCalledLists(ctx); err != nil {
		return err
	}
	v.noteUnexplainedCount(ctx)
	cameToNothing := v.forms.suited == 0 || !v.run.plan.Locating && !v.proof.hasRecords
	if v.obstruction != nil && !v.advised && v.isSeed() && cameToNothing {
		v.step.Problems = append(v.step.Problems, *v.obstruction)
	}
	for _, h := range v.forms.sought {
		h.supersede(ctx)
	}
	if v.isSeed() {
		if err := v.checkExpectations(ctx); err != nil {
			return err
		}
	}
	if err := v.releaseChanges(ctx); err != nil {
		return err
	}
	return v.explorer.Finish(ctx)
}

func (v *visit) noteText(page scan.Page, body []byte) {
	if len(v.text) < maxSiteText {
		v.text = fmt.Appendln(v.text, page.Title, page.Text)
	}
	v.noteHelp(page, body)
}

// obstruct keeps the first reason why a site's search may have been missed.
func (v *visit) obstruct(url, why string) {
	if v.obstruction == nil {
		v.obstruction = &store.Problem{Site: v.site.Name(), URL: weburl.Redact(url), Cause: why}
	}
}

// adviseBrowser says once for a site that a browser would get more.
func (v *visit) adviseBrowser(ctx context.Context, page string) {
	if !v.advised {
		v.advised = true
		v.client.Problem(ctx, page, v.tab.Advice())
	}
}

// Commit keeps the step, even if the crawl is being stopped, and then tells the caller.
func (v *visit) Commit(ctx context.Context) error {
	step := v.step
	v.step = store.Step{}
	var err error
	if v.durable != nil {
		step, err = v.storable(step)
	}
	step = v.withoutSecrets(step)
	if err == nil && v.refreshing {
		step, err = v.changes.Hold(context.WithoutCancel(ctx), step)
	}
	if err != nil {
		return err
	}
	return v.commit(ctx, step)
}

// commit is Commit for a step that is ready to be stored.
func (v *visit) commit(ctx context.Context, step store.Step) error {
	lasting := context.WithoutCancel(ctx)
	err := v.site.Commit(lasting, step)
	if err == nil {
		err = v.run.learning.shareIfDue(lasting)
	}
	if err != nil {
		return err
	}
	return v.run.report(ctx)
}
