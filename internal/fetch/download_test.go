package fetch

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// trickle is a site whose every body comes in parts, each after a pause.
type trickle struct {
	parts, size int
	pause       time.Duration
}

func (s trickle) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Path == "/robots.txt" {
		return &http.Response{StatusCode: http.StatusNotFound}, nil
	}
	body, w := io.Pipe()
	go func() {
		for range s.parts {
			if _, err := io.WriteString(w, strings.Repeat("x", s.size)); err != nil {
				return
			}
			select {
			case <-time.After(s.pause):
			case <-r.Context().Done():
				return
			}
		}
		_ = w.Close()
	}()
	return &http.Response{StatusCode: http.StatusOK, Body: body}, nil
}

func TestADownloadMayBeLongButNotStall(t *testing.T) {
	for name, c := range map[string]struct {
		site  trickle
		store time.Duration // that it takes before it reads
		want  error
	}{
		"long and steady": {site: trickle{10, bytesPerTimeout, 40 * time.Second}},
		"a slow store":    {site: trickle{2, 1000, 0}, store: time.Hour},
		"a stall":         {site: trickle{2, bytesPerTimeout, 2 * time.Minute}, want: errSlowBody},
		"drop by drop":    {site: trickle{100, 1000, 10 * time.Second}, want: errSlowBody},
	} {
		synctest.Test(t, func(t *testing.T) {
			var read int64
			_, err := newClient(c.site).Do(t.Context(), Request{Request: formmodel.Request{URL: "http://a.test/"}, Download: &Download{
				MaxBytes:   1 << 30,
				Conditions: func(string) http.Header { return nil },
				Wants:      func(*Response) bool { return true },
				Take: func(_ *Response, body io.Reader) error {
					time.Sleep(c.store)
					read, _ = io.Copy(io.Discard, body) // the try must fail without being told
					return nil
				},
			}})
			if !errors.Is(err, c.want) || err == nil && read != int64(c.site.parts*c.site.size) {
				t.Errorf("%s: %d bytes and the error %v, want %v", name, read, err, c.want)
			}
		})
	}
}
