package main

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

type summaryJSON struct {
	Stop         hiddenweb.Stop     `json:"stop"`
	Completeness probe.Completeness `json:"completeness"`
	Records      int                `json:"records"`
	Requests     int                `json:"requests"`
	Estimate     *estimateJSON      `json:"estimate"`
	Gaps         []probe.Gap        `json:"gaps"`
	Evidence     []string           `json:"evidence"`
	Assumptions  []string           `json:"assumptions"`
	Forms        []formSummaryJSON  `json:"forms"`
	Problems     []problemJSON      `json:"problems"`
}

type formSummaryJSON struct {
	ID           string             `json:"id"`
	Page         string             `json:"page"`
	Action       string             `json:"action"`
	Skipped      string             `json:"skipped"`
	Stop         probe.Stop         `json:"stop"`
	Completeness probe.Completeness `json:"completeness"`
	Records      int                `json:"records"`
	Requests     int                `json:"requests"`
	Estimate     *estimateJSON      `json:"estimate"`
	Gaps         []probe.Gap        `json:"gaps"`
	Evidence     []string           `json:"evidence"`
	Assumptions  []string           `json:"assumptions"`
	Notes        []string           `json:"notes"`
	Recipe       *recipe.Recipe     `json:"recipe,omitempty"`
}

type estimateJSON struct {
	Total int `json:"total"`
	Low   int `json:"low"`
	High  int `json:"high"`
}

type problemJSON struct {
	Site  string `json:"site"`
	URL   string `json:"url"`
	Cause string `json:"cause"`
}

func newEstimateJSON(e probe.Estimate) *estimateJSON {
	if e.Total == 0 {
		return nil
	}
	return (*estimateJSON)(&e)
}

func newSummaryJSON(s hiddenweb.Summary) summaryJSON {
	out := summaryJSON{
		Stop: cmp.Or(s.Stop, hiddenweb.Failed), Completeness: cmp.Or(s.Completeness, probe.Unknown), Records: s.Distinct, Requests: s.Requests,
		Estimate: newEstimateJSON(s.Estimate), Forms: []formSummaryJSON{}, Problems: []problemJSON{},
		Gaps: append([]probe.Gap{}, s.Gaps...), Evidence: append([]string{}, s.Evidence...), Assumptions: append([]string{}, s.Assumptions...),
	}
	for _, f := range s.Forms {
		r := f.Report
		out.Forms = append(out.Forms, formSummaryJSON{
			ID: f.ID, Page: f.Model.Page, Action: f.Model.Action, Skipped: f.Skipped, Stop: r.Stop, Completeness: cmp.Or(r.Completeness, probe.Unknown),
			Records: r.Records, Requests: r.Requests, Estimate: newEstimateJSON(r.Estimate),
			Gaps: append([]probe.Gap{}, r.Gaps...), Notes: append([]string{}, r.Notes...), Recipe: r.Recipe,
			Evidence: append([]string{}, r.Evidence...), Assumptions: append([]string{}, r.Assumptions...),
		})
	}
	for _, p := range s.Problems {
		out.Problems = append(out.Problems, problemJSON(p))
	}
	return out
}

// saveSummary writes the file of --summary, if one is wanted.
func (f *crawlFlags) saveSummary(cmd *cobra.Command, s hiddenweb.Summary) error {
	if f.summary == "" {
		return nil
	}
	return f.store.writeOutput(cmd, f.summary, func(w io.Writer) error { return jsonLines(w).Encode(newSummaryJSON(s)) })
}
