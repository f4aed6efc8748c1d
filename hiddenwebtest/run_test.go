package hiddenwebtest

import (
	"context"
	"errors"
	"strconv"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// ask is a strategy that sends the given words, if the form has a keyword box.
func ask(words ...string) probe.StrategyFunc {
	return func(ctx context.Context, s *probe.Session) error {
		if s.Form().Field("q") == nil {
			return nil
		}
		for _, word := range words {
			if _, err := s.Submit(ctx, formmodel.Query{"q": {word}}); err != nil {
				return err
			}
		}
		return nil
	}
}

// alter is the default judge, with its judgement changed afterwards.
func alter(change func(*response.Exchange, *response.Judgement)) hiddenweb.ResponseJudgeFunc {
	return func(ctx context.Context, x *response.Exchange) (response.Judgement, error) {
		j, err := response.Judge{}.Judge(ctx, x)
		change(x, &j)
		return j, err
	}
}

func alterRecords(change func(x *response.Exchange, i int, r *response.Record)) hiddenweb.ResponseJudgeFunc {
	return alter(func(x *response.Exchange, j *response.Judgement) {
		for i := range j.Records {
			change(x, i, &j.Records[i])
		}
	})
}

func TestReportCountsOnlyTheTruth(t *testing.T) {
	for want, judge := range map[[3]int]hiddenweb.ResponseJudge{ // found, repeats and strays
		{30, 0, 0}: nil,
		{30, 30, 0}: alterRecords(func(x *response.Exchange, i int, r *response.Record) {
			r.ID = x.URL + strconv.Itoa(i)
		}),
		{0, 0, 30}: alterRecords(func(_ *response.Exchange, _ int, r *response.Record) { r.Title, r.Text = "Lost", "Lost" }),
	} {
		site := Books(30, 1)
		for _, book := range site.Records {
			book[4] += " Oak and elm."
		}
		site.Total = NoTotal
		r := Test(t, site, hiddenweb.Config{Strategy: ask("oak", "elm"), Judge: judge}, hiddenweb.Job{})
		if got := [3]int{r.Found, r.repeats, r.strays}; got != want {
			t.Errorf("got %v, want %v", r, want)
		}
	}
}

func TestRequestsTo(t *testing.T) {
	report := Report{Records: 100, Found: 95, Curve: []probe.Point{{Requests: 3, Records: 7}, {Requests: 9, Records: 95}}}
	for coverage, want := range map[float64]int{0: 0, 0.07: 3, 0.08: 9, 0.95: 9, 0.96: -1} {
		if got, reached := report.RequestsTo(coverage); reached != (want >= 0) || got != max(want, 0) {
			t.Errorf("RequestsTo(%v) = %d, %v; want %d", coverage, got, reached, want)
		}
	}
}

func TestRunReportsErrors(t *testing.T) {
	if _, err := Run(t.Context(), &Site{Cap: -1}, hiddenweb.Config{}, hiddenweb.Job{}); err == nil {
		t.Error("a senseless site gave no error")
	}
	broken := errors.New("broken")
	strategy := probe.StrategyFunc(func(ctx context.Context, s *probe.Session) error { return errors.Join(ask("the")(ctx, s), broken) })
	report, err := Run(t.Context(), Books(30, 1), hiddenweb.Config{Strategy: strategy}, hiddenweb.Job{})
	if !errors.Is(err, broken) || report.Found == 0 {
		t.Errorf("a failing strategy gave %v and %v", report, err)
	}
}
