package store

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
)

// memoryJob keeps only what one run needs: of a record that is acknowledged, just a hash of its ID.
type memoryJob struct {
	roster      *Roster
	maxRequests int

	mu         sync.Mutex
	progress   Progress
	known      map[idHash]struct{}
	outbox     []Result
	forms      []Form
	formOutbox []Form
	formAt     map[string]int
	problems   []Problem
}

// idHash is as long as the default judge's IDs, in a third of the memory that their text takes.
type idHash [12]byte

func hashID(id string) idHash {
	sum := sha256.Sum256([]byte(id))
	return idHash(sum[:])
}

// InMemory returns a job that lasts for one run.
func InMemory(spec Spec) Job {
	j := &memoryJob{
		roster: NewRoster(), maxRequests: spec.MaxRequests,
		known: map[idHash]struct{}{}, formAt: map[string]int{},
	}
	j.roster.Offer(spec.Seeds)
	return j
}

func (j *memoryJob) Work(ctx context.Context, workers int, visit Visit) error {
	return j.roster.Work(ctx, workers, func(ctx context.Context, name string, entries []frontier.Link) error {
		return visit(ctx, memorySite{j, name, entries})
	})
}

func (j *memoryJob) Spend(context.Context) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.progress.Requests >= j.maxRequests {
		return ErrBudget
	}
	j.progress.Requests++
	return nil
}

func (j *memoryJob) Deliver(_ context.Context, handle func(*Result) error) error {
	acknowledged, err := drain(&j.mu, &j.outbox, handle)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.progress.Records += acknowledged
	return err
}

func (j *memoryJob) DeliverForms(_ context.Context, handle func(*Form) error) error {
	_, err := drain(&j.mu, &j.formOutbox, handle)
	return err
}

// drain removes from an outbox what handle acknowledges. It does not hold the lock meanwhile.
func drain[T any](mu *sync.Mutex, outbox *[]T, handle func(*T) error) (acknowledged int, err error) {
	mu.Lock()
	waiting := slices.Clone(*outbox)
	mu.Unlock()
	for _, item := range waiting {
		if err = handle(&item); err != nil {
			break
		}
		acknowledged++
	}
	mu.Lock()
	defer mu.Unlock()
	*outbox = slices.Delete(*outbox, 0, acknowledged)
	return acknowledged, err
}

func (j *memoryJob) Close() error { return nil }

func (j *memoryJob) Progress() Progress {
	j.mu.Lock()
	p := j.progress
	j.mu.Unlock()
	p.Sites, p.SitesDone = j.roster.Count()
	p.Expected = max(p.Expected, p.Records)
	return p
}

func (j *memoryJob) Distinct(context.Context) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return len(j.known), nil
}

func (j *memoryJob) Findings(context.Context) ([]Form, []Problem, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.forms), slices.Clone(j.problems), nil
}

type memorySite struct {
	job     *memoryJob
	name    string
	entries []frontier.Link
}

func (s memorySite) Name() string             { return s.name }
func (s memorySite) Entries() []frontier.Link { return s.entries }

func (s memorySite) Known(_ context.Context, ids []string) (map[string]bool, error) {
	s.job.mu.Lock()
	defer s.job.mu.Unlock()
	known := map[string]bool{}
	for _, id := range ids {
		if _, ok := s.job.known[hashID(id)]; ok {
			known[id] = true
		}
	}
	return known, nil
}

func (s memorySite) Commit(_ context.Context, step Step) error {
	j := s.job
	j.roster.Offer(step.Leads)
	j.mu.Lock()
	defer j.mu.Unlock()
	if step.Page != nil && step.Page.Read() {
		j.progress.Pages++
	}
	for _, form := range step.Forms {
		j.putForm(form)
	}
	for _, result := range step.Results {
		id := hashID(result.ID)
		if _, ok := j.known[id]; !ok {
			j.known[id] = struct{}{}
			j.outbox = append(j.outbox, result)
		}
	}
	j.problems = append(j.problems, step.Problems...)
	return nil
}

func (j *memoryJob) putForm(form Form) {
	at, ok := j.formAt[form.ID]
	if form.Skipped == "" && (!ok || j.forms[at].Skipped != "") {
		j.formOutbox = append(j.formOutbox, form)
	}
	if ok {
		j.progress = CountForm(j.progress, j.forms[at], -1)
		j.forms[at] = form
	} else {
		j.formAt[form.ID] = len(j.forms)
		j.forms = append(j.forms, form)
	}
	j.progress = CountForm(j.progress, form, 1)
}

// CountForm adds a form's part of the counts, or with a sign of -1 takes it away.
func CountForm(p Progress, form Form, sign int) Progress {
	if form.Skipped == "" {
		p.SearchForms += sign
		p.Queries += sign * form.Report.Queries
		p.Expected += sign * Expected(form)
	}
	return p
}
