package archive

import (
	"context"
	"errors"
	"iter"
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
	return a.matches(ctx, store.Search{Filter: filter.stored()})
}

// recordSeq is records that can be read more than once.
type recordSeq = iter.Seq2[*hiddenweb.Result, error]

func (a *Archive) matches(ctx context.Context, search store.Search) recordSeq {
	return func(yield func(*hiddenweb.Result, error) bool) {
		if a.reader == nil {
			yield(nil, errNoStore)
			return
		}
		for record, err := range a.reader.Matches(ctx, search) {
			if !yield((*hiddenweb.Result)(record), err) {
				return
			}
		}
	}
}
