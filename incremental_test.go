package hiddenweb_test

import (
	"context"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

func TestAnIncrementalJobThatCannotRunSaysWhy(t *testing.T) {
	engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: hiddenwebtest.Cars(1, 1), Delay: hiddenweb.NoDelay})
	if err != nil {
		t.Fatal(err)
	}
	for _, tc := range []struct {
		job  hiddenweb.Job
		says string
	}{
		{hiddenweb.Job{Incremental: true, Refresh: true}, "Job.Incremental cannot go with Job.Refresh"},
		{hiddenweb.Job{Incremental: true, Restart: true}, "Job.Incremental cannot go with"},
		{hiddenweb.Job{Incremental: true, Recheck: -1}, "Job.Recheck cannot be negative"},
		{hiddenweb.Job{Incremental: true}, "Job.Incremental need Config.Store"},
	} {
		tc.job.Seeds = []string{"http://filings.test/"}
		_, err := engine.Crawl(t.Context(), tc.job, func(context.Context, *hiddenweb.Result) error { return nil })
		if err == nil || !strings.Contains(err.Error(), tc.says) {
			t.Errorf("got %v, want %q", err, tc.says)
		}
	}
}
