package store_test

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

func formWith(stop probe.Stop, completeness probe.Completeness) store.Form {
	return store.Form{Site: "a.example", Model: &formmodel.Form{}, Report: probe.Report{Records: 50, Stop: stop, Completeness: completeness}}
}

func TestACopyIsAsCompleteAsItsOriginal(t *testing.T) {
	duplicate := formWith(probe.Duplicate, probe.Unknown)
	for name, tc := range map[string]struct {
		forms []store.Form
		want  probe.Completeness
	}{
		"of a proven form":                  {[]store.Form{formWith(probe.Complete, probe.Proven), duplicate}, probe.Proven},
		"of a form that was blocked":        {[]store.Form{formWith(probe.Blocked, probe.Incomplete), duplicate}, probe.Incomplete},
		"of one whose answer never changes": {[]store.Form{formWith(probe.Static, probe.Unknown), duplicate}, probe.Unknown},
		"of none":                           {[]store.Form{duplicate}, probe.Unknown},
	} {
		if got := store.Assess([]string{"https://a.example/"}, tc.forms, nil, 50, true).Completeness; got != tc.want {
			t.Errorf("%s: got %s, want %s", name, got, tc.want)
		}
	}
}
