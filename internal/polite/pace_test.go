package polite

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// waited is how long the host's next request is held back.
func waited(t *testing.T, p *Pacer, host string) time.Duration {
	t.Helper()
	start := time.Now()
	if err := p.Wait(t.Context(), host, 0, nil); err != nil {
		t.Fatal(err)
	}
	return time.Since(start).Round(time.Millisecond)
}

func TestPaceSlowsAndRecovers(t *testing.T) {
	type answer struct {
		status int
		took   time.Duration
		err    error
	}
	ok, busy, slow := answer{200, time.Millisecond, nil}, answer{status: 503}, answer{200, 4 * time.Second, nil}
	for name, c := range map[string]struct {
		answers []answer
		gaps    []float64 // in seconds, after each answer
	}{
		"healthy":        {[]answer{ok, {status: 404}, {err: io.EOF}}, []float64{1, 1, 1}},
		"busy":           {[]answer{busy, {status: 429}, busy, ok, ok}, []float64{2, 3, 5, 3, 2}},
		"busy for long":  {slices.Repeat([]answer{busy}, 7), []float64{2, 3, 5, 9, 17, 31, 31}},
		"timeout":        {[]answer{{err: context.DeadlineExceeded}}, []float64{2}},
		"unusually slow": {[]answer{ok, slow, ok}, []float64{1, 3, 2}},
		"always slow":    {[]answer{slow, slow}, []float64{1, 1}},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := &Pacer{Delay: time.Second}
			waited(t, p, "a.test")
			var gaps []float64
			for _, a := range c.answers {
				p.Observe("a.test", a.took, &http.Response{StatusCode: a.status}, a.err)
				gaps = append(gaps, waited(t, p, "A.test.").Seconds())
			}
			if !slices.Equal(gaps, c.gaps) {
				t.Errorf("%s: gaps are %v, want %v", name, gaps, c.gaps)
			}
		})
	}
}

func TestRetryAfter(t *testing.T) {
	for _, c := range []struct {
		value, date string
		want        time.Duration
	}{
		{"120", "", 2 * time.Minute},
		{"600", "", maxWait},
		{"Sat, 01 Jan 2000 00:01:00 GMT", "", time.Minute},
		{"Mon, 01 Jan 2024 00:00:30 GMT", "Mon, 01 Jan 2024 00:00:00 GMT", 30 * time.Second},
		{"Fri, 01 Jan 1999 00:00:00 GMT", "", minPenalty},
		{"-5", "", minPenalty},
		{"soon", "", minPenalty},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := &Pacer{Delay: 0}
			waited(t, p, "a.test")
			p.Observe("a.test", 0, &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {c.value}, "Date": {c.date}}}, nil)
			if other, got := waited(t, p, "b.test"), waited(t, p, "a.test"); got != c.want || other != 0 {
				t.Errorf("%+v: waited %v, and %v at another host", c, got, other)
			}
		})
	}
}

func TestIdleHostsAreForgottenUnlessPaused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := &Pacer{Delay: time.Second}
		waited(t, p, "idle.test")
		p.Observe("paused.test", 0, &http.Response{StatusCode: http.StatusServiceUnavailable, Header: http.Header{"Retry-After": {"7200"}}}, nil)
		time.Sleep(time.Hour)
		if err := p.Wait(t.Context(), "paused.test", 0, nil); !errors.Is(err, ErrLongWait) || len(p.hosts) != 1 {
			t.Errorf("got %v with %d hosts, want ErrLongWait with 1", err, len(p.hosts))
		}
	})
}
