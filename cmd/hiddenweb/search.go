package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/archive"
)

type searchFlags struct {
	store         archiveFlags
	filter        filterFlags
	limit, offset int
}

func searchCommand() *cobra.Command {
	var flags searchFlags
	cmd := &cobra.Command{
		Use:   "search --store FILE WORDS...",
		Short: "Print the stored records that match best, as JSON lines",
		Example: "  hiddenweb search --store crawl.db oak table\n" +
			`  hiddenweb search --store crawl.db '"dining table"' -pine 'antiq*' --field colour=brown`,
		DisableFlagParsing: true, // -pine is a word
		RunE: func(cmd *cobra.Command, args []string) error {
			words, err := parseAmongWords(cmd, args)
			if err != nil {
				return usageError{err}
			}
			if cmd.Flags().Changed("help") {
				return cmd.Help()
			}
			return flags.search(cmd, words)
		},
	}
	flags.store.add(cmd)
	flags.filter.add(cmd)
	cmd.Flags().IntVar(&flags.limit, "limit", 20, "the most records to print")
	cmd.Flags().IntVar(&flags.offset, "offset", 0, "skip this many of the best")
	return cmd
}

var longFlag = regexp.MustCompile(`^--[a-z]`)

// parseAmongWords parses a command's long flags and -h, and returns all other arguments.
func parseAmongWords(cmd *cobra.Command, args []string) (words []string, err error) {
	var flags []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			words, i = append(words, args[i+1:]...), len(args)
		case arg == "-h" || longFlag.MatchString(arg):
			flags = append(flags, arg)
			if flag := cmd.Flags().Lookup(arg[2:]); flag != nil && flag.NoOptDefVal == "" && i+1 < len(args) {
				i++
				flags = append(flags, args[i])
			}
		default:
			words = append(words, arg)
		}
	}
	return words, cmd.Flags().Parse(flags)
}

// hitJSON is a record line with two more keys.
type hitJSON struct {
	hiddenweb.Result
	Score   float64 `json:"score"`
	Snippet string  `json:"snippet"`
}

func (f *searchFlags) search(cmd *cobra.Command, words []string) error {
	filter, err := f.filter.filter()
	switch {
	case err != nil:
		return err
	case len(words) == 0:
		return usagef("search takes the words to look for")
	case f.limit < 1 || f.offset < 0:
		return usagef("--limit must be at least 1, and --offset cannot be negative")
	}
	query := archive.Query{Text: strings.Join(words, " "), Filter: filter, Limit: f.limit, Offset: f.offset}
	return f.store.read(cmd, func(stored *archive.Archive) error {
		hits, err := stored.Search(cmd.Context(), query)
		if err != nil {
			return err
		}
		if len(hits) == 0 {
			fmt.Fprintln(cmd.ErrOrStderr(), "No records match.")
		}
		out := jsonLines(cmd.OutOrStdout())
		for _, hit := range hits {
			var snippet strings.Builder
			for _, span := range hit.Snippet {
				snippet.WriteString(span.Text)
			}
			if err := out.Encode(hitJSON{hit.Result, hit.Score, snippet.String()}); err != nil {
				return err
			}
		}
		return nil
	})
}
