package judging

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// noteAdded marks the records that are no rows of the page, if there are more records than rows. They are
// those that the default judge has not listed. If none of its records is left to go by, they are the last ones.
func noteAdded(judgement *response.Judgement, listed []recordid.Row) {
	if len(judgement.Records) <= judgement.Rows {
		return
	}
	dropRepeats(judgement)
	var added []string
	for _, record := range judgement.Records {
		// A wrapper may have given a row an ID of its own. Each row stands for one record at most.
		at := slices.IndexFunc(listed, func(row recordid.Row) bool {
			return row.ID == record.ID || row.Title == record.Title && row.Text == record.Text
		})
		if at < 0 {
			added = append(added, record.ID)
		} else {
			listed = slices.Delete(listed, at, at+1)
		}
	}
	if len(added) == len(judgement.Records) {
		added = added[min(judgement.Rows, len(added)):]
	}
	private.Of(judgement).Added = added
}
