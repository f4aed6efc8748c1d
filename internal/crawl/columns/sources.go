package columns

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// This file finds the value that a column names: a field, a part of the record such as its title, or something
// from its links, its tables or its own page.

// These begin the names that pick something other than a field.
const (
	detailsPrefix = "details." // the value on the record's own page, even if its row has one of that name
	linksPrefix   = "links."   // the address of the first link with that text
	tablesPrefix  = "tables."  // a column of the tables on its own page
)

// Pick is the first value that a record has under one of a column's names, and the field that holds it, if one does.
func Pick(r response.Record, c recipe.Column) (name, text string) {
	for _, wanted := range fit.Sources(c) {
		if name, text = source(r, wanted); strings.TrimSpace(text) != "" {
			break
		}
	}
	return name, text
}

// Value is the text of a record's field, as a column would read it.
func Value(r response.Record, name string) string {
	_, text := source(r, name)
	return text
}

// source finds a field as [response.Record.Decode] does: by its name in any case, or else as a part of the record.
func source(r response.Record, wanted string) (name, text string) {
	if text, ok := r.Fields[wanted]; ok {
		return wanted, text
	}
	wanted = strings.Join(strings.Fields(wanted), " ") // a name that is pasted from a page may have a no-break space
	for own := range r.Fields {
		if strings.EqualFold(own, wanted) && (name == "" || own < name) {
			name = own
		}
	}
	if name != "" {
		return name, r.Fields[name]
	}
	if text, ok := cutPrefix(wanted, linksPrefix); ok {
		return "", linkAddress(r.Links, text)
	}
	if column, ok := cutPrefix(wanted, tablesPrefix); ok {
		return "", columnText(r.Tables, column)
	}
	return "", map[string]string{"id": r.ID, "url": r.URL, "title": r.Title, "text": r.Text}[strings.ToLower(wanted)]
}

func cutPrefix(name, prefix string) (rest string, ok bool) {
	if len(name) <= len(prefix) || !strings.EqualFold(name[:len(prefix)], prefix) {
		return "", false
	}
	return name[len(prefix):], true
}

func linkAddress(links []response.Link, text string) string {
	if at := slices.IndexFunc(links, func(l response.Link) bool { return strings.EqualFold(l.Text, text) }); at >= 0 {
		return links[at].URL
	}
	return ""
}

// columnText joins the cells of a column, which is named as "Date" in any table, or as "Hearings.Date" in one.
func columnText(tables []response.Table, wanted string) string {
	var cells []string
	for _, table := range tables {
		for _, column := range table.Columns {
			if !strings.EqualFold(wanted, column) && !strings.EqualFold(wanted, table.Name+"."+column) {
				continue
			}
			for _, row := range table.Rows {
				if row[column] != "" {
					cells = append(cells, row[column])
				}
			}
		}
	}
	return strings.Join(cells, "; ")
}

// detailNames are those of the columns' names that ask for a value of the record's own page.
func detailNames(columns []recipe.Column) (names []string) {
	for _, c := range columns {
		for _, name := range fit.Sources(c) {
			if _, ok := cutPrefix(name, detailsPrefix); ok {
				names = append(names, name)
			}
		}
	}
	return names
}

// PickFromDetails reports whether some column needs [AddDetails].
func PickFromDetails(columns []recipe.Column) bool { return len(detailNames(columns)) > 0 }

// AddDetails puts such values among a whole record's fields, under the names that the columns ask for. listed are
// the fields of its row, and page is what its first page says alone. Any other field is from a further page.
func AddDetails(fields, listed map[string]string, page response.Record, columns []recipe.Column) {
	for _, name := range detailNames(columns) {
		wanted, _ := cutPrefix(name, detailsPrefix)
		_, text := source(page, wanted)
		if own, further := source(response.Record{Fields: fields}, wanted); text == "" && listed[own] == "" {
			text = further
		}
		if text != "" {
			fields[name] = text
		}
	}
}
