package sqlrow

import (
	"encoding/json"
	"maps"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// These members of the fields column hold a record's tables, links and files, as JSON text. The column stays
// an object of strings, so the format is the same with them or without.
const (
	tablesField = "hiddenweb:tables"
	linksField  = "hiddenweb:links"
	filesField  = "hiddenweb:files"
)

// Fields is what a record's fields column holds.
func Fields(r *store.Result) map[string]string {
	if len(r.Tables)+len(r.Links)+len(r.Files) == 0 {
		return r.Fields
	}
	fields := map[string]string{}
	maps.Copy(fields, r.Fields)
	putList(fields, tablesField, r.Tables)
	putList(fields, linksField, r.Links)
	putList(fields, filesField, r.Files)
	return fields
}

func putList[T any](fields map[string]string, name string, list []T) {
	if len(list) > 0 {
		text, _ := json.Marshal(list) // strings always encode
		fields[name] = string(text)
	}
}

// takeList undoes [putList].
func takeList[T any](fields map[string]string, name string, list *[]T) {
	if text, ok := fields[name]; ok && json.Unmarshal([]byte(text), list) == nil {
		delete(fields, name)
	}
}

// fieldsInto undoes [Fields].
type fieldsInto struct{ record *response.Record }

func (f *fieldsInto) UnmarshalJSON(column []byte) error {
	r := f.record
	if err := json.Unmarshal(column, &r.Fields); err != nil {
		return err
	}
	takeList(r.Fields, tablesField, &r.Tables)
	takeList(r.Fields, linksField, &r.Links)
	takeList(r.Fields, filesField, &r.Files)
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
