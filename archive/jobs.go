package archive

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// Job is how a stored job stands.
type Job struct {
	ID               string // follows from its name and settings, so a restart keeps it
	Name             string // its [hiddenweb.Job.Name]
	Seeds            []string
	Started, Updated time.Time
	Finished         bool               // its sites are all done, and it has no Error; records may yet be missing
	Records          int                // that it has, with those that a refresh left unchanged
	Progress         hiddenweb.Progress // of its latest run
	// Completeness is as in its [hiddenweb.Summary]. It is empty if the job only located forms.
	Completeness probe.Completeness
	// Error says why the job is broken, and is empty if it is not. It is the error of its last run, without
	// secrets, or else the outage, block or failure that kept that run from a site.
	Error   string
	Changes ChangeCounts // of its latest refresh
}

// ChangeCounts counts the records that [Archive.Changes] has of a job.
type ChangeCounts struct {
	New, Changed, Gone int
	// Unknown says that the refresh was begun by an earlier release, which did not keep its changes.
	Unknown bool
}

// ErrNoJob is wrapped by [Archive.DeleteJob] when the archive has no job with the ID.
var ErrNoJob = errors.New("no such job")

// Named returns the archive of the jobs whose [hiddenweb.Job.Name] is name. All of its methods
// work as if the store had no others. The empty name narrows nothing, and returns a itself.
func (a *Archive) Named(name string) *Archive {
	if name == "" || a.backend == nil {
		return a
	}
	named := *a
	named.reader = store.Named(a.backend, name)
	return &named
}

// Jobs lists the broken jobs, and then the others, each oldest first.
func (a *Archive) Jobs(ctx context.Context) ([]Job, error) {
	stored, err := readJobs(ctx, a.reader)
	if err != nil {
		return nil, err
	}
	jobs := make([]Job, len(stored))
	for i, job := range stored {
		v, err := readJobView(ctx, a.reader, job)
		if err != nil {
			return nil, err
		}
		jobs[i] = Job{
			Seeds: job.Seeds, Started: job.Started, Updated: job.Updated, Finished: v.Finished,
			Records: v.Records, Progress: hiddenweb.Progress(job.Progress),
			Completeness: v.Standing.Completeness, Error: v.Error, Changes: ChangeCounts(job.Changes),
		}
		jobs[i].ID, jobs[i].Name = store.SplitKey(job.Key)
	}
	return brokenFirst(jobs, func(job Job) string { return job.Error }), nil
}

// DeleteJob removes a job with its records and all else that it found. The store must be open for
// writing, and the job must not be running.
func (a *Archive) DeleteJob(ctx context.Context, id string) error {
	jobs, err := readJobs(ctx, a.reader)
	if err != nil {
		return err
	}
	for _, job := range jobs {
		if digest, _ := store.SplitKey(job.Key); digest == id {
			return a.backend.Delete(ctx, job.Key)
		}
	}
	return fmt.Errorf("archive: %w: %q", ErrNoJob, id)
}
