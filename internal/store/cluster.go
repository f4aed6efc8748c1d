package store

import (
	"context"
	"time"
)

// Cluster is a backend whose jobs several processes work on at once. Its jobs are SharedJobs, and
// their sites SharedSites. A site has one owner at a time, across jobs too.
type Cluster interface {
	Backend
	// Serve works on the sites of every job, at most workers at a time, until ctx ends. With
	// untilDone it returns nil once some job has been registered, and no job has work left.
	//
	// A visit that fails for another reason than the budget or the end of ctx ends its job's run:
	// the process that opened the job gets that error from Work. Serve goes on with the others.
	Serve(ctx context.Context, workers int, untilDone bool, join Join) error
}

// Join prepares a process to work on a job that another has opened. settings are the spec's. leave
// is called when the process has done with the job, after its last visit.
type Join func(ctx context.Context, job SharedJob, settings []byte) (visit Visit, leave func() error, err error)

// SharedJob is a job of a [Cluster]. Its Work returns when the whole job is done, whoever did it,
// and its Progress counts every process's work, a moment late. Only the process that opened it
// calls Work, Deliver and DeliverForms.
type SharedJob interface {
	DurableJob
	// Poll is how often to look for what other processes have committed.
	Poll() time.Duration
}

// SharedSite is a site of a [Cluster]. When its hold is lost, its methods fail and its visit's
// context ends.
type SharedSite interface {
	DurableSite
	// ClaimForm reports whether a form is this site's: no other site of the job has claimed it.
	ClaimForm(ctx context.Context, id string) (bool, error)
	// Epoch rises by one each time that the site is given to a visit, in any process.
	Epoch() int64
}
