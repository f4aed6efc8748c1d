package data_test

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response/internal/data"
)

// checkList requires that each row of a table has a name for each of its cells.
func checkList(t *testing.T, root any) {
	t.Helper()
	list := data.MainList(data.FirstAnswer(root), "")
	if len(list.Rows) > list.Length {
		t.Errorf("%d rows in a list of %d", len(list.Rows), list.Length)
	}
	for _, row := range list.Rows {
		if row.Columns != nil && len(row.Values) > len(row.Columns) {
			t.Errorf("%v has more cells than %q", row.Values, row.Columns)
		}
		data.Unwrapped(data.Lasting(row.Values))
	}
}

func FuzzJSON(f *testing.F) {
	f.Add([]byte(`f({"columns": ["a", "a"], "rows": [[1, 2], [3]], "x": {"1": {"node": {"id": 1}}}})`))
	f.Fuzz(func(t *testing.T, body []byte) {
		if root, err := data.ParseJSON(data.JSONIn(body)); err == nil {
			checkList(t, root)
		}
	})
}

func FuzzXML(f *testing.F) {
	f.Add([]byte(`<r n="2"><doc><str name="a">1</str></doc><doc><link rel="x" href="/"/></doc></r>`))
	f.Fuzz(func(t *testing.T, body []byte) {
		if root, err := data.ParseXML(body, ""); err == nil {
			checkList(t, root)
		}
	})
}

func FuzzCSV(f *testing.F) {
	f.Add("Title\n\na;b;a\n1;\"2\n\";3;4\n")
	f.Fuzz(func(t *testing.T, text string) {
		if root, _, err := data.ParseCSV(text); err == nil {
			checkList(t, root)
		}
	})
}
