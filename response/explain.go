package response

import (
	"fmt"
	"math"

	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
)

// This file tells a caller who asks for it what the judge weighed, as "hiddenweb inspect --explain" shows.

func explain(x *Exchange, f handoff.Finding) {
	if private.Of(x).Explain != nil {
		f.Score = math.Round(f.Score*10) / 10
		private.Of(x).Explain(f)
	}
}

// explainVerdict tells of the counts that the page states, and of the rule that gave the verdict.
func explainVerdict(a *answer, j Judgement, rule string) {
	if private.Of(a.Exchange).Explain == nil {
		return
	}
	for _, n := range a.notices {
		if n.count.Weight > 0 {
			chosen := n.count.Weight == a.count.Weight && n.count.Total == a.count.Total
			explain(a.Exchange, handoff.Finding{Subject: "count", Candidate: n.text, Score: float64(n.count.Weight), Chosen: chosen, Signals: []string{fmt.Sprint("a total of ", n.count.Total)}})
		}
	}
	explain(a.Exchange, handoff.Finding{Subject: "verdict", Candidate: string(j.Verdict), Chosen: true, Signals: []string{rule}})
}
