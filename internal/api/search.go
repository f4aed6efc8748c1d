package api

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Search is a call with what is known of its parameters.
type Search struct {
	stated Call // as the recipe has it
	call   Call // the same, without the presets that it can do without
	fields map[string]recipe.Field
	pager  pager
	blank  kind // how a preset is taken out
	tokens []string
	page   Page // the answer to call, once it has been studied
}

// New returns the search that a recipe's request states, before anything has been asked.
func New(r *recipe.Recipe) (*Search, error) {
	request := r.Request
	call, err := Stated(r.Page, *request)
	if err != nil {
		return nil, err
	}
	s := &Search{stated: call, call: call, fields: maps.Clone(request.Fields), pager: pager(r.Paging), tokens: slices.Collect(maps.Keys(request.Tokens))}
	if len(s.fields) == 0 {
		s.fields = s.withoutTokens(FieldsOf(call, r.Paging, nil, nil))
	}
	return s, nil
}

func (s *Search) withoutTokens(fields map[string]recipe.Field) map[string]recipe.Field {
	maps.DeleteFunc(fields, func(name string, _ recipe.Field) bool { return slices.Contains(s.tokens, name) })
	return fields
}

// Key is the same for one search whatever its presets are. Other values are part of it, since one
// address may serve several registers.
func (s *Search) Key() string {
	const clockDigits = 10 // scripts add the time, to get past caches
	parts := []string{s.stated.method, s.stated.address}
	for _, p := range s.stated.Parameters() {
		_, isField := s.fields[p.Name]
		_, isNumber := p.integer()
		mayPage := isCursor(p) || isNumber && (namesPosition(p.Name) || namesSize(p.Name) || namesEnd(p.Name) || len(p.Value()) >= clockDigits)
		if !isField && !mayPage && p.Value() != "" && !slices.Contains(s.tokens, p.Name) {
			parts = append(parts, p.Name+"="+strings.Join(p.Values, ","))
		}
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:6])
}

// Paging is how the search is paged, for a recipe.
func (s *Search) Paging() recipe.Paging { return recipe.Paging(s.pager) }

// IsPaged reports whether there is a known way to further pages.
func (s *Search) IsPaged() bool { return s.pager.position() != "" || s.page.Next != nil }

// ListsAny reports whether the study's answer has records, with the fields that some others have.
func (s *Search) ListsAny(like []response.Record) bool {
	if !s.page.lists() || len(like) == 0 {
		return false
	}
	for name := range like[0].Fields {
		if _, ok := s.page.Records[0].Fields[name]; ok {
			return true
		}
	}
	return len(like[0].Fields) == 0
}

// SeemsRegister reports whether the study has seen more records than a box of news or a menu has.
func (s *Search) SeemsRegister() bool {
	const fewest = 30
	return max(s.page.Total, s.page.rows()) >= fewest
}

// First is the request for the first page of a query.
func (s *Search) First(q formmodel.Query) formmodel.Request {
	c := s.call
	for _, name := range slices.Sorted(maps.Keys(q)) {
		field, isField := s.fields[name]
		values := slices.DeleteFunc(slices.Clone(q[name]), func(value string) bool { return value == "" })
		switch {
		case !isField:
		case len(values) == 0:
			c = s.blanked(c, name)
		case field.Type == "date" && values[0] == dayOf(values[0]): // it keeps the time of day that it was stated with
			stated := s.stated.Get(name).Value()
			c = c.With(name, values[0]+strings.TrimPrefix(stated, dayOf(stated)))
		default:
			c = c.Like(s.stated, name).withValues(name, field.Type, values)
		}
	}
	return s.pager.begin(c).Request()
}

// blanked takes a value out of a call. A box for words is emptied, as a person would leave it.
func (s *Search) blanked(c Call, name string) Call {
	switch p := c.Get(name); {
	case len(p.Values) == 0:
		return c
	case p.kind == array && s.blank != absent:
		return c.set(name, &node{kind: array})
	case p.kind == text && namesKeyword(name):
		return c.With(name, "")
	}
	return c.set(name, &node{kind: s.blank})
}

// IsStuck reports whether a page says that more follow, where Next has found no way to them.
func (s *Search) IsStuck(page Page) bool {
	if s.pager.Cursor != "" {
		more, isStated := saysMore(page.Body, s.pager.From)
		return more && isStated
	}
	return page.Stuck && s.pager.position() == ""
}

// IsCounted reports whether pages go by a number or an offset, so that one may lie past the end.
func (s *Search) IsCounted() bool { return s.pager.Page+s.pager.Offset != "" }

// Next is the request for the page after one, or nil. Where no parameter is known to turn the page, it
// is the one that the judge found.
func (s *Search) Next(sent formmodel.Request, page Page) *formmodel.Request {
	call, err := Parse(sent)
	if err != nil || s.pager.position() == "" {
		return page.Next
	}
	next, ok := s.pager.next(call, page)
	if !ok {
		return nil
	}
	return new(next.Request())
}
