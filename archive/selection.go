package archive

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// fieldParameter begins the name of a parameter that narrows by a field, as in field.Subject=History.
const fieldParameter = "field."

// selection is the records that a visitor has asked for. All of it is in the URL, so it can be bookmarked.
type selection struct {
	Text, Site, Job string
	fields          map[string]string
	page            string // of the table; a narrower selection begins at its first again
}

func parseSelection(query url.Values) selection {
	s := selection{Text: strings.TrimSpace(query.Get("q")), Site: query.Get("site"), Job: query.Get("job"), fields: map[string]string{}}
	s.page = query.Get("page")
	for key := range query {
		if name, ok := strings.CutPrefix(key, fieldParameter); ok {
			s.fields[name] = query.Get(key)
		}
	}
	return s
}

// Narrowed reports whether the selection may leave a record out.
func (s selection) Narrowed() bool { return s.Text+s.Site+s.Job != "" || len(s.fields) > 0 }

// Parameters are the selection as a URL's query has it.
func (s selection) Parameters() map[string]string {
	parameters := map[string]string{"view": "records", "q": s.Text, "site": s.Site, "job": s.Job}
	maps.DeleteFunc(parameters, func(_, value string) bool { return value == "" })
	for name, value := range s.fields {
		parameters[fieldParameter+name] = value
	}
	return parameters
}

// With is the address of the selection with a parameter set, or without it if the value is empty. It
// is only a query, so it holds wherever the handler is mounted.
func (s selection) With(name, value string) string {
	query := url.Values{}
	for key, value := range s.Parameters() {
		query.Set(key, value)
	}
	if query.Del(name); value != "" {
		query.Set(name, value)
	}
	return "?" + query.Encode()
}

// Back is the address of the table at the page that the visitor was on.
func (s selection) Back() string { return s.With("page", s.page) }

// search returns the selection as the store takes it, and the store's jobs.
func (s selection) search(ctx context.Context, reader store.Reader) (store.Search, []store.JobInfo, error) {
	jobs, err := readJobs(ctx, reader)
	if err != nil {
		return store.Search{}, nil, err
	}
	search := parseQuery(s.Text)
	if s.Text != "" && len(search.All) == 0 {
		search.All = []store.Phrase{{}} // a text without a word finds nothing, rather than everything
	}
	search.Filter = Filter{Site: s.Site, Fields: s.fields}.stored()
	search.All = append(search.All, valueWords(s.fields)...)
	if s.Job != "" {
		at := slices.IndexFunc(jobs, func(job store.JobInfo) bool {
			digest, _ := store.SplitKey(job.Key)
			return digest == s.Job
		})
		if at < 0 {
			return search, nil, notFound(fmt.Sprintf("The store has no job %q.", short(s.Job)))
		}
		search.Filter.Job = jobs[at].ID
	}
	return search, jobs, nil
}

// valueWords are words that a record with these fields must have. Asking the index for them spares
// reading every record.
func valueWords(fields map[string]string) (words []store.Phrase) {
	const enough = 8
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		for _, token := range store.Tokens(fields[name]) {
			words = append(words, store.Phrase{Tokens: []string{token}})
		}
	}
	return words[:min(len(words), enough)]
}
