package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/archive"
)

// jobJSON is a line of "hiddenweb jobs".
type jobJSON struct {
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	Seeds    []string  `json:"seeds"`
	Started  time.Time `json:"started"`
	Updated  time.Time `json:"updated"`
	Finished bool      `json:"finished"`
	Records  int       `json:"records"`
	Requests int       `json:"requests"`
}

func jobsCommand() *cobra.Command {
	var flags archiveFlags
	var deleting bool
	cmd := &cobra.Command{
		Use:     "jobs --store FILE [ID...]",
		Short:   "List a store's jobs as JSON lines, or delete some",
		Example: "  hiddenweb jobs --store crawl.db\n  hiddenweb jobs --store crawl.db --name acme --delete",
		RunE: func(cmd *cobra.Command, ids []string) error {
			if deleting && len(ids) == 0 && flags.name == "" {
				return usagef("--delete needs --name, or the ids of the jobs to delete")
			}
			jobs, err := flags.jobs(cmd, ids)
			switch {
			case err != nil:
				return err
			case deleting:
				return flags.deleteJobs(cmd, jobs)
			}
			return writeJobs(cmd.OutOrStdout(), jobs)
		},
	}
	flags.add(cmd)
	cmd.Flags().BoolVar(&deleting, "delete", false, "delete the jobs with this --name or these ids, and their records")
	return cmd
}

// jobs are those of the flags' name that have one of the IDs, if any are given.
func (f *archiveFlags) jobs(cmd *cobra.Command, ids []string) (jobs []archive.Job, err error) {
	err = f.read(cmd, func(stored *archive.Archive) (err error) {
		jobs, err = stored.Jobs(cmd.Context())
		return err
	})
	if err != nil || len(ids) == 0 {
		return jobs, err
	}
	for _, id := range ids {
		if !slices.ContainsFunc(jobs, func(job archive.Job) bool { return job.ID == id }) {
			return nil, fmt.Errorf("there is no job with the id %q: 'hiddenweb jobs' lists them, and --name takes a name", id)
		}
	}
	return slices.DeleteFunc(jobs, func(job archive.Job) bool { return !slices.Contains(ids, job.ID) }), nil
}

func writeJobs(w io.Writer, jobs []archive.Job) error {
	out := jsonLines(w)
	for _, job := range jobs {
		line := jobJSON{job.ID, job.Name, job.Seeds, job.Started.UTC(), job.Updated.UTC(), job.Finished, job.Records, job.Progress.Requests}
		if err := out.Encode(line); err != nil {
			return err
		}
	}
	return nil
}

func (f *archiveFlags) deleteJobs(cmd *cobra.Command, jobs []archive.Job) (err error) {
	store, err := f.openForWriting(cmd)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	for _, job := range jobs {
		if err := archive.New(store).DeleteJob(cmd.Context(), job.ID); err != nil {
			return err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "Deleted job %s.\n", job.ID)
	}
	return nil
}

// noteNothingToDo explains a run that printed nothing because its store had finished the job.
func noteNothingToDo(w io.Writer, summary hiddenweb.Summary, job hiddenweb.Job) {
	if !summary.NothingToDo {
		return
	}
	fmt.Fprintln(w, "\nNothing was left to do: the store had finished this job. --restart runs it again from nothing.")
	if job.Name == "" {
		fmt.Fprintln(w, "The job has no --name, so it is shared with anyone who runs the same crawl in this store.")
	}
}
