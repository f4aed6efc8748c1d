package documents

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/response"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

var (
	errStandIn = errors.New("a page came in place of the document")
	errLogin   = errors.New("a page that asks for a login, or bars the way, came in place of the document")
	errEmpty   = errors.New("the document is empty")
	errNoIndex = errors.New("it says noindex, so the document was left out")
)

// maxNotice is the most text, in bytes, of a page that is compared with others by its text alone.
const maxNotice = 1500

// download is the work on one link.
type download struct {
	fetcher *Fetcher
	link    response.Link
	key     digest
	end     func() // lets other sites' fetchers at the address

	entry  *entry // the ledger's, or nil if the address has never given a file
	isKept bool   // the store still has the entry's file

	// What the request has shown:
	namedFile bool            // an answer's header or first bytes were those of a document
	saved     *entry          // the document, if it came whole
	page      *fetch.Response // what came, if it was no document
	cause     error           // why there is no file, unless an ordinary page came
}

// begin looks a link up in the ledger, and has its address to itself until the download's end.
func (f *Fetcher) begin(ctx context.Context, link response.Link) (_ *download, err error) {
	d := &download{fetcher: f, link: link, key: f.keyOf(link.URL)}
	if d.entry, d.end, err = f.job.Ledger.open(ctx, d.key); err != nil {
		return nil, err
	}
	if d.isKept = d.entry != nil; d.isKept {
		if store, ok := f.job.Store.(checker); ok {
			d.isKept = store.Has(ctx, d.entry.File)
		}
	}
	return d, nil
}

func (f *Fetcher) keyOf(url string) digest { return digestOf(f.site.Public(url)) }

// isCurrent reports whether this run has fetched the document already.
func (d *download) isCurrent() bool { return d.isKept && d.entry.Run == d.fetcher.site.Run }

// file is the latest that the address has given, or nil.
func (d *download) file() *response.File {
	if d.entry == nil {
		return nil
	}
	file := d.entry.File
	file.URL = d.link.URL
	return &file
}

// withoutBody is an answer that stands for the file.
func (d *download) withoutBody() *fetch.Response {
	return &fetch.Response{URL: d.link.URL, Status: http.StatusOK, Header: http.Header{"Content-Type": {unknownType}}}
}

// fetch asks for the link, and notes what came of it. An error ends the visit.
func (d *download) fetch(ctx context.Context, request client.Request) (outcome, error) {
	f := d.fetcher
	request.Download = &fetch.Download{
		MaxBytes: f.job.MaxBytes, Conditions: d.conditions, Wants: d.wants,
		Take: func(head *fetch.Response, body io.Reader) error { return d.take(ctx, head, body) },
	}
	resp, err := f.site.Read(ctx, request)
	if end := client.EndsVisit(ctx, err); end != nil {
		return failed, end
	}
	came := d.judge(ctx, resp, err)
	f.kinds.count(d.link, came)
	if came == gotFile {
		d.entry, d.saved.Run = d.saved, f.site.Run
		return came, f.job.Ledger.keep(context.WithoutCancel(ctx), d.key, d.entry)
	}
	f.fileless[d.key] = came
	if came == lostFile || came == failed && f.kinds.expectsFile(d.link) {
		f.site.Client.Problem(ctx, d.link.URL, d.cause)
	}
	return came, nil
}

// judge tells what the request's result means.
func (d *download) judge(ctx context.Context, resp *fetch.Response, err error) outcome {
	status, _ := errors.AsType[client.StatusError](err)
	switch {
	case status == http.StatusNotModified && d.isKept:
		d.saved = d.entry
		return gotFile
	case err != nil:
		d.cause = err
	case resp.Streamed:
		return gotFile
	case d.cause == nil:
		if d.page = resp; !d.fetcher.kinds.leadsToPages(d.link) { // otherwise it is not worth a close look
			d.cause = d.fetcher.objectionTo(ctx, resp)
		}
	}
	switch {
	case d.entry != nil, d.namedFile:
		if d.cause == nil {
			d.cause = errStandIn
		}
		return lostFile
	case d.cause != nil:
		return failed
	}
	return gotPage
}

// conditions ask for the document only if it has changed. They go only to the address that served it,
// since a link that now redirects elsewhere may lead to an older file, or to one with the same ETag.
func (d *download) conditions(url string) http.Header {
	header := http.Header{}
	if !d.isKept || d.fetcher.keyOf(url).String() != d.entry.ServedAt {
		return header
	}
	if d.entry.ETag != "" {
		header.Set("If-None-Match", d.entry.ETag)
	}
	if d.entry.LastModified != "" {
		header.Set("If-Modified-Since", d.entry.LastModified)
	}
	return header
}

func (d *download) wants(head *fetch.Response) bool {
	a := readHead(head)
	d.namedFile, d.cause = a.isDocument() || a.claimsDocument(), nil
	switch {
	case !a.isDocument():
		return false
	case len(head.Body) == 0:
		d.cause = errEmpty
	case robots.PageDirectives(head.Header, nil, d.fetcher.job.UserAgent).NoIndex:
		d.cause = errNoIndex
	}
	return d.cause == nil
}

// take gives the store a body, and hashes it on the way.
func (d *download) take(ctx context.Context, head *fetch.Response, body io.Reader) error {
	f, a := d.fetcher, readHead(head)
	file := response.File{URL: f.site.Public(d.link.URL), Name: a.name, Type: a.mediaType()}
	hash, length := sha256.New(), new(byteCount)
	body = io.TeeReader(body, io.MultiWriter(hash, length))
	path, err := f.job.Store.Put(ctx, file, body)
	if err != nil {
		return client.Fatal(fmt.Errorf("save the document at %s: %w", file.URL, err))
	}
	if _, err := io.Copy(io.Discard, body); err != nil { // a store need not read it all
		return err
	}
	// The ledger has no address, since that may hold a token.
	file.URL, file.Path, file.Bytes, file.SHA256 = "", path, int64(*length), hex.EncodeToString(hash.Sum(nil))
	d.saved = &entry{File: file, ServedAt: f.keyOf(head.URL).String(), ETag: head.Header.Get("ETag"), LastModified: head.Header.Get("Last-Modified")}
	return nil
}

type byteCount int64

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}

// objectionTo returns nil for an ordinary page, and otherwise why it seems to stand in for something else.
func (f *Fetcher) objectionTo(ctx context.Context, resp *fetch.Response) error {
	if resp.Status == http.StatusPartialContent {
		return client.StatusError(resp.Status)
	}
	if !client.MayBeHTML(resp) {
		return nil
	}
	// A notice such as "Your session has ended" is known in any language by coming for several addresses.
	page := f.site.Client.Scan(resp)
	said := digestOf(page.Title + page.Text) // its markup may differ by a token
	if len(page.Text) > maxNotice {
		said = digestOf(string(resp.Body)) // the text is only the page's start, and may all be a menu
	}
	if isBarrier, known := f.pages[said]; known {
		if isBarrier {
			return errLogin
		}
		return errStandIn
	}
	isBarrier := f.site.Client.BarsTheWay(ctx, resp)
	if f.pages[said] = isBarrier; isBarrier {
		return errLogin
	}
	return nil
}
