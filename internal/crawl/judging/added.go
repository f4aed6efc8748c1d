package judging

import (
	"cmp"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// noteAdded marks the records that are no rows of the page, if there are more records than rows. They are
// those that the default judge has not listed. If none of its records is left to go by, they are the last ones.
func noteAdded(judgement *response.Judgement, listed []string) {
	judgement.Rows = cmp.Or(judgement.Rows, len(judgement.Records))
	if len(judgement.Records) <= judgement.Rows {
		return
	}
	dropRepeats(judgement)
	var added []string
	for _, record := range judgement.Records {
		if !slices.Contains(listed, record.ID) {
			added = append(added, record.ID)
		}
	}
	if len(added) == len(judgement.Records) {
		added = added[min(judgement.Rows, len(added)):]
	}
	private.Of(judgement).Added = added
}
