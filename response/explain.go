package response

import (
	"fmt"
	"math"

	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

func (x *Exchange) explain(f handoff.Finding) {
	if private.Of(x).Explain != nil {
		f.Score = math.Round(f.Score*10) / 10
		private.Of(x).Explain(f)
	}
}

// explainLists tells of the lists that came closest to being the records.
func (a *answer) explainLists(prior region.Prior) {
	if private.Of(a.Exchange).Explain == nil {
		return
	}
	for i, c := range region.Explain(a.page, prior) {
		first := c.Items[0].First
		text := outline.Line(a.page.Text[first.From:c.Items[0].Last.To])
		a.explain(handoff.Finding{
			Subject: "records", Candidate: fmt.Sprintf("%d × <%s>, from %.60q", len(c.Items), first.Tag, text),
			Score: c.Score, Chosen: i == 0, Signals: c.Signals,
		})
	}
}

func (a *answer) explainVerdict(j Judgement, rule string) {
	if private.Of(a.Exchange).Explain == nil {
		return
	}
	for _, n := range a.notices {
		if n.count.Weight > 0 {
			chosen := n.count.Weight == a.count.Weight && n.count.Total == a.count.Total
			a.explain(handoff.Finding{Subject: "count", Candidate: n.text, Score: float64(n.count.Weight), Chosen: chosen, Signals: []string{fmt.Sprint("a total of ", n.count.Total)}})
		}
	}
	a.explain(handoff.Finding{Subject: "verdict", Candidate: string(j.Verdict), Chosen: true, Signals: []string{rule}})
}
