package main

// The library's messages advise a Go programmer, as in "POST is not allowed: set Job.AllowPOST".
// This file has them advise a user of the command instead. It is applied to messages, never to records.

import (
	"log/slog"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/archive"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// advice pairs the library's words with the command's. They are whole phrases, because a message may
// quote a site, and a site may well have a field of its own called Job.Header. A phrase comes before
// any that it begins with.
var advice = []struct{ inGo, inCommand string }{
	{"set Job.AllowPOST", "use --post"},
	{"set Job.AcceptTerms", "use --accept-terms"},
	{"set Job.Scope to ScopePrefix", "use --scope prefix"},
	{"set Config.AllowPrivate", "use --allow-private"},
	{"set Config.Browser", "use --browser"},
	{"set Config.Files", "use --files"},
	{"give them in Job.Header as", "give them by --header"},
	{"give it in Job.Header as", "give it by --header"},
	{"give it in Job.Header", "give it by --header"},
	{"every worker, in Config.WorkerHeader", "every worker, by --header"},
	{"in Job.Header, ", "in --header, "},
	{"in Config.WorkerHeader, ", "in --header, "},
	{"in Job.Seeds, ", ""},
	{"set Config.Store to one", "give one by --store"},
	{"page with response.Judge", "page with 'hiddenweb inspect'"},
	{"page with formmodel.Parse", "page with 'hiddenweb inspect --recipe'"},
}

var flagsForFields = func() *strings.Replacer {
	// The messages in stores of formats 1 and 2 give both kinds of advice, and one is enough.
	pairs := []string{"set Config.AllowPrivate or pass", "use"}
	for _, a := range advice {
		pairs = append(pairs, a.inGo+", or "+a.inCommand, a.inCommand, a.inGo, a.inCommand)
	}
	return strings.NewReplacer(pairs...)
}()

// withFlags returns a message of the library as the command prints it.
func withFlags(message string) string { return flagsForFields.Replace(message) }

func allWithFlags(messages []string) []string {
	return changed(messages, func(message *string) { *message = withFlags(*message) })
}

func summaryWithFlags(s hiddenweb.Summary) hiddenweb.Summary {
	rewordGap := func(gap *probe.Gap) { gap.Detail = withFlags(gap.Detail) }
	s.Gaps, s.Assumptions = changed(s.Gaps, rewordGap), allWithFlags(s.Assumptions)
	s.Problems = changed(s.Problems, func(problem *hiddenweb.Problem) { problem.Cause = withFlags(problem.Cause) })
	s.Forms = changed(s.Forms, func(form *hiddenweb.Form) {
		report := &form.Report
		form.Skipped, report.Gaps = withFlags(form.Skipped), changed(report.Gaps, rewordGap)
		report.Notes, report.Assumptions = allWithFlags(report.Notes), allWithFlags(report.Assumptions)
	})
	return s
}

// changed returns a copy of items, with a change made to each.
func changed[T any](items []T, change func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		change(&items[i])
	}
	return items
}

// attrWithFlags rewords the attributes of a log line that hold a message.
func attrWithFlags(_ []string, attr slog.Attr) slog.Attr {
	if slices.Contains([]string{"skipped", "cause", "error"}, attr.Key) {
		return slog.String(attr.Key, withFlags(attr.Value.String()))
	}
	return attr
}

// namedArchive is the archive of the jobs with a name, or of all, whose report names flags.
func namedArchive(store *hiddenweb.Store, name string) *archive.Archive {
	stored := archive.New(store).Named(name)
	*private.Of(stored) = flagsForFields
	return stored
}
