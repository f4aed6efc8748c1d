// Package added tells the records that a caller's judge has added from the rows that a page lists.
//
// The site does not count added records, so wherever rows are counted or compared, they could make up for
// rows that are missing. Package judging marks them, in the judgement's private notes.
package added

import (
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Split returns a judgement's records in two parts, each in its order. It leaves the judgement as it is.
func Split(judgement response.Judgement) (listed, added []response.Record) {
	notes := private.Of(&judgement)
	if len(notes.Added) == 0 {
		return judgement.Records, nil
	}
	for _, record := range judgement.Records {
		if notes.IsAdded(record.ID) {
			added = append(added, record)
		} else {
			listed = append(listed, record)
		}
	}
	return listed, added
}
