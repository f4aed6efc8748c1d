package main

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/recipe/copied"
)

func recipeCommand() *cobra.Command {
	var curl, har, output string
	cmd := &cobra.Command{
		Use:     "recipe (--curl FILE | --har FILE)",
		Short:   "Print a recipe for a request copied from a browser's developer tools. Sends nothing",
		Example: "  hiddenweb recipe --curl request.txt -o site.yaml\n  hiddenweb crawl --recipe site.yaml --post",
		Args:    needs("only flags: put the curl line in a file, or on standard input with --curl -", cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if (curl == "") == (har == "") {
				return usagef("give one of --curl FILE and --har FILE")
			}
			read, path := copied.Curl, cmp.Or(curl, har)
			if har != "" {
				read = copied.HAR
			}
			made, notes, err := readCopied(cmd, path, read)
			if err != nil {
				return err
			}
			var noStore storeFlag
			err = noStore.writeOutput(cmd, output, func(w io.Writer) error {
				_, err := w.Write(withNotes(made, notes))
				return err
			})
			if err == nil && output != "" && output != "-" { // else the notes are in view already
				for _, note := range notes {
					fmt.Fprintln(cmd.ErrOrStderr(), note)
				}
			}
			return err
		},
	}
	cmd.Flags().StringVar(&curl, "curl", "", "a `file` with a line from \"Copy as cURL\"; - is standard input")
	cmd.Flags().StringVar(&har, "har", "", "a HAR `file`, saved with its content; - is standard input")
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this `file` (default: standard output)")
	return cmd
}

// withNotes is a recipe's file, with the notes as comments before it.
func withNotes(r *recipe.Recipe, notes []string) (file []byte) {
	for _, note := range notes {
		file = fmt.Appendf(file, "# %s\n", note)
	}
	return append(file, r.YAML()...)
}

func readCopied(cmd *cobra.Command, path string, read func(io.Reader) (*recipe.Recipe, []string, error)) (*recipe.Recipe, []string, error) {
	in, name := cmd.InOrStdin(), "standard input"
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, nil, err
		}
		defer file.Close() //nolint:errcheck // only read
		in, name = file, path
	}
	made, notes, err := read(in)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	return made, allWithFlags(notes), nil
}
