package store

import (
	"context"
	"iter"
	"time"

	"github.com/hiddenweb-go/hiddenweb/response"
)

// Reader reads all of a store's jobs, while they run too. Where several jobs have a record or a
// form, it gives the latest reading, and of a site's pages the latest job's. Records of two registers
// may share an ID: see [Spec.Register]. It leaves out records that are gone, and a
// record's Change is empty. A loop over one of its sequences may call it again.
type Reader interface {
	// Jobs are in the order they were registered.
	Jobs(ctx context.Context) ([]JobInfo, error)
	// Sites are those that were begun, most records first.
	Sites(ctx context.Context, job int64) ([]SiteInfo, error)
	// Forms yields the forms in the order they were found.
	Forms(ctx context.Context, filter Filter) iter.Seq2[*Form, error]
	Problems(ctx context.Context, filter Filter) iter.Seq2[Problem, error]
	// Pages yields the pages of filter.Site in the order they were visited.
	Pages(ctx context.Context, filter Filter) iter.Seq2[*Page, error]
	// Records streams the records in the order they were first stored.
	Records(ctx context.Context, filter Filter) iter.Seq2[*Result, error]
	// Search returns the best matches first.
	Search(ctx context.Context, search Search) ([]Hit, error)
	// Matches streams a search's records in the order they were first stored, from its Offset on and
	// whatever its Limit. A search with no phrase at all has all that its filter leaves in.
	Matches(ctx context.Context, search Search) iter.Seq2[*Result, error]
	// Count is how many records Matches has from the first.
	Count(ctx context.Context, search Search) (int, error)
	// Changes streams what was committed as new, changed or gone in each job's latest run, in the order
	// of the commits. A record comes once for each job that found a change in it, with its last Change. An
	// empty kind stands for all three. The filter's Fields are left to the caller.
	Changes(ctx context.Context, filter Filter, kind Change) iter.Seq2[*Revision, error]
}

// JobInfo is how a job stands.
type JobInfo struct {
	ID               int64
	Key              string
	Seeds            []string
	Started, Updated time.Time
	Finished         bool // its sites are all done
	Progress         Progress
	Run              int    // 0 for the crawl itself, and one more for each refresh
	Error            string // see [DurableJob.KeepError]
	Changes          ChangeCounts
}

// ChangeCounts counts what [Reader.Changes] has of a job.
type ChangeCounts struct {
	New, Changed, Gone int
	Unknown            bool // the latest refresh began in format 1 or 2, which kept no changes
}

// Revision is a record that a refresh found new, changed or gone.
type Revision struct {
	Result
	Job    int64
	Before response.Record // what a changed record was, without its ID; otherwise empty
}

// SiteInfo is how a site stands.
type SiteInfo struct {
	Name           string
	Entries        []string // the URLs that its exploring began from
	Done           bool
	Pages, Records int
}

// Filter narrows what is read. Its zero value leaves everything in.
type Filter struct {
	Job  int64  // one job's own, whatever later jobs have
	Name string // read as if the store had only the jobs of this name
	Site string
	Form string // of records
	ID   string // of a record
	Gone bool   // for Records: each job's records that are gone, in place of those that are not
	// Fields are names of fields that a record must have, and values that those must equal. Both
	// are compared by [FieldKey].
	Fields map[string]string
}

// Search is a full-text query over titles, text and the values of fields.
type Search struct {
	All           []Phrase // without one, Search finds nothing
	None          []Phrase
	InFields      []FieldPhrase
	Filter        Filter
	Limit, Offset int
}

// Phrase is some of [Tokens]' tokens in a row.
type Phrase struct {
	Tokens []string
	Prefix bool // the last need only begin a token
}

// FieldPhrase is a phrase that a record must have, or lack, in one field. The index does not know
// which field a word is in, so [Search.Keeps] looks in the record.
type FieldPhrase struct {
	Name []string // the field's, as tokens
	Phrase
	Absent bool
}

// Hit is a record that a search found.
type Hit struct {
	Result
	Score float64 // higher is better
}
