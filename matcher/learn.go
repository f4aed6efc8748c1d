package matcher

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// Lesson is something a value source can learn from: a form that was found, when Query is nil, or
// the answer to a query.
type Lesson struct {
	Form    *formmodel.Form
	Query   formmodel.Query
	Good    bool                // the answer had records
	Records []map[string]string // their fields
}

// What a table learns is bounded, whatever the size of the crawl.
const (
	maxLearnedAttributes = 200
	maxLearnedValues     = 500 // of one attribute
	maxValueBytes        = 80
	maxValueWords        = 6
	maxNameTerms         = 3
)

const (
	optionConfidence = 0.7 // the first confidence of a select's option
	recordConfidence = 0.5 // and of a record's field
	minToLearn       = 0.8 // a name must be this like an attribute's to add to its values
)

// nameless words label a field without saying what its values are.
var nameless = stems(lang.NamelessColumn)

// Learn adds the values in a lesson to the table, and moves the confidence of those that were asked
// towards their share of good answers. A labelled select or a record's field that is none of the
// caller's attributes becomes a learned attribute.
//
// It keeps short values only: up to 500 an attribute, and up to 200 learned attributes.
func (t *Table) Learn(_ context.Context, lesson Lesson) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case lesson.Form != nil && lesson.Query == nil:
		t.learnOptions(lesson.Form)
	case lesson.Form != nil && len(lesson.Query) > 0:
		t.credit(lesson)
	}
	t.learnRecords(lesson.Records)
	return nil
}

func (t *Table) learnOptions(form *formmodel.Form) {
	bound := t.boundOnce(form)
	for _, field := range form.Fields {
		// A lone checkbox is a switch, and a range's options are bounds: neither lists values.
		if !takesValues(field) || len(field.Options) < 2 || endOf(field) != "" {
			continue
		}
		var a *attribute
		if i := slices.IndexFunc(bound, func(b binding) bool { return b.field == field }); i < 0 {
			a = t.learnedAttribute(field.Label)
		} else if bound[i].confidence >= minToLearn {
			a = bound[i].attribute
		}
		for _, option := range field.Options {
			if a != nil && !option.Any {
				a.learn(optionText(option), optionConfidence)
			}
		}
	}
}

func (t *Table) learnRecords(records []map[string]string) {
	var names []string
	for _, record := range records {
		names = slices.AppendSeq(names[:0], maps.Keys(record))
		slices.Sort(names)
		for _, name := range names {
			if !isTypable(record[name]) {
				continue
			}
			if a := t.namedOnce(name); a != nil {
				a.learn(record[name], recordConfidence)
			}
		}
	}
}

// attributeNamed returns the attribute for a record's field, or nil.
func (t *Table) attributeNamed(name string) *attribute {
	s := signs{names: []sign{{parseLabel(name), labelTrust}}}
	var best *attribute
	var most float64
	for _, a := range t.given.list {
		if likeness := a.likeness(s); likeness >= minToLearn && likeness > most {
			best, most = a, likeness
		}
	}
	if best != nil {
		return best
	}
	return t.learnedAttribute(name)
}

// learnedAttribute finds or makes the learned attribute of a name. It returns nil if the name says
// nothing or the table is full.
func (t *Table) learnedAttribute(name string) *attribute {
	l := parseLabel(name)
	if a := t.learned.byKey[l.key()]; a != nil {
		return a
	}
	telling := slices.ContainsFunc(l.terms, func(t term) bool { return hasLetter(t.word) && !nameless[t.stem] })
	if !telling || len(l.terms) > maxNameTerms || len(name) > maxValueBytes || len(t.learned.list) >= maxLearnedAttributes {
		return nil
	}
	return t.learned.ensure(l.key(), strings.Clone(name))
}

// isTypable reports whether a person might type text into a form.
func isTypable(text string) bool {
	return text != "" && len(text) <= maxValueBytes && strings.Count(text, " ") < maxValueWords && !strings.Contains(text, "://")
}

// learn adds a site's value, if it is new and there is room.
func (a *attribute) learn(text string, confidence float64) {
	if len(a.learned) >= maxLearnedValues || len(text) > maxValueBytes {
		return
	}
	text = tidy(strings.ToValidUTF8(text, ""))
	if !isTypable(text) || a.find(text) != nil {
		return
	}
	e := &entry{text: strings.Clone(text), prior: confidence, learned: true} // lest it keep a whole page alive
	a.learned, a.byText[identity(e.text)] = append(a.learned, e), e
}

// credit counts an answer for or against each value that was asked.
func (t *Table) credit(lesson Lesson) {
	bound := t.boundOnce(lesson.Form)
	asked := map[*entry]bool{}
	for _, field := range lesson.Form.Fields {
		sent := lesson.Query[field.Name]
		if len(sent) == 0 {
			continue
		}
		texts := slices.Clone(sent)
		for _, option := range field.Options {
			if i := slices.Index(sent, option.Value); i >= 0 {
				texts[i] = optionText(option)
			}
		}
		for _, a := range slices.Concat(t.attributesOf(bound, field), t.seedsFor(bound, field)) {
			for i, text := range texts {
				if e := cmp.Or(a.find(text), a.find(sent[i])); e != nil {
					asked[e] = true
				}
			}
		}
	}
	for e := range asked {
		e.asked++
		if lesson.Good {
			e.good++
		}
	}
}

// Merge adds what other has learned to t, as when a crawl resumes. Of two counts of a value's
// answers the longer stands, so merging again changes nothing. What other's caller gave is left out.
func (t *Table) Merge(other *Table) {
	saved := other.save()
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, a := range saved.Attributes {
		t.recall(a)
	}
}

// recall takes in what was learned about an attribute.
func (t *Table) recall(saved savedAttribute) {
	a := t.given.byKey[identity(saved.Name)]
	if a == nil && (saved.Learned || slices.ContainsFunc(saved.Values, func(v savedValue) bool { return v.Learned })) {
		a = t.learnedAttribute(saved.Name)
	}
	if a == nil {
		return
	}
	for _, v := range saved.Values {
		v.Learned = v.Learned || saved.Learned
		a.recall(v)
	}
}

// recall takes in what was learned about a value.
func (a *attribute) recall(v savedValue) {
	if v.Learned {
		a.learn(v.Text, v.confidence())
	}
	e := a.byText[identity(v.Text)]
	if e != nil && cmp.Or(cmp.Compare(v.Asked, e.asked), cmp.Compare(v.Good, e.good)) > 0 {
		e.asked, e.good = v.Asked, v.Good
	}
}
