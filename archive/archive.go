package archive

import (
	"context"
	"errors"
	"io"
	"iter"
	"net/http"
	"strings"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Archive reads all of a store's jobs, while they run too. It is safe for concurrent use.
type Archive struct {
	reader    store.Reader  // of the jobs that it sees
	backend   store.Backend // the whole store
	rewording               //nolint:unused // private.Of reaches it
}

// rewording, if it is set, is applied to the crawl's own messages in a report. The command puts its
// flags in place of the Go fields that they name.
type rewording = private.Part[*strings.Replacer] //nolint:unused // private.Of reaches it

// New returns the archive of an open store, which stays the caller's to close.
func New(s *hiddenweb.Store) *Archive {
	backend := store.Unwrap(s)
	return &Archive{reader: backend, backend: backend}
}

var errNoStore = errors.New("archive: the store is not open: get one from a package under adapter/")

// Filter narrows the records that are read. Its zero value leaves them all in.
type Filter struct {
	// Site is a record's Site: a registrable domain or an IP address. A host name or a URL stands
	// for the whole site that it is on.
	Site string
	// Fields are the names of fields that a record must have, and the values that those must
	// equal. Case, accents and spacing count in neither.
	Fields map[string]string
}

func (f Filter) stored() store.Filter {
	if url, ok := f.siteAddress(); ok {
		return store.Filter{Site: weburl.Site(url), Fields: f.Fields}
	}
	return store.Filter{Site: f.Site, Fields: f.Fields}
}

// siteAddress is Site as a URL.
func (f Filter) siteAddress() (url string, ok bool) {
	for _, address := range []string{f.Site, "http://" + f.Site} {
		if url, err := weburl.Resolve("", address); err == nil {
			return url, true
		}
	}
	return "", false
}

// Records streams the records in the order they were first stored. Each comes once, as the latest
// job to find it had it, and those that a refresh found gone are left out. An error ends the sequence.
func (a *Archive) Records(ctx context.Context, filter Filter) iter.Seq2[*hiddenweb.Result, error] {
	return readMatches(ctx, a.reader, store.Search{Filter: filter.stored()})
}

// Search returns the records that match a query, best first. To list by a filter alone, use
// [Archive.Records].
func (a *Archive) Search(ctx context.Context, query Query) ([]Hit, error) {
	return searcher{a.reader}.find(ctx, query)
}

// Structure returns the link graph of the pages that were explored on a site, as named in a
// record's Site. Depths count from where the crawl entered it. A redirect is no page and no click:
// links to it lead to its target. A failed guess at a URL is left out, unless a page links to it.
// Of several jobs' readings of a page, that of the job which ran last counts.
func (a *Archive) Structure(ctx context.Context, site string) (*Structure, error) {
	return readStructure(ctx, a.reader, site)
}

// WriteReport writes one self-contained HTML page about everything in the store: how many records it
// has and how complete they are, each form with what it yielded, a sample of records, the sites'
// structure, and problems. The page has no script and makes no request. Its size is bounded: of a
// huge crawl it shows the most productive forms and sites, and counts the rest.
func (a *Archive) WriteReport(ctx context.Context, w io.Writer) error {
	return a.reporter().write(ctx, w)
}

// Handler serves the page of [Archive.WriteReport], and the records: in a paged table that can be
// searched, narrowed and downloaded, and each on a page of its own. Each request shows the store as
// it then stands, so it can watch a running crawl. It reads only the URL's query, so it can be
// mounted at any path with nothing stripped.
//
// It shows every stored record to whoever can reach it: put your own access control in front.
func (a *Archive) Handler() http.Handler {
	return &handler{reporter: a.reporter(), records: recordPages{a.reader}, changes: changePages{a.reader}}
}

func (a *Archive) reporter() reporter { return reporter{reader: a.reader, rewording: *private.Of(a)} }
