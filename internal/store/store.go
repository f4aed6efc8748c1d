// Package store is the contract between the crawl loop and whatever keeps a job's state, and the
// implementation of it that keeps state in memory. Package storetest holds stores to it.
package store

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
)

// ErrBudget says that the job's requests are spent.
var ErrBudget = errors.New("the request budget is spent")

// Postponed is what a visit returns to have its site wait again, at this rank. It is no failure.
type Postponed struct{ Rank float64 }

func (Postponed) Error() string { return "the visit is postponed" }

// Paused is what [DurableSite.Turn] returns while a host's pause lasts. It is no failure.
type Paused struct{ Left time.Duration }

func (Paused) Error() string { return "the host is paused" }

// Backend keeps jobs for good, and is safe for concurrent use.
type Backend interface {
	// Open registers a job, or carries on with the one that has the spec's key. Then:
	//   - The budget goes on from the requests that were committed, unless the job last ended with
	//     ErrBudget: that one is new.
	//   - A seed's site that is done, but of which no page was read, is forgotten and waits again.
	//   - Unless a refresh begins, a site with a form that is [WorthRetrying] waits again.
	//   - With Refresh, a job whose sites are all done begins its next run, with a new budget. The
	//     sites with forms that were not skipped wait again, without their problems, and those
	//     forms lose their reports. Requests and Records count from 0, and the last run's changes are dropped.
	//   - A job with the spec's FormerKey takes its Key, if no job has that, and if it has not been
	//     opened since its store was upgraded: until then, nothing says whose it is.
	//   - With Restart, the job that has the key is deleted first.
	Open(ctx context.Context, spec Spec) (DurableJob, error)
	// Delete removes the job with a key, if there is one, and all that it found. It refuses one that
	// is open. Hosts' pauses hold for the jobs that remain.
	Delete(ctx context.Context, key string) error
	Reader
	Close() error
}

// Spec is what a store must know of a job.
type Spec struct {
	Key string // the same for jobs that are to share their state; see [Key]
	// FormerKey is the key that the job had in formats 1 and 2, where logins were no part of it, or empty.
	FormerKey string
	// Register is nil if the job's record IDs come from links or content, and so mean the same in any
	// job. An ID that comes from a key, such as a licence number, is unique only among the records of one
	// form on one page with the same fixed values. Register then holds the recipe's fixed values and its page,
	// and is empty without a recipe.
	Register    *string
	Seeds       []Lead
	MaxRequests int
	Refresh     bool
	Restart     bool
	Settings    []byte // JSON, for a cluster's workers, who leave a job without any to its opener; it is kept until the job stops
}

// SeedRank puts the caller's own sites before any that are found, whose ranks are at most 1.
const SeedRank = 2

// Lead is a way into a site. Of the sites that wait, the best ranked goes first. A further lead to
// one that waits sets its rank, unless that is SeedRank, and adds its link by [AddEntry].
type Lead struct {
	Site string
	Link frontier.Link
	Rank float64
}

// Job is one job's state. It is safe for concurrent use.
type Job interface {
	// Work gives each site to one call of visit, at most workers at a time, until none is left.
	// Sites that were begun go first. A site is done when its visit returns nil, and waits again if
	// it returns Postponed. The first error is returned once every visit has ended: ErrBudget lets
	// the others run on, and any other cancels them.
	Work(ctx context.Context, workers int, visit Visit) error
	// Spend takes one request from the budget, or returns ErrBudget.
	Spend(ctx context.Context) error
	// Deliver passes the results that are not yet acknowledged to handle, oldest first, until it
	// fails. Nil acknowledges one, even if ctx has ended. Calls must not overlap.
	Deliver(ctx context.Context, handle func(*Result) error) error
	// DeliverForms is Deliver for the forms that are not skipped, each once.
	DeliverForms(ctx context.Context, handle func(*Form) error) error
	// Progress is cheap enough to call after every step.
	Progress() Progress
	// Distinct counts the records that the job has, of any run, but not those that are gone.
	Distinct(ctx context.Context) (int, error)
	// Findings are the job's forms and problems, in the order they were found.
	Findings(ctx context.Context) ([]Form, []Problem, error)
	// Close ends this process's hold on the job.
	Close() error
}

// DurableJob is a job of a [Backend]. Its sites are DurableSites.
type DurableJob interface {
	Job
	// Learned returns what was last kept under a name, or nil.
	Learned(ctx context.Context, name string) ([]byte, error)
	KeepLearned(ctx context.Context, name string, json []byte) error
	// KeepError keeps why a run failed, or that it did not if the message is empty, until the next call.
	KeepError(ctx context.Context, message string) error
}

// Visit works on a site.
type Visit func(context.Context, Site) error

// Site is the hold that one visit has on a site.
type Site interface {
	Name() string
	// Entries are the links that lead into the site.
	Entries() []frontier.Link
	// Known tells which of these record IDs the job has had in this run. The map is not nil.
	Known(ctx context.Context, ids []string) (map[string]bool, error)
	// Commit keeps all of a step or none of it.
	Commit(ctx context.Context, step Step) error
}

// DurableSite is a site whose work can be taken up again.
type DurableSite interface {
	Site
	History(ctx context.Context) (History, error)
	// Pause keeps at once that no job is to ask a host for d. It never shortens a pause.
	Pause(ctx context.Context, host string, d time.Duration) error
	// Turn returns when a request to a host may start, or returns [Paused]. In a [Cluster], that is
	// at least gap after the last one that any process made, for any job.
	Turn(ctx context.Context, host string, gap time.Duration) error
	// Recall returns the entry that a form's journal has under a key in this run, or nil.
	Recall(ctx context.Context, form, key string) (*Entry, error)
	// LastJournal yields a form's journal in the latest earlier run that has one, in order. Older
	// journals may be dropped. The loop's body may call the store.
	LastJournal(ctx context.Context, form string) iter.Seq2[*Entry, error]
	// Stored returns the job's records with these IDs, of any run, but not those that are gone.
	Stored(ctx context.Context, ids []string) (map[string]*Result, error)
}
