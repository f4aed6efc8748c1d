package cover

import (
	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// capacity tells whether an answer has more matches than the site shows. It goes by the ledger, and also by
// the cap that a recipe states. That is enough to plan by, though the checker never sees it.
type capacity struct {
	ledger *ledger.Ledger
	stated int // the recipe's cap, or 0
}

// overflows reports whether an answer's total is over the cap, or over the one that a recipe states.
func (c capacity) overflows(a survey.Answer) bool {
	l := c.ledger
	if l.Cap() == 0 && c.stated >= l.Longest() {
		return c.stated > 0 && l.Deflated(a.Total) > c.stated
	}
	return l.Overflows(a.Observation)
}

// isFull reports whether an answer has more matches than the site shows.
func (c capacity) isFull(a survey.Answer) bool {
	if c.ledger.IsFull(a.Observation) {
		return true
	}
	if a.End == ledger.Unfinished && c.overflows(a) {
		return true // it was left early, because its total showed that it would not fit
	}
	// It ends just at the recipe's cap, and no longer answer has shown the recipe to be wrong.
	return a.Rows == c.stated && a.Rows > 0 && a.Rows == c.ledger.Longest()
}
