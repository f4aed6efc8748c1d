package store

import (
	"context"
	"iter"
	"slices"
	"strings"
)

// DemoName is the name of the demo's job, whose site is gone once it has been crawled.
const DemoName = "hiddenweb demo"

// Key is a job's key: the digest of its settings, and then a colon and its name, if it has one. A
// store thus needs no column for names.
func Key(digest, name string) string {
	if name == "" {
		return digest
	}
	return digest + ":" + name
}

// SplitKey undoes [Key].
func SplitKey(key string) (digest, name string) {
	digest, name, _ = strings.Cut(key, ":")
	return digest, name
}

// Named returns a reader that sees only the jobs of one name, which is not empty.
func Named(all Reader, name string) Reader { return named{all, name} }

type named struct {
	all  Reader
	name string
}

func (n named) narrow(filter Filter) Filter {
	filter.Name = n.name
	return filter
}

func (n named) Jobs(ctx context.Context) ([]JobInfo, error) {
	jobs, err := n.all.Jobs(ctx)
	return slices.DeleteFunc(jobs, func(job JobInfo) bool {
		_, name := SplitKey(job.Key)
		return name != n.name
	}), err
}

// Sites must be given one of the IDs that Jobs returns.
func (n named) Sites(ctx context.Context, job int64) ([]SiteInfo, error) {
	return n.all.Sites(ctx, job)
}

func (n named) Forms(ctx context.Context, filter Filter) iter.Seq2[*Form, error] {
	return n.all.Forms(ctx, n.narrow(filter))
}

func (n named) Problems(ctx context.Context, filter Filter) iter.Seq2[Problem, error] {
	return n.all.Problems(ctx, n.narrow(filter))
}

func (n named) Pages(ctx context.Context, filter Filter) iter.Seq2[*Page, error] {
	return n.all.Pages(ctx, n.narrow(filter))
}

func (n named) Records(ctx context.Context, filter Filter) iter.Seq2[*Result, error] {
	return n.all.Records(ctx, n.narrow(filter))
}

func (n named) Search(ctx context.Context, search Search) ([]Hit, error) {
	search.Filter = n.narrow(search.Filter)
	return n.all.Search(ctx, search)
}

func (n named) Matches(ctx context.Context, search Search) iter.Seq2[*Result, error] {
	search.Filter = n.narrow(search.Filter)
	return n.all.Matches(ctx, search)
}

func (n named) Count(ctx context.Context, search Search) (int, error) {
	search.Filter = n.narrow(search.Filter)
	return n.all.Count(ctx, search)
}

func (n named) Changes(ctx context.Context, filter Filter, kind Change) iter.Seq2[*Revision, error] {
	return n.all.Changes(ctx, n.narrow(filter), kind)
}
