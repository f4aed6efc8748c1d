package sqlite

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// asJSON is a column of JSON text. It holds a value to write, or a pointer to read into.
type asJSON struct{ value any }

func (j asJSON) Value() (driver.Value, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(j.value)
	return strings.TrimSuffix(text.String(), "\n"), err
}

func (j asJSON) Scan(column any) error {
	text, _ := column.(string)
	if err := json.Unmarshal([]byte(text), j.value); err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	return nil
}

// table is how rows become values: a list of columns, and where in a value each goes.
type table[T any] struct {
	columns string
	targets func(*T) []any
}

func column[T any](name string) table[T] {
	return table[T]{name, func(v *T) []any { return into(v) }}
}

var (
	resultTable = table[store.Result]{
		`r.id, r.site, r.form, r.url, r.title, r.text, r.fields, r.query`,
		func(r *store.Result) []any {
			return into(&r.ID, &r.Site, &r.Form, &r.URL, &r.Title, &r.Text, asJSON{&r.Fields}, asJSON{&r.Query})
		},
	}
	formTable = table[store.Form]{
		`id, site, skipped, report, class, matched, model`,
		func(f *store.Form) []any {
			return into(&f.ID, &f.Site, &f.Skipped, asJSON{&f.Report}, asJSON{&f.Class}, asJSON{&f.Match}, asJSON{&f.Model})
		},
	}
	pageTable = table[store.Page]{
		`url, status, depth, target, guess, links`,
		func(p *store.Page) []any {
			return into(&p.URL, &p.Status, &p.Depth, &p.Target, &p.Guess, asJSON{&p.Links})
		},
	}
	problemTable = table[store.Problem]{
		`site, url, cause`,
		func(p *store.Problem) []any { return into(&p.Site, &p.URL, &p.Cause) },
	}
)

// numbered is a value and the seq of its row.
type numbered[T any] struct {
	seq   int64
	value T
}

func withSeq[T any](seq string, t table[T]) table[numbered[T]] {
	return table[numbered[T]]{seq + ", " + t.columns, func(n *numbered[T]) []any {
		return append(into(&n.seq), t.targets(&n.value)...)
	}}
}

// errEnough stops readRows without an error.
var errEnough = errors.New("enough rows")

func readRows(rows *sql.Rows, read func(*sql.Rows) error) (err error) {
	for err == nil && rows.Next() {
		err = read(rows)
	}
	if errors.Is(err, errEnough) {
		err = nil
	}
	return errors.Join(err, rows.Err(), rows.Close())
}
