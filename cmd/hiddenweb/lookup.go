package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
)

// sharedWithCrawl are the flags of crawl that make sense for look-ups.
var sharedWithCrawl = []string{
	"accept-terms", "allow-private", "browser", "browser-path", "delay", "header", "max-requests", "name", "page-bytes", "post",
	"replay", "restart", "site-pages", "store", "summary", "table", "timeout", "user-agent", "verbose", "warc",
}

type lookupFlags struct {
	crawlFlags
	known recipeFlag
	files filesFlags
	input string
}

func lookupCommand() *cobra.Command {
	var flags lookupFlags
	cmd := &cobra.Command{
		Use:     "lookup --input FILE [URL]",
		Short:   "Ask a site's search for each row of a table, and print a JSON line for each row",
		Example: "  hiddenweb lookup --input companies.csv https://register.example/ > answers.jsonl",
		Args: func(cmd *cobra.Command, seeds []string) error {
			if flags.known != "" && len(seeds) == 0 {
				return nil
			}
			return needs("one URL, such as that of the site's search page, or --recipe", cobra.ExactArgs(1))(cmd, seeds)
		},
		RunE: flags.lookUp,
	}
	flags.add(cmd)
	return cmd
}

func (f *lookupFlags) add(cmd *cobra.Command) {
	flags, ofCrawl := cmd.Flags(), &cobra.Command{}
	f.crawlFlags.add(ofCrawl) // the others keep their defaults
	for _, name := range sharedWithCrawl {
		flags.AddFlag(ofCrawl.Flags().Lookup(name))
	}
	flags.Lookup("max-requests").Usage = "the budget of each row, and of finding the form"
	flags.Lookup("store").Usage = "the SQLite `file`, or postgres:// URL, that keeps the answers, so that the same command resumes"
	f.known.add(cmd)
	f.files.add(cmd)
	flags.StringVar(&f.input, "input", "", "the CSV or TSV `file` whose headings name the form's fields; - is standard input")
	flags.BoolVar(&f.strict, "strict", false, "exit with status 3 if a row is failed or partial")
	flags.BoolVar(&f.job.Details, "details", false, "also fetch each record's own page")
}

func (f *lookupFlags) lookUp(cmd *cobra.Command, seeds []string) error {
	if f.input == "" {
		return usagef("--input is needed: a table whose headings name the form's fields, or - for standard input")
	}
	config, job, err := f.settings(cmd, seeds)
	if err != nil {
		return err
	}
	if job.Recipe, err = f.known.load(); err != nil {
		return err
	}
	input, err := openLookupInput(f.input, cmd.InOrStdin())
	if err != nil {
		return err
	}
	defer input.close()
	if err := f.files.apply(cmd, &config); err != nil {
		return err
	}
	tally := &lookupTally{Rows: input.rows}
	if err := f.saveTally(cmd, tally); err != nil { // a bad path fails now, and no earlier run's summary outlives a kill
		return err
	}
	err = f.withAdapters(cmd, config, func(config hiddenweb.Config) error { return f.askAll(cmd, config, job, input, tally) })
	if err = cmp.Or(err, f.saveTally(cmd, tally)); err == nil && f.strict && tally.Failed+tally.Partial > 0 {
		return unmetError{fmt.Errorf("not every row has a whole answer: %s failed, %s partial", number(tally.Failed), number(tally.Partial))}
	}
	return err
}

// askAll opens the search and the store's job, and prints a line for each row.
func (f *lookupFlags) askAll(cmd *cobra.Command, config hiddenweb.Config, job hiddenweb.Job, input *lookupInput, tally *lookupTally) error {
	engine, err := hiddenweb.New(config)
	if err != nil {
		return usageError{err}
	}
	unstored := job
	unstored.Restart = false
	search, err := engine.Open(cmd.Context(), unstored, input.headings()...)
	if err != nil {
		return err
	}
	defer search.Close() //nolint:errcheck // it cannot fail
	stderr := cmd.ErrOrStderr()
	run := &lookupRun{
		search: search, input: input, columns: searchColumns(stderr, input, search), tally: tally, out: jsonLines(cmd.OutOrStdout()),
		progress: newProgress(stderr, config.Logger == nil && !isTerminal(cmd.OutOrStdout())),
	}
	err = f.withAnswers(cmd.Context(), config.Store, job, func(ctx context.Context, kept answers) error {
		run.kept = kept
		return run.all(ctx)
	})
	run.progress.end()
	fmt.Fprintln(stderr, tally.closing())
	return err
}

func (f *lookupFlags) saveTally(cmd *cobra.Command, tally *lookupTally) error {
	if f.summary == "" {
		return nil
	}
	return f.store.writeOutput(cmd, f.summary, func(w io.Writer) error { return jsonLines(w).Encode(tally) })
}
