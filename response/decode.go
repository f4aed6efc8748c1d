package response

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Decode fills the struct that v points to. A field's tag names the record's field, in any case:
//
//	Issued time.Time `record:"issued"`
//	Number string    `record:"License #,required"`
//
// Without a tag its own name is used, and "-" skips it. "id", "url", "title" and "text" are the
// record's own, unless it has a field of that name. A field that is missing or empty leaves the
// struct's as it is, and is an error only if it is required.
//
// Strings, integers, floats, bools, [time.Time], pointers and any [encoding.TextUnmarshaler] are filled.
// Values must be spelt as a recipe's typed columns write them: 1234.5, true, 2024-03-31, with or
// without a time. Decode fills all that it can, and its error names each field that it could not.
func (r Record) Decode(v any) error {
	target := reflect.ValueOf(v)
	if target.Kind() != reflect.Pointer || target.Elem().Kind() != reflect.Struct {
		return fmt.Errorf("decode a record: need a pointer to a struct, not %T or nil", v)
	}
	return errors.Join(r.fill(target.Elem())...)
}

func (r Record) fill(target reflect.Value) (errs []error) {
	for field, slot := range target.Fields() {
		tag := field.Tag.Get("record")
		name, required := strings.CutSuffix(tag, ",required")
		switch {
		case tag == "" && isEmbeddedStruct(field):
			errs = append(errs, r.fill(slot)...)
			continue
		case tag == "-" || !field.IsExported():
			continue
		case name == "":
			name = field.Name
		}
		var err error
		switch text := r.value(name); {
		case !isScalar(field.Type):
			err = fmt.Errorf(`the type %s cannot be filled: tag it record:"-"`, field.Type)
		case text != "":
			err = setScalar(slot, text)
		case required:
			err = fmt.Errorf("it is required, and the record has only %q", slices.Sorted(maps.Keys(r.Fields)))
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("decode %q of record %s into %s: %w", name, r.ID, field.Name, err))
		}
	}
	return errs
}

// value finds a field by its name in any case, or else a part of the record itself.
func (r Record) value(name string) string { return r.row().Value(name) }

// isEmbeddedStruct reports whether a field's own fields are to be filled. An embedded [time.Time] is one value.
func isEmbeddedStruct(field reflect.StructField) bool {
	return field.Anonymous && field.Type.Kind() == reflect.Struct && !isScalar(field.Type)
}

// isScalar reports whether a value of this type, or what it points to, can be parsed from one text.
func isScalar(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return true
	}
	zero := reflect.Zero(t)
	isNumber := zero.CanInt() || zero.CanUint() || zero.CanFloat()
	return isNumber || t.Kind() == reflect.String || t.Kind() == reflect.Bool
}

// setScalar changes slot only if the text fits it.
func setScalar(slot reflect.Value, text string) error {
	kind := slot.Type()
	if kind.Kind() == reflect.Pointer {
		kind = kind.Elem()
	}
	parsed := reflect.New(kind)
	if err := parseInto(parsed, text); err != nil {
		if number, ok := errors.AsType[*strconv.NumError](err); ok {
			err = number.Err
		}
		return fmt.Errorf("%q is no %s: %w", text, kind, err)
	}
	if slot.Kind() != reflect.Pointer {
		parsed = parsed.Elem()
	}
	slot.Set(parsed.Convert(slot.Type()))
	return nil
}

func parseInto(pointer reflect.Value, text string) (err error) {
	switch target := pointer.Interface().(type) {
	case *time.Time:
		for _, layout := range []string{time.DateOnly, time.RFC3339, "2006-01-02T15:04:05", time.DateTime} {
			if *target, err = time.Parse(layout, text); err == nil {
				return nil
			}
		}
		return errors.New("it must read like 2024-03-31, as a recipe's column of type date does")
	case encoding.TextUnmarshaler:
		return target.UnmarshalText([]byte(text))
	}
	switch v := pointer.Elem(); {
	case v.CanInt():
		n, err := strconv.ParseInt(text, 10, v.Type().Bits())
		v.SetInt(n)
		return err
	case v.CanUint():
		n, err := strconv.ParseUint(text, 10, v.Type().Bits())
		v.SetUint(n)
		return err
	case v.CanFloat():
		n, err := strconv.ParseFloat(text, v.Type().Bits())
		v.SetFloat(n)
		return err
	case v.Kind() == reflect.Bool:
		is, err := strconv.ParseBool(text)
		v.SetBool(is)
		return err
	default:
		v.SetString(text)
		return nil
	}
}
