package hiddenweb

import (
	"context"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// CrawlerFunc makes a function a [Crawler].
type CrawlerFunc func(context.Context, Job, Handler) (Summary, error)

// Crawl calls f.
func (f CrawlerFunc) Crawl(ctx context.Context, job Job, handle Handler) (Summary, error) {
	return f(ctx, job, handle)
}

// FormClassifierFunc makes a function a [FormClassifier].
type FormClassifierFunc func(context.Context, *formmodel.Form) (formmodel.Class, error)

// Classify calls f.
func (f FormClassifierFunc) Classify(ctx context.Context, form *formmodel.Form) (formmodel.Class, error) {
	return f(ctx, form)
}

// ValueSourceFunc makes a function a [ValueSource].
type ValueSourceFunc func(context.Context, *formmodel.Form, *formmodel.Field) iter.Seq2[matcher.Value, error]

// Values calls f.
func (f ValueSourceFunc) Values(ctx context.Context, form *formmodel.Form, field *formmodel.Field) iter.Seq2[matcher.Value, error] {
	return f(ctx, form, field)
}

// ResponseJudgeFunc makes a function a [ResponseJudge].
type ResponseJudgeFunc func(context.Context, *response.Exchange) (response.Judgement, error)

// Judge calls f.
func (f ResponseJudgeFunc) Judge(ctx context.Context, x *response.Exchange) (response.Judgement, error) {
	return f(ctx, x)
}
