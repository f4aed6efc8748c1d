package fetch

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hiddenweb-go/hiddenweb/robots"
)

func packed(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return b.String()
}

// withoutRobots is a client that sends only the requests that it is given.
func withoutRobots(transport http.RoundTripper) *Client {
	client := newClient(transport)
	client.opts.Robots = func(context.Context, string) (*robots.Rules, error) { return &robots.Rules{}, nil }
	return client
}

func TestBodiesOverHTTPS(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n"
	cases := map[string]struct {
		header, value, body string
		binary              bool
		want                string
		err                 error
	}{
		"gzip":          {"Content-Encoding", "gzip", packed("page"), false, "page", nil},
		"stray-newline": {"Content-Encoding", "gzip", packed("page") + "\r\n", false, "page", nil},
		"stray-comment": {"Content-Encoding", "gzip", packed("page") + "<!-- cached -->", false, "page", nil},
		"not-packed":    {"Content-Encoding", "gzip", "a plain page", false, "", gzip.ErrHeader},
		"empty":         {"Content-Encoding", "gzip", "", false, "", nil},
		"cut-gzip":      {"Content-Encoding", "gzip", packed("page")[:14], false, "", io.ErrUnexpectedEOF},
		"bomb":          {"Content-Encoding", "gzip", packed(strings.Repeat("a", 1<<19)), false, "", ErrTooLarge},
		"brotli":        {"Content-Encoding", "br", "page", false, "", errCoding},
		"no-coding":     {"Content-Encoding", "utf-8", "page", false, "page", nil},
		"cut":           {"Content-Length", "100", "page", false, "", io.ErrUnexpectedEOF},
		"image":         {"Content-Type", "image/png", png + strings.Repeat("a", 5000), false, "", nil},
		"wanted-image":  {"Content-Type", "image/png", png, true, png, nil},
		"mislabelled":   {"Content-Type", "application/octet-stream", "<html>", false, "<html>", nil},
	}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := cases[r.URL.Path[1:]]
		w.Header().Set(c.header, c.value)
		_, _ = io.WriteString(w, c.body)
	}))
	defer server.Close()
	client := withoutRobots(server.Client().Transport)
	for name, c := range cases {
		r := request("POST", server.URL+"/"+name) // a GET would wait and try again
		r.Binary = c.binary
		if resp, err := client.Do(t.Context(), r); !errors.Is(err, c.err) || err == nil && string(resp.Body) != c.want {
			t.Errorf("%s: got %+v, %v", name, resp, err)
		}
	}
}

func TestLargeBodiesComeWholeUpToTheLimit(t *testing.T) {
	const limit = 1 << 20
	for _, size := range []int{sniffBytes - 1, sniffBytes, sniffBytes + 1, limit, limit + 1} {
		page := strings.Repeat("0123456", limit)[:size]
		client := withoutRobots(transportFunc(func(*http.Request) (*http.Response, error) {
			return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(page))}, nil
		}))
		client.opts.MaxBytes = limit
		if resp, err := client.Do(t.Context(), request("GET", home)); errors.Is(err, ErrTooLarge) != (size > limit) || err == nil && string(resp.Body) != page {
			t.Errorf("%d bytes: %v", size, err)
		}
	}
}

// drip is an endless body that ignores the request's context, and seems to end once it is closed.
type drip struct {
	gap    time.Duration
	closed chan struct{}
}

func (d drip) Close() error { close(d.closed); return nil }

func (d drip) Read(p []byte) (int, error) {
	select {
	case <-time.After(d.gap):
		return copy(p, "a"), nil
	case <-d.closed:
		return 0, io.EOF
	}
}

func TestTimeLimits(t *testing.T) {
	dripping := func(gap time.Duration) transportFunc {
		return func(*http.Request) (*http.Response, error) {
			return &http.Response{StatusCode: http.StatusOK, Body: drip{gap, make(chan struct{})}}, nil
		}
	}
	silent := func(r *http.Request) (*http.Response, error) {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	for name, c := range map[string]struct {
		transport      transportFunc
		deadline, took time.Duration
		want           error
	}{
		"silent":            {silent, time.Hour, triesWhenTimeout * time.Minute, errNoAnswer},
		"slow drip":         {dripping(time.Second), time.Hour, time.Minute, errSlowBody},
		"endless":           {dripping(time.Microsecond), time.Hour, 0, ErrTooLarge},
		"given up, waiting": {silent, time.Second, time.Second, context.DeadlineExceeded},
		"given up, reading": {dripping(time.Hour), time.Second, time.Second, context.DeadlineExceeded},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), c.deadline)
			defer cancel()
			start := time.Now()
			_, err := withoutRobots(c.transport).Do(ctx, request("GET", home))
			if took := time.Since(start).Round(time.Second); !errors.Is(err, c.want) || took != c.took {
				t.Errorf("%s: got %v after %v", name, err, took)
			}
		})
	}
}

func TestReadAllWhateverIsExpected(t *testing.T) {
	page := strings.Repeat("0123456", 1000)
	for _, expected := range []int{-1, 0, 1, len(page) - 1, len(page), 2 * len(page)} {
		if got, err := readAll(strings.NewReader(page), int64(expected)); err != nil || string(got) != page {
			t.Errorf("expecting %d bytes: got %d, %v", expected, len(got), err)
		}
	}
}
