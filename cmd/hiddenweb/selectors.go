package main

import (
	"context"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb/response"
)

// judgeFlags override what the judge guesses of a page's records.
type judgeFlags struct {
	records, link, title string
	fields, patterns     []string
}

func (f *judgeFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.records, "records", "", "a CSS `selector` for the records, in place of the guess")
	flags.StringVar(&f.link, "link", "", "with --records, a CSS `selector` for a record's link")
	flags.StringVar(&f.title, "title", "", "with --records, a CSS `selector` for a record's title")
	flags.StringArrayVar(&f.fields, "field", nil, "one more field of each record, as `name=selector` or name=selector@attribute")
	flags.StringArrayVar(&f.patterns, "pattern", nil, "one more field, from each record's text, as `name=regexp`")
}

var attributeSuffix = regexp.MustCompile(`@([\w:-]+)$`)

func (f *judgeFlags) judge(ctx context.Context) (response.Judge, error) {
	judge := response.Judge{Records: f.records, Link: f.link, Title: f.title}
	for _, field := range f.fields {
		name, selector, ok := strings.Cut(field, "=")
		if !ok {
			return judge, usagef("--field %q must be like price=.amount or image=img@src", field)
		}
		filter := response.Filter{Name: name, Selector: selector}
		if m := attributeSuffix.FindStringSubmatch(selector); m != nil {
			filter.Selector, filter.Attribute = strings.TrimSuffix(selector, m[0]), m[1]
		}
		judge.Filters = append(judge.Filters, filter)
	}
	for _, field := range f.patterns {
		name, expr, ok := strings.Cut(field, "=")
		if !ok {
			return judge, usagef(`--pattern %q must be like 'isbn=ISBN ([\d-]+)'`, field)
		}
		pattern, err := regexp.Compile(expr)
		if err != nil {
			return judge, usagef("--pattern %s: %w", name, err)
		}
		judge.Filters = append(judge.Filters, response.Filter{Name: name, Pattern: pattern})
	}
	// Judging a blank page finds a bad selector before any request is made.
	if _, err := judge.Judge(ctx, &response.Exchange{URL: fileURL}); err != nil {
		return judge, usageError{err}
	}
	return judge, nil
}
