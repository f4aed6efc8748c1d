package main

import (
	"fmt"
	"net/http/httptest"
	"os"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
)

const demoRecords, demoCap = 2000, 100

func demoCommand() *cobra.Command {
	var flags crawlFlags
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "Empty a built-in register whose search shows only its first matches",
		Example: "  hiddenweb demo --store demo.db > licences.jsonl\n  hiddenweb report --store demo.db -o report.html",
		Args:    needs("no arguments", cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			// Made-up licences must not get among real records, and each run's port would make them new.
			if flags.store.shared() {
				return usagef("the demo needs a new file, not a database")
			}
			if old, err := os.Stat(string(flags.store)); err == nil && old.Size() > 0 {
				return usagef("%s exists: the demo needs a new file", flags.store)
			}
			server := httptest.NewServer(demoSite())
			defer server.Close()
			fmt.Fprintf(cmd.ErrOrStderr(), "A register of %s is at %s. No link leads to them.\n"+
				"Its form takes a name, a profession, a town and dates, and shows only the first %d matches.\n",
				count(demoRecords, "made-up licence"), server.URL, demoCap)
			err := flags.crawl(cmd, hiddenweb.Config{AllowPrivate: true, Delay: hiddenweb.NoDelay}, hiddenweb.Job{Name: store.DemoName, Seeds: []string{server.URL}})
			if err == nil && flags.store != "" {
				fmt.Fprintf(cmd.ErrOrStderr(), "\nNow see it: hiddenweb serve --store %s\n", flags.store)
			}
			return err
		},
	}
	flags.store.add(cmd)
	return cmd
}

func demoSite() *simsite.Site {
	site := simsite.Register(demoRecords, 1)
	site.Fields = append(site.Fields, simsite.Field{Control: simsite.DateRange, Column: "Issued"})
	site.MatchAll, site.Cap, site.PageSizes = true, demoCap, []int{25, 50}
	return site
}
