package lookup

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

// Fields turns a caller's names and values into a form's query.
type Fields struct {
	form    *formmodel.Form
	open    []*formmodel.Field            // that a caller may fill
	byAlias map[string][]*formmodel.Field // by the table's names and aliases, in lower case; a range has two
}

// FieldsOf returns a form's fields, but for those that a recipe has fixed.
func FieldsOf(form *formmodel.Form, table *matcher.Table, fixed formmodel.Query) Fields {
	f := Fields{form: form, byAlias: map[string][]*formmodel.Field{}}
	attributeOf := table.Match(form).Attributes
	for _, field := range form.Fields {
		// A hidden field may say what the request does, so a column that happens to have its name must not reach it.
		isEntry := !slices.Contains([]string{"hidden", "password", "file"}, field.Type) && field.Role != formmodel.RoleSQL
		if _, isFixed := fixed[field.Name]; isEntry && !isFixed {
			f.open = append(f.open, field)
		}
	}
	for _, attribute := range table.Attributes() {
		bound := slices.DeleteFunc(slices.Clone(f.open), func(field *formmodel.Field) bool { return attributeOf[field.Name] != attribute.Name })
		for _, alias := range append([]string{attribute.Name}, attribute.Aliases...) {
			if len(bound) > 0 {
				f.byAlias[strings.ToLower(alias)] = bound
			}
		}
	}
	return f
}

// Find returns the field that a name stands for, or both ends of a range. Its error lists the fields.
func (f Fields) Find(name string) ([]*formmodel.Field, error) {
	field, err := fit.Field(f.open, name)
	if err == nil {
		return []*formmodel.Field{field}, nil
	}
	if bound := f.byAlias[strings.ToLower(strings.TrimSpace(name))]; bound != nil {
		return bound, nil
	}
	return nil, err
}

// Fitting counts the names that stand for a field.
func (f Fields) Fitting(names []string) (n int) {
	for _, name := range names {
		if _, err := f.Find(name); err == nil {
			n++
		}
	}
	return n
}

// CheckDistinct returns an error that wraps [ErrQuery] if two names stand for one field.
func (f Fields) CheckDistinct(names []string) error {
	nameOf := map[*formmodel.Field]string{}
	for _, name := range names {
		fields, _ := f.Find(name) // a name may be of no field
		for _, field := range fields {
			if other, isTaken := nameOf[field]; isTaken {
				return fmt.Errorf("%w: %q and %q both stand for the field %q", ErrQuery, other, name, field.Name)
			}
			nameOf[field] = name
		}
	}
	return nil
}

// Query leaves out the values that are blank. Its error wraps [ErrQuery].
func (f Fields) Query(values map[string]string) (formmodel.Query, error) {
	names := slices.Sorted(maps.Keys(values))
	if err := f.CheckDistinct(names); err != nil {
		return nil, err
	}
	query, narrows := formmodel.Query{}, false
	for _, name := range names {
		fields, err := f.Find(name)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrQuery, err)
		}
		text := strings.TrimSpace(values[name])
		if text == "" {
			continue
		}
		for _, field := range fields {
			if query[field.Name], err = fit.Entry(f.form, field, text); err != nil {
				return nil, fmt.Errorf("%w: %w", ErrQuery, err)
			}
			narrows = narrows || isNarrowing(field, query[field.Name])
		}
	}
	if !narrows {
		return nil, fmt.Errorf("%w: it has no value to search by", ErrQuery)
	}
	return query, nil
}

// isNarrowing is false for what would list every record, such as an order or the option "All".
func isNarrowing(field *formmodel.Field, values []string) bool {
	isAny := func(o formmodel.Option) bool { return o.Any && slices.Contains(values, o.Value) }
	isLayout := field.Role == formmodel.RoleSort || field.Role == formmodel.RolePageSize
	return len(values) > 0 && !isLayout && !slices.ContainsFunc(field.Options, isAny)
}
