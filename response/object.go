package response

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
	"github.com/hiddenweb-go/hiddenweb/response/internal/data"
)

// object is a JSON object's scalars by dotted path.
type object map[string]string

// add flattens a value into the object. If arrays is set, the values of an array's elements are joined with commas;
// otherwise arrays are left out. whole is false if a part of the value lay deeper than maxPath.
func (o object) add(path string, value any, arrays bool) (whole bool) {
	whole = true
	switch v := value.(type) {
	case nil:
	case map[string]any:
		if len(path) >= maxPath {
			return len(v) == 0
		}
		for _, name := range slices.Sorted(maps.Keys(v)) {
			whole = o.add(strings.TrimPrefix(path+"."+name, "."), v[name], arrays) && whole
		}
	case []any:
		values := map[string][]string{}
		for i := 0; arrays && i < len(v); i++ {
			element := object{}
			whole = element.add(path, v[i], arrays) && whole
			for name, text := range element {
				values[name] = append(values[name], text)
			}
		}
		for name, texts := range values {
			o[name] = strings.Join(texts, ", ")
		}
	default:
		o[path] = fmt.Sprint(v)
	}
	return whole
}

// find is the value of the first of the keys that the object has, at any depth if nested is set.
func (o object) find(keys []string, nested bool) string {
	paths := slices.Sorted(maps.Keys(o))
	for _, key := range keys {
		for _, path := range paths {
			plain := data.PlainKey(path)
			hasKey := plain == key || nested && strings.HasSuffix(plain, "."+key)
			if hasKey && o[path] != "" {
				return o[path]
			}
		}
	}
	return ""
}

// text is the object's values in the order of their paths, without ranks.
func (o object) text() string {
	var values []string
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if !recordid.IsRankName(strings.TrimLeft(name, "_")) {
			values = append(values, o[name])
		}
	}
	return strings.Join(values, " ")
}
