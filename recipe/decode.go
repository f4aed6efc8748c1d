package recipe

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/recipefile"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"go.yaml.in/yaml/v4"
)

// decoder fills a recipe from a file's nodes. The types' JSON tags are the keys. It goes only as deep
// as those types do, and takes every scalar as it is written, so that 0100 is not the number 64.
type decoder struct {
	recipe *Recipe
	source []string // the file's lines
	room   int      // for more values
	bytes  int      // of the values so far
}

func (d *decoder) errorAt(line int, path, format string, args ...any) error {
	return &Error{File: private.Of(d.recipe).File, Line: line, Path: path, Message: fmt.Sprintf(format, args...)}
}

func (d *decoder) decodeRecipe(root *yaml.Node) error {
	// A newer file's keys are not mistakes, so its version is looked at first.
	for i := 0; root.Kind == yaml.MappingNode && i+1 < len(root.Content); i += 2 {
		if n, err := strconv.Atoi(root.Content[i+1].Value); err == nil && n > recipefile.Version && recipefile.PlainKey(root.Content[i].Value) == "version" {
			return d.errorAt(root.Content[i].Line, "version", newerVersion, n, recipefile.Version)
		}
	}
	return d.decode(root, reflect.ValueOf(d.recipe).Elem(), "")
}

// nulls are YAML's ways to write that there is no value.
var nulls = []string{"", "~", "null", "Null", "NULL"}

func isNull(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Style == 0 && slices.Contains(nulls, n.Value)
}

func keyOf(f reflect.StructField) string {
	key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return key
}

func keysOf(t reflect.Type) (keys []string) {
	for f := range t.Fields() {
		if f.IsExported() {
			keys = append(keys, keyOf(f))
		}
	}
	return keys
}

func (d *decoder) note(path string, line int) {
	if lines := private.Of(d.recipe).Lines; lines != nil && lines[path] == 0 {
		lines[path] = line
	}
}

func (d *decoder) decode(n *yaml.Node, v reflect.Value, path string) error {
	d.note(path, n.Line)
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if d.room, d.bytes = d.room-1, d.bytes+len(n.Value); d.room < 0 || d.bytes > 8*maxBytes {
		return d.errorAt(n.Line, path, "the recipe holds too many values, counting each use of an alias")
	}
	if err := d.checkComment(n, v, path); err != nil {
		return err
	}
	switch kind := v.Kind(); {
	case !isNull(n) && n.Kind == yaml.ScalarNode && v.Type() == reflect.TypeFor[Column]():
		return d.errorAt(n.Line, path, "a column is written like name: {from: %s}", scalar(n.Value))
	case isNull(n) && v.Type() == reflect.TypeFor[Column]():
		return nil
	case isNull(n) && n.Value != "":
		return d.errorAt(n.Line, path, `it has no value: write "" for an empty text, write %q in quotes if you mean that text, or leave the key out`, n.Value)
	case isNull(n):
		return d.errorAt(n.Line, path, `it has no value: give one, write "" for an empty text, or leave the key out`)
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		var body bytes.Buffer
		err := d.decodeJSON(&body, n, path, 0)
		v.SetBytes(body.Bytes())
		return err
	case v.Type() == reflect.TypeFor[Value]() && n.Kind == yaml.ScalarNode:
		v.Set(reflect.ValueOf(Value{Text: n.Value}))
		return nil
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.decode(n, v.Elem(), path)
	case kind == reflect.Struct:
		return d.decodeStruct(n, v, path)
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		return d.eachPair(n, path, strings.TrimSpace, func(key string, _, value *yaml.Node) error {
			item := reflect.New(v.Type().Elem()).Elem()
			err := d.decode(value, item, within(path, key))
			v.SetMapIndex(reflect.ValueOf(key), item)
			return err
		})
	case kind == reflect.Slice:
		return d.decodeList(n, v, path)
	}
	return d.decodeScalar(n, v, path)
}

// hashInValue matches what follows a value that a # has cut short: "#results" or a bare "#", but not "# a remark".
var hashInValue = regexp.MustCompile(`^\s*#([^\s#]|\s*$)`)

// checkComment finds an unquoted value of which YAML has taken a part for a comment.
func (d *decoder) checkComment(n *yaml.Node, v reflect.Value, path string) error {
	if n.Kind != yaml.ScalarNode || n.Style != 0 || n.Line < 1 || n.Line > len(d.source) || n.Column < 1 ||
		v.Kind() != reflect.String && !isNull(n) {
		return nil
	}
	line := d.source[n.Line-1]
	if at := strings.LastIndex(line, "#"); at < 0 || len(line) > 4096 {
		return nil
	}
	runes := []rune(line)
	rest, ok := strings.CutPrefix(string(runes[min(n.Column-1, len(runes)):]), n.Value)
	if ok && hashInValue.MatchString(rest) {
		return d.errorAt(n.Line, path, quoteHash)
	}
	return nil
}

// eachPair visits a mapping's entries. Keys that plain makes the same are repeats.
func (d *decoder) eachPair(n *yaml.Node, path string, plain func(string) string, visit func(key string, at, value *yaml.Node) error) error {
	if n.Kind != yaml.MappingNode {
		return d.errorAt(n.Line, path, "it must be entries such as key: value, with a space after the colon")
	}
	seen := map[string]int{}
	for i := 0; i+1 < len(n.Content); i += 2 {
		at := n.Content[i]
		if at.Kind != yaml.ScalarNode {
			return d.errorAt(at.Line, path, "a key must be a text")
		}
		key := plain(at.Value)
		if first, again := seen[key]; again {
			return d.errorAt(at.Line, path, "the key %q is repeated from line %d", at.Value, first)
		}
		seen[key] = at.Line
		d.note(within(path, key), at.Line)
		if err := visit(key, at, n.Content[i+1]); err != nil {
			return err
		}
	}
	return nil
}

// callKeys are those that a request may have when it is the call that gives a token.
var callKeys = []string{"method", "url", "json", "body"}

func (d *decoder) decodeStruct(n *yaml.Node, v reflect.Value, path string) error {
	fields := keysOf(v.Type())
	keys := fields
	if v.Type() == reflect.TypeFor[Request]() && strings.HasSuffix(path, ".call") {
		keys = callKeys
	}
	if n.Kind != yaml.MappingNode {
		return d.errorAt(n.Line, path, "it must be entries such as %s: …, with a space after the colon; the keys are %s", keys[0], english.Some(keys))
	}
	return d.eachPair(n, path, recipefile.PlainKey, func(key string, at, value *yaml.Node) error {
		if !slices.Contains(keys, key) {
			return d.errorAt(at.Line, path, "unknown key %q; the keys are %s", at.Value, english.Some(keys))
		}
		if column, ok := v.Addr().Interface().(*Column); ok && key == "from" && isList(value) {
			return d.decodeNames(value, column, within(path, key))
		}
		if key == "also" && path != "" { // an alias could nest them without end
			return d.errorAt(at.Line, path, nestedAlso)
		}
		return d.decode(value, v.Field(slices.Index(fields, key)), within(path, key))
	})
}

func isList(n *yaml.Node) bool {
	return n.Kind == yaml.SequenceNode || n.Kind == yaml.AliasNode && n.Alias.Kind == yaml.SequenceNode
}

// decodeNames reads a column's from, where that is a list.
func (d *decoder) decodeNames(n *yaml.Node, column *Column, path string) error {
	var names Values
	if err := d.decode(n, reflect.ValueOf(&names).Elem(), path); err != nil {
		return err
	}
	if len(names) == 0 || names[0] == "" {
		return d.errorAt(n.Line, path, "it needs a name, or a list of names")
	}
	if column.From, names = names[0], names[1:]; len(names) > 0 {
		column.Or = &names
	}
	return nil
}

// decodeList takes a single item for a list of one, and columns also by name.
func (d *decoder) decodeList(n *yaml.Node, v reflect.Value, path string) error {
	v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	add := func(item *yaml.Node) error {
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
		last := v.Index(v.Len() - 1)
		err := d.decode(item, last, within(path, v.Len()-1))
		if column, ok := last.Addr().Interface().(*Column); ok {
			column.Name = strings.TrimSpace(column.Name) // as it is when it stands as a key
		}
		return err
	}
	if columns, ok := v.Addr().Interface().(*[]Column); ok && n.Kind == yaml.MappingNode {
		return d.eachPair(n, path, strings.TrimSpace, func(name string, at, value *yaml.Node) error {
			d.note(within(path, v.Len()), at.Line)
			if err := add(value); err != nil {
				return err
			}
			last := &(*columns)[v.Len()-1]
			if last.Name != "" {
				return d.errorAt(at.Line, path, "the column %q has its name already: did you mean from?", name)
			}
			last.Name = name
			return nil
		})
	}
	if n.Kind != yaml.SequenceNode {
		return add(n)
	}
	for _, item := range n.Content {
		if err := add(item); err != nil {
			return err
		}
	}
	return nil
}

var truths = map[string]bool{"true": true, "yes": true, "all": true, "false": false, "no": false}

func (d *decoder) decodeScalar(n *yaml.Node, v reflect.Value, path string) error {
	text := strings.TrimSpace(n.Value)
	switch {
	case n.Kind != yaml.ScalarNode && v.Kind() == reflect.Bool:
		return d.errorAt(n.Line, path, "it must be true or false: to name some, use values")
	case n.Kind != yaml.ScalarNode:
		return d.errorAt(n.Line, path, "it must be a single value: a text with brackets or a colon needs quotes")
	case v.Type() == reflect.TypeFor[Type]():
		v.SetString(strings.ToLower(text))
	case v.Kind() == reflect.String:
		v.SetString(n.Value)
	case v.Kind() == reflect.Bool:
		is, ok := truths[strings.ToLower(text)]
		if v.SetBool(is); !ok {
			return d.errorAt(n.Line, path, "%q is neither true nor false", text)
		}
	case v.CanInt():
		number, err := strconv.Atoi(text)
		if v.SetInt(int64(number)); err != nil || strconv.Itoa(number) != text {
			return d.errorAt(n.Line, path, "%q is not a whole number in plain digits, without separators or leading zeros", text)
		}
	default:
		share, err := strconv.ParseFloat(text, 64)
		if v.SetFloat(share); err != nil {
			return d.errorAt(n.Line, path, "%q is not a number such as 0.95", text)
		}
	}
	return nil
}
