package main

import (
	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/browser"
)

// browserFlags are the flags of the commands that can run pages' scripts.
type browserFlags struct {
	wanted bool
	path   string
}

func (f *browserFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.wanted, "browser", false, "use Chromium where a page needs scripts")
	cmd.Flags().StringVar(&f.path, "browser-path", "", "the Chromium or Chrome `program` to use; implies --browser (default: found on PATH)")
}

// open returns nil if no browser is wanted.
func (f *browserFlags) open() (*hiddenweb.Browser, error) {
	if !f.wanted && f.path == "" {
		return nil, nil
	}
	return browser.New(browser.Config{Path: f.path})
}
