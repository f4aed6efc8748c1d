package hiddenweb

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

const (
	libraryAgent       = "hiddenweb/1.0 (+https://github.com/hiddenweb-go/hiddenweb)"
	defaultDelay       = time.Second
	defaultConcurrency = 8
	defaultTimeout     = time.Minute
	defaultPageBytes   = 16 << 20
	defaultFileBytes   = 1 << 30

	// A site that stops answering is waited for as long as so many requests would have taken.
	patienceInDelays         = 300
	minPatience, maxPatience = 10 * time.Second, 10 * time.Minute
)

func (c Config) check() error {
	_, replays := c.Fetcher.(fetch.Recording)
	_, shared := store.Unwrap(c.Store).(store.Cluster)
	switch {
	case replays && shared:
		return errors.New("a replay cannot use a cluster's store, whose workers would ask the real sites")
	case c.Delay < 0 && c.Delay != NoDelay:
		return fmt.Errorf("Config.Delay is %v: for no gap between requests, use NoDelay", c.Delay)
	case c.Concurrency < 0:
		return fmt.Errorf("Config.Concurrency is %d: it cannot be negative", c.Concurrency)
	case c.Limits.Timeout < 0 || c.Limits.PageBytes < 0 || c.Limits.FileBytes < 0:
		return errors.New("Config.Limits cannot be negative")
	case c.Store != nil && store.Unwrap(c.Store) == nil:
		return errors.New("Config.Store is not open: get one from a package under adapter/")
	case c.Browser != nil && render.Unwrap(c.Browser) == nil:
		return errors.New("Config.Browser is not open: get one from adapter/browser")
	case !httpguts.ValidHeaderFieldValue(c.UserAgent):
		return fmt.Errorf("Config.UserAgent %q has characters that a header cannot hold", c.UserAgent)
	}
	if err := checkHeader(c.WorkerHeader); err != nil {
		return fmt.Errorf("in Config.WorkerHeader, %w", err)
	}
	return nil
}

// or returns the limits, with the other's for those that are not set.
func (l Limits) or(other Limits) Limits {
	return Limits{
		Timeout: cmp.Or(l.Timeout, other.Timeout), PageBytes: cmp.Or(l.PageBytes, other.PageBytes), FileBytes: cmp.Or(l.FileBytes, other.FileBytes),
	}
}

// gap is the least time between requests to a host.
func (c Config) gap() time.Duration { return max(0, cmp.Or(c.Delay, defaultDelay)) }

// parts fills in the defaults. Fetcher must be set.
func (c Config) parts(newClient func(fetch.Options) *fetch.Client) crawl.Parts {
	agent := strings.TrimSpace(c.UserAgent + " " + libraryAgent)
	logger := cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	judge := cmp.Or[ResponseJudge](c.Judge, response.Judge{})
	client := newClient(fetch.Options{
		Transport: c.Fetcher,
		UserAgent: agent,
		Delay:     c.gap(),
		Robots:    c.Robots,
		Timeout:   cmp.Or(c.Limits.Timeout, defaultTimeout),
		MaxBytes:  cmp.Or(c.Limits.PageBytes, defaultPageBytes),
		Logger:    logger,
	})
	workers := cmp.Or(c.Concurrency, defaultConcurrency)
	if client.Replays() {
		workers = 1 // so that records come in the same order each time
	}
	return crawl.Parts{
		Client:      client,
		Now:         client.Now,
		NeverWait:   client.Replays(),
		UserAgent:   agent,
		Jar:         c.Jar,
		Prepare:     c.prepareForLoop(),
		Browser:     render.Unwrap(c.Browser),
		Files:       c.Files,
		FileBytes:   cmp.Or(c.Limits.FileBytes, defaultFileBytes),
		Classify:    cmp.Or[FormClassifier](c.Classifier, formmodel.Classifier{}).Classify,
		Values:      c.Values,
		Judge:       judge.Judge,
		ReadDetails: detailReaderOf(judge).Details,
		Strategy:    cmp.Or[probe.Strategy](c.Strategy, probe.Adaptive{}),
		Ranker:      frontier.FromPublic(c.Ranker),
		Allow:       c.Allow,
		Patience:    min(max(patienceInDelays*cmp.Or(c.Delay, defaultDelay), minPatience), maxPatience),
		Workers:     workers,
		Logger:      logger,
		Trace:       c.Trace.forLoop(),
	}
}
