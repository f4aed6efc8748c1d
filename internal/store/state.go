package store

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// State is what a program needs to know of why a form was skipped or left. The form's Skipped and notes
// say the same to a person, in words that may change. It is empty for a form that was asked in full, that
// is no search, or that the job's table, recipe or scope rules out.
type State string

// The states.
const (
	SetAside  State = "set-aside"  // it was left after a few queries that found nothing
	JumpMenu  State = "jump-menu"  // it was left because its page already shows all that it lists
	FirstStep State = "first-step" // it only leads to the search forms behind its choices
	Withheld  State = "withheld"   // it is a search that the job is after, and may not send
	Unsure    State = "unsure"     // it seems to be a search, but not so surely that it was sent

	UnreadList State = "unread-list" // it is a list that was seen, and is not known to hold only what a search gave
)

// IsLeft reports whether the form was left early, and may yet get its full chance.
func (s State) IsLeft() bool { return s == SetAside || s == JumpMenu }

// ReportColumn is a form's report as the SQL stores keep it: one JSON object, which also has the form's
// State, Stated, Source and IsList. To read one, the form's Skipped must have been read first.
type ReportColumn struct{ Form *Form }

type storedReport struct {
	probe.Report
	State  *State         // nil if a release without states wrote it
	Stated int            `json:",omitempty"`
	Source *recipe.Recipe `json:",omitempty"`
	IsList bool           `json:",omitempty"`
}

// MarshalJSON writes the column.
func (c ReportColumn) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedReport{c.Form.Report, &c.Form.State, c.Form.Stated, c.Form.Source, c.Form.IsList})
}

// UnmarshalJSON reads the column into the form.
func (c *ReportColumn) UnmarshalJSON(text []byte) error {
	var stored storedReport
	if err := json.Unmarshal(text, &stored); err != nil {
		return err
	}
	c.Form.Report, c.Form.Stated, c.Form.Source, c.Form.IsList = stored.Report, stored.Stated, stored.Source, stored.IsList
	if stored.State == nil {
		stored.State = new(releasedState(c.Form))
	}
	c.Form.State = *stored.State
	return nil
}

// Scan is for drivers that would clear a target before they unmarshal into it.
func (c *ReportColumn) Scan(column any) error {
	if text, ok := column.(string); ok {
		return c.UnmarshalJSON([]byte(text))
	}
	data, _ := column.([]byte) // anything else fails as empty JSON
	return c.UnmarshalJSON(data)
}

// releasedSentences are how stores of formats 1 and 2 tell a state: by the beginning of the reason for
// skipping a form, or of one of its notes. They are stored data, and do not follow today's wording.
var releasedSentences = map[string]State{
	"it was left after a few queries that found no hidden record": SetAside,
	"it only leads to the search forms behind its choices":        FirstStep,
	"POST is not allowed":                                Withheld,
	"too unsure that it is a search form":                Unsure,
	"it is sent by POST, and none of its controls shows": Unsure,
	"its action is not an http or https URL":             Unsure,
}

func releasedState(form *Form) State {
	for sentence, state := range releasedSentences {
		saysIt := func(text string) bool { return strings.HasPrefix(text, sentence) }
		if saysIt(form.Skipped) || slices.ContainsFunc(form.Report.Notes, saysIt) {
			return state
		}
	}
	return ""
}
