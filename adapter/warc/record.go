package warc

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/nlnwa/gowarc/v3"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
)

// Config is how a [Recorder] reaches sites. The zero value is the engine's default fetcher.
type Config struct {
	// Fetcher sends the requests. The default refuses private addresses. Your own is trusted with every address.
	Fetcher http.RoundTripper
	// AllowPrivate lets the default fetcher dial loopback, private and link-local addresses.
	AllowPrivate bool
}

// Recorder is a fetcher that writes every exchange to a file, without cookies' values, passwords
// or authorisation. It is safe for concurrent use.
type Recorder struct {
	path    string
	file    *file
	fetcher http.RoundTripper
	own     *http.Transport // the fetcher, if it is the default
}

// Record opens a file to record in, gzipped if its name ends in ".gz". A file that exists is checked
// and appended to. Only one process at a time may record in a file.
func Record(path string, config Config) (*Recorder, error) {
	r := &Recorder{path: path, fetcher: config.Fetcher}
	if r.fetcher == nil {
		r.own = fetch.NewTransport(config.AllowPrivate)
		r.fetcher = r.own
	}
	var err error
	if r.file, err = openFile(path); err != nil {
		return nil, r.explain(err)
	}
	info := newDraft(gowarc.Warcinfo, gowarc.ApplicationWarcFields, time.Now())
	_, _ = info.WriteString("software: hiddenweb\r\nformat: WARC File Format 1.1\r\n") // so little stays in memory
	if r.file.write(info) != nil {
		return nil, r.Close()
	}
	return r, nil
}

// Close returns the error, if there was one, that kept an exchange out of the file. No request is
// sent after such an error.
func (r *Recorder) Close() error {
	if r.own != nil {
		r.own.CloseIdleConnections()
	}
	return r.explain(r.file.close())
}

func (r *Recorder) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("record in %s: %w", r.path, err)
}

// RoundTrip sends a request. The exchange is in the file once the response's body is closed, with
// as much of that as was read.
func (r *Recorder) RoundTrip(req *http.Request) (*http.Response, error) {
	req = fetch.Unconditional(req) // a 304 would mean nothing to a replay
	body, err := takeBody(req)
	if err = cmp.Or(err, r.explain(r.file.fail(nil))); err != nil {
		return nil, fetch.Failure{Cause: err, Tries: 1}
	}
	x := &exchange{file: r.file, req: req.Clone(req.Context()), body: body, at: time.Now()}
	if len(body) > 0 {
		x.req.Body = io.NopCloser(bytes.NewReader(body))
	}
	fetch.SetTime(req, x.at)
	resp, err := r.fetcher.RoundTrip(x.req)
	if err != nil || resp == nil {
		x.noAnswer(cmp.Or(err, errNoResponse))
		return nil, cmp.Or(err, errNoResponse)
	}
	resp.Body = x.answered(resp)
	return resp, nil
}

var errNoResponse = errors.New("the fetcher returned neither a response nor an error")

// takeBody reads and closes a request's body.
func takeBody(req *http.Request) ([]byte, error) {
	if req.Body == nil {
		return nil, nil
	}
	body, err := io.ReadAll(req.Body)
	return body, cmp.Or(err, req.Body.Close())
}

// exchange is a request on its way into the file.
type exchange struct {
	file *file
	req  *http.Request
	body []byte
	at   time.Time
}

func (x *exchange) draft(kind gowarc.RecordType, contentType string) draft {
	d := newDraft(kind, contentType, x.at)
	d.AddWarcHeader(gowarc.WarcTargetURI, publicURL(x.req, keysOf(x.req)))
	return d
}

// finish writes the request, and after it what came of it. The file keeps any error.
func (x *exchange) finish(outcome draft) {
	request := x.draft(gowarc.Request, "application/http;msgtype=request")
	outcome.AddWarcHeader(gowarc.WarcConcurrentTo, request.id)
	outcome.AddWarcHeader(zoneField, x.at.Format(zoneLayout))
	_, err := request.Write(publicRequest(x.req, x.body))
	_ = x.file.fail(err)
	_ = x.file.write(request, outcome)
}

func (x *exchange) noAnswer(err error) {
	note := x.draft(gowarc.Metadata, gowarc.ApplicationWarcFields)
	_, _ = note.WriteString("error: " + x.noteFailure(note, err, false) + "\r\n") // so little stays in memory
	x.finish(note)
}

// noteFailure adds what a replay needs to fail alike. A request that the crawl itself called off has
// no number of tries, since it says nothing of the site.
func (x *exchange) noteFailure(d draft, err error, answered bool) (text string) {
	text = "the crawl was interrupted"
	if failure, ok := fetch.AsFailure(x.req.Context(), err, answered); ok {
		text = strings.ReplaceAll(failure.Error(), x.req.URL.String(), publicURL(x.req, keysOf(x.req)))
		text = strings.Trim(strconv.QuoteToASCII(text), `"`) // to fit a header's line
		d.AddWarcHeaderInt(triesField, failure.Tries)
	}
	d.AddWarcHeader(failureField, cmp.Or(text, "the request failed"))
	return text
}

// answered returns the body that stands in for the response's.
func (x *exchange) answered(resp *http.Response) io.ReadCloser {
	b := &recordedBody{exchange: x, source: resp.Body, length: resp.ContentLength, draft: x.draft(gowarc.Response, "application/http;msgtype=response")}
	if b.source == nil {
		b.source = http.NoBody
	}
	b.ended = b.source == http.NoBody
	_, err := b.draft.Write(publicResponse(x.req, resp))
	_ = x.file.fail(err)
	return b
}

// recordedBody copies what is read into a response record. It may be closed during a read.
type recordedBody struct {
	*exchange
	source io.ReadCloser
	length int64 // as the response states it

	mu      sync.Mutex
	draft   draft
	read    int64
	ended   bool
	readErr error
	closed  bool
}

func (b *recordedBody) Read(p []byte) (int, error) {
	n, err := b.source.Read(p)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return n, err
	}
	if _, err := b.draft.Write(p[:n]); err != nil {
		_ = b.file.fail(err)
	}
	b.read += int64(n)
	if errors.Is(err, io.EOF) || b.length > 0 && b.read == b.length {
		b.ended = true
	} else if err != nil {
		b.readErr = err
	}
	return n, err
}

func (b *recordedBody) Close() error {
	b.keep()
	return b.source.Close()
}

func (b *recordedBody) keep() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return
	}
	b.closed = true
	switch err := cmp.Or(b.readErr, b.req.Context().Err()); {
	case b.ended:
	case err != nil:
		b.draft.AddWarcHeader(gowarc.WarcTruncated, "disconnect")
		b.noteFailure(b.draft, err, true)
	default: // the crawl had no use for the rest
		b.draft.AddWarcHeader(gowarc.WarcTruncated, "length")
	}
	b.finish(b.draft)
}
