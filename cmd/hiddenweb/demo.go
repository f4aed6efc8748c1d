package main

import (
	"fmt"
	"net/http/httptest"
	"os"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

const demoBooks = 2000

func demoCommand() *cobra.Command {
	var flags crawlFlags
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "Crawl a built-in library catalogue that has only a search box",
		Example: "  hiddenweb demo --store demo.db > books.jsonl\n  hiddenweb report --store demo.db -o report.html",
		Args:    needs("no arguments", cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			// Made-up books must not get among real records, and each run's port would make them new.
			if flags.store.shared() {
				return usagef("the demo needs a new file, not a database")
			}
			if old, err := os.Stat(string(flags.store)); err == nil && old.Size() > 0 {
				return usagef("%s exists: the demo needs a new file", flags.store)
			}
			server := httptest.NewServer(demoSite())
			defer server.Close()
			fmt.Fprintf(cmd.ErrOrStderr(), "A catalogue of %s is at %s. No link leads to them, and a search shows only its best 300.\n",
				count(demoBooks, "made-up book"), server.URL)
			err := flags.crawl(cmd, hiddenweb.Config{AllowPrivate: true, Delay: hiddenweb.NoDelay}, hiddenweb.Job{Seeds: []string{server.URL}})
			if err == nil && flags.store != "" {
				fmt.Fprintf(cmd.ErrOrStderr(), "\nNow see it: hiddenweb serve --store %s\n", flags.store)
			}
			return err
		},
	}
	flags.store.add(cmd)
	return cmd
}

func demoSite() *hiddenwebtest.Site {
	site := hiddenwebtest.Books(demoBooks, 1)
	site.Ranked, site.Cap, site.PageSizes = true, 300, []int{25, 50}
	return site
}
