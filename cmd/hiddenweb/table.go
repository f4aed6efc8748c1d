package main

import (
	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb/matcher"
)

func tableCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "table FILE",
		Short:   "Print a label/value table as it was understood, in its JSON format",
		Example: "  hiddenweb table cars.csv",
		Args:    needs("one CSV, TSV or JSON file", cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			table, err := matcher.Load(args[0])
			if err != nil {
				return err
			}
			return writeObject(cmd.OutOrStdout(), table)
		},
	}
}

// tableFlag is the path of a table, or empty.
type tableFlag string

func (f *tableFlag) add(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(f), "table", "", "the labels and values that matter to you, as a CSV, TSV or JSON `file`")
}

func (f *tableFlag) load() (*matcher.Table, error) {
	if *f == "" {
		return &matcher.Table{}, nil
	}
	return matcher.Load(string(*f))
}
