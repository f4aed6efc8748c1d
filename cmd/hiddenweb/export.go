package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb/archive"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

type exportFlags struct {
	store                   archiveFlags
	filter                  filterFlags
	format, output, baseURL string
	columns                 []string
	changes                 bool
}

// exportFormat is how to write a format, and how to speak of its tally.
type exportFormat struct {
	write         func(*archive.Archive, context.Context, io.Writer, archive.Filter) (archive.Tally, error)
	unit          string
	part, tooLong string
}

var exportFormats = map[string]exportFormat{
	"jsonl":   {write: (*archive.Archive).WriteJSONLines, unit: "record"},
	"csv":     {(*archive.Archive).WriteCSV, "record", "cell", "Cut %s to a spreadsheet's 32,767 characters; --format jsonl keeps everything.\n"},
	"sitemap": {(*archive.Archive).WriteSitemap, "URL", "URL", "Left out %s over a sitemap's 2,047 characters.\n"},
}

// formatOfExtension is the default for -o's file.
var formatOfExtension = map[string]string{".csv": "csv", ".xml": "sitemap"}

func exportCommand() *cobra.Command {
	var flags exportFlags
	cmd := &cobra.Command{
		Use:   "export --store FILE",
		Short: "Write the stored records as JSON lines, as CSV for a spreadsheet, or as a sitemap",
		Example: "  hiddenweb export --store crawl.db --format csv > records.csv\n" +
			"  hiddenweb export --store crawl.db --format sitemap -o sitemap.xml --base-url https://library.example/",
		Args: needs("only flags, such as --store FILE", cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error { return flags.export(cmd) },
	}
	flags.store.add(cmd)
	flags.filter.add(cmd)
	cmd.Flags().StringVar(&flags.format, "format", "", "jsonl, csv or sitemap (default: by -o's extension, or else jsonl)")
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write to this `file`, not to standard output")
	cmd.Flags().StringSliceVar(&flags.columns, "columns", nil, "the CSV's columns, in order: `names` with commas between them (default: all)")
	cmd.Flags().BoolVar(&flags.changes, "changes", false, "only what each job's latest refresh found new, changed or gone")
	cmd.Flags().StringVar(&flags.baseURL, "base-url", "", "the `URL` of the folder that a split sitemap's files will be published in")
	return cmd
}

func (f *exportFlags) export(cmd *cobra.Command) error {
	name := cmp.Or(f.format, formatOfExtension[strings.ToLower(filepath.Ext(f.output))], "jsonl")
	format, known := exportFormats[name]
	filter, err := f.filter.filter()
	switch {
	case err != nil:
		return err
	case !known:
		return usagef("--format %q is none of jsonl, csv, sitemap", name)
	case f.baseURL != "" && (name != "sitemap" || !isWebAddress(f.baseURL) || strings.ContainsAny(f.baseURL, "?#")):
		return usagef("--base-url needs --format sitemap, and a folder's full URL, such as https://library.example/")
	case len(f.columns) > 0 && name != "csv":
		return usagef("--columns needs --format csv")
	case f.changes && name == "sitemap":
		return usagef("--changes needs --format jsonl or csv")
	case name == "csv":
		format.write = f.writeColumns
	case f.changes:
		format.write = (*archive.Archive).WriteChangesJSONLines
	}
	if f.changes {
		format.unit = "change"
	}
	ctx := cmd.Context()
	return f.store.read(cmd, func(stored *archive.Archive) error {
		var tally archive.Tally
		err := f.store.writeOutput(cmd, f.output, func(w io.Writer) (err error) {
			if tally, err = format.write(stored, ctx, w, filter); errors.Is(err, archive.ErrSitemapTooBig) {
				if f.output == "" || f.output == "-" || f.baseURL == "" {
					return usagef("%w: to split them, give -o FILE for the index, and --base-url for where it will be published", err)
				}
				tally, err = stored.WriteSitemapIndex(ctx, w, filter, func(n int, write func(io.Writer) error) (string, error) {
					return f.writeSitemapPart(cmd, n, write)
				})
			}
			return err
		})
		if err != nil {
			return err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "Exported %s.\n", count(tally.Written, format.unit))
		if tally.TooLong > 0 {
			fmt.Fprintf(cmd.ErrOrStderr(), format.tooLong, count(tally.TooLong, format.part))
		}
		if f.changes {
			return noteUnseenChanges(cmd, stored)
		}
		return nil
	})
}

// noteUnseenChanges names the jobs for which an empty export does not mean that nothing has changed.
func noteUnseenChanges(cmd *cobra.Command, stored *archive.Archive) error {
	jobs, err := stored.Jobs(cmd.Context())
	for _, job := range jobs {
		var why string
		switch {
		case job.Error != "":
			why = "it is broken: " + withFlags(job.Error)
		case job.Changes.Unknown:
			why = "an earlier release refreshed it, and kept none"
		case job.Completeness == probe.Incomplete:
			why = "it is incomplete"
		default:
			continue
		}
		fmt.Fprintln(cmd.ErrOrStderr(), printable("Changes of "+jobTitle(job)+" may be missing, since "+why))
	}
	return err
}

func (f *exportFlags) writeColumns(stored *archive.Archive, ctx context.Context, w io.Writer, filter archive.Filter) (archive.Tally, error) { //nolint:revive // the order of a method expression
	write := stored.WriteCSVColumns
	if f.changes {
		write = stored.WriteChangesCSV
	}
	tally, err := write(ctx, w, filter, f.columns)
	if errors.Is(err, archive.ErrNoColumn) {
		return tally, usagef("--columns: %w", err)
	}
	return tally, err
}

// writeSitemapPart writes sitemap-1.xml beside sitemap.xml, and returns its URL.
func (f *exportFlags) writeSitemapPart(cmd *cobra.Command, n int, write func(io.Writer) error) (string, error) {
	extension := filepath.Ext(f.output)
	path := fmt.Sprintf("%s-%d%s", strings.TrimSuffix(f.output, extension), n, extension)
	return strings.TrimSuffix(f.baseURL, "/") + "/" + url.PathEscape(filepath.Base(path)), f.store.writeOutput(cmd, path, write)
}
