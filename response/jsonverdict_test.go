package response_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response"
)

func inJSON(body string, memory *response.Memory) *response.Exchange {
	x := asked("oak", "", memory)
	x.Body, x.Header = []byte(body), http.Header{"Content-Type": {"application/json"}}
	return x
}

func TestVerdictsOnJSON(t *testing.T) {
	for want, bodies := range map[string][]string{
		"results": {
			`{"success": true, "error": null, "errors": [], "items": [{"id": 1}]}`,
			`{"items": [{"id": 1, "status": "failed", "ok": false}]}`,
			`{"code": 500, "trees": [{"id": 1}]}`,
		},
		"empty": {
			`[]`, `{"trees": []}`, `{"error": 0, "items": []}`, `{"total": 0}`, `{"data": {"hits": []}, "facets": [{"id": 1}]}`,
			`{"success": false, "message": "No results found"}`,
		},
		"empty unrecognised": {
			`{}`, `{"zorp": "blick"}`, `{"data": ["Oak", "York"]}`, `{"html": "<p>Oak", "warnings": []}`, `{"total": 7, "items": []}`,
		},
		"error": {
			`{"ok": false, "items": []}`, `{"status": "error", "message": "Zorp"}`, `{"error": {"code": 7}}`,
			`{"errors": [{"message": "Zorp"}], "data": null}`, `{"success": false, "data": [{"field": "q"}]}`, `{"status": 400, "data": []}`,
		},
		"error unavailable": {
			`{"success": false, "message": "Service temporarily unavailable"}`, `{"code": 503, "items": []}`,
			`{"items": [{"id": 1}, {"id"`, `[{"id": 1},`, `{"items": [{"id": 1}, <b>Fatal</b>`,
		},
	} {
		for _, body := range bodies {
			j := judge(t, inJSON(body, nil))
			if got := strings.TrimSpace(fmt.Sprint(j.Verdict, " ", j.Cause)); got != want {
				t.Errorf("%s: got %s (%s), want %s", body, got, j.Reason, want)
			}
		}
	}
}

func TestAnEmptyListWhereRecordsHaveBeenIsEmpty(t *testing.T) {
	memory := &response.Memory{}
	judge(t, inJSON(`{"took": 3, "trees": [{"id": 1}]}`, memory))
	if j := judge(t, inJSON(`{"took": 4, "trees": []}`, memory)); j.Verdict != response.Empty || j.Cause != "" {
		t.Errorf("got %+v", j)
	}
}

func TestJSONThatSaysSomethingElseLooksDifferent(t *testing.T) {
	look := func(body string) uint64 { return notesOf(judge(t, inJSON(body, nil))).Look }
	none := look(`{"took": 3, "note": "Zorp oak"}`)
	if none != look(`{"took": 41, "note": "Zorp oak"}`) || none == look(`{"took": 3, "note": "Blick"}`) {
		t.Error("the look must follow the words, and not the numbers")
	}
}

func TestNextPageInALinkHeader(t *testing.T) {
	for header, want := range map[string]string{
		`</search?q=oak&p=2>; rel="next"`:                                      "q=oak&p=2",
		`<?q=oak&p=9>; rel=last, <?q=oak&p=2&f=a,b>; title="x, <y>"; REL=Next`: "q=oak&p=2&f=a,b",
		`<?q=oak&p=2>; rel="prefetch next"`:                                    "q=oak&p=2",
		`<?q=oak&p=2>; rel=prev; title="rel=next"`:                             "",
		`<https://elsewhere.test/search?q=oak&p=2>; rel=next`:                  "",
		`</search?q=oak>; rel=next`:                                            "",
		`</search?q=oak&action=delete>; rel=next`:                              "",
	} {
		for kind, x := range map[string]*response.Exchange{"JSON": inJSON(`[{"id": 1}]`, nil), "HTML": asked("oak", hits(10), nil)} {
			x.Header = http.Header{"Link": {`</site.css>; rel=preload`, header}}
			got := ""
			if next := judge(t, x).Next; next != nil {
				_, got, _ = strings.Cut(next.URL, "?")
			}
			if got != want {
				t.Errorf("%s with %s: got %q, want %q", kind, header, got, want)
			}
		}
	}
}
