package robots

import (
	"net/http"
	"slices"
	"strings"
)

// Directives are what a page asks of crawlers.
type Directives struct{ NoIndex, NoFollow bool }

// Meta is a page's <meta name content> element.
type Meta struct{ Name, Content string }

// PageDirectives reads a page's X-Robots-Tag headers and meta elements for the agent, which may be
// a whole User-Agent header. What is asked of all crawlers and of this one adds up.
func PageDirectives(header http.Header, metas []Meta, agent string) Directives {
	var d Directives
	names := append(agentNames(agent), "robots")
	for _, meta := range metas {
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(meta.Name)) }) {
			for item := range strings.SplitSeq(strings.ToLower(meta.Content), ",") {
				d.add(item)
			}
		}
	}
	for _, tag := range header.Values("X-Robots-Tag") {
		ours := true // until an "agent:" prefix addresses the rest to someone else
		for item := range strings.SplitSeq(strings.ToLower(tag), ",") {
			if name, rest, ok := strings.Cut(item, ":"); ok && namesAgent(strings.TrimSpace(name)) {
				ours, item = slices.Contains(names, productName(name)), rest
			}
			if ours {
				d.add(item)
			}
		}
	}
	return d
}

// namesAgent tells an agent's name from the other things that stand before a colon: a directive
// that takes a value, and the hour of a date.
func namesAgent(text string) bool {
	return !strings.HasPrefix(text, "max-") && text != "unavailable_after" && !strings.ContainsAny(text, " ;")
}

// add takes in one comma-separated item, in which authors also part directives by other means.
func (d *Directives) add(item string) {
	isValue := false // as in "max-image-preview: none"
	for word := range strings.FieldsSeq(strings.ReplaceAll(item, ";", " ")) {
		none := word == "none" && !isValue
		d.NoIndex = d.NoIndex || none || word == "noindex"
		d.NoFollow = d.NoFollow || none || word == "nofollow"
		isValue = strings.HasSuffix(word, ":")
	}
}
