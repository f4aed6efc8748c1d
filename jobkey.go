package hiddenweb

import (
	"cmp"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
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
func (e *Engine) identify(job Job, plan crawl.Plan, spec store.Spec) (_ store.Spec, err error) {
	spec.Key, spec.Register = job.key(spec, plan.Locating, e.parts.Strategy), job.register(e.config.Judge)
	if e.store != nil && job.Name == "" {
		if e.config.Jar != nil || e.config.Prepare != nil {
			return spec, errUnnamed
		}
		if len(plan.Logins) > 0 {
			spec.FormerKey = spec.Key
			spec.Key, err = accountKey(spec.Key, plan.Logins)
		}
	}
	for i, seed := range spec.Seeds {
		spec.Seeds[i].Link.URL = plan.Secrets.Hide(weburl.Redact(seed.Link.URL))
	}
	return spec, err
}

// accountKey is the key of an unnamed job whose seeds have logins. Passwords count, since some sites
// have one user name for everybody, and a token as the password.
func accountKey(key string, logins fetch.Logins) (string, error) {
	var account []byte
	for _, origin := range slices.Sorted(maps.Keys(logins)) {
		account = fmt.Appendln(account, origin, logins[origin])
	}
	sum, err := pbkdf2.Key(sha256.New, string(account), []byte(key), loginRounds, keyBytes)
	return hex.EncodeToString(sum), err
}

// register is the job's [store.Spec.Register].
func (j Job) register(judge ResponseJudge) *string {
	keyed := setsIDs(judge) || j.Recipe != nil && len(j.Recipe.Records.Key) > 0
	switch {
	case !keyed:
		return nil
	case j.Recipe == nil || len(j.Recipe.Fixed) == 0 || j.Recipe.IsLearned("fixed"):
		return new("")
	}
	fixed, _ := json.Marshal(j.Recipe.Fixed) // plain data always encodes
	return new(string(fixed))
}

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
func (j Job) key(spec store.Spec, locating bool, strategy probe.Strategy) string {
	var seeds []string
	for _, seed := range spec.Seeds {
		seeds = append(seeds, seed.Link.URL)
	}
	if j.Recipe != nil && j.Recipe.IsLearned("page") {
		seeds = []string{weburl.Split(seeds[0]).Origin()} // the job stays the same when its form moves
	}
	slices.Sort(seeds)
	_, task := strategy.(probe.Task)
	options := fmt.Sprint(locating, task, j.AllowPOST, j.Details, j.SitePages, j.FormRequests, j.Coverage)
	if j.AcceptTerms { // only then, so that other jobs keep their keys
		options += " terms"
	}
	if j.Name != "" {
		options += fmt.Sprintf(" name %q", j.Name)
	}
	if j.Recipe != nil {
		options += " recipe " + askedBy(j.Recipe)
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %v", slices.Compact(seeds), j.About(), cmp.Or(j.Scope, ScopeSite), j.SearchURL, options))
	return store.Key(hex.EncodeToString(sum[:keyBytes]), j.Name)
}
