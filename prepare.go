package hiddenweb

import (
	"context"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
)

// Visit is one job's session with one site, as [Config.Prepare] gets it.
type Visit struct {
	Job  string // the job's Name
	Site string // the registrable domain, or IP address
	// Client sends requests in this session, until Prepare returns. The engine's fetcher, pace,
	// robots.txt, limits, Allow and budget hold for them, but not the job's scope or AllowPOST, so they
	// may go to a separate sign-in service. They are neither logged nor stored.
	Client *http.Client
	// Jar has the session's cookies. Client uses it already, so leave Client.Jar nil.
	Jar http.CookieJar
}

func (c Config) prepareForLoop() client.Prepare {
	if c.Prepare == nil {
		return nil
	}
	return func(ctx context.Context, visit client.Visit) error { return c.Prepare(ctx, (*Visit)(&visit)) }
}
