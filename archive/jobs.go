package archive

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// Job is how a stored job stands.
type Job struct {
	ID               string // follows from its name and settings, so a restart keeps it
	Name             string // its [hiddenweb.Job.Name]
	Seeds            []string
	Started, Updated time.Time
	Finished         bool               // its sites are all done, which does not say that every record was found
	Records          int                // that it has, with those that a refresh left unchanged
	Progress         hiddenweb.Progress // of its latest run
}

// ErrNoJob is wrapped by [Archive.DeleteJob] when the archive has no job with the ID.
var ErrNoJob = errors.New("no such job")

// Named returns the archive of the jobs whose [hiddenweb.Job.Name] is name. All of its methods
// work as if the store had no others. The empty name narrows nothing, and returns a itself.
func (a *Archive) Named(name string) *Archive {
	if name == "" || a.backend == nil {
		return a
	}
	return &Archive{reader: store.Named(a.backend, name), backend: a.backend}
}

// Jobs lists the jobs, oldest first.
func (a *Archive) Jobs(ctx context.Context) ([]Job, error) {
	stored, err := a.jobs(ctx)
	if err != nil {
		return nil, err
	}
	jobs := make([]Job, len(stored))
	for i, job := range stored {
		jobs[i] = Job{Seeds: job.Seeds, Started: job.Started, Updated: job.Updated, Finished: job.Finished, Progress: hiddenweb.Progress(job.Progress)}
		jobs[i].ID, jobs[i].Name = store.SplitKey(job.Key)
		if jobs[i].Records, err = a.reader.Count(ctx, store.Search{Filter: store.Filter{Job: job.ID}}); err != nil {
			return nil, err
		}
	}
	return jobs, nil
}

// DeleteJob removes a job with its records and all else that it found. The store must be open for
// writing, and the job must not be running.
func (a *Archive) DeleteJob(ctx context.Context, id string) error {
	jobs, err := a.Jobs(ctx)
	if err != nil {
		return err
	}
	for _, job := range jobs {
		if job.ID == id {
			return a.backend.Delete(ctx, store.Key(job.ID, job.Name))
		}
	}
	return fmt.Errorf("archive: %w: %q", ErrNoJob, id)
}
