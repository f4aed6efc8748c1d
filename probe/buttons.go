package probe

import (
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
	"github.com/hiddenweb-go/hiddenweb/internal/guess"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// likeliestButton stands for the button that [formmodel.Form.Request] presses unless it is told otherwise.
const likeliestButton = -2

// buttons is the choice of the button that searches. The likeliest one may only draw the form again, as
// a button for "more options" does, so the others are tried if it brings no results.
type buttons struct {
	choice   guess.Choice[int] // among the indexes of the form's buttons
	doubts   int               // how often the other buttons have been tried
	isTrying bool              // they are being tried now
}

func newButtons(form *formmodel.Form, isStated bool) buttons {
	b := buttons{choice: guess.Among(likeliestButton)}
	search := formmodel.Class{Kind: formmodel.Search, Confidence: 0.9} // as the form has been taken for, but no surer
	for _, place := range formops.SpareButtons(form) {
		if !isStated && formops.WithButton(form, place).Refusal(search) == "" {
			b.choice.Add(place)
		}
	}
	return b
}

// otherSearches are the spare buttons that say that they search, and that a query can name.
func (b *buttons) otherSearches(form *formmodel.Form) (others []formmodel.Button) {
	likeliest, _ := form.SearchButton()
	for _, place := range b.choice.Candidates()[1:] {
		button := form.Buttons[place]
		said := lang.Read(button.Label).Terms
		saysSearch := lang.Search.In(said) || lang.Consult.In(said)
		isCopy := button.Label == likeliest.Label // as a long form has at its top and at its foot
		if saysSearch && button.Name != "" && !isCopy {
			others = append(others, button)
		}
	}
	return others
}

// on returns the form as it is sent by the current button.
func (b *buttons) on(form *formmodel.Form) *formmodel.Form {
	if place, _ := b.choice.Current(); place != likeliestButton {
		return formops.WithButton(form, place)
	}
	return form
}

// isInDoubt reports whether an answer gives cause to try the other buttons: it says nothing, and no
// answer has listed a record yet. The query may just have had no match, so they get a few chances.
func (b *buttons) isInDoubt(a Answer) bool {
	const maxDoubts = 3
	if a.Verdict == response.Results {
		b.choice.Confirm()
	}
	isOpen := !b.choice.Confirmed() && !b.isTrying && b.doubts < maxDoubts
	return isOpen && a.Cause == response.Unrecognised && len(b.choice.Candidates()) > 1
}

// confirmedLabel is that of the button that was found to work, unless it is the likeliest.
func (b *buttons) confirmedLabel(form *formmodel.Form) string {
	if place, _ := b.choice.Current(); b.choice.Confirmed() && place != likeliestButton && place < len(form.Buttons) {
		return form.Buttons[place].Label
	}
	return ""
}
