package matcher

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Match is how a form fits a table.
type Match struct {
	Relevance  float64
	Relevant   bool              // Relevance reaches the threshold, or the table is empty
	Attributes map[string]string // attribute names by field name
}

// Match tells which of form's fields are which attributes. Relevance is the sum, over the attributes
// found, of weight times confidence. A keyword box whose label names several, as "Search by make or
// model" does, counts for each and is listed under the first.
//
// Only what the caller gave counts, so learning never changes a match.
func (t *Table) Match(form *formmodel.Form) Match {
	t.mu.RLock()
	defer t.mu.RUnlock()
	m := Match{Attributes: map[string]string{}}
	confidence := map[*attribute]float64{}
	for _, b := range slices.Backward(t.bind(form)) {
		m.Attributes[b.field.Name] = b.attribute.name
		confidence[b.attribute] = max(confidence[b.attribute], b.confidence)
	}
	for _, a := range t.given.list {
		m.Relevance += a.weight * confidence[a]
	}
	m.Relevance = math.Round(m.Relevance*1e6) / 1e6 // so that 0.7 and 0.1 reach 0.8
	m.Relevant = len(t.given.list) == 0 || m.Relevance >= cmp.Or(t.Threshold, defaultThreshold)
	return m
}

// binding says that a field takes an attribute's values.
type binding struct {
	field      *formmodel.Field
	attribute  *attribute
	confidence float64
}

// How far each sign of a field's meaning is trusted.
const (
	minConfidence    = 0.6
	labelTrust       = 1.0
	anyOptionTrust   = 0.9 // "All makes"
	placeholderTrust = 0.9
	exampleTrust     = 0.7 // "e.g. Ford"
	nameTrust        = 0.85
	mentionTrust     = 0.8 // "Search by make or model"
	broadTrust       = 0.8 // an alias in [broad]
	minOptionHits    = 2
	minOptionShare   = 0.5
)

var unfillable = words.Set(`hidden password file submit button reset image`)

func takesValues(field *formmodel.Field) bool {
	switch field.Role {
	case formmodel.RoleSort, formmodel.RolePageSize, formmodel.RoleSQL:
		return false
	}
	return field.Name != "" && !unfillable[field.Type]
}

// bind pairs fields with the caller's attributes, in the form's order. An attribute goes to the
// field most like it, or to both ends of a range.
func (t *Table) bind(form *formmodel.Form) []binding {
	if len(t.given.list) == 0 {
		return nil
	}
	type place struct {
		attribute *attribute
		end       formmodel.Role
	}
	var all []binding
	best := map[place]binding{}
	top := map[*attribute]binding{}
	for _, field := range form.Fields {
		for _, b := range t.candidates(field) {
			all = append(all, b)
			if p := (place{b.attribute, endOf(field)}); b.confidence > best[p].confidence {
				best[p] = b
			}
			if b.confidence > top[b.attribute].confidence {
				top[b.attribute] = b
			}
		}
	}
	all = slices.DeleteFunc(all, func(b binding) bool {
		end := endOf(b.field)
		return best[place{b.attribute, end}] != b || (end == "") != (endOf(top[b.attribute].field) == "")
	})
	return withPartners(form, all)
}

// withPartners adds the far end of each range whose label is no more than "to".
func withPartners(form *formmodel.Form, bound []binding) []binding {
	for _, b := range bound {
		if b.field.Partner == "" {
			continue
		}
		partner := form.Field(b.field.Partner)
		isBound := slices.ContainsFunc(bound, func(other binding) bool { return other.field == partner })
		if partner != nil && !isBound && b.attribute.labels[0].end == "" {
			bound = append(bound, binding{partner, b.attribute, b.confidence})
		}
	}
	return bound
}

// candidates returns the attribute that a field is most like, or those that a keyword box names.
func (t *Table) candidates(field *formmodel.Field) []binding {
	if !takesValues(field) {
		return nil
	}
	signs := signsOf(field)
	var best binding
	var mentioned []binding
	for _, a := range t.given.list {
		byWords, byOptions := a.likeness(signs), max(a.shareOf(signs.options), a.shareOf(signs.sent), a.shownIn(signs.examples))
		if byWords < minConfidence {
			byWords = 0
		}
		if either := 1 - (1-byWords)*(1-byOptions); either > best.confidence {
			best = binding{field, a, either}
		}
		if field.Role == formmodel.RoleKeyword && a.isNamedIn(signs.names[0].label) {
			mentioned = append(mentioned, binding{field, a, mentionTrust})
		}
	}
	switch {
	case best.confidence < 1 && len(mentioned) > 1, best.attribute == nil:
		return mentioned
	default:
		return []binding{best}
	}
}

// signs are what a field shows of its meaning.
type signs struct {
	names    []sign   // the label first
	options  []string // the identities of its options, numbers aside: any select may hold 1, 2, 3
	sent     []string // likewise of what they send, or of a box's suggestions
	examples []string // likewise of the parts of its placeholder
}

type sign struct {
	label label
	trust float64
}

func signsOf(field *formmodel.Field) signs {
	var s signs
	end := endOf(field)
	add := func(text string, trust float64) {
		l := parseLabel(text)
		l.end = cmp.Or(end, l.end)
		s.names = append(s.names, sign{l, trust})
	}
	add(field.Label, labelTrust)
	add(lastPart(field.Name), nameTrust)
	add(field.Placeholder, placeholderTrust)
	if i := slices.IndexFunc(field.Options, func(o formmodel.Option) bool { return o.Any }); i >= 0 {
		add(field.Options[i].Label, anyOptionTrust)
	}
	for _, option := range field.Options {
		if !option.Any {
			s.options, s.sent = appendWorded(s.options, optionText(option)), appendWorded(s.sent, option.Value)
		}
	}
	s.sent = appendWorded(s.sent, field.Suggestions...)
	if field.Placeholder != "" {
		s.examples = appendWorded(nil, aroundExamples.Split(field.Placeholder[:min(len(field.Placeholder), maxLabelBytes)], -1)...)
	}
	return s
}

// aroundExamples is all but the examples in "e.g. Ford, Honda or Fiat...".
var aroundExamples = regexp.MustCompile(`(?i)\b(e\.? ?g|z\. ?b|p\. ?ej|ex|(for )?example|such as|try|or|etc)\b\.?|[,;:/()"“”…]|\.\.\.`)

// appendWorded adds the identities of those texts that have a letter.
func appendWorded(list []string, texts ...string) []string {
	for _, text := range texts {
		if hasLetter(text) {
			list = append(list, identity(text))
		}
	}
	return list
}

// lastPart drops the path from a name such as "ctl00$Main$ddlMake" or "car[make][]".
func lastPart(name string) string {
	name = strings.TrimRight(name, "[]")
	return name[strings.LastIndexAny(name, "$:.[")+1:]
}

// endOf returns the end of a range that a field is, if any.
func endOf(field *formmodel.Field) formmodel.Role {
	if field.Role == formmodel.RoleRangeLow || field.Role == formmodel.RoleRangeHigh {
		return field.Role
	}
	return parseLabel(field.Label).end
}

func (a *attribute) likeness(s signs) float64 {
	var best float64
	for _, name := range s.names {
		for i, l := range a.labels {
			trust := name.trust
			if i > 0 && lang.BroadLabel.Has(l.joined) {
				trust *= broadTrust
			}
			best = max(best, trust*l.likeness(name.label))
		}
	}
	return best
}

func (a *attribute) isNamedIn(text label) bool {
	return slices.ContainsFunc(a.labels, func(l label) bool { return len(l.terms) > 0 && l.shareIn(text) == 1 })
}

// isKnownBy reports whether an identity is that of a value which the caller gave, and which tells.
func (a *attribute) isKnownBy(key string) bool {
	e := cmp.Or(a.byText[key], a.unaccented[key])
	return e != nil && !e.learned && !lang.YesOrNo.Has(key)
}

// shownIn is the confidence that a box which gives these examples takes a's values.
func (a *attribute) shownIn(examples []string) float64 {
	if slices.ContainsFunc(examples, a.isKnownBy) {
		return exampleTrust
	}
	return 0
}

// shareOf is the confidence that options are a's values: most of the shorter list is in the other.
func (a *attribute) shareOf(options []string) float64 {
	hits := 0
	for _, option := range options {
		if a.isKnownBy(option) {
			hits++
		}
	}
	if hits < minOptionHits {
		return 0
	}
	share := min(1, float64(hits)/float64(min(len(options), len(a.given))))
	if share < minOptionShare {
		return 0
	}
	return minConfidence + (1-minConfidence)*share
}
