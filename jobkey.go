package hiddenweb

import (
	"cmp"
	"context"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/discovery"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

const (
	keyBytes = 16
	// loginRounds makes it slow to guess a password from a job's key.
	loginRounds = 100_000
)

var errUnnamed = errors.New("with Config.Jar or Config.Prepare, a stored job needs a Job.Name, such as the account's: " +
	"the store cannot otherwise tell it from another account's job")

// identify tells a spec which job it is, and then takes the secrets out of its seeds.
func (e *Engine) identify(ctx context.Context, job Job, plan crawl.Plan, spec store.Spec) (_ store.Spec, err error) {
	spec.Key = job.key(spec, plan, e.parts.Strategy)
	if e.store != nil && job.Name == "" {
		if e.config.Jar != nil || e.config.Prepare != nil {
			return spec, errUnnamed
		}
		if len(plan.Logins) > 0 && len(plan.Header.Values) == 0 { // no job with a header ever had the plain key
			spec.FormerKey = spec.Key
		}
		if len(plan.Logins)+len(plan.Header.Values) > 0 {
			spec.Key, err = accountKey(spec.Key, plan.Logins, plan.Header.Values)
		}
	}
	for i, seed := range spec.Seeds {
		spec.Seeds[i].Link.URL = plan.Secrets.Hide(weburl.Redact(seed.Link.URL))
	}
	spec.Register = job.register(e.config.Judge, spec.Seeds)
	if err != nil || e.store == nil {
		return spec, err
	}
	if job.Recipe != nil && recipeinfo.IsLearned(job.Recipe, "page") {
		spec.Key, err = keyForPage(ctx, e.store, spec.Key, weburl.WithoutSecrets(spec.Seeds[0].Link.URL))
	}
	return spec, err
}

// keyForPage tells apart the jobs of recipes whose pages were learned. Their key has only the page's
// origin, so that a job can follow its form when that moves, but one origin may have several registers.
// A recipe therefore belongs to the job that began at its page, or has asked a form there. The first
// job of an origin has the plain key, and each later one has its first page's hash added.
func keyForPage(ctx context.Context, jobs store.Reader, key, page string) (string, error) {
	all, err := jobs.Jobs(ctx)
	if err != nil {
		return "", err
	}
	digest, name := store.SplitKey(key)
	taken := false
	for _, job := range all {
		if itsDigest, itsName := store.SplitKey(job.Key); itsName != name || !strings.HasPrefix(itsDigest, digest) {
			continue
		}
		if known, err := knowsPage(ctx, jobs, job, page); known || err != nil {
			return job.Key, err
		}
		taken = taken || job.Key == key
	}
	if !taken {
		return key, nil
	}
	sum := sha256.Sum256([]byte(page))
	return store.Key(digest+hex.EncodeToString(sum[:keyBytes]), name), nil
}

func knowsPage(ctx context.Context, jobs store.Reader, job store.JobInfo, page string) (bool, error) {
	isPage := func(address string) bool { return weburl.WithoutSecrets(address) == page }
	if slices.ContainsFunc(job.Seeds, isPage) {
		return true, nil
	}
	for form, err := range jobs.Forms(ctx, store.Filter{Job: job.ID}) {
		if err != nil {
			return false, err
		}
		beginsThere := isPage(form.Model.Page) || len(form.Model.Before) > 0 && isPage(form.Model.Before[0].Page)
		if beginsThere && form.Skipped == "" {
			return true, nil
		}
	}
	return false, nil
}

// accountKey is the key of an unnamed job with a header or logins. Passwords count, since some sites
// have one user name for everybody, and a token as the password.
func accountKey(key string, logins fetch.Logins, header http.Header) (string, error) {
	var account []byte
	for _, origin := range slices.Sorted(maps.Keys(logins)) {
		account = fmt.Appendln(account, origin, logins[origin])
	}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		account = fmt.Appendf(account, "%s: %q\n", name, header[name])
	}
	return slowDigest(string(account), key)
}

// slowDigest stands for a secret in a store.
func slowDigest(text, salt string) (string, error) {
	sum, err := pbkdf2.Key(sha256.New, text, []byte(salt), loginRounds, keyBytes)
	return hex.EncodeToString(sum), err
}

// register is the job's [store.Spec.Register].
func (j Job) register(judge ResponseJudge, seeds []store.Lead) *string {
	keyed := setsIDs(judge) || j.Recipe != nil && slices.ContainsFunc(recipeinfo.All(j.Recipe), hasKey)
	switch {
	case !keyed:
		return nil
	case j.Recipe == nil:
		return new("")
	}
	page := seeds[0].Link.URL // a recipe's only seed, without its secrets
	if len(j.Recipe.Fixed) == 0 || recipeinfo.IsLearned(j.Recipe, "fixed") {
		return &page
	}
	fixed, _ := json.Marshal(j.Recipe.Fixed) // plain data always encodes
	return new(string(fixed) + page)
}

func hasKey(r *recipe.Recipe) bool { return len(r.Records.Key) > 0 }

// setsIDs reports whether a judge may take IDs from something else than a record's link or content.
func setsIDs(judge ResponseJudge) bool {
	switch j := judge.(type) {
	case nil:
		return false
	case response.Judge:
		return len(j.Key) > 0
	case *wrappedJudge:
		return setsIDs(j.inner)
	}
	return true
}

// key tells a store which job this is. The budget is no part of it, nor what the table has learned.
func (j Job) key(spec store.Spec, plan crawl.Plan, strategy probe.Strategy) string {
	var seeds []string
	for _, seed := range spec.Seeds {
		seeds = append(seeds, seed.Link.URL)
	}
	if j.Recipe != nil && recipeinfo.IsLearned(j.Recipe, "page") {
		seeds = []string{weburl.Split(seeds[0]).Origin()} // the job stays the same when its form moves
	}
	slices.Sort(seeds)
	_, task := strategy.(probe.Task)
	options := fmt.Sprint(plan.Locating, task, j.AllowPOST, j.Details, j.SitePages, j.FormRequests, j.Coverage)
	if j.AcceptTerms { // only then, so that other jobs keep their keys
		options += " terms"
	}
	if plan.Files {
		options += " files"
	}
	if j.Name != "" {
		options += fmt.Sprintf(" name %q", j.Name)
	}
	if j.Recipe != nil {
		options += " recipe " + askedBy(j.Recipe)
	}
	if plan.Register != "" { // its records' IDs are not those of a recipe with the full address
		options += " at " + plan.Register
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %v", slices.Compact(seeds), discovery.Topic(j.Topic, j.Table), cmp.Or(j.Scope, ScopeSite), j.SearchURL, options))
	return store.Key(hex.EncodeToString(sum[:keyBytes]), j.Name)
}
