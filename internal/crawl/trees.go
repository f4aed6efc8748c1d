package crawl

import (
	"bytes"
	"context"

	"golang.org/x/sync/semaphore"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/response"
)

const (
	smallPage    = 256 << 10 // bytes; it never waits
	bytesPerPart = 32        // of text, that take as much memory as a part of a tree
)

// trees has a job's large pages take turns at being parsed, so that many sites at once take little
// more memory than the largest page does alone.
type trees struct{ room *semaphore.Weighted }

func newTrees() trees { return trees{semaphore.NewWeighted(dom.MaxParts)} }

// enter waits for room to parse a body. If the context ends first, the crawl is ending anyway.
func (t trees) enter(ctx context.Context, body []byte) (leave func()) {
	if len(body) <= smallPage {
		return func() {}
	}
	parts := len(body)/bytesPerPart + 2*bytes.Count(body, []byte("<")) + bytes.Count(body, []byte(","))
	weight := int64(min(parts, dom.MaxParts))
	if t.room.Acquire(ctx, weight) != nil {
		return func() {}
	}
	return func() { t.room.Release(weight) }
}

// admit returns the parts with a judge that waits for room.
func (t trees) admit(parts Parts) Parts {
	judge, readDetails := parts.Judge, parts.ReadDetails
	parts.Judge = func(ctx context.Context, x *response.Exchange) (response.Judgement, error) {
		defer t.enter(ctx, x.Body)()
		return judge(ctx, x)
	}
	parts.ReadDetails = func(ctx context.Context, r response.Record, x *response.Exchange) (response.Record, error) {
		defer t.enter(ctx, x.Body)()
		return readDetails(ctx, r, x)
	}
	return parts
}
