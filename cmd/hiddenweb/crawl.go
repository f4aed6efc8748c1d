package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

func crawlCommand() *cobra.Command {
	var flags crawlFlags
	var selectors judgeFlags
	var known recipeFlag
	var files filesFlags
	var task, explain, dryRun bool
	cmd := &cobra.Command{
		Use:     "crawl URL...",
		Short:   "Print each record behind the sites' search forms once, as a JSON line",
		Example: "  hiddenweb crawl https://library.example/ > records.jsonl",
		Args: func(cmd *cobra.Command, seeds []string) error {
			if known != "" {
				return nil
			}
			return needs("one or more URLs, such as a site's home page", cobra.MinimumNArgs(1))(cmd, seeds)
		},
		RunE: func(cmd *cobra.Command, seeds []string) error {
			config, job, err := flags.settings(cmd, seeds)
			if err != nil {
				return err
			}
			if config.Judge, err = selectors.judge(cmd.Context()); err != nil {
				return err
			}
			if job.Recipe, err = known.load(); err != nil {
				return err
			}
			if flags.savedRecipe != "" && job.Recipe != nil && recipeinfo.IsRelative(job.Recipe) {
				return usagef("--save-recipe writes the recipe of one site, so it cannot go with a recipe whose page is relative")
			}
			if task {
				if flags.table == "" {
					return usagef("--task asks for a table's values, so it needs --table")
				}
				config.Strategy = probe.Task{}
			}
			if explain {
				config.Trace = explainTo(cmd.ErrOrStderr())
			}
			if dryRun {
				return flags.dryRun(cmd, config, job)
			}
			if err := files.apply(cmd, &config); err != nil {
				return err
			}
			return flags.crawl(cmd, config, job)
		},
	}
	flags.add(cmd)
	selectors.add(cmd)
	known.add(cmd)
	files.add(cmd)
	cmd.Flags().StringVar(&flags.savedRecipe, "save-recipe", "", "write what the crawl learned to this `file`, for --recipe")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "find the forms, print the first requests that would be sent, and submit nothing")
	cmd.Flags().BoolVar(&explain, "explain", false, "say on standard error why each query is asked, and what came of it")
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "exit with status 3 unless completeness is proven or estimated")
	cmd.Flags().BoolVar(&task, "task", false, "ask only for the table's values, not for every record")
	cmd.Flags().BoolVar(&flags.job.Details, "details", false, "also fetch each record's own page")
	cmd.Flags().IntVar(&flags.job.FormRequests, "form-requests", 0, "the most requests for one form (default: no limit)")
	cmd.Flags().Float64Var(&flags.job.Coverage, "coverage", 0, "leave a form at this estimated `share` of its records, such as 0.9")
	return cmd
}

// crawl prints a job's records, and then its summary.
func (f *crawlFlags) crawl(cmd *cobra.Command, config hiddenweb.Config, job hiddenweb.Job) error {
	out, printed := jsonLines(cmd.OutOrStdout()), 0
	sumUp := func(w io.Writer, summary hiddenweb.Summary) {
		writeSummary(w, summary)
		if earlier := summary.Records - printed; earlier > 0 && summary.Stop != hiddenweb.Failed {
			fmt.Fprintf(w, "\nEarlier runs printed %s. 'hiddenweb export' prints them all, and --incremental or --refresh looks for changes.\n", count(earlier, "record"))
		}
	}
	return f.run(cmd, config, sumUp, func(engine *hiddenweb.Engine) (hiddenweb.Summary, error) {
		return engine.Crawl(cmd.Context(), job, func(_ context.Context, result *hiddenweb.Result) error {
			printed++
			return out.Encode(result)
		})
	})
}

// run shows the progress of a job while it runs, and its summary after.
func (f *crawlFlags) run(cmd *cobra.Command, config hiddenweb.Config,
	sumUp func(io.Writer, hiddenweb.Summary), work func(*hiddenweb.Engine) (hiddenweb.Summary, error),
) error {
	if err := f.saveSummary(cmd, hiddenweb.Summary{}); err != nil { // a bad path fails now, and no earlier run's summary outlives a kill
		return err
	}
	return f.withAdapters(cmd, config, func(config hiddenweb.Config) error { return f.runWith(cmd, config, sumUp, work) })
}

// withAdapters gives work a configuration with the browser, the store and the recording that the flags ask for.
func (f *crawlFlags) withAdapters(cmd *cobra.Command, config hiddenweb.Config, work func(hiddenweb.Config) error) (err error) {
	if config.Browser, err = f.browser.open(); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, config.Browser.Close()) }()
	if config.Store, err = f.store.openForWriting(cmd); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, config.Store.Close()) }()
	closeRecording, err := f.recording.open(cmd, &config)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(closeRecording(), err) }() // a file that could not be written is the cause of what followed
	return work(config)
}

func (f *crawlFlags) runWith(cmd *cobra.Command, config hiddenweb.Config,
	sumUp func(io.Writer, hiddenweb.Summary), work func(*hiddenweb.Engine) (hiddenweb.Summary, error),
) error {
	// A bar would be torn by log lines or records on the same terminal.
	progress := newProgress(cmd.ErrOrStderr(), config.Logger == nil && config.Trace.Answer == nil && !isTerminal(cmd.OutOrStdout()))
	config.Progress = progress.show
	engine, err := hiddenweb.New(config)
	if err != nil {
		return usageError{err}
	}
	summary, err := work(engine)
	progress.end()
	summary = summaryWithFlags(summary)
	if summary.Stop != hiddenweb.Failed || summary.Pages > 0 || len(summary.Problems) > 1 { // else the error says it all
		sumUp(cmd.ErrOrStderr(), summary)
	}
	noteNothingToDo(cmd.ErrOrStderr(), summary, f.job)
	err = cmp.Or(f.ranker.save(config.Ranker), f.saveSummary(cmd, summary), err)
	if errors.Is(err, hiddenweb.ErrExpectation) {
		return unmetError{err}
	}
	if err == nil {
		err = f.saveRecipe(cmd, summary)
	}
	if err == nil && f.strict && summary.Err() != nil {
		return unmetError{summary.Err()}
	}
	return err
}
