package fetch

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/polite"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

const (
	home       = "http://a.test/"
	robotsFile = home + "robots.txt"
	barAll     = "User-agent: *\nDisallow: /\n"
)

func TestRobotsAnswers(t *testing.T) {
	failing := slices.Repeat([]reply{{status: 500}}, triesWhenBroken)
	for name, c := range map[string]struct {
		replies []reply
		patient bool
		want    error
		asked   int
	}{
		"401":               {[]reply{{status: 401, body: barAll}}, false, nil, 1},
		"429":               {[]reply{{status: 429}}, false, ErrRobotsUnavailable, triesWhenBusy},
		"500":               {failing, false, ErrRobotsUnavailable, triesWhenBroken},
		"unreachable":       {[]reply{{err: io.EOF}}, true, ErrRobotsUnavailable, triesWhenBroken},
		"moved":             {[]reply{redirect(301, "http://b.test/rules")}, false, ErrDisallowed, 1},
		"loop":              {[]reply{redirect(302, robotsFile)}, false, nil, maxVisits},
		"huge":              {[]reply{{status: 200, body: barAll + strings.Repeat("#", 2*polite.MaxRobotsBytes)}}, false, ErrDisallowed, 1},
		"long Crawl-delay":  {[]reply{{status: 200, body: "User-agent: *\nCrawl-delay: 601"}}, false, robots.ErrLongWait, 1},
		"patience pays":     {append(failing, reply{status: 404}), true, nil, triesWhenBroken + 1},
		"patience runs out": {failing, true, ErrRobotsUnavailable, 3 * triesWhenBroken},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := &script{replies: map[string][]reply{robotsFile: c.replies, "http://b.test/rules": {{status: 200, body: barAll}}}}
			r := Request{Patient: c.patient}
			r.URL = home
			_, err := newClient(s).Do(t.Context(), r)
			if !errors.Is(err, c.want) || s.count(robotsFile) != c.asked || (s.count(home) == 1) != (err == nil) {
				t.Errorf("%s: got %v after asking %d times, with %d pages", name, err, s.count(robotsFile), s.count(home))
			}
		})
	}
}

func TestRobotsCache(t *testing.T) {
	for name, c := range map[string]struct {
		first reply
		life  time.Duration
	}{
		"a file":    {reply{status: 200, body: barAll}, rulesLife},
		"a failure": {reply{status: 501}, firstClosure},
	} {
		synctest.Test(t, func(t *testing.T) {
			client := newClient(&script{replies: map[string][]reply{robotsFile: {c.first, {status: 404}}}})
			for i := range 101 {
				if _, err := client.Do(t.Context(), request("GET", home)); (err == nil) != (i == 100) {
					t.Fatalf("%s, at %d%% of its life: got %v", name, i, err)
				}
				time.Sleep(c.life / 100)
			}
			time.Sleep(forgetOrigin)
			if _, err := client.Rules(t.Context(), request("GET", "http://b.test/")); err != nil || len(client.origins.byName) != 1 {
				t.Errorf("%s: got %v, and kept %d origins, want 1", name, err, len(client.origins.byName))
			}
		})
	}
}

func TestPolicy(t *testing.T) {
	for name, c := range map[string]struct {
		rules     *robots.Rules
		err, want error
		sent      int
	}{
		"replaces the file": {&robots.Rules{}, nil, nil, 1},
		"defers to it":      {nil, nil, ErrDisallowed, 1},
		"fails":             {nil, io.EOF, io.EOF, 0},
	} {
		s := &script{replies: map[string][]reply{robotsFile: {{status: 200, body: barAll}}}}
		client := newClient(s)
		client.opts.Robots = func(context.Context, string) (*robots.Rules, error) { return c.rules, c.err }
		if _, err := client.Do(t.Context(), request("GET", home)); !errors.Is(err, c.want) || len(s.sent) != c.sent {
			t.Errorf("%s: got %v after %d requests", name, err, len(s.sent))
		}
	}
}

func TestHooksSeeEveryRequestAndCanStopIt(t *testing.T) {
	all := []string{"admit /", "turn 1s", "spend /robots.txt", "turn 1s", "spend /", "admit /b", "turn 1s", "spend /b", "turn 2s", "spend /b"}
	errStop := errors.New("stop")
	for stopAt := range all {
		synctest.Test(t, func(t *testing.T) {
			s := &script{replies: map[string][]reply{home: {redirect(302, "/b")}, home + "b": {{status: 503}, {status: 200}}}}
			client := newClient(s)
			client.pacer = &polite.Pacer{Delay: time.Second}
			var calls []string
			spent := 0
			note := func(call string) error {
				if calls = append(calls, strings.Replace(call, home, "/", 1)); len(calls) > stopAt {
					return errStop
				}
				spent += strings.Count(call, "spend")
				return nil
			}
			r := request("GET", home)
			r.Admit = func(url string) error { return note("admit " + url) }
			r.Turn = func(_ context.Context, _ string, gap time.Duration) error { return note("turn " + gap.String()) }
			r.Spend = func(_ context.Context, url string) error { return note("spend " + url) }
			if _, err := client.Do(t.Context(), r); !errors.Is(err, errStop) || !slices.Equal(calls, all[:stopAt+1]) || len(s.sent) != spent {
				t.Errorf("got %v after %q and %d requests", err, calls, len(s.sent))
			}
			if _, err := client.Do(t.Context(), request("GET", home)); err != nil {
				t.Errorf("after %q, another caller got %v", calls, err)
			}
		})
	}
}

func TestTheRulesOfIdleOriginsMakeRoom(t *testing.T) {
	file, asked := "User-agent: *\nDisallow: /\n#"+strings.Repeat("-", 400<<10), map[string]int{}
	client := newClient(transportFunc(func(r *http.Request) (*http.Response, error) {
		asked[r.Host]++
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(file))}, nil
	}))
	client.opts.MaxBytes = 1 << 20
	for i := range 100 {
		for _, url := range []string{"http://busy.test/", "http://idle" + strconv.Itoa(i) + ".test/"} {
			if _, err := client.Do(t.Context(), request("GET", url)); !errors.Is(err, ErrDisallowed) {
				t.Fatal(err)
			}
		}
	}
	if kept := len(client.origins.byName); kept*len(file) > maxCachedBytes || asked["busy.test"] != 1 {
		t.Errorf("%d files are kept, and the busy origin's was asked for %d times", kept, asked["busy.test"])
	}
}
