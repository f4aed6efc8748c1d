package fetch

import (
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/net/http/httpproxy"
)

func TestProxy(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.RequestURI)
	}))
	defer proxy.Close()
	transport := newTransport(false, &httpproxy.Config{HTTPProxy: proxy.URL})
	defer transport.CloseIdleConnections()
	for url, want := range map[string]error{home + "a?b": nil, home + "a|b": nil, proxy.URL: ErrPrivate} {
		resp, err := withoutRobots(transport).Do(t.Context(), request("GET", url))
		if !errors.Is(err, want) || err == nil && string(resp.Body) != url {
			t.Errorf("%s: got %+v, %v", url, resp, err)
		}
	}
}

func TestPrivateNames(t *testing.T) {
	for host, want := range map[string]bool{"localhost": true, "a.LOCALHOST.": true, "10.0.0.1": true, "::1": true, "notlocalhost": false} {
		if privateName(host) != want {
			t.Errorf("%s: want %v", host, want)
		}
	}
}

func TestGuardChecksTheResolvedAddress(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	address := strings.Replace(server.Listener.Addr().String(), "127.0.0.1", "localhost", 1)
	_, err := newTransport(false, &httpproxy.Config{}).DialContext(t.Context(), "tcp4", address)
	if !errors.Is(err, ErrPrivate) || !strings.Contains(err.Error(), "AllowPrivate") {
		t.Errorf("got %v, want a refusal that names the option", err)
	}
}

func TestUnknownCertificateIsRefused(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	server.StartTLS()
	defer server.Close()
	_, err := newClient(NewTransport(true)).Do(t.Context(), request("GET", server.URL))
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); !ok {
		t.Errorf("got %v, want a certificate error", err)
	}
}
