package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb/archive"
)

func reportCommand() *cobra.Command {
	var store archiveFlags
	var output string
	cmd := &cobra.Command{
		Use:     "report --store FILE -o FILE",
		Short:   "Write one self-contained HTML page about a stored crawl",
		Example: "  hiddenweb report --store crawl.db -o report.html",
		Args:    needs("only flags, such as --store FILE", cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if output == "" && isTerminal(cmd.OutOrStdout()) {
				return usagef("the report is a web page: name a file for it, as in -o report.html")
			}
			return store.read(cmd, func(stored *archive.Archive) error {
				err := store.writeOutput(cmd, output, func(w io.Writer) error { return stored.WriteReport(cmd.Context(), w) })
				if err == nil && output != "" && output != "-" {
					fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s. Open it in a browser.\n", output)
				}
				return err
			})
		},
	}
	store.add(cmd)
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this `file`, not to standard output")
	return cmd
}
