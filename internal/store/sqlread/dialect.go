// Package sqlread reads a SQL store: it is the one [store.Reader] of the SQLite and PostgreSQL
// adapters. An adapter gives it a way to run queries, and a [Dialect] with the pieces of SQL that
// differ between the two databases.
//
// Every statement has a ? for each of its arguments. An adapter whose database numbers its
// placeholders, or whose text needs escaping, sees to that in its [sqlrow.Querier].
package sqlread

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// Dialect is what differs between the databases. Much of it is there so that each one's planner uses
// the right index. Its SQL calls a record's row r, and a change's row c.
type Dialect struct {
	sqlrow.Scanners
	// Schema stands before the name of each table. It is empty, or ends in a dot.
	Schema string
	// Position is the name of the function that finds one text in another.
	Position string
	// HasID is the condition that r has the ID that is the argument.
	HasID string
	// LaterRecord is a query for the rows of other jobs that are a later reading of r, and so replace it.
	// It ends in its WHERE clause.
	LaterRecord string
	// ChangesWithRecords is the join of c and r. byID says that the query is for one record's changes.
	ChangesWithRecords func(byID bool) string
	// Unindexed stands before a column to keep the planner from its index, if the database needs that.
	Unindexed string

	Jobs  JobsSQL
	Sites SitesSQL
	Index Index
	// Lacks is what the store does not have, because an earlier release wrote it and it was opened
	// without an upgrade.
	Lacks Lacks
}

// JobsSQL is how a database tells how its jobs stand. Its expressions are over a row of jobs.
type JobsSQL struct {
	Tables   string // jobs, and what is joined to it
	Updated  string // when the job last ran
	Finished string // whether its sites are all done
	Progress sqlrow.Table[store.Progress]
}

// SitesSQL is how a database tells how its sites stand. Its expressions are over a row of sites.
type SitesSQL struct {
	Entries sqlrow.Table[[]string] // the URLs that the site's exploring began from
	Pages   string                 // how many of its pages were read
	// Later is a query for the rows of later jobs that have begun the same site. It ends in its WHERE clause.
	Later string
	// Counted makes a column named found of a query that counts the site's records. It returns that
	// column, and what must follow sites in FROM.
	Counted func(count string) (column, joined string)
}

// Lacks lists what later formats added to a store. The zero value is the latest format.
type Lacks struct {
	Sources bool // the column source of records, from format 2
	// Readings is what format 3 added: the times at which records and forms were read, and the view
	// current_records that goes by them.
	Readings bool
	Changes  bool // the table of changes and the jobs' errors, from format 3
}

// Index is a database's full-text search.
type Index interface {
	// Match tells how to select the records that have a search's phrases. It reports false if there
	// is no token to look for.
	Match(search store.Search) (Match, bool)
	// Rank passes the selected records to read, the best match first, as [sqlrow.Querier] does. Each row
	// has the columns, and then a score. A record is to be fetched only when its turn comes.
	Rank(ctx context.Context, read func(sqlrow.Rows) error, search store.Search, columns string, matches Selection) error
}

// Match is the part of a query that asks the index.
type Match struct {
	Joined    string // what stands before r in FROM
	Condition string
	Args      []any
	// Seq is the column of the records' seq by which they come in order without being sorted.
	Seq string
	// Confirm tests a selected record, if the index may select some that do not match. Otherwise it is nil.
	Confirm func(*store.Result) bool
}
