package response_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response"
)

func typed(contentType, body string) *response.Exchange {
	x := inJSON(body, nil)
	x.Header.Set("Content-Type", contentType)
	return x
}

// gist is an answer's verdict, its total and its records' fields.
func gist(j response.Judgement) string {
	var out strings.Builder
	out.WriteString(strings.TrimSpace(fmt.Sprint(j.Verdict, " ", j.Cause)))
	if j.Total > 0 {
		fmt.Fprint(&out, " of ", j.Total)
	}
	if j.Approximate {
		out.WriteString(" or so")
	}
	for _, r := range j.Records {
		out.WriteString(" " + strings.TrimPrefix(fmt.Sprint(r.Fields), "map"))
	}
	return out.String()
}

func TestShapesOfData(t *testing.T) {
	const json, xml, csv, page = "application/json", "text/xml", "text/csv", "text/html"
	for _, c := range []struct{ contentType, body, want string }{
		{json, `{"results": [{"query": "", "estimatedTotalHits": 9, "hits": [{"id": 1, "_formatted": {"id": "1"}}]}, {"query": "", "hits": [{"id": 2}, {"id": 3}]}]}`, "results of 9 or so [id:1]"},
		{json, `{"results": [{"query": "", "totalHits": 0, "hits": []}, {"query": "", "hits": [{"id": 2}]}]}`, "empty"},
		{json, `[{"id": 7, "total": 3, "items": [{"n": 1}]}]`, "results [id:7 items.n:1 total:3]"},
		{json, `{"data": {"s": {"totalCount": 4, "edges": [{"cursor": "x", "node": {"id": 12345678901234567890}}]}}}`, "results of 4 [id:12345678901234567890]"},
		{json, `{"_shards": {"total": 5}, "hits": {"total": {"value": 99, "relation": "gte"}, "hits": [{"_id": "a", "_score": 1, "_source": {"n": 1}}]}}`, "results of 99 or so [_id:a n:1]"},
		{json, `{"recordsTotal": 9, "recordsFiltered": 2, "data": [["<a href='/r/1'>Oak</a>", "A &amp; B"]]}`, "results of 2 [column 1:Oak column 2:A & B]"},
		{json, `{"columns": ["a", "b"], "values": [[1, 2]]}`, "results [a:1 b:2]"},
		{json, `{"a": [1, 2], "b": [3, 4], "c": [5, 6]}`, "results [a:1 b:3 c:5] [a:2 b:4 c:6]"},
		{json, `{"k1": {"n": 1}, "k2": {"n": 2}}`, "results [key:k1 n:1] [key:k2 n:2]"},
		{json, `{"d": "[{\"n\": 1}]"}`, "results [n:1]"},
		{json, `show([{"n": 1}]);`, "results [n:1]"},
		{json, `{"towns": [{"value": "y", "label": "York"}], "facets": {"kind": [{"name": "a"}], "total": 8}}`, "empty unrecognised"},
		{xml, `<trees total="3"><tree id="1"><name>Oak</name></tree></trees>`, "results of 3 [id:1 name:Oak]"},
		{xml, `<r><doc><str name="a">1</str></doc><doc><arr name="a"><str>2</str><str>3</str></arr></doc></r>`, "results [a:1] [a:2, 3]"},
		{xml, `<r><total>0</total></r>`, "empty"},
		{xml, `<error><message>Zorp</message></error>`, "error"},
		{xml, `<r><doc><a>1</a></doc><doc>`, "error unavailable"},
		{xml, strings.Repeat("<r>", 600), "error too-large"},
		{csv, "\ufeffTrees\r\n\r\nname;n\r\nOak;007\r\n\r\nPrinted today\r\n", "results [n:007 name:Oak]"},
		{csv, "id,n\n1,5\n1,6\n", "results [id:1 n:5] [id:1 n:6]"},
		{csv, "name,n\n", "empty"},
		{csv, "Try later", "empty unrecognised"},
		{csv, "name,n,m\nOak,1,2\nAsh,", "error unavailable"},
		{csv, "name,n\n\"Oak", "error unavailable"},
		{page, `<script>window.S = {"total": 5, "items": [{"a": 1, "b": 2, "c": 3}]};</script>`, "results of 5 [a:1 b:2 c:3]"},
		{page, `<script type="application/json">{"items": [{"id": 1, "name": "Home", "url": "/"}]}</script>`, "empty unrecognised"},
	} {
		if got := gist(judge(t, typed(c.contentType, c.body))); got != c.want {
			t.Errorf("%.200s:\n got %s\nwant %s", c.body, got, c.want)
		}
	}
}

func TestAListAsHTMLInJSON(t *testing.T) {
	if j := judge(t, inJSON(fmt.Sprintf(`{"total": 40, "html": %q}`, hits(10)), nil)); len(j.Records) != 10 || j.Total != 40 {
		t.Errorf("got %s", gist(j))
	}
}

func TestTotalInAHeader(t *testing.T) {
	for _, c := range []struct {
		name, value string
		want        int
	}{{"X-Total-Count", "7", 7}, {"Content-Range", "items 0-0/7", 7}, {"Content-Range", "bytes 0-9/10", 0}, {"X-Total-Pages", "7", 0}} {
		x := inJSON(`[{"id": 1}]`, nil)
		x.Header.Set(c.name, c.value)
		if got := judge(t, x).Total; got != c.want {
			t.Errorf("%s: %s gives %d, want %d", c.name, c.value, got, c.want)
		}
	}
}

func TestAnErrorHasTheServicesMessage(t *testing.T) {
	const said = "at most 100"
	for _, body := range []string{
		`{"message": "at most 100"}`, `{"detail": [{"msg": "at most 100"}]}`, `{"size": ["at most 100"]}`,
		`{"message": "Invalid", "errors": {"size": ["at most 100"]}}`,
	} {
		x := inJSON(body, nil)
		x.Status = http.StatusUnprocessableEntity
		if j := judge(t, x); j.Verdict != response.Error || !strings.Contains(j.Reason, said) {
			t.Errorf("%s: got %s, %q", body, j.Verdict, j.Reason)
		}
	}
}

func TestPathsPickRecords(t *testing.T) {
	x := inJSON(`{"items": [{"id": 1}], "mine": [{"who": {"n": "Oak"}, "to": "/r/1"}]}`, nil)
	for _, path := range []string{"$.mine", "$.mine[*]"} {
		j, err := response.Judge{Records: path, Title: "$.who.n", Link: "$.to"}.Judge(t.Context(), x)
		if err != nil || len(j.Records) != 1 || j.Records[0].Title != "Oak" || !strings.HasSuffix(j.Records[0].URL, "/r/1") {
			t.Errorf("%s: got %+v, %v", path, j.Records, err)
		}
	}
	if j, _ := (response.Judge{Records: "$.gone[*]"}).Judge(t.Context(), x); j.Cause != response.Unrecognised {
		t.Errorf("a path that picks nothing gives %s", gist(j))
	}
	if _, err := (response.Judge{Records: "$["}).Judge(t.Context(), x); err == nil {
		t.Error("a bad path gives no error")
	}
}
