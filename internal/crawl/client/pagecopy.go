package client

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
)

// pageCopy is a page as the site sent it.
type pageCopy struct {
	fetch.Validators
	ServedAt string // a digest of its address, after redirects
	Header   http.Header
	body     []byte
}

func newCopy(address string, validators fetch.Validators, resp *fetch.Response) *pageCopy {
	header := resp.Header.Clone()
	header.Del("Set-Cookie")
	return &pageCopy{Validators: validators, ServedAt: digestOf(address), Header: header, body: resp.Body}
}

func digestOf(address string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(address))) }

// validatorsOf leaves out a date that could stay the same for another page: one of the very second in
// which the page was sent, or one of a page that differs between visitors.
func validatorsOf(header http.Header) fetch.Validators {
	v := fetch.Validators{ETag: header.Get("ETag")}
	modified, err := http.ParseTime(header.Get("Last-Modified"))
	if err != nil {
		return v
	}
	sent, err := http.ParseTime(header.Get("Date"))
	isSettled := err != nil || sent.Sub(modified) >= time.Second
	vary := strings.ToLower(strings.Join(header.Values("Vary"), ","))
	if isSettled && !strings.Contains(vary, "cookie") && !strings.Contains(vary, "*") {
		v.LastModified = header.Get("Last-Modified")
	}
	return v
}

// validatorsAt has none for another address, since a link may now redirect to an older page.
func (p *pageCopy) validatorsAt(address string) fetch.Validators {
	if digestOf(address) != p.ServedAt {
		return fetch.Validators{}
	}
	return p.Validators
}

// pagingHeader matches the headers that tell of the rest of an answer, which may change while a page does not.
var pagingHeader = regexp.MustCompile(`(?i)^link$|^content-range$|total|count|next|cursor|pagina`)

// isConfirmedBy reports whether a 304 is about this copy, and says all that a whole answer would.
func (p *pageCopy) isConfirmedBy(header http.Header) bool {
	for name := range p.Header {
		if header[name] == nil && pagingHeader.MatchString(name) {
			return false
		}
	}
	if tag := header.Get("ETag"); tag != "" && p.ETag != "" {
		return true // the site has compared the tags, and a proxy may have respelled this one
	}
	// A page that is older than the copy is "not modified since" too, as the real one is after a notice of maintenance.
	date := header.Get("Last-Modified")
	return date == "" || date == p.Header.Get("Last-Modified")
}

// inPlaceOf is the answer that a 304 stands for.
func (p *pageCopy) inPlaceOf(notModified *fetch.Response) *fetch.Response {
	whole, fresh := *notModified, notModified.Header.Clone()
	for _, name := range []string{"Content-Type", "Content-Length", "Content-Encoding"} {
		fresh.Del(name)
	}
	whole.Status, whole.Header, whole.Body = http.StatusOK, p.Header, p.body
	maps.Copy(whole.Header, fresh)
	return &whole
}

var compressors = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

// pack gives a line of JSON and then the body, compressed. Nothing here can fail, since it all goes to memory.
func (p *pageCopy) pack() string {
	w := compressors.Get().(*gzip.Writer)
	defer compressors.Put(w)
	var packed bytes.Buffer
	w.Reset(&packed)
	_ = json.NewEncoder(w).Encode(p)
	_, _ = w.Write(p.body)
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// unpackCopy returns nil for a text that is empty or damaged. That only costs a whole page.
func unpackCopy(text string) *pageCopy {
	r, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text)))
	if err != nil {
		return nil
	}
	all, err := io.ReadAll(r)
	head, body, _ := bytes.Cut(all, []byte("\n"))
	p := &pageCopy{body: body}
	if err != nil || json.Unmarshal(head, p) != nil {
		return nil
	}
	return p
}
