package archive

import (
	"context"
	"iter"
	"slices"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// The report, the handler and the exports all begin by reading a store's records, jobs or sites. This file does that.

// recordSeq is records that can be read more than once.
type recordSeq = iter.Seq2[*hiddenweb.Result, error]

// readMatches streams the records that a search matches.
func readMatches(ctx context.Context, reader store.Reader, search store.Search) recordSeq {
	return func(yield func(*hiddenweb.Result, error) bool) {
		if reader == nil {
			yield(nil, errNoStore)
			return
		}
		for record, err := range reader.Matches(ctx, search) {
			if !yield((*hiddenweb.Result)(record), err) {
				return
			}
		}
	}
}

func readJobs(ctx context.Context, reader store.Reader) ([]store.JobInfo, error) {
	if reader == nil {
		return nil, errNoStore
	}
	return reader.Jobs(ctx)
}

// storedSite is a site as the job that explored most of it left it, so that a later small job hides nothing.
type storedSite struct {
	store.SiteInfo
	jobs []int64 // all that began it, the one that ran last first
}

// readSites lists each site that was begun once.
func readSites(ctx context.Context, reader store.Reader, jobs []store.JobInfo) ([]storedSite, error) {
	var all []storedSite
	places := map[string]int{}
	byLastRun := slices.SortedStableFunc(slices.Values(jobs), func(a, b store.JobInfo) int { return a.Updated.Compare(b.Updated) })
	for _, job := range slices.Backward(byLastRun) {
		sites, err := reader.Sites(ctx, job.ID)
		if err != nil {
			return nil, err
		}
		for _, site := range sites {
			at, seen := places[site.Name]
			if !seen {
				at, places[site.Name] = len(all), len(all)
				all = append(all, storedSite{SiteInfo: site})
			}
			records := max(all[at].Records, site.Records)
			if site.Pages > all[at].Pages {
				all[at].SiteInfo = site
			}
			all[at].Records, all[at].jobs = records, append(all[at].jobs, job.ID)
		}
	}
	return all, nil
}
