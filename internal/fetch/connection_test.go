package fetch

import (
	"context"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/hiddenweb-go/hiddenweb/internal/polite"
)

// pipes is a network in memory, so that connections keep synctest's time.
type pipes struct {
	accepted chan net.Conn
	close    func()
	dialled  atomic.Int64
	silenced atomic.Int64 // what is written to the connections up to this one is lost
}

func (p *pipes) Addr() net.Addr { return &net.TCPAddr{} }
func (p *pipes) Close() error   { p.close(); return nil }

func (p *pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p.accepted; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

type pipe struct {
	net.Conn
	network *pipes
	number  int64
}

func (p pipe) Write(b []byte) (int, error) {
	if p.number <= p.network.silenced.Load() {
		return len(b), nil
	}
	return p.Conn.Write(b)
}

// overPipes connects the default transport to a handler.
func overPipes(t *testing.T, http2 bool, handler http.HandlerFunc) (*Client, *pipes) {
	t.Helper()
	network := &pipes{accepted: make(chan net.Conn)}
	network.close = sync.OnceFunc(func() { close(network.accepted) })
	var protocols http.Protocols
	protocols.SetHTTP1(!http2)
	protocols.SetUnencryptedHTTP2(http2)
	server := &http.Server{Handler: handler, Protocols: &protocols}
	go func() { _ = server.Serve(network) }()
	transport := newTransport(true, &httpproxy.Config{})
	transport.Protocols = &protocols
	transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		network.accepted <- far
		return pipe{near, network, network.dialled.Add(1)}, nil
	}
	t.Cleanup(func() {
		transport.CloseIdleConnections()
		_ = server.Close()
	})
	return withoutRobots(transport), network
}

func TestARequestIsSentAgainOnlyWithinPaceAndBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		arrivals := make(chan time.Time, 10)
		client, _ := overPipes(t, false, func(http.ResponseWriter, *http.Request) {
			if arrivals <- time.Now(); len(arrivals) == 2 {
				panic(http.ErrAbortHandler)
			}
		})
		client.pacer = &polite.Pacer{Delay: time.Second}
		r, spent := request("GET", "http://a.test/"), 0
		r.Spend = func(context.Context, string) error { spent++; return nil }
		for range 2 {
			if _, err := client.Do(t.Context(), r); err != nil {
				t.Fatal(err)
			}
		}
		if len(arrivals) != 3 || spent != 3 {
			t.Fatalf("%d requests came and %d were counted, want 3", len(arrivals), spent)
		}
		<-arrivals
		if dropped, again := <-arrivals, <-arrivals; again.Sub(dropped) < time.Second {
			t.Errorf("it was sent again after %v", again.Sub(dropped))
		}
	})
}

func TestASilentHTTP2ConnectionIsLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, network := overPipes(t, true, func(http.ResponseWriter, *http.Request) {})
		for i := range 2 {
			if _, err := client.Do(t.Context(), request("GET", "http://a.test/")); err != nil {
				t.Fatalf("request %d: %v", i, err)
			}
			network.silenced.Store(1)
		}
	})
}
