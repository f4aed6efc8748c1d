package crawl

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// How many of a site's problems are kept. The log has them all.
const (
	maxProblems  = 20
	maxDeadLinks = 5 // of those, so that they do not crowd out the rest
)

// Reasons not to make a request.
var (
	errScope   = errors.New("it is outside the crawl's scope")
	errActs    = errors.New("it would act on the site")
	errVisited = errors.New("it has been visited")
	errBlocked = errors.New("the site has blocked the crawl")
	errPOST    = errors.New("POST is not allowed: set Job.AllowPOST, or use --post")
)

// visit is the work on one site. One goroutine does it all, so nothing here needs a lock.
type visit struct {
	*run
	site       store.Site
	durable    store.DurableSite                                               // the same, or nil if nothing is kept
	epoch      int64                                                           // of the hold, in a cluster
	turn       func(ctx context.Context, host string, gap time.Duration) error // nil outside one
	refreshing bool
	log        *slog.Logger
	jar        http.CookieJar

	// Exploring:
	queue            *frontier.Queue
	pages            int
	pushedAt, pushed int // the count of pages when a link was last queued, and the links queued at it
	fruitless        int // pages in a row
	lookalikes       lookalikes
	sitemapsRead     bool
	ownRoot          string         // of an origin that is known to be this site's
	ownOrigin        string         // of the first page that let its links be followed
	text             []byte         // the site's own words, for first queries
	lists            []centre       // pages that list other sites
	obstruction      *store.Problem // why the search may have been missed

	// Scripts:
	tab      *tab // nil until one is needed
	rendered rendering
	advised  bool // to use a browser

	// Forms:
	shown   shownForms
	forms   map[string]bool // by ID
	spare   []*harvest      // keyword boxes to fall back on if no form suits the table
	suited  int             // those that suit the job
	records int

	largeForms int // their fields and options

	step      store.Step // what the next commit holds
	requests  int
	problems  int
	deadLinks int
}

func newVisit(r *run, site store.Site) *visit {
	v := &visit{
		run: r, log: r.Logger.With("site", site.Name()), jar: r.Jar,
		queue: frontier.NewQueue(r.ranker.links), lookalikes: lookalikes{},
		shown: shownForms{}, forms: map[string]bool{},
	}
	v.hold(site)
	if v.jar == nil {
		v.jar = fetch.NewJar()
	}
	return v
}

// hold has the visit work through this hold on its site.
func (v *visit) hold(site store.Site) {
	v.site = site
	v.durable, _ = site.(store.DurableSite)
	if shared, ok := site.(store.SharedSite); ok {
		v.epoch = shared.Epoch()
		v.turn = func(ctx context.Context, host string, gap time.Duration) error {
			if err := shared.Turn(ctx, host, gap); err != nil {
				return fatal{err}
			}
			return nil
		}
	}
}

// fatal marks an error that ends the visit, where other errors cost one page.
type fatal struct{ error }

func (f fatal) Unwrap() error { return f.error }

// endsVisit returns the error that ends the visit, if a fetch failed with one.
func endsVisit(ctx context.Context, err error) error {
	if f, ok := errors.AsType[fatal](err); ok {
		return f.error
	}
	if err != nil {
		return ctx.Err()
	}
	return nil
}

// refused reports whether a fetch failed because we chose not to send it.
func refused(err error) bool {
	for _, reason := range []error{fetch.ErrDisallowed, errScope, errActs, errVisited, errBlocked, errPOST} {
		if errors.Is(err, reason) {
			return true
		}
	}
	return false
}

// fetch sends a request on the job's terms. admit, if not nil, is a further check on each hop.
func (v *visit) fetch(ctx context.Context, req formmodel.Request, referer string, admit func(url string) error) (*fetch.Response, error) {
	if req.Method != http.MethodGet && !v.AllowPOST {
		return nil, errPOST
	}
	return v.Client.Do(ctx, v.request(req, referer, admit))
}

func (v *visit) request(req formmodel.Request, referer string, admit func(url string) error) fetch.Request {
	return fetch.Request{
		Request: req, Referer: referer, Jar: v.jar, Logins: v.Logins, Turn: v.turn, Spend: v.spend, Patient: v.SeedSites[v.site.Name()],
		Admit: func(url string) error {
			if err := v.mayAsk(url); err != nil || admit == nil {
				return err
			}
			return admit(url)
		},
	}
}

func get(url string) formmodel.Request {
	return formmodel.Request{Method: http.MethodGet, URL: weburl.WithoutFragment(url)}
}

func (v *visit) mayAsk(url string) error {
	if !v.Within(url) {
		return errScope
	}
	if _, blocked := v.blocked.Load(weburl.Split(url).Origin()); blocked {
		return errBlocked
	}
	return nil
}

func (v *visit) spend(ctx context.Context, _ string) error {
	if err := v.job.Spend(ctx); err != nil {
		return fatal{err}
	}
	v.requests++
	return nil
}

// problem notes a page that could not be read.
func (v *visit) problem(ctx context.Context, url string, cause error) {
	url = weburl.Redact(url)
	v.log.WarnContext(ctx, "page failed", "url", url, "cause", cause)
	if status, _ := errors.AsType[statusError](cause); status == http.StatusNotFound || status == http.StatusGone {
		if v.deadLinks++; v.deadLinks > maxDeadLinks {
			return
		}
	}
	if v.problems++; v.problems <= maxProblems {
		v.step.Problems = append(v.step.Problems, store.Problem{Site: v.site.Name(), URL: url, Cause: cause.Error()})
	}
}

func successful(status int) bool { return status >= 200 && status < 300 }

type statusError int

func (status statusError) Error() string {
	return fmt.Sprintf("the site answered %d %s", int(status), http.StatusText(int(status)))
}

// commit keeps the step, even if the crawl is being stopped, and then tells the caller.
func (v *visit) commit(ctx context.Context) error {
	step, lasting := v.step, context.WithoutCancel(ctx)
	v.step = store.Step{}
	var err error
	if v.durable != nil {
		step, err = v.forKeeps(step)
	}
	if err == nil && v.refreshing && len(step.Results) > 0 {
		step, err = v.keepChanges(lasting, step)
	}
	if err == nil {
		err = v.site.Commit(lasting, step)
	}
	if err == nil {
		err = v.shareIfDue(lasting)
	}
	if err != nil {
		return err
	}
	return v.report(ctx)
}
