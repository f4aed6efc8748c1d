package probe

import (
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A caller's judge may add records to those that a page lists. The site does not count them, so in the
// ledger they would make up for rows that are missing. They go past it, straight to the strategy's outcome.

// setAddedAside leaves in Records only the rows of the page.
func (a *Answer) setAddedAside() {
	notes := private.Of(a)
	if len(notes.Added) == 0 {
		return
	}
	var listed []response.Record
	for _, record := range a.Records {
		if notes.IsAdded(record.ID) {
			a.added = append(a.added, record)
		} else {
			listed = append(listed, record)
		}
	}
	a.Records = listed
}

// passOnAdded puts a page's added records after its rows in the outcome, unless the answer has had them.
func (p *pager) passOnAdded(a Answer, out *page) {
	for _, record := range a.added {
		if p.added.Get(recordKey(record)) {
			continue
		}
		p.added.Set(recordKey(record), true)
		out.Records = append(out.Records, record)
	}
}
