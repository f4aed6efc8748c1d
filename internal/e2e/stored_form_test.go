package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

func TestAStoredFormIsNotSentOnceTheRulesRefuseIt(t *testing.T) {
	const form = `<form action=/search><input type=hidden name=op value=find><input name=q><button>Search</button></form>`
	job := &storedJob{t: t, path: filepath.Join(t.TempDir(), "crawl.db")}
	if _, summary := job.run(answeredBy(form, firstTrees(5))); summary.Records != 5 {
		t.Fatalf("the first run found %d records", summary.Records)
	}
	changes, summary := job.run(answeredBy("<h2>Create an alert</h2>"+form, func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the form was sent: %s", r.URL)
	}))
	if len(changes) > 0 || len(summary.Problems) == 0 || !strings.Contains(summary.Problems[0].Cause, "Create an alert") {
		t.Errorf("changes %v, and problems %v", changes, summary.Problems)
	}
}
