package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
)

func locateCommand() *cobra.Command {
	var flags crawlFlags
	cmd := &cobra.Command{
		Use:     "locate URL...",
		Short:   "Print each distinct search form that suits the table, as a JSON line; submits nothing",
		Example: "  hiddenweb locate --scope web --table cars.csv https://dealer.example/",
		Args:    needs("one or more URLs to start from", cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, seeds []string) error {
			config, job, err := flags.settings(cmd, seeds)
			if err != nil {
				return err
			}
			out := jsonLines(cmd.OutOrStdout())
			return flags.run(cmd, config, writeLocated, func(engine *hiddenweb.Engine) (hiddenweb.Summary, error) {
				return engine.Locate(cmd.Context(), job, func(_ context.Context, form *hiddenweb.Form) error {
					return out.Encode(newFormJSON(form.Model, form.Class, form.Match))
				})
			})
		},
	}
	flags.add(cmd)
	return cmd
}
