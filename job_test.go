package hiddenweb

import (
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// A store finds a job by its key, so a released job's key never changes.
func TestGoldenJobKeys(t *testing.T) {
	table, err := matcher.Read(strings.NewReader("Make,Model\nFord,Focus\nHonda,Civic\n"))
	if err != nil {
		t.Fatal(err)
	}
	home := []string{"https://cars.example/"}
	for _, tt := range []struct {
		name     string
		job      Job
		locating bool
		strategy probe.Strategy
		want     string
	}{
		{"plain", Job{Seeds: home}, false, nil, "1b9d403284090220bc444f810b7890fc"},
		{"locating", Job{Seeds: home}, true, nil, "e39c4fc01d8c421f89485e97bce744e4"},
		{"task", Job{Seeds: home, Table: table}, false, probe.Task{}, "af6d97328ea6f37ba48191bdd68c384e"},
		{"options", Job{Seeds: home, AllowPOST: true, Details: true, SitePages: 5, FormRequests: 7, Coverage: 0.9}, false, nil, "07d416c1590c907dde983a7f5b09bf66"},
		{"web", Job{Seeds: []string{"https://b.example", "https://me:pw@a.example/x#y"}, Topic: "used cars", Scope: ScopeWeb, SearchURL: "https://s.example/?q={query}"}, false, nil, "7a6243561e403ead31b4bf255139fdf4"},
	} {
		plan, spec, err := tt.job.plan()
		plan.Locating = tt.locating
		if got := tt.job.key(spec, plan, tt.strategy); err != nil || got != tt.want {
			t.Errorf("%s: got %s, %v, want %s", tt.name, got, err, tt.want)
		}
	}
}
