package probe

import (
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/habit"
)

// recallHabits has a new session go on from what earlier ones have found.
func (s *Session) recallHabits(known *habit.Known) {
	known.Opening = formmodel.Query(s.site.Space.Opening)
	if known.WaysOn.Refuted == nil { // this is the first
		return
	}
	sender, size := s.sender, &s.sender.size
	sender.answered, sender.tokens, s.reader.ways = known.HasAnswered, tokens(known.Tokens), waysOn(known.WaysOn)
	sender.buttons.choice, sender.buttons.doubts = known.Buttons.Choice, known.Buttons.Doubts
	size.name, size.value, size.failures, size.accepted = known.PageSize.Name, known.PageSize.Value, known.PageSize.Failures, known.HasAnswered
	if known.PageSize.IsRefused {
		size.choice = nil
	}
}

func (s *Session) keepHabits(known *habit.Known) {
	sender, size := s.sender, s.sender.size
	known.HasAnswered, known.Tokens, known.WaysOn = sender.answered, habit.Tokens(sender.tokens), habit.WaysOn(s.reader.ways)
	known.Buttons = habit.Buttons{Choice: sender.buttons.choice, Doubts: sender.buttons.doubts}
	known.PageSize = habit.PageSize{IsRefused: size.choice == nil, Name: size.name, Value: size.value, Failures: size.failures}
}
