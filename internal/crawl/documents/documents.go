// Package documents fetches the files that records link to, one record at a time:
//
//	fetcher := documents.New(job, site)
//	fetcher.See(page, len(records)) // each page that the links come from
//	files, err := fetcher.ForRecord(ctx, record, page.URL, storedFiles)
//	...
//	missing := fetcher.Missing()
//
// Only the site's answer shows whether a link leads to a document (answers.go). So each kind of link is
// tried, and is left once it has proved to lead to pages (kinds.go). A link that may act is never tried
// (links.go). What has been fetched is in a ledger, so that it is fetched once (ledger.go).
package documents

import (
	"context"
	"io"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Store takes the documents. It is the root package's FileStore.
type Store interface {
	Put(ctx context.Context, file response.File, body io.Reader) (path string, err error)
}

// checker is a [Store] that can tell whether it still has a file.
type checker interface {
	Has(context.Context, response.File) bool
}

// Job is what all of a job's fetchers share.
type Job struct {
	Store     Store
	Ledger    *Ledger
	MaxBytes  int64 // of one document
	UserAgent string
	Within    func(url string) bool // the job's scope
}

// Site is a fetcher's way to one site.
type Site struct {
	Client *client.Client
	// Read is the client's Read, or a function around it.
	Read func(context.Context, client.Request) (*fetch.Response, error)
	// Public returns an address without its session and the job's keys, as a store has it.
	Public func(url string) string
	// Run counts the job's refreshes. A document is asked for once in each run.
	Run int
}

// Fetcher gets the documents of one search's records. It is not safe for concurrent use.
type Fetcher struct {
	job   Job
	site  Site
	kinds *kinds

	suspects map[string]suspicion // by address, the links of the latest pages that may act
	fileless map[digest]outcome   // the addresses that have given no file, and are not asked again
	pages    map[digest]bool      // what the pages that came have said
}

// New returns a fetcher that knows nothing of the site's links yet.
func New(job Job, site Site) *Fetcher {
	return &Fetcher{
		job: job, site: site, kinds: newKinds(),
		suspects: map[string]suspicion{}, fileless: map[digest]outcome{}, pages: map[digest]bool{},
	}
}

// outcome is what came of a link.
type outcome uint8

const (
	gotFile    outcome = iota
	gotPage            // an ordinary one
	failed             // nothing shows whether there is a document behind it
	lostFile           // there is one, and it could not be had
	passedOver         // it was not asked, since its kind leads to pages
	withheld           // it was not asked, since it may act or is out of scope
)

// ForRecord fetches the documents that a record links to. referer is the page that listed it, and stored
// are the files that it had in the last run. If a link that may lead to one of those fails, they are kept.
//
// A document that cannot be had is no error, and counts in [Fetcher.Missing]. An error ends the visit.
func (f *Fetcher) ForRecord(ctx context.Context, record response.Record, referer string, stored []response.File) ([]response.File, error) {
	var files []response.File
	isWhole := true
	for _, link := range linksOf(record, referer) {
		file, came, err := f.follow(ctx, link, referer)
		if err != nil {
			return nil, err
		}
		if file != nil {
			files = append(files, *file)
		}
		if f.mayHaveLost(link, came) {
			isWhole = false
		}
	}
	if !isWhole {
		files = store.WithStoredFiles(files, stored, f.site.Public)
	}
	return files, nil
}

// mayHaveLost reports whether a link may be that of a stored file, under a new address if it holds a token.
func (f *Fetcher) mayHaveLost(link response.Link, came outcome) bool {
	switch came {
	case gotFile:
		return false
	case lostFile:
		return true
	case failed:
		return f.kinds.expectsFile(link)
	default:
		return f.kinds.expectsFile(link) && f.kinds.hasGivenFiles(link)
	}
}

// follow returns a link's file, or nil. One that is lost in this run is returned as the last run had it.
func (f *Fetcher) follow(ctx context.Context, link response.Link, referer string) (*response.File, outcome, error) {
	if !f.mayAsk(link) {
		f.noteWithheld(link)
		return nil, withheld, nil
	}
	d, err := f.begin(ctx, link)
	if err != nil {
		return nil, failed, err
	}
	defer d.end()
	if came, settled := f.fileless[d.key]; settled {
		return d.file(), came, nil
	}
	switch {
	case d.isCurrent():
		return d.file(), gotFile, nil
	case d.entry == nil && !f.kinds.isWorthAsking(link):
		f.kinds.count(link, passedOver)
		return nil, passedOver, nil
	}
	came, err := d.fetch(ctx, client.Request{Request: client.Get(link.URL), Referer: referer})
	return d.file(), came, err
}

// ReadOwnPage is [Site.Read] for a record's own page or one of its tabs, which may turn out to be a document.
// That is then saved, so that it is not fetched a second time, and the answer has only its type.
func (f *Fetcher) ReadOwnPage(ctx context.Context, link response.Link, request client.Request) (*fetch.Response, error) {
	if request.Method != http.MethodGet { // its address does not tell one record's page from another's
		return f.readAndSee(ctx, request)
	}
	d, err := f.begin(ctx, link)
	if err != nil {
		return nil, client.Fatal(err)
	}
	defer d.end()
	if d.isCurrent() {
		return d.withoutBody(), nil
	}
	came, err := d.fetch(ctx, request)
	switch {
	case err != nil:
		return nil, client.Fatal(err)
	case came == gotFile, d.namedFile && d.page == nil:
		return d.withoutBody(), nil
	case d.page == nil:
		return nil, d.cause
	}
	f.See(d.page, 0)
	return d.page, nil
}

func (f *Fetcher) readAndSee(ctx context.Context, request client.Request) (*fetch.Response, error) {
	resp, err := f.site.Read(ctx, request)
	if err == nil {
		f.See(resp, 0)
	}
	return resp, err
}

// Missing counts the documents that the records so far are known to lack.
func (f *Fetcher) Missing() int { return f.kinds.missing() }

// Notes tell a person of the links that gave no file, and that may or may not have a document behind them.
func (f *Fetcher) Notes() []string { return f.kinds.notes() }

// State is what the fetcher has found out, as text for [Fetcher.Resume] or [Fetcher.Inherit].
func (f *Fetcher) State() string { return f.kinds.save() }

// Resume takes up the state of an earlier visit of the same run.
func (f *Fetcher) Resume(state string) error { return f.kinds.load(state) }

// Inherit takes from the last run's state which kinds of link lead to documents.
func (f *Fetcher) Inherit(state string) error {
	err := f.kinds.load(state)
	f.kinds.beginRun()
	return err
}
