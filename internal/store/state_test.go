package store_test

import (
	"encoding/json"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

func TestAFormsStateIsReadFromAnyStore(t *testing.T) {
	const leftEarly = `"Notes":["it was left after a few queries that found no hidden record: to have it tried for longer, give its page a job of its own with --scope prefix"]`
	for _, tc := range []struct {
		skipped, report string
		want            store.State
	}{
		{"", `{` + leftEarly + `}`, store.SetAside},
		{"it only leads to the search forms behind its choices", `{}`, store.FirstStep},
		{"POST is not allowed: set Job.AllowPOST, or use --post", `{}`, store.Withheld},
		{"not a search form (login)", `{}`, ""},
		{"", `{"State":"set-aside"}`, store.SetAside},
		{"", `{"State":"",` + leftEarly + `}`, ""},
	} {
		form := store.Form{Skipped: tc.skipped}
		if err := json.Unmarshal([]byte(tc.report), &store.ReportColumn{Form: &form}); err != nil || form.State != tc.want {
			t.Errorf("%q with %s: got %q (%v), want %q", tc.skipped, tc.report, form.State, err, tc.want)
		}
	}
}

func TestACountThatNoFormAccountsForIsAGap(t *testing.T) {
	original := formWith(probe.Complete, probe.Proven)
	original.Stated = 52 // its answer lists two records twice
	for stated, want := range map[int]probe.Completeness{52: probe.Proven, 53: probe.Incomplete} {
		duplicate := formWith(probe.Duplicate, probe.Unknown)
		duplicate.Stated = stated
		if got := store.Assess(nil, []store.Form{original, duplicate}, nil, 50, true); got.Completeness != want {
			t.Errorf("a copy counts %d: got %+v, want %s", stated, got, want)
		}
	}
}
