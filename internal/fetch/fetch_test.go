package fetch

import (
	"compress/gzip"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

// site serves from memory, and notes when each request came.
type site struct {
	mu     sync.Mutex
	starts []time.Time
}

func (s *site) RoundTrip(r *http.Request) (*http.Response, error) {
	s.mu.Lock()
	s.starts = append(s.starts, time.Now())
	s.mu.Unlock()
	w := httptest.NewRecorder()
	switch {
	case r.Host == "down.test", r.URL.Path == "/busy":
		w.Header().Set("Retry-After", r.URL.RawQuery)
		w.WriteHeader(http.StatusServiceUnavailable)
	case r.URL.Path == "/robots.txt":
		fmt.Fprint(w, "User-agent: hiddenweb\nDisallow: /private\nCrawl-delay: 2")
	case r.URL.Path == "/to":
		http.Redirect(w, r, r.URL.RawQuery, http.StatusFound)
	case r.URL.Path == "/cookie" && len(r.Cookies()) == 0:
		w.Header().Set("Set-Cookie", "a=b")
		http.Redirect(w, r, "/cookie", http.StatusTemporaryRedirect)
	case r.URL.Path == "/refresh":
		fmt.Fprint(w, `<html><META HTTP-EQUIV="Refresh" content="0; URL='/end'">`)
	case r.URL.Path == "/gzip":
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		fmt.Fprint(packed, strings.Repeat("a", 1000*len(r.URL.RawQuery)))
		_ = packed.Close()
	default:
		fmt.Fprint(w, r.Method, " ", r.URL.RequestURI())
	}
	return w.Result(), nil
}

func newClient(transport http.RoundTripper) *Client {
	return New(Options{
		Transport: transport, UserAgent: "carbot/1.0 (+https://car.test) hiddenweb/0.1",
		Timeout: time.Minute, MaxBytes: 1000, Logger: slog.New(slog.DiscardHandler),
	})
}

func request(method, url string) Request {
	return Request{Request: formmodel.Request{Method: method, URL: url}, Jar: NewJar()}
}

func TestDo(t *testing.T) {
	for _, c := range []struct {
		method, url, body string
		err               error
		sent              int // robots.txt included
	}{
		{"GET", "a.test/50%|x?q", "GET /50%25%7Cx?q", nil, 2},
		{"POST", "a.test/to?/end", "GET /end", nil, 3},
		{"POST", "a.test/cookie", "POST /cookie", nil, 3},
		{"GET", "a.test/refresh", "GET /end", nil, 3},
		{"GET", "a.test/to?/private", "", ErrDisallowed, 2},
		{"GET", "a.test/gzip?x", strings.Repeat("a", 1000), nil, 2},
		{"GET", "a.test/gzip?xx", "", ErrTooLarge, 2},
		{"GET", "a.test/busy", "", nil, 1 + triesWhenBusy},
		{"POST", "a.test/busy", "", nil, 2},
		{"GET", "a.test/busy?86400", "", robots.ErrLongWait, 2},
		{"GET", "down.test/", "", ErrRobotsUnavailable, triesWhenBusy},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := &site{}
			resp, err := newClient(s).Do(t.Context(), request(c.method, "http://"+c.url))
			if !errors.Is(err, c.err) || err == nil && string(resp.Body) != c.body || len(s.starts) != c.sent {
				t.Errorf("%+v: got %+v, %v after %d requests", c, resp, err, len(s.starts))
			}
		})
	}
}

func TestCrawlDelayHoldsAcrossGoroutines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &site{}
		client := newClient(s)
		var wg sync.WaitGroup
		for range 20 {
			wg.Go(func() { _, _ = client.Do(t.Context(), request("GET", "http://a.test/")) })
		}
		wg.Wait()
		if len(s.starts) != 21 {
			t.Fatalf("sent %d requests, want robots.txt and 20 pages", len(s.starts))
		}
		for i, start := range s.starts[1:] {
			if gap := start.Sub(s.starts[i]); gap < 2*time.Second || gap > 2001*time.Millisecond {
				t.Errorf("gap %d is %v, want 2s", i, gap)
			}
		}
	})
}

func TestLoopbackNeedsAllowing(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	for allow, want := range map[bool]error{true: nil, false: ErrPrivate} {
		if _, err := newClient(NewTransport(allow)).Do(t.Context(), request("GET", server.URL)); !errors.Is(err, want) {
			t.Errorf("allowed %v: got %v, want %v", allow, err, want)
		}
	}
}

func TestPrivateAddresses(t *testing.T) {
	for want, addresses := range map[bool]string{
		true:  "127.0.0.2:1 10.0.0.1:1 169.254.1.1:1 100.64.0.1:1 0.0.0.0:1 224.0.0.1:1 [::1]:1 [fe80::1%a]:1 [fd00::1]:1 [::ffff:10.0.0.1]:1 [64:ff9b::a00:1]:1 [2002:a00:1::]:1",
		false: "203.0.113.1:1 [2001:db8::1]:1 [64:ff9b::cb00:7101]:1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if err := refusePrivate("tcp", address, nil); errors.Is(err, ErrPrivate) != want {
				t.Errorf("%s: got %v, want refusal %v", address, err, want)
			}
		}
	}
}
