package crawl

import (
	"cmp"
	"context"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/browse"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/calls"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/discovery"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/judging"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// visit is the work on one site. It holds the site's place in the store, and has a part for each job.
// One goroutine does it all, so nothing here needs a lock.
type visit struct {
	run        *run
	site       store.Site
	durable    store.DurableSite // the same, or nil if nothing is kept
	epoch      int64             // in a cluster, counts the turns that any process has had on the site
	refreshing bool              // an earlier run has finished the site, and this one looks for changes
	step       store.Step        // what the next commit holds

	client   *client.Client
	explorer *discovery.Site
	tab      *browse.Tab
	shared   handoff.Site // what the judge knows of all the site's forms

	exploring *exploration
	turns     *recipeTurns
	forms     *siteForms
	lists     *siteLists
	terms     *siteTerms
	steps     *formSteps
	text      *siteText
	yield     *siteYield
	refresh   *siteRefresh
}

func newVisit(r *run, site store.Site) *visit {
	v := &visit{run: r, site: site, shared: handoff.Site{Register: r.plan.Register}}
	v.client = client.New(r.terms, site.Name(), v.isSeed(), &v.step)
	v.explorer = r.web.NewSite(site, v, v.client, &v.step)
	v.tab = browse.NewTab(r.parts.Browser, v.client)
	v.exploring, v.turns = &exploration{visit: v}, &recipeTurns{visit: v}
	v.forms, v.lists, v.terms, v.steps = newSiteForms(v), newSiteLists(v), &siteTerms{visit: v}, &formSteps{visit: v}
	v.text, v.yield, v.refresh = &siteText{visit: v}, &siteYield{visit: v}, &siteRefresh{visit: v}
	v.hold(site)
	return v
}

// hold has the visit use this handle on its site. The store gives out a new one for each turn.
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
		v.refresh.changes.Use(v.asStored())
	}
}

// continuesIn reports whether no other process has had a turn between the visit's last and this one.
func (v *visit) continuesIn(site store.Site) bool {
	shared, ok := site.(store.SharedSite)
	return !ok || shared.Epoch() == v.epoch+1
}

func (v *visit) isSeed() bool { return v.run.plan.Discovery.SeedSites[v.site.Name()] }

// SuitedForms, Records, IsLast and IsSettled tell the explorer how the visit stands.

func (v *visit) SuitedForms() int { return v.forms.suited }

func (v *visit) Records() int { return v.yield.records }

func (v *visit) IsLast() bool {
	p := v.run.job.Progress()
	return p.Sites-p.SitesDone <= 1
}

func (v *visit) IsSettled(ctx context.Context, link frontier.Link) (bool, error) {
	return v.yield.settles(ctx, link)
}

// begin does what an earlier visit left unfinished, and then explores.
func (v *visit) begin(ctx context.Context) error {
	defer v.tab.Close(ctx)
	unfinished, err := v.restore(ctx)
	if err == nil && v.run.plan.Recipe != nil && !v.turns.exploresInstead() {
		return v.turns.follow(ctx, unfinished)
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
	if wasExplored := v.refresh.runNumber > v.refresh.firstRun; wasExplored {
		return v.refresh.revisit(ctx)
	}
	return v.exploring.explore(ctx)
}

// pause gives a site some time, unless there is none behind the fetcher.
func (v *visit) pause(ctx context.Context, d time.Duration) error {
	if d <= 0 || v.run.parts.NeverWait {
		return nil
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// recipe is the one that is being followed, or an empty one.
func (v *visit) recipe() *recipe.Recipe { return cmp.Or(v.turns.current(), &recipe.Recipe{}) }

// judge reads an answer once there is room to parse it.
func (v *visit) judge(ctx context.Context, x *response.Exchange) (response.Judgement, error) {
	r := v.run
	defer r.terms.Parsing.Enter(ctx, x.Body)()
	if finding := r.parts.Trace.Finding; finding != nil {
		private.Of(x).Explain = func(f handoff.Finding) { finding(ctx, f) }
	}
	return judging.Read(ctx, r.parts.Judge, x, fit.Reading(v.recipe()))
}

// readDetails reads a record's own page into it, with the recipe's columns.
func (v *visit) readDetails(ctx context.Context, record response.Record, x *response.Exchange) (response.Record, error) {
	private.Of(x).Recipe = new(fit.Reading(v.recipe()))
	return v.run.parts.ReadDetails(ctx, record, x)
}

func (v *visit) newCaller(source *recipe.Recipe) *calls.Caller {
	return calls.New(v.client, v.judge, source)
}
