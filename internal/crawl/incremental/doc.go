// Package incremental reads a form again at a cost that follows what has changed on the site.
//
// The last run has left a tree of queries, and for each of its leaves the records in their order (past.go).
// An [Update] compares the site's counts with that tree, and goes down only where they differ (walk.go). Within
// one answer, the places of known records do what counts do (align.go). On a register of 1,200, ten to a page:
//
//	page 1     two new records, and then the old first one: everything has moved down by 2
//	page 60    the old records are 1 further down, so one before them is gone
//	page 30    2 further down
//	page 45    1 further down, and so on, until the page where it stood has been read
//
// Counts show no edit, and an insertion and a deletion can cancel. So each run also reads again the records
// that have gone unread longest, enough of them to get round all within a stated time (records.go).
//
// Whatever the counts cannot explain is left to an ordinary refresh, which reads every answer. Even then, a
// record's own page and its documents are fetched only if its row is new, has changed or is due.
package incremental
