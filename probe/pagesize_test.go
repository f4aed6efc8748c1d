package probe_test

import (
	"context"
	"net/url"
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestATypedPageSizeIsGivenUpIfRefused(t *testing.T) {
	site := &fakeSite{answer: func(q url.Values) probe.Answer {
		if q.Get("n") != "20" {
			return probe.Answer{Judgement: response.Judgement{Verdict: response.Error}}
		}
		return probe.Answer{Judgement: response.Judgement{Verdict: response.Empty}}
	}}
	form := &formmodel.Form{Action: "https://site.example/", Method: "GET", Fields: []*formmodel.Field{
		{Name: "q", Type: "text"}, {Name: "n", Type: "text", Role: formmodel.RolePageSize, Default: []string{"20"}},
	}}
	strategy := probe.StrategyFunc(func(ctx context.Context, s *probe.Session) error {
		for _, word := range []string{"oak", "elm"} {
			if _, err := s.Submit(ctx, formmodel.Query{"q": {word}}); err != nil {
				return err
			}
		}
		return nil
	})
	if _, err := probe.Run(t.Context(), strategy, probe.Target{Form: form, Ask: site.ask}); err != nil {
		t.Fatal(err)
	}
	if want := []string{"q=oak&n=1000", "q=oak&n=20", "q=elm&n=20"}; !slices.Equal(site.asked, want) {
		t.Errorf("asked %q, want %q", site.asked, want)
	}
}
