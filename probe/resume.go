package probe

import (
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/habit"
)

// A search that stays open for look-ups has a new session for each of them. What one session has found out about
// the form's tokens, buttons and pages is handed to the next, which would otherwise spend requests on it again.

// resumeFrom has a new session go on from what earlier ones have found.
func (r *reader) resumeFrom(known *habit.Known) {
	known.Opening, known.Presets = formmodel.Query(r.sender.site.Space.Opening), nil
	for _, preset := range r.sender.site.Space.Presets {
		known.Presets = append(known.Presets, preset.Names...)
	}
	sender, submitter, size := r.sender, r.submitter, &r.submitter.size
	sender.answered, submitter.tokens = known.HasAnswered, tokens(known.Tokens)
	if known.Button.Confirmed() {
		submitter.buttons.choice = known.Button
	}
	size.name, size.value, size.failures, size.accepted = known.PageSize.Name, known.PageSize.Value, known.PageSize.Failures, known.HasAnswered
	if known.PageSize.IsRefused {
		size.choice = nil
	}
	// A link may have been refuted in one bad moment. To keep that would cut every later answer short.
	r.ways, r.blankEnds = waysOn(known.WaysOn), known.BlankEnds
	r.ways.Refuted = map[string]bool{}
}

// saveTo keeps what this session has found for the next.
func (r *reader) saveTo(known *habit.Known) {
	sender, submitter, size := r.sender, r.submitter, r.submitter.size
	known.HasAnswered, known.Tokens, known.Button = sender.answered, habit.Tokens(submitter.tokens), submitter.buttons.choice
	known.WaysOn, known.BlankEnds = habit.WaysOn(r.ways), r.blankEnds
	known.PageSize = habit.PageSize{IsRefused: size.choice == nil, Name: size.name, Value: size.value, Failures: size.failures}
}
