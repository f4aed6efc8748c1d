package probe

import (
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/habit"
)

// recallHabits has a new session go on from what earlier ones have found.
func (s *Session) recallHabits(known *habit.Known) {
	known.Opening, known.Presets = formmodel.Query(s.site.Space.Opening), nil
	for _, preset := range s.site.Space.Presets {
		known.Presets = append(known.Presets, preset.Names...)
	}
	sender, size := s.sender, &s.sender.size
	sender.answered, sender.tokens = known.HasAnswered, tokens(known.Tokens)
	if known.Button.Confirmed() {
		sender.buttons.choice = known.Button
	}
	size.name, size.value, size.failures, size.accepted = known.PageSize.Name, known.PageSize.Value, known.PageSize.Failures, known.HasAnswered
	if known.PageSize.IsRefused {
		size.choice = nil
	}
	// A link may have been refuted in one bad moment. To keep that would cut every later answer short.
	s.reader.ways, s.reader.blankEnds = waysOn(known.WaysOn), known.BlankEnds
	s.reader.ways.Refuted = map[string]bool{}
}

func (s *Session) keepHabits(known *habit.Known) {
	sender, size := s.sender, s.sender.size
	known.HasAnswered, known.Tokens, known.Button = sender.answered, habit.Tokens(sender.tokens), sender.buttons.choice
	known.WaysOn, known.BlankEnds = habit.WaysOn(s.reader.ways), s.reader.blankEnds
	known.PageSize = habit.PageSize{IsRefused: size.choice == nil, Name: size.name, Value: size.value, Failures: size.failures}
}
