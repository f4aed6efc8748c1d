package fetch

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// NewTransport returns the default transport, which refuses to dial private addresses unless
// they are allowed. It checks the address being dialled, so a name that resolves to one is
// refused too.
//
// It uses the proxy that HTTP_PROXY, HTTPS_PROXY and NO_PROXY name, even at a private address.
// A proxy resolves names itself, which weakens the guard: private IP addresses and localhost are
// still refused, but only the proxy can refuse some other name that leads to a private address.
func NewTransport(allowPrivate bool) *http.Transport {
	return newTransport(allowPrivate, httpproxy.FromEnvironment())
}

func newTransport(allowPrivate bool, proxies *httpproxy.Config) *http.Transport {
	proxyFor := proxies.ProxyFunc()
	dialer := net.Dialer{Timeout: 15 * time.Second}
	t := &http.Transport{
		Proxy:                  func(req *http.Request) (*url.URL, error) { return proxyFor(req.URL) },
		DialContext:            dialer.DialContext,
		ForceAttemptHTTP2:      true,
		DisableCompression:     true, // Client unpacks, within its limit
		MaxIdleConns:           1024,
		MaxIdleConnsPerHost:    256, // a proxy counts as one host
		IdleConnTimeout:        90 * time.Second,
		TLSHandshakeTimeout:    15 * time.Second,
		MaxResponseHeaderBytes: 2 << 20,
		// All of a host's requests share one HTTP/2 connection, which a timeout does not close.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 15 * time.Second, PingTimeout: 15 * time.Second},
	}
	if allowPrivate {
		return t
	}
	exempt := proxyAddresses(*proxies)
	guarded := dialer
	guarded.Control = refusePrivate
	t.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		if slices.Contains(exempt, address) {
			return dialer.DialContext(ctx, network, address)
		}
		return guarded.DialContext(ctx, network, address)
	}
	t.Proxy = func(req *http.Request) (*url.URL, error) {
		// The dialer cannot tell a page at the proxy's address from the proxy.
		if privateName(req.URL.Hostname()) || slices.Contains(exempt, dialAddress(req.URL)) {
			return nil, privateError(req.URL.Hostname())
		}
		return proxyFor(req.URL)
	}
	return t
}

func proxyAddresses(proxies httpproxy.Config) []string {
	proxies.NoProxy = ""
	var addresses []string
	for _, scheme := range []string{"http", "https"} {
		if proxy, _ := proxies.ProxyFunc()(&url.URL{Scheme: scheme, Host: "any.invalid"}); proxy != nil {
			addresses = append(addresses, dialAddress(proxy))
		}
	}
	return addresses
}

func dialAddress(u *url.URL) string {
	ports := map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), ports[u.Scheme]))
}

func refusePrivate(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	if private(target.Addr()) {
		return privateError(target.Addr().String())
	}
	return nil
}

func privateError(host string) error {
	return fmt.Errorf("refused %s: %w; to allow it, set Config.AllowPrivate", host, ErrPrivate)
}

// privateName reports whether a host is private on its face, with no look-up.
func privateName(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return private(addr)
	}
	return strings.HasSuffix("."+strings.TrimSuffix(strings.ToLower(host), "."), ".localhost")
}

// reserved are the ranges off the public internet that netip has no method for.
var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),       // this network
	netip.MustParsePrefix("100.64.0.0/10"),   // carrier-grade NAT
	netip.MustParsePrefix("192.0.0.0/24"),    // protocol assignments
	netip.MustParsePrefix("198.18.0.0/15"),   // benchmarking
	netip.MustParsePrefix("240.0.0.0/4"),     // reserved
	netip.MustParsePrefix("::/96"),           // IPv4-compatible
	netip.MustParsePrefix("::ffff:0:0:0/96"), // IPv4-translated
	netip.MustParsePrefix("64:ff9b:1::/48"),  // local NAT64
	netip.MustParsePrefix("2001::/32"),       // Teredo
	netip.MustParsePrefix("fec0::/10"),       // site-local
}

// IPv6 ranges that stand for the IPv4 address within them.
var (
	nat64     = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour = netip.MustParsePrefix("2002::/16")
)

func private(addr netip.Addr) bool {
	addr = addr.WithZone("").Unmap()
	switch bytes := addr.As16(); {
	case nat64.Contains(addr):
		addr = netip.AddrFrom4([4]byte(bytes[12:]))
	case sixToFour.Contains(addr):
		addr = netip.AddrFrom4([4]byte(bytes[2:]))
	}
	return !addr.IsGlobalUnicast() || addr.IsPrivate() ||
		slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(addr) })
}
