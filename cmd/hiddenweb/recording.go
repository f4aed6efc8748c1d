package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/warc"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
)

// recordingFlags are the files that a crawl is recorded in, or replayed from.
type recordingFlags struct{ warc, replay string }

func (f *recordingFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.warc, "warc", "", "record every exchange in this WARC `file`; gzipped if it ends in .gz")
	cmd.Flags().StringVar(&f.replay, "replay", "", "answer from this WARC `file`, with no network and no pauses")
}

func (f *recordingFlags) check(store storeFlag) error {
	switch {
	case f.warc != "" && f.replay != "":
		return usagef("--warc and --replay cannot be used together: a replay has nothing new to record")
	case f.warc+f.replay != "" && store.shared():
		return usagef("--warc and --replay do not reach workers, so they cannot be used with a PostgreSQL store")
	}
	return nil
}

// open sets the configuration's fetcher, if a flag asks for one.
func (f *recordingFlags) open(cmd *cobra.Command, config *hiddenweb.Config) (closeFile func() error, _ error) {
	switch {
	case f.warc != "":
		recorder, err := warc.Record(f.warc, warc.Config{AllowPrivate: config.AllowPrivate})
		if err != nil {
			return nil, err
		}
		config.Fetcher = recorder
		return recorder.Close, nil
	case f.replay != "":
		replayer, err := warc.Replay(f.replay)
		if err != nil {
			return nil, err
		}
		if isCutShort := *private.Of(replayer); isCutShort {
			fmt.Fprintf(cmd.ErrOrStderr(), "hiddenweb: %s is cut short in the middle of a record; replaying what comes before\n", printable(f.replay))
		}
		config.Fetcher = replayer
		return replayer.Close, nil
	}
	return func() error { return nil }, nil
}
