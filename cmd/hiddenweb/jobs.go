package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/archive"
	"github.com/hiddenweb-go/hiddenweb/probe"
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

	Completeness probe.Completeness `json:"completeness"`
	Error        string             `json:"error"`
	Changes      *changesJSON       `json:"changes"` // null if the release that refreshed the job kept none
}

type changesJSON struct {
	New     int `json:"new"`
	Changed int `json:"changed"`
	Gone    int `json:"gone"`
}

var jobsFormats = map[string]func(io.Writer, []archive.Job) error{"jsonl": writeJobs, "text": writeJobsText}

func jobsCommand() *cobra.Command {
	var flags archiveFlags
	var deleting bool
	var format string
	cmd := &cobra.Command{
		Use:     "jobs --store FILE [ID...]",
		Short:   "List a store's jobs, the broken ones first, or delete some",
		Example: "  hiddenweb jobs --store crawl.db\n  hiddenweb jobs --store crawl.db --name acme --delete",
		RunE: func(cmd *cobra.Command, ids []string) error {
			if deleting && len(ids) == 0 && flags.name == "" {
				return usagef("--delete needs --name, or the ids of the jobs to delete")
			}
			write, known := jobsFormats[format]
			if !known {
				return usagef("--format %q is neither jsonl nor text", format)
			}
			jobs, err := flags.jobs(cmd, ids)
			switch {
			case err != nil:
				return err
			case deleting:
				return flags.deleteJobs(cmd, jobs)
			}
			return write(cmd.OutOrStdout(), jobs)
		},
	}
	flags.add(cmd)
	cmd.Flags().StringVar(&format, "format", "jsonl", "jsonl, or text for a person to read")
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
		line := jobJSON{
			ID: job.ID, Name: job.Name, Seeds: job.Seeds, Started: job.Started.UTC(), Updated: job.Updated.UTC(), Finished: job.Finished,
			Records: job.Records, Requests: job.Progress.Requests, Completeness: job.Completeness, Error: withFlags(job.Error),
		}
		if c := job.Changes; !c.Unknown {
			line.Changes = &changesJSON{c.New, c.Changed, c.Gone}
		}
		if err := out.Encode(line); err != nil {
			return err
		}
	}
	return nil
}

// writeJobsText gives each job a paragraph, since an error is too long for a table's cell.
func writeJobsText(w io.Writer, jobs []archive.Job) error {
	var text strings.Builder
	for i, job := range jobs {
		if i > 0 {
			text.WriteString("\n")
		}
		state := "not finished"
		if job.Error != "" {
			state = "broken"
		} else if job.Finished {
			state = "finished"
		}
		fmt.Fprintf(&text, "%s: %s, %s\n", jobTitle(job), state, cmp.Or(string(job.Completeness), "forms only"))
		if job.Error != "" {
			fmt.Fprintf(&text, "  Error     %s\n", strings.ReplaceAll(withFlags(job.Error), "\n", " "))
		}
		changes := fmt.Sprintf("%s new, %s changed, %s gone", number(job.Changes.New), number(job.Changes.Changed), number(job.Changes.Gone))
		if job.Changes.Unknown {
			changes = "changes not kept"
		}
		fmt.Fprintf(&text, "  Records   %s (%s)\n  Last run  %s, %s\n  ID        %s\n", number(job.Records), changes,
			job.Updated.UTC().Format("2006-01-02 15:04 UTC"), count(job.Progress.Requests, "request"), job.ID)
	}
	_, err := io.WriteString(w, printable(text.String()))
	return err
}

// jobTitle is a job's name, or else where it began.
func jobTitle(job archive.Job) string {
	if job.Name == "" && len(job.Seeds) > 0 {
		return job.Seeds[0]
	}
	return cmp.Or(job.Name, job.ID)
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
