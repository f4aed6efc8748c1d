package sqlite

import (
	"context"
	"database/sql"
	"errors"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// deliveryBatch is the most acknowledgements that share a commit, and so the most that a kill loses.
const deliveryBatch = 100

func (j *job) Deliver(_ context.Context, handle func(*store.Result) error) error {
	outbox := sqlrow.Table[store.Result]{Columns: `change, ` + resultTable.Columns, Targets: func(r *store.Result) []any {
		return append(into(&r.Change), resultTable.Targets(r)...)
	}}
	const waiting = `FROM outbox o CROSS JOIN records r ON r.seq = o.record WHERE o.job = ? ORDER BY o.seq`
	return deliver(j, sqlrow.WithSeq("o.seq", outbox), waiting, handle, func(tx *tx, done []sqlrow.Numbered[store.Result]) {
		tx.exec(`DELETE FROM outbox WHERE job = ? AND seq <= ?`, j.id, done[len(done)-1].Seq)
		tx.exec(`UPDATE jobs SET delivered = delivered + ? WHERE id = ?`, len(done), j.id)
		j.count(tx, func(p *store.Progress) { p.Records += len(done) })
	})
}

func (j *job) DeliverForms(_ context.Context, handle func(*store.Form) error) error {
	const waiting = `FROM forms WHERE job = ? AND skipped = '' AND NOT delivered ORDER BY seq`
	return deliver(j, sqlrow.WithSeq("seq", formTable), waiting, handle, func(tx *tx, done []sqlrow.Numbered[store.Form]) {
		for _, form := range done {
			tx.exec(`UPDATE forms SET delivered = true WHERE seq = ?`, form.Seq)
		}
	})
}

// deliver passes a job's waiting rows to handle, and acknowledges those that it takes. It holds no
// lock while handle runs.
func deliver[T any](j *job, t sqlrow.Table[sqlrow.Numbered[T]], waiting string, handle func(*T) error, acknowledge func(*tx, []sqlrow.Numbered[T])) error {
	for {
		var batch []sqlrow.Numbered[T]
		err := j.read(func(rows *sql.Rows) error {
			batch = append(batch, sqlrow.Numbered[T]{})
			return rows.Scan(t.Targets(&batch[len(batch)-1])...)
		}, `SELECT `+t.Columns+` `+waiting+` LIMIT ?`, j.id, deliveryBatch)
		done := 0
		for err == nil && done < len(batch) {
			if err = handle(&batch[done].Value); err == nil {
				done++
			}
		}
		if done > 0 {
			if failure := j.write(func(tx *tx) { acknowledge(tx, batch[:done]) }); failure != nil {
				return errors.Join(err, failure)
			}
		}
		if err != nil || done < deliveryBatch {
			return err
		}
	}
}
