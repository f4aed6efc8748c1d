// Package otel reports crawls to OpenTelemetry: a span for each job, site, form and page of a query,
// and a few metrics.
//
//	trace, err := otel.NewTrace(otel.Config{})
//	if err != nil {
//		return err
//	}
//	engine, err := hiddenweb.New(hiddenweb.Config{Trace: trace})
//
// It leaves requests alone, so sites are sent no trace header, and private addresses are still
// refused. docs/service.md lists the names of the spans and metrics.
package otel

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	nometrics "go.opentelemetry.io/otel/metric/noop"
	"go.opentelemetry.io/otel/trace"
	notraces "go.opentelemetry.io/otel/trace/noop"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

const scope = "github.com/hiddenweb-go/hiddenweb/adapter/otel"

// Attributes that several spans or metrics have.
const (
	stopKey         = attribute.Key("hiddenweb.stop")
	completenessKey = attribute.Key("hiddenweb.completeness")
	verdictKey      = attribute.Key("hiddenweb.verdict")
	recordsKey      = attribute.Key("hiddenweb.records")
	requestsKey     = attribute.Key("hiddenweb.requests")
)

// Config says where to report. A provider that is nil gets nothing; the global ones are not used
// unless you pass them.
type Config struct {
	TracerProvider trace.TracerProvider
	MeterProvider  metric.MeterProvider
}

// NewTrace returns a value for [hiddenweb.Config.Trace], which any number of engines may share. A
// job's span is a child of any in the context that Crawl is given.
func NewTrace(config Config) (hiddenweb.Trace, error) {
	if config.TracerProvider == nil {
		config.TracerProvider = notraces.NewTracerProvider()
	}
	if config.MeterProvider == nil {
		config.MeterProvider = nometrics.NewMeterProvider()
	}
	r := &reporter{tracer: config.TracerProvider.Tracer(scope)}
	if err := r.makeInstruments(config.MeterProvider.Meter(scope)); err != nil {
		return hiddenweb.Trace{}, fmt.Errorf("otel: %w", err)
	}
	return hiddenweb.Trace{StartJob: r.job, StartSite: r.site, StartForm: r.form, StartQuery: r.query, Answer: r.answer}, nil
}

// reporter's metrics name no job, site or form, of which there may be millions.
type reporter struct {
	tracer               trace.Tracer
	jobs, forms, records metric.Int64Counter
	queryDuration        metric.Float64Histogram
}

func (r *reporter) makeInstruments(meter metric.Meter) error {
	var errs [4]error
	r.jobs, errs[0] = meter.Int64Counter("hiddenweb.jobs", metric.WithUnit("{job}"), metric.WithDescription("Runs of jobs, by why they ended"))
	r.forms, errs[1] = meter.Int64Counter("hiddenweb.forms", metric.WithUnit("{form}"), metric.WithDescription("Forms that were asked, by why asking ended"))
	r.records, errs[2] = meter.Int64Counter("hiddenweb.records", metric.WithUnit("{record}"), metric.WithDescription("Records that were new to their run"))
	r.queryDuration, errs[3] = meter.Float64Histogram("hiddenweb.query.duration", metric.WithUnit("s"),
		metric.WithDescription("Time for one page of a query, with the wait for the host's pace, by verdict"),
		metric.WithExplicitBucketBoundaries(0.05, 0.1, 0.25, 0.5, 1, 1.5, 2.5, 5, 10, 30, 60))
	return errors.Join(errs[:]...)
}

// job leaves out the seeds, which may hold passwords.
func (r *reporter) job(ctx context.Context, job hiddenweb.Job) (context.Context, func(hiddenweb.Summary, error)) {
	ctx, span := r.tracer.Start(ctx, "hiddenweb.job", trace.WithAttributes(attribute.String("hiddenweb.job.name", job.Name)))
	return ctx, func(s hiddenweb.Summary, err error) {
		stop, completeness := stopKey.String(string(s.Stop)), completenessKey.String(string(s.Completeness))
		r.jobs.Add(ctx, 1, metric.WithAttributes(stop, completeness))
		end(span, err, stop, completeness, recordsKey.Int(s.Records), requestsKey.Int(s.Requests))
	}
}

func (r *reporter) site(ctx context.Context, site string) (context.Context, func(error)) {
	ctx, span := r.tracer.Start(ctx, "hiddenweb.site", trace.WithAttributes(attribute.String("hiddenweb.site", site)))
	return ctx, func(err error) { end(span, err) }
}

// form leaves out the form's addresses, which may hold a session.
func (r *reporter) form(ctx context.Context, form *hiddenweb.Form) (context.Context, func(probe.Report, error)) {
	ctx, span := r.tracer.Start(ctx, "hiddenweb.form", trace.WithAttributes(attribute.String("hiddenweb.form.id", form.ID)))
	return ctx, func(report probe.Report, err error) {
		stop, completeness := stopKey.String(string(report.Stop)), completenessKey.String(string(report.Completeness))
		r.forms.Add(ctx, 1, metric.WithAttributes(stop, completeness))
		end(span, err, stop, completeness, recordsKey.Int(report.Records), requestsKey.Int(report.Requests))
	}
}

func (r *reporter) query(ctx context.Context, q probe.Question) (context.Context, func(probe.Answer, error)) {
	began := time.Now()
	ctx, span := r.tracer.Start(ctx, "hiddenweb.query", trace.WithAttributes(
		attribute.String("hiddenweb.query", url.Values(q.Query).Encode()),
		attribute.Int("hiddenweb.query.page", q.Page),
		attribute.String("hiddenweb.query.tactic", q.Tactic)))
	return ctx, func(a probe.Answer, err error) {
		verdict := verdictKey.String(string(a.Verdict))
		if a.Verdict != "" { // else the crawl was ending
			r.queryDuration.Record(ctx, time.Since(began).Seconds(), metric.WithAttributes(verdict))
		}
		if a.Failed || a.Verdict == response.Blocked { // a query that the site refuses is ordinary
			span.SetStatus(codes.Error, a.Reason)
		}
		end(span, err, verdict, recordsKey.Int(len(a.Records)), requestsKey.Int(a.Requests))
	}
}

func (r *reporter) answer(ctx context.Context, _ string, _ probe.Question, a probe.Answer) {
	r.records.Add(ctx, int64(a.Fresh))
}

func end(span trace.Span, err error, outcome ...attribute.KeyValue) {
	span.SetAttributes(outcome...)
	if err != nil {
		span.SetStatus(codes.Error, err.Error())
	}
	span.End()
}
