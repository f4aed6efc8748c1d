package hiddenweb

import (
	"cmp"
	"context"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// DetailReader is a [ResponseJudge] that also reads a record's own page into it, for [Job.Details].
// With a judge that is none, the zero [response.Judge] does that.
type DetailReader interface {
	Details(context.Context, response.Record, *response.Exchange) (response.Record, error)
}

// ValueLearner is a [ValueSource] that is told how each query did, and what its records hold.
type ValueLearner interface {
	Learn(context.Context, matcher.Lesson) error
}

// ValueAssigner is a [ValueSource] that also offers values for several of a form's fields together,
// best first, as a table's rows do.
type ValueAssigner interface {
	Assignments(context.Context, *formmodel.Form) iter.Seq2[matcher.Assignment, error]
}

var (
	_ DetailReader  = response.Judge{}
	_ ValueLearner  = (*matcher.Table)(nil)
	_ ValueAssigner = (*matcher.Table)(nil)
)

// WrapJudge returns a judge that lets edit change each of another's judgements. A nil judge stands
// for the default. Records' own pages are still read as that judge would.
//
// edit may drop records. They are not delivered, but count as read, so paging goes on past them and
// a stated total still agrees. The strategy learns no words from them.
//
// edit may add records. They are delivered, but those beyond the page's Rows do not count towards a stated total.
func WrapJudge(judge ResponseJudge, edit func(context.Context, *response.Exchange, *response.Judgement) error) ResponseJudge {
	judge = cmp.Or[ResponseJudge](judge, response.Judge{})
	return &wrappedJudge{detailReaderOf(judge), judge, edit}
}

type wrappedJudge struct {
	DetailReader
	inner ResponseJudge
	edit  func(context.Context, *response.Exchange, *response.Judgement) error
}

func (w *wrappedJudge) Judge(ctx context.Context, x *response.Exchange) (response.Judgement, error) {
	judgement, err := w.inner.Judge(ctx, x)
	if err != nil {
		return judgement, err
	}
	judgement.Rows = max(judgement.Rows, len(judgement.Records))
	err = w.edit(ctx, x, &judgement)
	return judgement, err
}

func detailReaderOf(judge ResponseJudge) DetailReader {
	if reader, ok := judge.(DetailReader); ok {
		return reader
	}
	return response.Judge{}
}
