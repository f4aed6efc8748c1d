package matcher

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/sheet"
)

// savedTable is the JSON format.
type savedTable struct {
	Threshold  float64             `json:"threshold"`
	Ranking    Ranking             `json:"ranking,omitempty"`
	MinRank    float64             `json:"min_rank,omitempty"`
	Attributes []savedAttribute    `json:"attributes"`
	Rows       []map[string]scalar `json:"rows"`
}

type savedAttribute struct {
	Name    string       `json:"name"`
	Aliases []string     `json:"aliases"`
	Weight  *float64     `json:"weight"`
	Values  []savedValue `json:"values"`
	Learned bool         `json:"learned,omitempty"`
}

type savedValue struct {
	Text       string   `json:"text"`
	Confidence *float64 `json:"confidence"` // before any answer
	Learned    bool     `json:"learned,omitempty"`
	Asked      int      `json:"asked,omitempty"`
	Good       int      `json:"good,omitempty"`
}

func (v savedValue) confidence() float64 {
	if v.Confidence == nil {
		return 1
	}
	return *v.Confidence
}

func (a savedAttribute) check() error {
	if tidy(a.Name) == "" {
		return errors.New("an attribute has no name")
	}
	if a.Weight != nil && !within(*a.Weight, unbounded) {
		return fmt.Errorf("attribute %q: weight %v must be a number from 0 up", a.Name, *a.Weight)
	}
	for _, v := range a.Values {
		if !within(v.confidence(), 1) {
			return fmt.Errorf("attribute %q, value %q: confidence %v must be from 0 to 1", a.Name, v.Text, v.confidence())
		}
		if v.Good < 0 || v.Good > v.Asked {
			return fmt.Errorf("attribute %q, value %q: good (%d) must be from 0 to asked (%d)", a.Name, v.Text, v.Good, v.Asked)
		}
	}
	return nil
}

// MarshalJSON writes the table with the weights in use and all that it has learned.
func (t *Table) MarshalJSON() ([]byte, error) { return json.Marshal(t.save()) }

func (t *Table) save() savedTable {
	t.mu.RLock()
	defer t.mu.RUnlock()
	saved := savedTable{cmp.Or(t.Threshold, defaultThreshold), t.Ranking, t.MinRank, []savedAttribute{}, []map[string]scalar{}}
	for i, a := range slices.Concat(t.given.list, t.learned.list) {
		values := []savedValue{}
		for _, e := range slices.Concat(a.given, a.learned) {
			values = append(values, savedValue{e.text, new(e.prior), e.learned, e.asked, e.good})
		}
		aliases := append([]string{}, a.aliases...)
		saved.Attributes = append(saved.Attributes, savedAttribute{a.name, aliases, new(a.weight), values, i >= len(t.given.list)})
	}
	for _, r := range t.rows {
		values := map[string]scalar{}
		for a, text := range r {
			values[a.name] = scalar(text)
		}
		saved.Rows = append(saved.Rows, values)
	}
	return saved
}

// UnmarshalJSON replaces the table, settings included, so call it before you share the table. After
// an error the table is as it was. To add to a table that is in use, see [Table.Merge].
func (t *Table) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	fresh, err := readJSON(data)
	if err != nil {
		return fmt.Errorf("matcher: %w", err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.Threshold, t.Ranking, t.MinRank = fresh.Threshold, fresh.Ranking, fresh.MinRank
	t.given, t.learned, t.rows = fresh.given, fresh.learned, fresh.rows
	t.memo = memo{}
	return nil
}

func readJSON(data []byte) (*Table, error) {
	var saved savedTable
	if err := json.Unmarshal(data, &saved); err != nil {
		return nil, explainJSON(data, err)
	}
	outline, err := outlineOf(data)
	if err != nil {
		return nil, err
	}
	switch {
	case saved.Threshold < 0:
		return nil, fmt.Errorf("threshold %v must not be negative", saved.Threshold)
	case !within(saved.MinRank, 1):
		return nil, fmt.Errorf("min_rank %v must be from 0 to 1", saved.MinRank)
	}
	if err := saved.Ranking.check(); err != nil {
		return nil, err
	}
	t := &Table{Threshold: saved.Threshold, Ranking: saved.Ranking, MinRank: saved.MinRank}
	for i, a := range saved.Attributes {
		if err := t.define(a); err != nil {
			return nil, outline.place(attributePath, i, err)
		}
	}
	for i, r := range saved.Rows {
		values := map[string]string{}
		for name, text := range r {
			values[name] = string(text)
		}
		if err := t.addRow(values); err != nil {
			return nil, outline.place(rowPath, i, err)
		}
	}
	t.weigh()
	return t, nil
}

// explainJSON gives a decoder's error a line, and words that speak of the file and not of Go.
func explainJSON(data []byte, err error) error {
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		if e.Offset > 0 && strings.Contains(e.Error(), "invalid character") && bytes.ContainsAny(data[e.Offset-1:e.Offset], "/#") {
			return sheet.AtLine(lineAt(data, e.Offset), errors.New(`JSON has no comments: remove this one, or make it a key such as "note"`))
		}
		return sheet.AtLine(lineAt(data, e.Offset), fmt.Errorf("not valid JSON: %w", e))
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if e.Field == "" {
			return fmt.Errorf(`a JSON table is an object with "attributes" or "rows", not a JSON %s`, e.Value)
		}
		return sheet.AtLine(lineAt(data, e.Offset), fmt.Errorf("%q cannot be a JSON %s", e.Field, e.Value))
	}
	return err
}

// scalar is text that a person may have written without quotes, such as a year.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '{', '[':
		return fmt.Errorf("%.40s is not a value: write text or a number", tidy(string(data)))
	case '"', 'n':
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

// UnmarshalJSON takes "Ford" as well as {"text": "Ford"}.
func (v *savedValue) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return (*scalar)(&v.Text).UnmarshalJSON(data)
	}
	type plain savedValue
	err := json.Unmarshal(data, &struct {
		*plain
		Text *scalar `json:"text"`
	}{(*plain)(v), (*scalar)(&v.Text)})
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok { // its offset is not the file's
		return fmt.Errorf("in the value %.80s, a JSON %s is out of place", tidy(string(data)), e.Value)
	}
	return err
}
