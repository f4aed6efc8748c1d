package postgres

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// stillOpener keeps a process that has been replaced from delivering what its successor does.
const stillOpener = `(SELECT opener FROM hiddenweb.jobs WHERE id = $1) = $2`

func (j *job) Deliver(ctx context.Context, handle func(*store.Result) error) error {
	return deliver(ctx, j, scanners.Outbox(), handle,
		`FROM (SELECT * FROM hiddenweb.outbox WHERE job = $1 AND `+stillOpener+` ORDER BY seq LIMIT $3) o,
		LATERAL (SELECT * FROM hiddenweb.records WHERE seq = o.record LIMIT 1) r ORDER BY o.seq`,
		`WITH done AS (DELETE FROM hiddenweb.outbox WHERE job = $1 AND seq = ANY ($2::bigint[]) RETURNING seq)
		SELECT hiddenweb.tally($1, records => count(*)) FROM done`)
}

func (j *job) DeliverForms(ctx context.Context, handle func(*store.Form) error) error {
	return deliver(ctx, j, sqlrow.WithSeq("seq", formTable), handle,
		`FROM hiddenweb.forms WHERE job = $1 AND skipped = '' AND NOT delivered AND `+stillOpener+` ORDER BY seq LIMIT $3`,
		`UPDATE hiddenweb.forms SET delivered = true WHERE job = $1 AND seq = ANY ($2::bigint[])`)
}

// deliver passes a job's waiting rows to handle, and acknowledges those that it takes. They are
// named one by one, since a row with a lower seq may be committed later.
func deliver[T any](ctx context.Context, j *job, t sqlrow.Table[sqlrow.Numbered[T]], handle func(*T) error, waiting, acknowledge string) error {
	s, ctx := session{j.backend, ctx.Done()}, context.WithoutCancel(ctx)
	oldest := func() ([]sqlrow.Numbered[T], error) {
		return sqlrow.List(ctx, s, t, waiting, j.id, j.opener, sqlrow.DeliveryBatch)
	}
	return sqlrow.Deliver(oldest, handle, func(done []sqlrow.Numbered[T]) error {
		seqs := make([]int64, len(done))
		for i := range done {
			seqs[i] = done[i].Seq
		}
		if err := s.exec(ctx, acknowledge, j.id, seqs); err != nil {
			return err
		}
		return j.readProgress(ctx)
	})
}
