package sqlite

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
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

var (
	scanners     = sqlrow.Scanners{Text: func(s *string) any { return s }, JSON: func(v any) any { return asJSON{v} }}
	resultTable  = scanners.Results(`r.source`)
	formTable    = scanners.Forms()
	pageTable    = scanners.Pages()
	problemTable = scanners.Problems()
)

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
