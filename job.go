package hiddenweb

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

const defaultMaxRequests = 100_000

func (j Job) check() error {
	switch {
	case len(j.Seeds) == 0:
		return errors.New("Job.Seeds is empty: give at least one URL to start from")
	case j.MaxRequests < 0 || j.FormRequests < 0 || j.SitePages < 0:
		return errors.New("Job.MaxRequests, FormRequests and SitePages cannot be negative")
	case j.SearchURL != "" && (j.Scope != ScopeWeb || !strings.Contains(j.SearchURL, crawl.QueryMark)):
		return fmt.Errorf("Job.SearchURL needs ScopeWeb, and %s where the words go", crawl.QueryMark)
	case !(j.Coverage >= 0 && j.Coverage <= 1):
		return fmt.Errorf("Job.Coverage is %v: give a share from 0 to 1", j.Coverage)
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
		SeedSites: map[string]bool{}, Table: cmp.Or(j.Table, &matcher.Table{}),
		AllowPOST: j.AllowPOST, Details: j.Details, Topic: j.About(), SearchURL: j.SearchURL, Roams: j.Scope == ScopeWeb,
		SitePages: j.SitePages, FormRequests: j.FormRequests, Coverage: j.Coverage,
	}
	spec := store.Spec{MaxRequests: cmp.Or(j.MaxRequests, defaultMaxRequests)}
	for _, seed := range j.Seeds {
		url, err := parseSeed(seed)
		if err != nil {
			return crawl.Plan{}, store.Spec{}, err
		}
		seeds = append(seeds, url)
		site := weburl.Site(url)
		plan.SeedSites[site] = true
		spec.Seeds = append(spec.Seeds, store.Lead{Site: site, Link: frontier.Link{URL: url}, Rank: store.SeedRank})
	}
	if plan.Within = j.Scope.within(seeds); plan.Within == nil {
		return crawl.Plan{}, store.Spec{}, fmt.Errorf("Job.Scope is %q: give site, host, prefix or web", j.Scope)
	}
	return plan, spec, nil
}

// maxTopicValues keeps an attribute with many values from being the whole topic.
const maxTopicValues = 200

// About is the job's topic as rankers take it: the words of Topic, and the table's attributes with
// their aliases and values.
func (j Job) About() frontier.Topic {
	var topic frontier.Topic
	for word := range strings.FieldsFuncSeq(j.Topic, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		topic = append(topic, []string{word})
	}
	if j.Table == nil {
		return topic
	}
	for _, attribute := range j.Table.Attributes() {
		if attribute.Learned {
			continue
		}
		names := append([]string{attribute.Name}, attribute.Aliases...)
		for _, value := range attribute.Values[:min(len(attribute.Values), maxTopicValues)] {
			if !value.Learned {
				names = append(names, value.Text)
			}
		}
		topic = append(topic, names)
	}
	return topic
}

func parseSeed(seed string) (string, error) {
	url, err := weburl.Resolve("", seed)
	if err != nil && !strings.Contains(seed, "://") {
		return "", fmt.Errorf("%q is not a full URL: begin it with https:// or http://", seed)
	}
	return weburl.WithoutFragment(url), err
}
