package sqlrow

import (
	"encoding/json"
	"maps"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// tablesField is the member of the fields column that holds a record's tables, as JSON text. The
// column stays an object of strings, so the format is the same with tables or without.
const tablesField = "hiddenweb:tables"

// Fields is what a record's fields column holds.
func Fields(r *store.Result) map[string]string {
	if len(r.Tables) == 0 {
		return r.Fields
	}
	tables, _ := json.Marshal(r.Tables) // strings always encode
	fields := map[string]string{}
	maps.Copy(fields, r.Fields)
	fields[tablesField] = string(tables)
	return fields
}

// fieldsInto undoes [Fields].
type fieldsInto struct{ result *store.Result }

func (f *fieldsInto) UnmarshalJSON(column []byte) error {
	r := f.result
	if err := json.Unmarshal(column, &r.Fields); err != nil {
		return err
	}
	if tables, ok := r.Fields[tablesField]; ok && json.Unmarshal([]byte(tables), &r.Tables) == nil {
		delete(r.Fields, tablesField)
	}
	return nil
}

// Scan is for drivers that would clear a target before they unmarshal into it.
func (f *fieldsInto) Scan(column any) error {
	if text, ok := column.(string); ok {
		return f.UnmarshalJSON([]byte(text))
	}
	data, _ := column.([]byte) // anything else fails as empty JSON
	return f.UnmarshalJSON(data)
}
