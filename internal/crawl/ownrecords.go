package crawl

import (
	"context"
	"hash/maphash"

	"github.com/hiddenweb-go/hiddenweb/internal/packed"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// creditingOwnRecords wraps one session's ask for a form that has been asked before.
//
// A strategy takes a form whose records the job already has for a copy of another, and leaves it. But
// the form may have given them itself, to other queries: those of a refresh, or of an older release's
// strategy. So a record that is new to the session is fresh unless the store has it from another form.
func creditingOwnRecords(f *activeForm, ask askFunc) askFunc {
	seed := maphash.MakeSeed()
	var seen packed.Map[bool]
	return func(ctx context.Context, q probe.Question) (probe.Answer, error) {
		a, err := ask(ctx, q)
		var unseen []string
		for _, record := range a.Records {
			if key := maphash.String(seed, record.ID); !seen.Get(key) {
				seen.Set(key, true)
				unseen = append(unseen, record.ID)
			}
		}
		if err != nil || a.Fresh >= len(unseen) {
			return a, err
		}
		stored, err := f.visit.stored(ctx, unseen)
		own := len(unseen)
		for _, record := range stored {
			if record.Form != f.form.ID {
				own--
			}
		}
		a.Fresh = max(a.Fresh, own)
		return a, err
	}
}
