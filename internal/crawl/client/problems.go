package client

import (
	"context"
	"errors"
	"log/slog"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// problemLog notes the pages of a site that could not be read. It keeps only the first ones, and dead links have a
// lower limit of their own, so that a site with many of those still has its other failures reported.
type problemLog struct {
	log  *slog.Logger
	site string
	step *store.Step // the visit's next commit

	count, deadLinks int
}

// Resume counts the problems of an earlier visit against the site's limit.
func (p *problemLog) Resume(problems int) { p.count = problems }

// Problem notes a page that could not be read.
func (p *problemLog) Problem(ctx context.Context, url string, cause error) {
	url = weburl.Redact(url)
	p.log.WarnContext(ctx, "page failed", "url", url, "cause", cause)
	if status, _ := errors.AsType[StatusError](cause); status == http.StatusNotFound || status == http.StatusGone {
		p.deadLinks++
		if p.deadLinks > store.MaxDeadLinks {
			return
		}
	}
	p.count++
	if p.count <= store.MaxProblems {
		p.step.Problems = append(p.step.Problems, store.Problem{Site: p.site, URL: url, Cause: cause.Error()})
	}
}

// Survive notes an error as a problem of the page at url, unless it ends the visit: then it returns it.
func (p *problemLog) Survive(ctx context.Context, url string, err error) error {
	end := EndsVisit(ctx, err)
	if err != nil && end == nil {
		p.Problem(ctx, url, err)
	}
	return end
}
