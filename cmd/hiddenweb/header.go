package main

import (
	"net/http"
	"strings"

	"github.com/spf13/cobra"
)

// headerFlag is the lines of --header. They are parsed after the flags, whose errors would print the value.
type headerFlag []string

func (f *headerFlag) add(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar((*[]string)(f), "header", nil,
		"send this `'NAME: VALUE'` to the seeds' or the recipe's origins alone, and write it nowhere; may be repeated")
}

func (f headerFlag) parse() (http.Header, error) {
	header := http.Header{}
	for _, line := range f {
		name, value, _ := strings.Cut(line, ":")
		if value = strings.TrimSpace(value); value == "" {
			return nil, usagef("--header needs a name and a value, as in 'X-Api-Key: 1234'")
		}
		header.Add(strings.TrimSpace(name), value)
	}
	return header, nil
}
