// Package trial lets a crawl spare the default strategy the forms that are not worth its attention:
// copies of a search that has been asked, and forms that find nothing.
//
// Only the default strategy may be spared them, since a caller's own may know how to ask such a form.
// The crawl cannot tell which it has from the strategy's type, because a caller may wrap the default
// in a strategy of their own. So the default strategy says itself when it begins and ends.
package trial

import (
	"context"
	"errors"
)

// These errors end the default strategy's work on a form, and not the form's session. The strategy
// returns nil, and one that wraps it may go on asking.
var (
	ErrCopy     = errors.New("the form answers as another does")
	ErrSetAside = errors.New("the form is set aside")
)

// Judge is the crawl's side of a trial. Between Begin and End, its target's Ask may return [ErrSetAside].
type Judge interface {
	// Begin may return [ErrCopy]. isFirst says that nothing has been asked in the session yet.
	Begin(ctx context.Context, isFirst bool) error
	End()
}

type judgeKey struct{}

// WithJudge returns a context for a form's session. The judge goes this way, and not in the session's
// target, because it is no part of the public API.
func WithJudge(ctx context.Context, judge Judge) context.Context {
	return context.WithValue(ctx, judgeKey{}, judge)
}

// JudgeOf returns the context's judge, or nil.
func JudgeOf(ctx context.Context) Judge {
	judge, _ := ctx.Value(judgeKey{}).(Judge)
	return judge
}
