package secret

import "reflect"

// Rewrite applies edit to each string and byte slice that a value's exported fields lead to. It goes
// by reflection so that a field which is added later cannot be forgotten. The value must have no cycle.
// It is left as it is: only the parts that change are copied.
//
// Fields named ID and the keys of maps are passed over, since stores find things by them.
func Rewrite[T any](value T, edit func(string) string) T {
	if edited, changed := rewriter(edit).value(reflect.ValueOf(&value).Elem()); changed {
		reflect.ValueOf(&value).Elem().Set(edited)
	}
	return value
}

// The methods of rewriter return an edited copy of a value, or false if nothing in it changes.
type rewriter func(string) string

func (edit rewriter) value(v reflect.Value) (reflect.Value, bool) {
	switch v.Kind() {
	case reflect.String:
		return edit.text(v.String(), v.Type())
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return edit.text(string(v.Bytes()), v.Type())
		}
		return edit.elements(v)
	case reflect.Map:
		return edit.entries(v)
	case reflect.Struct:
		return edit.fields(v)
	case reflect.Pointer:
		target, changed := edit.value(v.Elem())
		if !changed {
			return v, false
		}
		pointer := reflect.New(target.Type())
		pointer.Elem().Set(target)
		return pointer, true
	default:
		return v, false
	}
}

func (edit rewriter) text(text string, as reflect.Type) (reflect.Value, bool) {
	if edited := edit(text); edited != text {
		return reflect.ValueOf(edited).Convert(as), true
	}
	return reflect.Value{}, false
}

func (edit rewriter) elements(v reflect.Value) (edited reflect.Value, changed bool) {
	for i := range v.Len() {
		if element, ok := edit.value(v.Index(i)); ok {
			if !changed {
				edited, changed = reflect.MakeSlice(v.Type(), v.Len(), v.Len()), true
				reflect.Copy(edited, v)
			}
			edited.Index(i).Set(element)
		}
	}
	return edited, changed
}

func (edit rewriter) entries(v reflect.Value) (edited reflect.Value, changed bool) {
	for entries := v.MapRange(); entries.Next(); {
		if entry, ok := edit.value(entries.Value()); ok {
			if !changed {
				edited, changed = reflect.MakeMapWithSize(v.Type(), v.Len()), true
				for key, old := range v.Seq2() {
					edited.SetMapIndex(key, old)
				}
			}
			edited.SetMapIndex(entries.Key(), entry)
		}
	}
	return edited, changed
}

func (edit rewriter) fields(v reflect.Value) (edited reflect.Value, changed bool) {
	for i := range v.NumField() {
		if !v.Field(i).CanInterface() {
			continue
		}
		if field, ok := edit.value(v.Field(i)); ok && v.Type().Field(i).Name != "ID" {
			if !changed {
				edited, changed = reflect.New(v.Type()).Elem(), true
				edited.Set(v)
			}
			edited.Field(i).Set(field)
		}
	}
	return edited, changed
}
