package main

import (
	"cmp"
	"io"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/discovery"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// fetchFlags are the flags of every command that makes requests.
type fetchFlags struct {
	allowPrivate bool
	userAgent    string
	verbose      bool
	limits       hiddenweb.Limits
}

func (f *fetchFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.allowPrivate, "allow-private", false, "allow loopback and private addresses")
	flags.StringVar(&f.userAgent, "user-agent", "", "your crawler's `name` and contact, sent before the library's own")
	flags.DurationVar(&f.limits.Timeout, "timeout", 0, "the most time for one request, body included (default 1m)")
	flags.Int64Var(&f.limits.PageBytes, "page-bytes", 0, "the largest body, unpacked (default 16777216)")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "log every page and answer to standard error")
}

func (f *fetchFlags) config(stderr io.Writer) hiddenweb.Config {
	config := hiddenweb.Config{AllowPrivate: f.allowPrivate, UserAgent: f.userAgent, Limits: f.limits}
	if f.verbose {
		config.Logger = slog.New(slog.NewTextHandler(stderr, &slog.HandlerOptions{Level: slog.LevelDebug, ReplaceAttr: attrWithFlags}))
	}
	return config
}

// crawlFlags are the flags that describe a job and the engine to run it on.
type crawlFlags struct {
	fetchFlags
	header      headerFlag
	table       tableFlag
	store       storeFlag
	browser     browserFlags
	ranker      rankerFlags
	recording   recordingFlags
	job         hiddenweb.Job
	delay       time.Duration
	concurrency int
	summary     string // the file
	savedRecipe string // the file
	strict      bool
}

func (f *crawlFlags) add(cmd *cobra.Command) {
	f.fetchFlags.add(cmd)
	f.header.add(cmd)
	f.table.add(cmd)
	f.ranker.add(cmd)
	f.store.add(cmd)
	f.browser.add(cmd)
	f.recording.add(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.summary, "summary", "", "write the summary to this `file` as one JSON object, however the run ends")
	flags.BoolVar(&f.job.Refresh, "refresh", false, "run the store's finished job again, and print only what is new, changed or gone")
	flags.BoolVar(&f.job.Incremental, "incremental", false, "like --refresh, but read again only where the site's counts differ, and what is due for a recheck")
	flags.Var((*longDuration)(&f.job.Recheck), "recheck", "with --incremental, the longest that a record goes without being read again (default 30d)")
	flags.BoolVar(&f.job.Restart, "restart", false, "delete what the store has of this job, and run it from nothing")
	flags.StringVar(&f.job.Name, "name", "", "the job's `name` in its store, which keeps it apart from equal jobs")
	flags.StringVar(&f.job.Topic, "topic", "", "`words` for what the crawl is about, beside the table's")
	flags.StringVar((*string)(&f.job.Scope), "scope", "site", "how far from the seeds to go: site, host, prefix or web")
	flags.StringVar(&f.job.SearchURL, "search-url", "", "with --scope web, a search engine's `URL` with {query} in it, to find more sites by")
	flags.IntVar(&f.job.MaxRequests, "max-requests", 100_000, "the budget; every request counts, robots.txt and redirects too")
	flags.IntVar(&f.job.SitePages, "site-pages", 0, "pages to explore on each site (default: until a run of them has no new form)")
	flags.BoolVar(&f.job.AllowPOST, "post", false, "also submit POST search forms")
	flags.BoolVar(&f.job.AcceptTerms, "accept-terms", false, "accept the terms or disclaimer that a site puts before its search")
	flags.DurationVar(&f.delay, "delay", time.Second, "least gap between requests to a host; 0 for none")
	addConcurrency(cmd, &f.concurrency)
}

var errConcurrency = usagef("--concurrency must be at least 1")

func addConcurrency(cmd *cobra.Command, concurrency *int) {
	cmd.Flags().IntVar(concurrency, "concurrency", 8, "sites to work on at once")
}

func (f *crawlFlags) check(seeds []string) error {
	switch {
	case f.delay < 0:
		return usagef("--delay cannot be negative")
	case f.limits.Timeout < 0 || f.limits.PageBytes < 0:
		return usagef("--timeout and --page-bytes cannot be negative")
	case f.job.MaxRequests < 1:
		return usagef("--max-requests must be at least 1")
	case !slices.Contains([]hiddenweb.Scope{hiddenweb.ScopeSite, hiddenweb.ScopeHost, hiddenweb.ScopePrefix, hiddenweb.ScopeWeb}, f.job.Scope):
		return usagef("--scope %q is none of site, host, prefix, web", f.job.Scope)
	case f.job.SearchURL != "" && (f.job.Scope != hiddenweb.ScopeWeb || !strings.Contains(f.job.SearchURL, "{query}")):
		return usagef("--search-url needs --scope web, and {query} where the words go")
	case f.job.Refresh && f.store == "":
		return usagef("--refresh needs --store, with the crawl to run again")
	case f.job.Incremental && (f.store == "" || f.job.Refresh || f.job.Restart):
		return usagef("--incremental needs --store, and cannot go with --refresh or --restart")
	case f.job.Recheck != 0 && !f.job.Incremental:
		return usagef("--recheck needs --incremental")
	case f.job.Restart && (f.store == "" || f.job.Refresh):
		return usagef("--restart needs --store, with the crawl to begin again, and cannot go with --refresh")
	case f.store.shared() && (f.ranker.examples != nil || f.ranker.require != nil):
		return usagef("--example and --require do not reach workers, so they cannot be used with a PostgreSQL store")
	case f.concurrency < 1:
		return errConcurrency
	case f.job.SitePages < 0 || f.job.FormRequests < 0:
		return usagef("--site-pages and --form-requests cannot be negative")
	case !(f.job.Coverage >= 0 && f.job.Coverage <= 1):
		return usagef("--coverage is a share from 0 to 1, such as 0.9")
	}
	for _, seed := range seeds {
		if !isWebAddress(seed) {
			return usagef("%q is not a full URL: begin it with https:// or http://", weburl.WithoutQuery(seed))
		}
	}
	return f.recording.check(f.store)
}

// settings turns the flags into a configuration and a job.
func (f *crawlFlags) settings(cmd *cobra.Command, seeds []string) (hiddenweb.Config, hiddenweb.Job, error) {
	if err := cmp.Or(f.check(seeds), checkName(cmd, f.job.Name)); err != nil {
		return hiddenweb.Config{}, hiddenweb.Job{}, err
	}
	config := f.config(cmd.ErrOrStderr())
	config.Concurrency, config.Delay = f.concurrency, f.delay
	if f.delay == 0 {
		config.Delay = hiddenweb.NoDelay
	}
	job := f.job
	job.Seeds = seeds
	var err error
	if job.Header, err = f.header.parse(); err != nil {
		return config, job, err
	}
	if job.Table, err = f.table.load(); err == nil {
		config.Ranker, err = f.ranker.load(discovery.Topic(job.Topic, job.Table))
	}
	return config, job, err
}

func isWebAddress(arg string) bool {
	arg = strings.ToLower(strings.TrimSpace(arg))
	return strings.HasPrefix(arg, "http://") || strings.HasPrefix(arg, "https://")
}
