package planner

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// codeLabels mark text fields that no word will satisfy.
var codeLabels = words.Set("zip zipcode postal postcode plz code number no id date email phone vin isbn")

// wordLabels mark those that take words as well: "Title, author or ISBN".
var wordLabels = words.Set("keyword keywords title name author word words")

func wantsCode(field *formmodel.Field) bool {
	return mentions(field, codeLabels) && !mentions(field, wordLabels)
}

// maxRequiredValues bounds what is drawn from a value source that may have no end.
const maxRequiredValues = 1000

// fillRequired gives every required field a value, or ends the session and names those that have none.
func (p *planner) fillRequired(ctx context.Context) error {
	var missing []string
	for _, field := range p.session.Form().Fields {
		if !field.Required || !p.blank(field) {
			continue
		}
		filled, err := p.require(ctx, field)
		switch {
		case err != nil:
			return err
		case filled:
		case takesWords(field) && !wantsCode(field) && (p.box == nil || !p.box.Required):
			p.promote(field)
			p.guessed = append(p.guessed, fieldName(field))
		default:
			missing = append(missing, fieldName(field))
		}
	}
	if len(missing) > 0 {
		return p.lacks(missing...)
	}
	return nil
}

// blank reports whether queries leave a field empty. The main box is the tactics' to fill.
func (p *planner) blank(field *formmodel.Field) bool {
	if field == p.box || field.Type == "hidden" || len(p.base[field.Name]) > 0 {
		return false
	}
	if len(field.Default) == 0 || field.Default[0] == "" {
		return true
	}
	return len(field.Options) > 0 && !slices.Contains(choices(field), field.Default[0])
}

// require puts a value for field into every query from now on, and reports whether it has one.
func (p *planner) require(ctx context.Context, field *formmodel.Field) (bool, error) {
	for _, s := range p.spans {
		if slices.Contains(s.names, field.Name) {
			if err := p.settleLayout(ctx, s, reading{}); err != nil {
				return false, err
			}
			p.base, s.constrained = query.Merged(p.base, s.whole()), true
			return true, nil
		}
	}
	values := choices(field)
	if len(values) == 0 {
		var err error
		if values, err = p.draw(ctx, field, maxRequiredValues); err != nil || len(values) == 0 {
			return false, err
		}
	}
	p.enumerate(field, values)
	p.base = query.Merged(p.widest, p.base)
	p.dropText(field)
	p.prefixes = slices.DeleteFunc(p.prefixes, func(x *prefixes) bool { return x.field == field })
	p.facets = slices.DeleteFunc(p.facets, func(f *facet) bool { return f.name == field.Name })
	return true, nil
}

// draw returns the value source's best n values for a field.
func (p *planner) draw(ctx context.Context, field *formmodel.Field, n int) ([]string, error) {
	var values []string
	for value, err := range p.session.Values(ctx, field) {
		if err != nil {
			return nil, err
		}
		values = append(values, value.Text)
		if len(values) == n {
			break
		}
	}
	return values, nil
}

// blamedField returns the field that an answer complains of: the one that it marks, or else the only one
// whose label is in its message.
func (p *planner) blamedField(page Page) (name string) {
	if page.Field != "" {
		return page.Field
	}
	message := " " + strings.Join(words.Split(page.Reason), " ") + " "
	for _, field := range p.session.Form().Fields {
		label := words.Split(field.Label)
		// A range's second box may be labelled only "to".
		if slices.ContainsFunc(label, func(word string) bool { return !endLabels[word] }) && strings.Contains(message, " "+strings.Join(label, " ")+" ") {
			if name != "" {
				return ""
			}
			name = field.Name
		}
	}
	return name
}

// fillBlamed fills a field that the site complained of though the page did not mark it as required. It
// reports whether the query is worth sending again.
func (p *planner) fillBlamed(ctx context.Context, name string, q formmodel.Query) (bool, error) {
	field := p.session.Form().Field(name)
	if field == nil || len(q[name]) > 0 || !p.blank(field) || p.session.Found() > 0 {
		return false, nil
	}
	open, others := query.Merged(p.base), len(p.facets)+len(p.spans)+len(p.texts) > 1
	filled, err := p.require(ctx, field)
	if filled && others && !takesWords(field) { // the complaint may name it as one of several that would do
		p.narrowBase(open, name, field.Partner)
	}
	if err != nil || filled {
		return filled, err
	}
	if !takesWords(field) || wantsCode(field) {
		return false, p.lacks(fieldName(field))
	}
	if !slices.Contains(p.guessed, fieldName(field)) {
		p.guessed = append(p.guessed, fieldName(field))
	}
	return false, nil
}

// limitedByValues reports whether a required box may narrow the answers, so that only the values at
// hand were reached. It does unless another value has brought the same answer.
func (p *planner) limitedByValues() (limited bool) {
	for _, a := range p.fixed {
		if a.box && (a.paid || a.alike == 0) && (a.unless == nil || a.unless.refused && a.paid) {
			p.session.Doubt("the required field %q was asked with %s: others may have more records",
				fieldName(p.session.Form().Field(a.name)), english.Count(len(a.settings)+1, "value"))
			limited = true
		}
	}
	return limited
}

func (p *planner) lacks(names ...string) error {
	for _, name := range names {
		p.session.Note("the required field %q has no value: add it to the table", name)
	}
	return NoValue
}

func fieldName(field *formmodel.Field) string { return cmp.Or(field.Label, field.Name) }
