package client

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/url"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/packed"
	"github.com/hiddenweb-go/hiddenweb/internal/secret"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// A store keeps a copy of each page that came with validators, and a refresh asks for it only if it has changed.
// A 304 gives the caller the copy as if the site had sent it. The page is then read as any other, so it does
// not matter how it was read before, or whether that reading was whole.
//
// Each copy has a journal of its own. A store keeps the last of each journal, so a copy outlasts the runs that
// do not ask for its page.

// copies keeps the copies of a visit's pages, and uses those of earlier runs.
type copies struct {
	next    func(context.Context, Request) (*fetch.Response, error) // sends a request to the site
	cookies *cookies
	secrets secret.Keys
	durable store.DurableSite // nil if nothing is kept
	step    *store.Step

	areSought bool   // earlier runs may have left some, and the site's word on them can be trusted
	areKept   bool   // of every page, and not only of answers and data
	search    string // that the session holds, on which a page such as "?page=2" may depend
	seen      packed.Map[version]
}

// version tells two answers to one request apart, by checksums.
type version struct {
	validators, body uint32
	isAmbiguous      bool // the site has given the same validators for different pages
}

// SeekCopies has the client send the validators that earlier runs have kept.
func (c *copies) SeekCopies() { c.areSought = true }

func (c *copies) stopSeekingCopies() { c.areSought = false }

// NoteSearch keeps the copies of the pages that follow apart from those of other queries.
func (c *copies) NoteSearch(q formmodel.Query) {
	c.search = c.secrets.Hide(url.Values(q).Encode())
}

// KeepCopies has the client keep copies of all pages, and not only of answers and data, until stop is called.
func (c *copies) KeepCopies() (stop func()) {
	before := c.areKept
	c.areKept = true
	return func() { c.areKept = before }
}

// mayCopy reports whether a request is one for a whole page, which a later run would make again.
func (c *copies) mayCopy(r Request) bool {
	isPage := r.Method == http.MethodGet && r.Purpose != Asset && r.Purpose != Sitemap
	isWhole := r.Download == nil && r.FirstBytes == 0
	if c.durable == nil || !isPage || !isWhole {
		return false
	}
	return !hasTokenHeader(r.Header) && !c.cookies.HoldsToken(r.Request, &formmodel.Form{})
}

// sendUnlessSame sends a request, and returns the stored copy in place of a page that has not changed.
func (c *copies) sendUnlessSame(ctx context.Context, r Request) (*fetch.Response, error) {
	if !c.mayCopy(r) {
		return c.next(ctx, r)
	}
	key := sha256.Sum256(fmt.Append(nil, c.secrets.Hide(r.URL), r.Header, c.search))
	journal := fmt.Sprintf("copy %x", key[:16])
	kept, err := c.lastCopy(ctx, journal)
	if err != nil {
		return nil, fatal{err}
	}
	conditional := r
	if kept != nil {
		conditional.validators = func(url string) fetch.Validators { return kept.validatorsAt(c.secrets.Hide(url)) }
	}
	resp, err := c.next(ctx, conditional)
	if err == nil && kept != nil && resp.Status == http.StatusNotModified {
		if kept.isConfirmedBy(resp.Header) && conditional.validators(resp.URL) == kept.Validators {
			return kept.inPlaceOf(resp), nil
		}
		c.stopSeekingCopies() // or each page might cost two requests
		resp, err = c.next(ctx, r)
	}
	if err == nil && c.isWorthKeeping(r, resp) {
		c.keepCopy(journal, binary.BigEndian.Uint64(key[:]), resp)
	}
	return resp, err
}

// isWorthKeeping holds for answers and data, which every refresh asks for again. Other pages are mostly read once.
func (c *copies) isWorthKeeping(r Request, resp *fetch.Response) bool {
	return c.areKept || r.Purpose == Search || !MayBeHTML(resp)
}

// lastCopy is nil if there is none to use.
func (c *copies) lastCopy(ctx context.Context, journal string) (kept *pageCopy, _ error) {
	if !c.areSought {
		return kept, nil
	}
	for entry, err := range c.durable.LastJournal(ctx, journal) {
		if err != nil {
			return nil, err
		}
		kept = unpackCopy(entry.Text)
	}
	return kept, nil
}

// keepCopy adds a page to the step, if it has validators and may be stored.
func (c *copies) keepCopy(journal string, key uint64, resp *fetch.Response) {
	validators := validatorsOf(resp.Header)
	if resp.Status != http.StatusOK || len(resp.Body) == 0 || validators == (fetch.Validators{}) {
		return
	}
	now := version{validators: crc32.ChecksumIEEE(fmt.Append(nil, validators)), body: crc32.ChecksumIEEE(resp.Body)}
	before, wasSeen := c.seen.Lookup(key)
	if before == now || before.isAmbiguous {
		return
	}
	// What "?page=2" shows may depend on the session's search, while its date is that of the whole register.
	now.isAmbiguous = wasSeen && before.validators == now.validators
	c.seen.Set(key, now)
	entry := store.Entry{Form: journal, Key: "page"} // without a text, it only replaces an older copy
	if !now.isAmbiguous && c.mayStore(resp) {
		entry.Text = newCopy(c.secrets.Hide(resp.URL), validators, resp).pack()
	}
	c.step.Journal = append(c.step.Journal, entry)
}
