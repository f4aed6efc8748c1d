package hiddenweb

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/discovery"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/secret"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

const (
	defaultMaxRequests = 100_000
	defaultRecheck     = 30 * 24 * time.Hour
	maxNameBytes       = 200
)

func (j Job) check() error {
	switch {
	case len(j.Seeds) == 0 && j.Recipe == nil:
		return errors.New("Job.Seeds is empty: give at least one URL to start from, or a Recipe")
	case len(j.Name) > maxNameBytes || !utf8.ValidString(j.Name) || strings.ContainsFunc(j.Name, unicode.IsControl):
		return fmt.Errorf("Job.Name must be text of at most %d bytes, without control characters", maxNameBytes)
	case j.Restart && j.Refresh:
		return errors.New("Job.Restart deletes what Job.Refresh would compare with: set one of them")
	case j.Incremental && (j.Restart || j.Refresh):
		return errors.New("Job.Incremental cannot go with Job.Refresh, which reads every answer, or Job.Restart, which deletes the job")
	case j.Recheck < 0:
		return errors.New("Job.Recheck cannot be negative")
	case j.MaxRequests < 0 || j.FormRequests < 0 || j.SitePages < 0:
		return errors.New("Job.MaxRequests, FormRequests and SitePages cannot be negative")
	case j.SearchURL != "" && (j.Scope != ScopeWeb || !strings.Contains(j.SearchURL, discovery.QueryMark)):
		return fmt.Errorf("Job.SearchURL needs ScopeWeb, and %s where the words go", discovery.QueryMark)
	case !(j.Coverage >= 0 && j.Coverage <= 1):
		return fmt.Errorf("Job.Coverage is %v: give a share from 0 to 1", j.Coverage)
	}
	if err := checkHeader(j.Header); err != nil {
		return fmt.Errorf("in Job.Header, %w", err)
	}
	return nil
}

// plan checks a job and fills in its defaults.
func (j Job) plan() (crawl.Plan, store.Spec, error) {
	if err := j.check(); err != nil {
		return crawl.Plan{}, store.Spec{}, err
	}
	var seeds []string
	plan := crawl.Plan{
		Discovery: discovery.Plan{SeedSites: map[string]bool{}, Roams: j.Scope == ScopeWeb, SearchURL: j.SearchURL, SitePages: j.SitePages},
		Name:      j.Name, Logins: fetch.Logins{}, Table: cmp.Or(j.Table, &matcher.Table{}),
		AllowPOST: j.AllowPOST, AcceptTerms: j.AcceptTerms, Details: j.Details, Topic: discovery.Topic(j.Topic, j.Table), FormRequests: j.FormRequests, Coverage: j.Coverage,
	}
	if j.Incremental {
		plan.Recheck = cmp.Or(j.Recheck, defaultRecheck)
	}
	spec := store.Spec{Refresh: j.Refresh || j.Incremental, Restart: j.Restart, MaxRequests: cmp.Or(j.MaxRequests, defaultMaxRequests)}
	for _, seed := range j.Seeds {
		url, err := parseSeed(seed)
		if err != nil {
			return crawl.Plan{}, store.Spec{}, fmt.Errorf("in Job.Seeds, %w", err)
		}
		url = plan.Logins.Take(url)
		seeds = append(seeds, url)
		site := weburl.Site(url)
		plan.Discovery.SeedSites[site] = true
		spec.Seeds = append(spec.Seeds, store.Lead{Site: site, Link: frontier.Link{URL: url}, Rank: store.SeedRank})
	}
	if j.Recipe != nil {
		page, err := followRecipe(&plan, j.Recipe, seeds)
		if err != nil {
			return crawl.Plan{}, store.Spec{}, err
		}
		spec.Seeds = []store.Lead{page}
		for _, r := range recipeinfo.All(plan.Recipe) {
			seeds = append(seeds, r.Page)
		}
	}
	given := slices.Concat(seeds, requestAddresses(plan.Recipe))
	plan.Secrets = secret.In(append(slices.Clip(given), j.SearchURL)...)
	sendHeader(&plan, j.Header, given)
	plan.Scope = j.Scope.within(seeds)
	if plan.Scope == nil {
		return crawl.Plan{}, store.Spec{}, fmt.Errorf("Job.Scope is %q: give site, host, prefix or web", j.Scope)
	}
	return plan, spec, nil
}

func parseSeed(seed string) (string, error) {
	url, err := weburl.Resolve("", seed)
	if err != nil && !strings.Contains(seed, "://") {
		return "", fmt.Errorf("%q is not a full URL: begin it with https:// or http://", weburl.WithoutSecrets(seed))
	}
	return weburl.WithoutFragment(url), err
}
