package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http/httptrace"
	"sync/atomic"
)

var errDropped = errors.New("the connection was closed before an answer came")

// withoutResend returns a context in which net/http cannot send a request twice. It would do so at
// once when a reused connection drops, outside the pace and the budget, and has no option against
// it. So when it takes another connection for a request that is written and unanswered, the context
// ends with errDropped. A fetcher may still make several exchanges of one request, as to log in.
func withoutResend(ctx context.Context) (once context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	var unanswered atomic.Bool
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		WroteHeaders:         func() { unanswered.Store(true) },
		GotFirstResponseByte: func() { unanswered.Store(false) },
		GotConn: func(got httptrace.GotConnInfo) {
			if !unanswered.Load() {
				return
			}
			cancel(errDropped)
			if !isHTTP2(got.Conn) { // HTTP/1 writes before it looks at the context
				_ = got.Conn.Close()
			}
		},
	}), func() { cancel(nil) }
}

func isHTTP2(conn net.Conn) bool {
	secure, ok := conn.(*tls.Conn)
	return ok && secure.ConnectionState().NegotiatedProtocol == "h2"
}
