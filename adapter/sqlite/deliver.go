package sqlite

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

func (j *job) Deliver(ctx context.Context, handle func(*store.Result) error) error {
	const waiting = `FROM outbox o CROSS JOIN records r ON r.seq = o.record WHERE o.job = ? ORDER BY o.seq`
	return deliver(ctx, j, scanners.Outbox(), waiting, handle, func(tx *tx, done []sqlrow.Numbered[store.Result]) {
		tx.exec(`DELETE FROM outbox WHERE job = ? AND seq <= ?`, j.id, done[len(done)-1].Seq)
		tx.exec(`UPDATE jobs SET delivered = delivered + ? WHERE id = ?`, len(done), j.id)
		j.count(tx, func(p *store.Progress) { p.Records += len(done) })
	})
}

func (j *job) DeliverForms(ctx context.Context, handle func(*store.Form) error) error {
	const waiting = `FROM forms WHERE job = ? AND skipped = '' AND NOT delivered ORDER BY seq`
	return deliver(ctx, j, sqlrow.WithSeq("seq", formTable), waiting, handle, func(tx *tx, done []sqlrow.Numbered[store.Form]) {
		for _, form := range done {
			tx.exec(`UPDATE forms SET delivered = true WHERE seq = ?`, form.Seq)
		}
	})
}

// deliver passes a job's waiting rows to handle, and acknowledges those that it takes. It holds no
// lock while handle runs.
func deliver[T any](ctx context.Context, j *job, t sqlrow.Table[sqlrow.Numbered[T]], waiting string, handle func(*T) error, acknowledge func(*tx, []sqlrow.Numbered[T])) error {
	oldest := func() ([]sqlrow.Numbered[T], error) {
		return sqlrow.List(ctx, warmReader{j.backend}, t, waiting+` LIMIT ?`, j.id, sqlrow.DeliveryBatch)
	}
	return sqlrow.Deliver(oldest, handle, func(done []sqlrow.Numbered[T]) error {
		return j.write(func(tx *tx) { acknowledge(tx, done) })
	})
}
