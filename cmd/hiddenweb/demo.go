package main

import (
	"fmt"
	"net/http/httptest"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

const demoBooks = 2000

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Crawl a built-in library catalogue that has only a search box",
		Args:  needs("no arguments", cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			server := httptest.NewServer(demoSite())
			defer server.Close()
			fmt.Fprintf(cmd.ErrOrStderr(), "A catalogue of %s is at %s. No link leads to them, and a search shows only its best 300.\n",
				count(demoBooks, "made-up book"), server.URL)
			return new(crawlFlags).crawl(cmd, hiddenweb.Config{AllowPrivate: true, Delay: hiddenweb.NoDelay}, hiddenweb.Job{Seeds: []string{server.URL}})
		},
	}
}

func demoSite() *hiddenwebtest.Site {
	site := hiddenwebtest.Books(demoBooks, 1)
	site.Ranked, site.Cap, site.PageSizes = true, 300, []int{25, 50}
	return site
}
