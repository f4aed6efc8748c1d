package sqlite

// This file converts between values and the columns in which SQLite holds them as text.

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/frontier"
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

// asTime reads a column of text in the format of RFC 3339.
type asTime struct{ to *time.Time }

func (t asTime) Scan(column any) error {
	text, _ := column.(string)
	return t.to.UnmarshalText([]byte(text))
}

// readNow is the time as the columns read_at hold it. Its width is fixed, so it sorts as text.
func readNow() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000000Z") }

// linkURLs reads the URLs out of a column that has a JSON array of links.
type linkURLs struct{ to *[]string }

func (u linkURLs) Scan(column any) error {
	var links []frontier.Link
	err := asJSON{&links}.Scan(column)
	for _, link := range links {
		*u.to = append(*u.to, link.URL)
	}
	return err
}

var (
	scanners = sqlrow.Scanners{
		Text: func(s *string) any { return s },
		JSON: func(v any) any { return asJSON{v} },
		Time: func(t *time.Time) any { return asTime{t} },
	}
	resultTable = scanners.Results(`r.source`)
	formTable   = scanners.Forms()
)
