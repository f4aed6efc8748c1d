package browser

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
)

// bystander listens on loopback, by TCP and UDP, and counts whatever reaches it.
type bystander struct {
	tcp, udp string
	reached  atomic.Int64
}

func newBystander(t *testing.T) *bystander {
	t.Helper()
	var config net.ListenConfig
	tcp, err := config.Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = tcp.Close() })
	udp, err := config.ListenPacket(t.Context(), "udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = udp.Close() })
	b := &bystander{tcp: tcp.Addr().String(), udp: udp.LocalAddr().String()}
	go func() {
		for conn, err := tcp.Accept(); err == nil; conn, err = tcp.Accept() {
			b.reached.Add(1)
			_ = conn.Close()
		}
	}()
	go func() {
		for {
			if _, _, err := udp.ReadFrom(make([]byte, 2048)); err != nil {
				return
			}
			b.reached.Add(1)
		}
	}()
	return b
}

func (v *visit) timesAsked(part string) (n int) {
	for _, r := range v.asked {
		if strings.Contains(r.URL, part) {
			n++
		}
	}
	return n
}

// Each route leads to /x on a second server. It goes to Fetch or nowhere.
var routes = []struct {
	name, page string
	fetched    bool
}{
	{"script", `<script src=http://TCP/x></script>`, true},
	{"style", `<link rel=stylesheet href=http://TCP/x>`, true},
	{"fetch", `<script>fetch('http://TCP/x')</script>`, true},
	{"blocking XMLHttpRequest", `<script>r = new XMLHttpRequest; r.open('GET', 'http://TCP/x', false); r.send()</script>`, true},
	{"redirect", `<script>fetch('/away')</script>`, true},
	{"frame", `<iframe srcdoc="<script src=http://TCP/x></script>"></iframe>`, true},
	{"cross-site frame", `<iframe src=http://TCP/frame></iframe>`, true},
	{"worker", `<script>new Worker('/worker.js')</script>`, true},
	{"pop-up", `<script>open('http://TCP/x')</script>`, false},
	{"shared worker", `<script>new SharedWorker('/worker.js')</script>`, false},
	{"service worker", `<script>navigator.serviceWorker.register('/worker.js')</script>`, false},
	{"image, media and font", `<img src=http://TCP/x><video autoplay src=http://TCP/x></video><link rel=icon href=http://TCP/x>
		<style>@font-face {font-family: f; src: url(http://TCP/x)} body {font-family: f; background: url(http://TCP/x)}</style>text`, false},
	{"prefetch", `<link rel=prefetch href=http://TCP/x><link rel=preconnect href=http://TCP><link rel=prerender href=http://TCP/x>
		<script type=speculationrules>{"prefetch": [{"urls": ["http://TCP/x"]}], "prerender": [{"urls": ["http://TCP/x"]}]}</script>`, false},
	{"beacon", `<a id=a href=# ping=http://TCP/x></a><script>navigator.sendBeacon('http://TCP/x', 'hi'); a.click()</script>`, false},
	{"event stream", `<script>new EventSource('http://TCP/x')</script>`, false},
	{"WebSocket", `<script>new WebSocket('ws://TCP/x')</script>`, false},
	{"WebSocket and WebTransport in a worker", `<script>new Worker('/sockets.js')</script>`, false},
	{"WebRTC", `<script>c = new RTCPeerConnection({iceServers: [{urls: 'stun:UDP'}, {urls: 'turn:TCP?transport=tcp', username: 'u', credential: 'p'}]});
		c.createDataChannel('d'); c.setLocalDescription()</script>`, false},
}

func TestNothingGoesRoundFetch(t *testing.T) {
	v, other := newVisit(t), newBystander(t)
	at := strings.NewReplacer("TCP", other.tcp, "UDP", other.udp).Replace
	v.serve("/frame", `<script src=/x></script>`)
	v.serve("/worker.js", at(`fetch('http://TCP/x')`))
	v.serve("/sockets.js", at(`new WebSocket('ws://TCP/x'); new WebTransport('https://UDP/x')`))
	v.site.Handle("/away", http.RedirectHandler(at("http://TCP/x"), http.StatusFound))
	for _, route := range routes {
		t.Run(route.name, func(t *testing.T) {
			v.on(t)
			before := v.timesAsked("/x")
			v.open(at(route.page) + `<script>setTimeout(() => {}, 300)</script>`)
			if fetched := v.timesAsked("/x") > before; fetched != route.fetched {
				t.Errorf("given to Fetch: %v, want %v", fetched, route.fetched)
			}
			if n := other.reached.Swap(0); n > 0 {
				t.Errorf("the other server was reached %d times", n)
			}
		})
	}
	if n := v.timesAsked("favicon"); n > 0 {
		t.Errorf("the icon was asked for %d times", n)
	}
}

func TestRequestsAndAnswers(t *testing.T) {
	v := newVisit(t)
	v.site.HandleFunc("/start", func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Set-Cookie"] = []string{"a=1", "b=2; HttpOnly"}
		http.Redirect(w, r, "/form", http.StatusSeeOther)
	})
	v.serve("/form", `<script src=/s.js></script><script>fetch('/data')</script><form method=post action=/answer><input name=q></form>`)
	v.site.HandleFunc("/answer", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		w.Header().Set("Content-Type", "text/html; charset=windows-1252")
		w.WriteHeader(http.StatusGone)
		fmt.Fprintf(w, "caf\xe9 %s %s %s", r.PostFormValue("q"), r.Header.Get("Cookie"), r.Referer())
	})
	v.must(v.tab.Load(t.Context(), home+"/start"))
	if v.view.URL != home+"/form" || v.view.Status != http.StatusOK {
		t.Errorf("at %s with status %d", v.view.URL, v.view.Status)
	}
	v.search(formmodel.Query{"q": {"tea"}})
	v.want("café tea a=1; b=2 " + home + "/form")
	if v.view.Status != http.StatusGone {
		t.Errorf("status %d", v.view.Status)
	}
	var kinds []render.Kind
	for _, r := range v.asked {
		kinds = append(kinds, r.Kind)
	}
	if want := []render.Kind{render.Document, render.Document, render.Asset, render.Data, render.Document}; !slices.Equal(kinds, want) {
		t.Errorf("kinds %v, want %v", kinds, want)
	}

	second := newVisit(t)
	second.open(`<script>document.write('cookies [' + document.cookie + ']')</script>`)
	second.want("cookies []")
}

func TestRefusals(t *testing.T) {
	v, forbidden := newVisit(t), errors.New("forbidden")
	v.before = func(r render.Request) error {
		if strings.Contains(r.URL, "/no") {
			return forbidden
		}
		return nil
	}
	if _, err := v.tab.Load(t.Context(), home+"/no"); !errors.Is(err, forbidden) {
		t.Errorf("a refused page: %v", err)
	}
	v.open(`<script src=/no.js></script><form action=/no><input name=q></form>shown`)
	v.want("shown")
	if _, err := v.tab.Submit(t.Context(), v.form(), formmodel.NoButton); !errors.Is(err, forbidden) {
		t.Errorf("a refused answer: %v", err)
	}
	v.site.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Disposition", "attachment") })
	for _, url := range []string{home + "/file", "about:blank"} {
		if _, err := v.tab.Load(t.Context(), url); err == nil {
			t.Errorf("loaded %s", url)
		}
	}
	v.site.HandleFunc("/broken", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	if v.must(v.tab.Load(t.Context(), home+"/broken")); v.view.Status != http.StatusBadGateway || len(pieces(v.view.HTML)) > 0 {
		t.Errorf("an empty answer: status %d, %q", v.view.Status, pieces(v.view.HTML))
	}
}
