package hiddenwebtest

import (
	"context"
	"errors"
	"iter"
	"math"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

var errBroken = errors.New("broken")

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestDefaultsPassTheChecks(t *testing.T) {
	table, err := matcher.New(
		matcher.Attribute{Name: "Make", Values: []matcher.Value{{Text: "Ford"}, {Text: "Toyota"}, {Text: "Trabant"}}},
		matcher.Attribute{Name: "ZIP code", Values: []matcher.Value{{Text: "10001"}}},
	)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(
		about("classifier", CheckClassifier(formmodel.Classifier{})),
		about("table", CheckValueSource(table)),
		about("judge", CheckJudge(response.Judge{})),
		about("strategy", CheckStrategy(probe.Adaptive{})),
	); err != nil {
		t.Error(err)
	}
}

func TestBrokenClassifiers(t *testing.T) {
	var calls atomic.Int32
	for want, spoil := range map[string]func(*formmodel.Form, *formmodel.Class){
		`kind "lookup"`:                        func(_ *formmodel.Form, c *formmodel.Class) { c.Kind = "lookup" },
		"confidence NaN":                       func(_ *formmodel.Form, c *formmodel.Class) { c.Confidence = math.NaN() },
		"login form: it took the form for a s": func(_ *formmodel.Form, c *formmodel.Class) { c.Kind = formmodel.Search },
		"changed the form":                     func(f *formmodel.Form, _ *formmodel.Class) { f.Fields[0].Label = "" },
		"panicked":                             func(f *formmodel.Form, c *formmodel.Class) { c.Reason = f.Fields[1].Name },
		"different outcomes":                   func(_ *formmodel.Form, c *formmodel.Class) { c.Confidence = 1 / float64(calls.Add(1)) },
	} {
		wantError(t, CheckClassifier(hiddenweb.FormClassifierFunc(func(_ context.Context, f *formmodel.Form) (formmodel.Class, error) {
			class := formmodel.Class{Kind: formmodel.Other}
			spoil(f, &class)
			return class, nil
		})), want)
	}
	wantError(t, CheckClassifier(hiddenweb.FormClassifierFunc(func(context.Context, *formmodel.Form) (formmodel.Class, error) {
		return formmodel.Class{}, errBroken
	})), "would end a crawl")
}

func TestBrokenValueSources(t *testing.T) {
	type yield = func(matcher.Value, error) bool
	oak, elm := matcher.Value{Text: "oak"}, matcher.Value{Text: "elm"}
	for want, values := range map[string]iter.Seq2[matcher.Value, error]{
		"nil sequence":            nil,
		"would end a crawl":       func(y yield) { y(oak, errBroken) },
		"not from 0 to 1":         func(y yield) { y(matcher.Value{Text: "oak", Confidence: 80}, nil) },
		`"oak" twice`:             func(y yield) { _ = y(oak, nil) && y(elm, nil) && y(matcher.Value{Text: "oak"}, nil) },
		"value of any option":     func(y yield) { y(oak, nil) },
		"after yield returned fa": func(y yield) { y(oak, nil); y(elm, nil) },
	} {
		wantError(t, CheckValueSource(hiddenweb.ValueSourceFunc(func(context.Context, *formmodel.Form, *formmodel.Field) iter.Seq2[matcher.Value, error] {
			return values
		})), want)
	}
}

func TestBrokenJudges(t *testing.T) {
	type (
		exchange  = response.Exchange
		judgement = response.Judgement
	)
	for want, judge := range map[string]hiddenweb.ResponseJudgeFunc{
		"would end a crawl":   func(context.Context, *exchange) (judgement, error) { return judgement{}, errBroken },
		`verdict "" is not`:   alter(func(_ *exchange, j *judgement) { j.Verdict = "" }),
		`"empty" is wrong`:    alter(func(_ *exchange, j *judgement) { *j = judgement{Verdict: response.Empty} }),
		`"results" is wrong`:  alter(func(_ *exchange, j *judgement) { j.Verdict = response.Results }),
		"came with 0 records": alter(func(_ *exchange, j *judgement) { j.Records = nil }),
		"use 0 for unknown":   alter(func(_ *exchange, j *judgement) { j.Total = -1 }),
		"changed the body":    alter(func(x *exchange, _ *judgement) { clear(x.Body) }),
		"is this page":        alter(func(x *exchange, j *judgement) { j.Next = &formmodel.Request{Method: "GET", URL: x.URL} }),
		"is not absolute":     alterRecords(func(_ *exchange, _ int, r *response.Record) { r.URL = "/item" }),
		"two records have":    alterRecords(func(_ *exchange, _ int, r *response.Record) { r.ID = "1" }),
		"in another answer":   alterRecords(func(x *exchange, _ int, r *response.Record) { r.ID += x.URL }),
	} {
		wantError(t, CheckJudge(judge), want)
	}
}

func TestBrokenStrategies(t *testing.T) {
	var calls atomic.Int32
	for want, strategy := range map[string]probe.StrategyFunc{
		"sent no query":   ask(),
		"ended the crawl": func(context.Context, *probe.Session) error { return errBroken },
		"panicked":        func(ctx context.Context, s *probe.Session) error { return ask(s.Form().Field("q").Name)(ctx, s) },
		"different outcomes": func(ctx context.Context, s *probe.Session) error {
			return ask(strconv.Itoa(int(calls.Add(1))))(ctx, s)
		},
	} {
		wantError(t, CheckStrategy(strategy), want)
	}
}

func TestCheckOutlastsAHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan error)
		defer close(release)
		wantError(t, CheckStrategy(probe.StrategyFunc(func(context.Context, *probe.Session) error { return <-release })), "did not return")
	})
}
