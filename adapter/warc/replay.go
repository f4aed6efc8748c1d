package warc

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/textproto"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/nlnwa/gowarc/v3"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/secret"
)

// Replayer is a fetcher that answers from a recording, and sends nothing. It is safe for concurrent
// use. It keeps its place in the recording, so open one for each crawl.
type Replayer struct {
	path     string
	disk     *os.File
	cutShort //nolint:unused // private.Of reaches it

	mu    sync.Mutex
	index *index
	now   time.Time
}

// cutShort says whether the file ends in the middle of a record. The command warns of that.
type cutShort = private.Part[bool] //nolint:unused // private.Of reaches it

// Replay opens a recording, and checks all of it. If the file ends in the middle of a record, as it
// may if its crawl was killed, the exchanges before that are replayed.
func Replay(path string) (*Replayer, error) {
	disk, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("replay: %w", err)
	}
	list := lister{index: newIndex()}
	_, torn, err := scanFile(disk, list.add)
	if err == nil && len(list.index.entries) == 0 {
		err = errors.New("it holds no request with its response after it, or was gzipped as a whole and not record by record")
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("replay %s: %w", path, err), disk.Close())
	}
	list.index.rewind()
	r := &Replayer{path: path, disk: disk, index: list.index, now: list.first}
	*private.Of(r) = torn
	return r, nil
}

// Close closes the file.
func (r *Replayer) Close() error { return r.disk.Close() }

// ReplayTime is when the exchange that was last replayed took place, or at first the recording's first.
func (r *Replayer) ReplayTime() time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.now
}

// RoundTrip answers a request as it was answered, or fails as it failed. For one that was not
// recorded, the error wraps [ErrNotRecorded].
func (r *Replayer) RoundTrip(req *http.Request) (*http.Response, error) {
	body, err := takeBody(req)
	if err = cmp.Or(err, req.Context().Err()); err != nil {
		return nil, err
	}
	without := func(keys secret.Keys) signature {
		return sign(method(req), publicURL(req, keys), req.Header.Get("Content-Type"), publicBody(req, body, keys))
	}
	e := r.take(without(keysOf(req)))
	if e == nil { // recordings of earlier releases have the seeds' keys
		e = r.take(without(nil))
	}
	if e == nil {
		return nil, fetch.Failure{Cause: ErrNotRecorded, Tries: 1} // the caller names the request
	}
	fetch.SetTime(req, e.at)
	resp, err := r.answer(req, e)
	if err != nil && !errors.As(err, new(fetch.Failure)) {
		err = fetch.Failure{Cause: fmt.Errorf("replay %s: the record at byte %d: %w", r.path, e.outcome, err), Tries: 1}
	}
	return resp, err
}

func (r *Replayer) take(s signature) *entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	e := r.index.take(s)
	if e != nil {
		r.now = e.at
	}
	return e
}

// read returns the record at an offset, and its block. The caller closes the record.
func (r *Replayer) read(offset int64) (gowarc.WarcRecord, *bufio.Reader, error) {
	record, _, _, err := newUnmarshaler().Unmarshal(bufio.NewReader(io.NewSectionReader(r.disk, offset, math.MaxInt64-offset)))
	if err != nil {
		return nil, nil, err
	}
	block, err := record.Block().RawBytes()
	if err != nil {
		return nil, nil, errors.Join(err, record.Close())
	}
	return record, bufio.NewReader(block), nil
}

func (r *Replayer) answer(req *http.Request, e *entry) (*http.Response, error) {
	shown, err := r.shownCookies(e.request)
	if err != nil {
		return nil, err
	}
	record, block, err := r.read(e.outcome)
	if err != nil {
		return nil, err
	}
	failure := failureOf(record)
	if record.Type() != gowarc.Response {
		return nil, cmp.Or(record.Close(), failure)
	}
	resp, err := http.ReadResponse(block, req)
	if err != nil {
		return nil, errors.Join(err, record.Close())
	}
	revealLocation(req, resp.Header)
	for _, cookie := range shown {
		resp.Header.Add("Set-Cookie", cookie)
	}
	resp.Body = &replayedBody{source: resp.Body, record: record, failure: failure}
	return resp, nil
}

// shownCookies sets again the cookies of a recorded request that [hideCookies] left in it.
func (r *Replayer) shownCookies(offset int64) (lines []string, _ error) {
	record, block, err := r.read(offset)
	if err != nil {
		return nil, err
	}
	_, header, err := readHead(block)
	for _, cookie := range fetch.SentCookies(header) {
		if shows(record.WarcHeader().Get(gowarc.WarcTargetURI), cookie.Value) {
			lines = append(lines, cookie.Name+"="+cookie.Value)
		}
	}
	return lines, errors.Join(err, record.Close())
}

// readHead reads a request up to its body. Unlike http.ReadRequest, it takes any address.
func readHead(block *bufio.Reader) (method string, _ http.Header, _ error) {
	text := textproto.NewReader(block)
	line, err := text.ReadLine()
	if err != nil {
		return "", nil, err
	}
	method, _, _ = strings.Cut(line, " ")
	header, err := text.ReadMIMEHeader()
	return method, http.Header(header), err
}

// failureOf is the error with which an exchange ended, or nil if it is whole.
func failureOf(outcome gowarc.WarcRecord) error {
	fields := outcome.WarcHeader()
	tries, _ := fields.GetInt(triesField) // 0 if there is none
	switch {
	case fields.Has(failureField):
		return fetch.Failure{Cause: errors.New(fields.Get(failureField)), Tries: min(tries, maxTries)}
	case fields.Has(gowarc.WarcTruncated):
		return fetch.Failure{Cause: fmt.Errorf("the rest of the body is %w", ErrNotRecorded), Tries: 1}
	}
	return nil
}

// maxTries bounds what a file may ask for.
const maxTries = 5

// replayedBody ends in an error where the recorded body is not whole. It may be closed during a read.
type replayedBody struct {
	mu      sync.Mutex
	source  io.Reader
	record  gowarc.WarcRecord // nil once closed
	failure error
}

func (b *replayedBody) Read(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.record == nil {
		return 0, http.ErrBodyReadAfterClose
	}
	n, err := b.source.Read(p)
	if err != nil {
		err = cmp.Or(b.failure, err)
	}
	return n, err
}

func (b *replayedBody) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	record := b.record
	if b.record = nil; record == nil {
		return nil
	}
	return record.Close()
}

// lister fills an index from a file's records. It pairs each request with the record after it.
type lister struct {
	index *index
	first time.Time

	// The request that waits for its outcome:
	id        string
	offset    int64
	signature signature
}

func (l *lister) add(record gowarc.WarcRecord, offset int64) error {
	fields := record.WarcHeader()
	if record.Type() == gowarc.Request {
		return l.addRequest(record, offset)
	}
	// A request that the crawl itself called off has no tries. A resumed crawl made it again.
	calledOff := fields.Has(failureField) && !fields.Has(triesField)
	outcome := record.Type() == gowarc.Response || fields.Has(failureField)
	if !outcome || calledOff || l.id == "" || fields.Get(gowarc.WarcConcurrentTo) != l.id {
		return nil
	}
	at, err := fields.GetTime(gowarc.WarcDate)
	if zone, err := time.ParseInLocation(zoneLayout, fields.Get(zoneField), time.UTC); err == nil {
		at = at.In(zone.Location())
	}
	if l.first.IsZero() {
		l.first = at
	}
	l.index.add(l.signature, entry{request: l.offset, outcome: offset, at: at})
	return err
}

func (l *lister) addRequest(record gowarc.WarcRecord, offset int64) error {
	raw, err := record.Block().RawBytes()
	if err != nil {
		return err
	}
	block, fields := bufio.NewReader(raw), record.WarcHeader()
	method, header, err := readHead(block)
	if err != nil {
		return err
	}
	body, err := io.ReadAll(block)
	l.id, l.offset = fields.Get(gowarc.WarcRecordID), offset
	l.signature = sign(method, fields.Get(gowarc.WarcTargetURI), header.Get("Content-Type"), body)
	return err
}
