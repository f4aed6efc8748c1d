// Package hiddenweb gets the records out of sites that show them only through a search form.
//
// Give an [Engine] a site's home page. It finds the forms, tells search from login, decides what to
// ask, reads the answers and hands each record to a [Handler] once:
//
//	engine, err := hiddenweb.New(hiddenweb.Config{})
//	if err != nil {
//		return err
//	}
//	job := hiddenweb.Job{Seeds: []string{"https://library.example/"}}
//	summary, err := engine.Crawl(ctx, job, func(_ context.Context, r *hiddenweb.Result) error {
//		fmt.Println(r.Title, r.URL, r.Fields)
//		return nil
//	})
//
// The [Summary] says whether those were all of the site's records. [Engine.Crawl] asks for everything. With
// a [Store], [Job.Refresh] and [Job.Incremental] ask for what has changed since. [Engine.Open] gives a
// search that stays open, for looking up single records.
//
// Four small interfaces divide the work: [Crawler], [FormClassifier], [ValueSource] and
// [ResponseJudge]. Each has a working default, and [Config] replaces any of them, or the fetcher.
package hiddenweb

import (
	"context"
	"fmt"
	"iter"
	"log/slog"
	"net/http"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

// Crawler runs a job. [*Engine] is the default; wrap it to make a crawler for your own domain.
//
// A page or site that fails is a [Problem] in the summary, and a spent budget is a [Stop]; neither
// is an error. The summary holds even when there is an error.
type Crawler interface {
	Crawl(context.Context, Job, Handler) (Summary, error)
}

// FormClassifier tells what a form is for. The default is [formmodel.Classifier]. Whatever it says,
// a form is submitted only if [formmodel.Form.Refusal] has no objection.
//
// It is called for several sites at a time. An error ends the crawl.
type FormClassifier interface {
	Classify(context.Context, *formmodel.Form) (formmodel.Class, error)
}

// ValueSource offers values for a form's field, best first. Only as many are drawn as are needed.
// The default is the job's [*matcher.Table]. A source may also be a [ValueLearner] or a
// [ValueAssigner].
//
// It is called for several sites at a time. An error ends the crawl.
type ValueSource interface {
	Values(context.Context, *formmodel.Form, *formmodel.Field) iter.Seq2[matcher.Value, error]
}

// ResponseJudge reads the answer to a query. The default is [response.Judge]. If the job's recipe has a
// key, that gives the records their IDs. Otherwise a record that has no ID gets one from [response.Identify].
// A judge may also be a [DetailReader]. To change what another judge finds, use [WrapJudge].
//
// It is called for several sites at a time. An error ends the crawl; for a page that makes no
// sense, return the verdict [response.Error].
type ResponseJudge interface {
	Judge(context.Context, *response.Exchange) (response.Judgement, error)
}

// Handler receives each record. Calls for one job never overlap, and the crawl waits for them.
// Nil acknowledges the record; an error ends the crawl. The next run on the same store offers that record
// first. If it is refused again, a job with Refresh reads the site anew and offers it once more.
type Handler func(context.Context, *Result) error

// Config is how an [Engine] works. The zero value is every default.
type Config struct {
	// Fetcher sends single requests; the engine does redirects, cookies, retries and time limits.
	// The default refuses private addresses. Your own is trusted with every address, so to keep that
	// guard, wrap [NewFetcher].
	//
	// One with the method ReplayTime() time.Time is a recording, as from adapter/warc. The engine takes
	// its clock, never pauses, and works on one site at a time.
	Fetcher http.RoundTripper
	// AllowPrivate lets the default fetcher dial loopback, private and link-local addresses.
	AllowPrivate bool
	// Jar holds cookies, such as those of your own signed-in session. By default each site of each
	// job starts with an empty one.
	Jar http.CookieJar
	// Prepare, if set, is called before the first request to each seed's site, to sign in with your
	// own account or set cookies. It is called again when the site then asks for a login, and the
	// crawl goes on from there; if it asks even so, the form is blocked. A refresh also calls it again
	// before it believes that many records are gone.
	//
	// It is called for several sites at a time. An error ends the crawl.
	Prepare func(context.Context, *Visit) error
	// WorkerHeader gives [Engine.Work] the values of [Job.Header], which no store holds. A job gets only
	// those that it has itself, so this may hold several jobs' values under one name.
	WorkerHeader http.Header

	Classifier FormClassifier
	Values     ValueSource // asked before the job's table
	Judge      ResponseJudge
	Strategy   probe.Strategy  // the default is [probe.Adaptive]
	Ranker     frontier.Ranker // by default, each job has a [frontier.NewAdaptive] for its topic

	// Allow, if set, must agree to each URL that is in a job's scope. It is called for several sites
	// at a time.
	Allow func(url string) bool

	// Store keeps jobs and their records, so that the same Job carries on where it stopped. By
	// default a job's state is in memory, and ends with it.
	Store *Store
	// Browser runs the scripts of pages that need them. By default none are run.
	Browser *Browser
	// Files, if set, receives the documents that records link to, as in Files: hiddenweb.Folder("files").
	// The records list them. Those on a record's own page need [Job.Details]. To a store, a job with
	// documents is another job than the same without.
	Files FileStore

	// UserAgent names your crawler, as in "carbot/1.0 (+https://example.com/bot)". The library's
	// own name is added to it.
	UserAgent string
	// Robots replaces robots.txt, for sites that you own.
	Robots robots.Policy
	// Delay is the least gap between requests to a host: one second by default, or [NoDelay]. A
	// longer Crawl-delay or Retry-After still holds.
	Delay time.Duration
	// Concurrency is how many sites a job works on at once. The default is 8.
	Concurrency int
	Limits      Limits

	// Logger is silent by default.
	Logger *slog.Logger
	// Progress is called after each page of every job. For one job, its calls overlap neither each
	// other nor the handler's; keep them quick.
	Progress func(Progress)
	// Trace is told why the crawl does what it does.
	Trace Trace
}

// Store is where jobs are kept. Open one with a package under adapter/, read it with package archive,
// and call its one method, Close, when you are done.
//
// With a store, a handler gets each record at least once: if the process dies before the
// acknowledgement is committed, the record comes again, with the same ID.
type Store = store.Handle

// Browser runs pages' scripts. Get one from adapter/browser, and call its one method, Close, when
// you are done. Every request that it makes goes through [Config.Fetcher], under the same rules as
// any other.
type Browser = render.Handle

// NoDelay is the [Config.Delay] that leaves no gap between requests.
const NoDelay time.Duration = -1

// Limits bound what one page may cost. A page that passes one is a [Problem].
type Limits struct {
	Timeout   time.Duration // for one request, body included; the default is a minute
	PageBytes int64         // of one body, unpacked; the default is 16 MiB
	// FileBytes is the limit on one document for [Config.Files]; the default is 1 GiB. A document may take
	// longer than Timeout, if 256 KiB of it come within each.
	FileBytes int64
}

// Job is what to crawl. Only Seeds is required.
//
// To a [Store], jobs are the same if they differ only in MaxRequests, Refresh, Incremental, Recheck,
// Restart, Progress and what their tables have learned.
type Job struct {
	// Name keeps the job apart from equal ones in a store, such as another tenant's. Without it, only
	// Header and the seeds' logins tell them apart, so a stored job with [Config.Jar] or [Config.Prepare]
	// must have one. Jobs with different settings may share a name.
	Name string
	// Seeds are the URLs to start from, such as home pages. A user name and password in one go to
	// its origin alone, and are in no result or summary. Nor is a key in its query, such as "?api_key=":
	// "_secret1_" stands in for that. Only a cluster's store has them, for its workers, while the job runs.
	Seeds []string
	// Header is sent to the origins of the seeds and of the recipe's page and request, and never after a
	// redirect to another. It is written nowhere, so a cluster's workers need [Config.WorkerHeader]. To a
	// store, an unnamed job with another header is another job: give a Name to one whose token changes.
	Header http.Header `json:"-"`
	// Recipe is what is known about one form. With it nothing is explored, and Seeds are optional: they
	// must be on its site, and are explored from if a learned way to the form has stopped working.
	// If its page is relative, each seed is a job of its own, with its own budget. One that fails does not stop
	// the others, and the summary and the error are of them all.
	Recipe *recipe.Recipe `json:",omitempty"`
	// Table holds the labels and values that matter to you. With one, only forms that suit it are
	// submitted, and it learns from them. If a seed's site has none, its forms that are too small to
	// show a topic are, such as a lone keyword box. Records' fields take the table's names.
	Table *matcher.Table
	// Topic is some words for what the job is about. With the table's, they rank links and sites.
	Topic string
	// Scope is how far from the seeds to go. The default is [ScopeSite].
	Scope Scope
	// SearchURL is a search engine to ask for pages that mention good sites, when [ScopeWeb] runs
	// short of sites. "{query}" in it is replaced, as in "https://search.example/?q={query}".
	SearchURL string

	// AllowPOST lets search forms be submitted by POST too.
	AllowPOST bool
	// AcceptTerms accepts, on your behalf, the terms or disclaimer that a site puts before its search.
	// It never covers a login, a CAPTCHA or a statement about who you are.
	AcceptTerms bool
	// Details reads each record's own page into it, for one more request a record.
	Details bool

	// Refresh runs a job that its store has finished again, from the forms and queries that it
	// found. The handler gets only the records that have a [Change].
	Refresh bool
	// Incremental is Refresh at a cost that follows what has changed. It compares the site's counts with the stored
	// ones, and reads a record's details and documents only if its row is new, has changed or is due for a recheck.
	// Its summary is "estimated" at best. On a job that has not finished, it is a plain crawl.
	Incremental bool `json:",omitzero"`
	// Recheck is the longest that an incremental job lets a record go without being read again, which is
	// how it finds an edit that no count shows. The default is 30 days.
	Recheck time.Duration `json:",omitzero"`
	// Restart deletes what the store has of this job, and runs it from nothing.
	Restart bool

	// MaxRequests is the job's budget. Every request counts, robots.txt and redirects too. The
	// default is 100,000. With a store, a job that has spent it gets a new one when it is run again.
	MaxRequests int
	// FormRequests is the most that one form may use of it. By default there is no such limit.
	FormRequests int
	// Coverage, from 0 to 1, is the estimated share of a form's records at which to leave it. By
	// default the crawl goes on while queries pay.
	Coverage float64
	// SitePages is how many pages to explore on each site in search of forms. By default exploring
	// stops after a run of fruitless pages.
	SitePages int

	// Progress is like [Config.Progress], for this job alone.
	Progress func(Progress) `json:"-"`
}

// Result is a record and where it came from. The handler may keep it. As JSON, it is the line that
// the command prints.
type Result struct {
	response.Record
	Site   string          `json:"site"`             // the registrable domain, or IP address
	Form   string          `json:"form"`             // the ID of the Form that gave it
	Query  formmodel.Query `json:"query"`            // the first query that found it
	Change Change          `json:"change,omitempty"` // in a refresh; otherwise empty
	Source Source          `json:"source,omitzero"`  // zero for a record from a store that is older than sources
}

// Source is the answer in which a record was found: its URL, cut short of any token or session ID;
// its Page, from 1; and when it was FetchedAt, in UTC and to the second. To a refresh, another source is no change.
type Source = store.Source

// Change is what a refresh found of a record.
type Change = store.Change

// The changes.
const (
	Added   Change = store.New
	Changed Change = store.Changed
	Gone    Change = store.Gone // every query that had found it was asked again; the result is as it was
)

// New returns an engine, or says what is wrong with the configuration.
func New(config Config) (*Engine, error) {
	if err := config.check(); err != nil {
		return nil, fmt.Errorf("hiddenweb: %w", err)
	}
	return newEngine(config, nil, fetch.New), nil
}

// NewFetcher returns a fetcher like the default one, for you to wrap. Unless allowPrivate is true,
// it refuses to dial loopback, private and link-local addresses, whatever name leads to them. Its
// idle connections are yours to close.
func NewFetcher(allowPrivate bool) *http.Transport { return fetch.NewTransport(allowPrivate) }
