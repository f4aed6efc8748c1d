package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
)

type workerFlags struct {
	fetchFlags
	header      headerFlag
	browser     browserFlags
	store       storeFlag
	files       filesFlags
	concurrency int
	untilDone   bool
}

func workerCommand() *cobra.Command {
	var flags workerFlags
	cmd := &cobra.Command{
		Use:   "worker --store postgres://...",
		Short: "Join a cluster: work on the jobs that crawl and locate run in its database",
		Example: "  hiddenweb worker --store postgres://crawler@db.example/crawls\n" +
			"  hiddenweb crawl --store postgres://crawler@db.example/crawls https://library.example/",
		Args: needs("only flags: its jobs come from --store", cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error { return flags.work(cmd) },
	}
	flags.add(cmd)
	flags.header.add(cmd)
	flags.browser.add(cmd)
	flags.files.add(cmd)
	cmd.Flags().StringVar((*string)(&flags.store), "store", "", "the postgres:// `URL` of the cluster's database")
	addConcurrency(cmd, &flags.concurrency)
	cmd.Flags().BoolVar(&flags.untilDone, "until-done", false, "exit once the database has a job, and no job has work left")
	return cmd
}

func (f *workerFlags) work(cmd *cobra.Command) (err error) {
	switch {
	case !f.store.shared():
		return usagef("a worker needs --store with a URL like postgres://user@host/database")
	case f.concurrency < 1:
		return errConcurrency
	}
	config := f.config(cmd.ErrOrStderr())
	config.Concurrency = f.concurrency
	if config.WorkerHeader, err = f.header.parse(); err != nil {
		return err
	}
	if err := f.files.apply(cmd, &config); err != nil {
		return err
	}
	if config.Browser, err = f.browser.open(); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, config.Browser.Close()) }()
	if config.Store, err = f.store.openForWriting(cmd); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, config.Store.Close()) }()
	engine, err := hiddenweb.New(config)
	if err != nil {
		return usageError{err}
	}
	if f.untilDone {
		return engine.WorkUntilDone(cmd.Context())
	}
	return engine.Work(cmd.Context())
}
