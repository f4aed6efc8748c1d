package main

import (
	"cmp"
	"context"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/discovery"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// A list of look-ups is a job of its own in a store, with one site and no form. Its journal has an entry for each
// query that did not fail, and its records are all that those have found. It commits no page, so a store has its
// site wait again whenever it is opened.

// lookupJournal stands where a crawl's journal has a form's ID.
const lookupJournal = "lookup"

// answers keeps finished look-ups. Its zero value keeps none.
type answers struct {
	job  store.DurableJob
	site store.DurableSite
}

// withAnswers runs work with what the store, if there is one, has of the job.
func (f *lookupFlags) withAnswers(ctx context.Context, handle *hiddenweb.Store, job hiddenweb.Job, work func(context.Context, answers) error) error {
	backend := store.Unwrap(handle)
	if backend == nil {
		return work(ctx, answers{})
	}
	spec, err := f.spec(job)
	if err != nil {
		return err
	}
	stored, err := backend.Open(ctx, spec)
	if err != nil {
		return err
	}
	visits := 0
	err = stored.Work(ctx, 1, func(ctx context.Context, site store.Site) error {
		durable, ok := site.(store.DurableSite)
		if visits++; !ok || visits > 1 { // a second visit would print the lines twice
			return errors.New("the store has lost its hold on the job: the same command again resumes it")
		}
		return work(ctx, answers{stored, durable})
	})
	message := ""
	if err != nil && ctx.Err() == nil {
		message = err.Error()
	}
	return cmp.Or(err, errors.Join(stored.KeepError(context.WithoutCancel(ctx), message), stored.Close()))
}

func (f *lookupFlags) spec(job hiddenweb.Job) (store.Spec, error) {
	key, err := f.jobKey(job)
	var page string
	if len(job.Seeds) > 0 {
		page = job.Seeds[0]
	} else {
		page = job.Recipe.Page
	}
	page = weburl.WithoutQuery(weburl.Redact(weburl.WithoutFragment(page))) // any parameter may be a key
	spec := store.Spec{
		Key: key, Restart: job.Restart, MaxRequests: math.MaxInt32,
		Seeds: []store.Lead{{Site: weburl.Site(page), Link: frontier.Link{URL: page}, Rank: store.SeedRank}},
	}
	if job.Recipe != nil && slices.ContainsFunc(recipeinfo.All(job.Recipe), func(r *recipe.Recipe) bool { return len(r.Records.Key) > 0 }) {
		spec.Register = &key // another register may use the same numbers
	}
	return spec, err
}

// jobKey stands for all that changes the answers. As in a crawl, a name takes the place of logins and headers,
// so that those can change. Its hash is slow, to keep them from being guessed.
func (f *lookupFlags) jobKey(job hiddenweb.Job) (string, error) {
	const rounds, keyBytes = 100_000, 16
	seeds, header := slices.Clone(job.Seeds), job.Header
	if job.Name != "" {
		header = nil
		for i, seed := range seeds {
			seeds[i] = weburl.Redact(seed)
		}
	}
	usesBrowser := f.browser.wanted || f.browser.path != ""
	settings, err := json.Marshal([]any{seeds, header, job.Recipe, discovery.Topic(job.Topic, job.Table), job.AllowPOST, job.AcceptTerms, job.Details, usesBrowser, f.files.folder})
	if err != nil {
		return "", err
	}
	sum, err := pbkdf2.Key(sha256.New, string(settings), []byte(lookupJournal+job.Name), rounds, keyBytes)
	return store.Key(hex.EncodeToString(sum), job.Name), err
}

// queryKey includes the blank values, since the headings choose the form.
func queryKey(values map[string]string) string {
	text, _ := json.Marshal(values) // strings always encode, and keys are sorted
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// recall returns nil if the query has yet to be answered.
func (a answers) recall(ctx context.Context, values map[string]string) (found *hiddenweb.Lookup, _ error) {
	if a.site == nil {
		return found, nil
	}
	entry, err := a.site.Recall(ctx, lookupJournal, queryKey(values))
	if entry == nil || err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(entry.Text), &found); err != nil {
		return nil, fmt.Errorf("a stored look-up is damaged, and --restart forgets it: %w", err)
	}
	return found, nil
}

// keep counts a look-up's requests, and stores it unless it has failed.
func (a answers) keep(ctx context.Context, values map[string]string, found hiddenweb.Lookup) error {
	if a.site == nil {
		return nil
	}
	for range found.Requests {
		if err := a.job.Spend(ctx); err != nil {
			return err
		}
	}
	if found.Status == hiddenweb.LookupFailed {
		return nil
	}
	text, err := json.Marshal(found)
	if err != nil {
		return err
	}
	step := store.Step{Journal: []store.Entry{{Form: lookupJournal, Key: queryKey(values), Text: string(text)}}}
	for _, record := range found.Records {
		step.Results = append(step.Results, store.Result(*record))
	}
	if err := a.site.Commit(ctx, step); err != nil {
		return err
	}
	// The lines are printed from the journal, so no record is left waiting for a handler.
	return a.job.Deliver(ctx, func(*store.Result) error { return nil })
}
