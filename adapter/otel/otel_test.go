package otel_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"strings"
	"testing"

	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	"go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/otel"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

func discard(context.Context, *hiddenweb.Result) error { return nil }

func ExampleNewTrace() {
	spans := tracetest.NewSpanRecorder() // in place of your exporter
	hooks, err := otel.NewTrace(otel.Config{TracerProvider: trace.NewTracerProvider(trace.WithSpanProcessor(spans))})
	if err != nil {
		log.Fatal(err)
	}
	site := &hiddenwebtest.Site{Records: [][]string{{"Oak", "A slow tree"}, {"Yew", "An evergreen tree"}}}
	engine, err := hiddenweb.New(hiddenweb.Config{Trace: hooks, Fetcher: site, Delay: hiddenweb.NoDelay, Strategy: probe.Words{"tree"}})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := engine.Crawl(context.Background(), hiddenweb.Job{Seeds: []string{"https://nursery.example/"}}, discard); err != nil {
		log.Fatal(err)
	}
	for _, span := range spans.Started()[:4] {
		fmt.Println(span.Name())
	}
	// Output:
	// hiddenweb.job
	// hiddenweb.site
	// hiddenweb.form
	// hiddenweb.query
}

type fetcherFunc func(*http.Request) (*http.Response, error)

func (f fetcherFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// crawl runs a job on 15 books, and fails the test if the site is sent a trace header.
func crawl(t *testing.T, config otel.Config, budget int, handle hiddenweb.Handler) error {
	t.Helper()
	hooks, err := otel.NewTrace(config)
	if err != nil {
		t.Fatal(err)
	}
	site := hiddenwebtest.Books(15, 1)
	engine, err := hiddenweb.New(hiddenweb.Config{Trace: hooks, Delay: hiddenweb.NoDelay, Fetcher: fetcherFunc(func(r *http.Request) (*http.Response, error) {
		if r.Header.Get("Traceparent")+r.Header.Get("Tracestate")+r.Header.Get("Baggage") != "" {
			t.Errorf("the site was sent %v", r.Header)
		}
		return site.RoundTrip(r)
	})})
	if err != nil {
		t.Fatal(err)
	}
	_, err = engine.Crawl(t.Context(), hiddenweb.Job{Name: "acme", Seeds: []string{"https://ann:hunter2@books.example/"}, MaxRequests: budget}, handle)
	return err
}

func TestSpansNestAndEnd(t *testing.T) {
	parents := map[string]string{"hiddenweb.site": "hiddenweb.job", "hiddenweb.form": "hiddenweb.site", "hiddenweb.query": "hiddenweb.form"}
	for name, tt := range map[string]struct {
		budget  int
		failure error
		stop    hiddenweb.Stop
	}{
		"finished":     {0, nil, hiddenweb.Finished},
		"budget spent": {4, nil, hiddenweb.BudgetSpent},
		"failed":       {0, errors.New("the queue is full"), hiddenweb.Failed},
	} {
		t.Run(name, func(t *testing.T) {
			recorder := tracetest.NewSpanRecorder()
			config := otel.Config{TracerProvider: trace.NewTracerProvider(trace.WithSpanProcessor(recorder))}
			if err := crawl(t, config, tt.budget, func(context.Context, *hiddenweb.Result) error { return tt.failure }); !errors.Is(err, tt.failure) {
				t.Fatal(err)
			}
			spans, names := recorder.Ended(), map[[8]byte]string{}
			if len(spans) < 4 || len(spans) != len(recorder.Started()) {
				t.Fatalf("%d of %d spans ended", len(spans), len(recorder.Started()))
			}
			for _, span := range spans {
				names[span.SpanContext().SpanID()] = span.Name()
			}
			var attributes string // in the end, the job's
			for _, span := range spans {
				attributes = ""
				for _, a := range span.Attributes() {
					attributes += fmt.Sprintf("%s=%v ", a.Key, a.Value.AsInterface())
				}
				failed := tt.failure != nil && span.Name() != "hiddenweb.query"
				if parent := names[span.Parent().SpanID()]; parent != parents[span.Name()] || failed != (span.Status().Code == codes.Error) || strings.Contains(attributes, "hunter2") {
					t.Errorf("%s in %q has the status %v and %s", span.Name(), parent, span.Status(), attributes)
				}
			}
			if !strings.Contains(attributes, "job.name=acme") || !strings.Contains(attributes, "stop="+string(tt.stop)) {
				t.Errorf("the job has %s", attributes)
			}
		})
	}
}

func TestMetricsCountTheCrawl(t *testing.T) {
	reader := metric.NewManualReader()
	var data metricdata.ResourceMetrics
	err := crawl(t, otel.Config{MeterProvider: metric.NewMeterProvider(metric.WithReader(reader))}, 0, discard)
	if err := errors.Join(err, reader.Collect(t.Context(), &data)); err != nil {
		t.Fatal(err)
	}
	got := map[string]int64{}
	for _, m := range data.ScopeMetrics[0].Metrics {
		switch points := m.Data.(type) {
		case metricdata.Sum[int64]:
			got[m.Name] = points.DataPoints[0].Value
		case metricdata.Histogram[float64]:
			got[m.Name] = int64(len(points.DataPoints))
		}
	}
	if got["hiddenweb.jobs"] != 1 || got["hiddenweb.forms"] != 1 || got["hiddenweb.records"] != 15 || got["hiddenweb.query.duration"] == 0 {
		t.Errorf("got %v", got)
	}
}
