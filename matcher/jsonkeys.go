package matcher

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/sheet"
)

// Paths to the objects of the JSON format.
const (
	tablePath     = ""
	attributePath = "/attributes"
	valuePath     = "/attributes/values"
	rowPath       = "/rows"
)

var formatKeys = map[string][]string{
	tablePath:     {"attributes", "rows", "threshold", "ranking", "min_rank"},
	attributePath: {"name", "aliases", "weight", "values", "learned"},
	valuePath:     {"text", "confidence", "learned", "asked", "good"},
	rowPath:       {},
}

// outline walks a JSON table for what decoding it does not tell. Keys of the caller's own, such as
// notes, are welcome, but one that is misspelt or repeated would lose data without a word.
type outline struct {
	data    []byte
	decoder *json.Decoder
	starts  map[string][]int64 // the offsets of the items of the lists at each path
}

func outlineOf(data []byte) (*outline, error) {
	o := &outline{data, json.NewDecoder(bytes.NewReader(data)), map[string][]int64{}}
	o.decoder.UseNumber()
	return o, o.walk(tablePath, false)
}

// place gives err the line of the i-th item at path.
func (o *outline) place(path string, i int, err error) error {
	if i >= len(o.starts[path]) { // the decoder also takes a key that only Unicode's case folding makes ours
		return err
	}
	return sheet.AtLine(lineAt(o.data, o.starts[path][i]), err)
}

func (o *outline) walk(path string, isItem bool) error {
	if formatKeys[path] == nil {
		return o.decoder.Decode(new(json.RawMessage))
	}
	token, err := o.decoder.Token()
	if isItem {
		o.starts[path] = append(o.starts[path], o.decoder.InputOffset())
	}
	switch token {
	case json.Delim('{'):
		err = o.walkMembers(path)
	case json.Delim('['):
		for err == nil && o.decoder.More() {
			err = o.walk(path, true)
		}
	default:
		return err
	}
	if err == nil {
		_, err = o.decoder.Token() // the closing bracket
	}
	return err
}

func (o *outline) walkMembers(path string) error {
	start := o.decoder.InputOffset()
	var keys []string
	offsets := map[string]int64{}
	for o.decoder.More() {
		token, err := o.decoder.Token()
		if err != nil {
			return err
		}
		key := strings.ToLower(fmt.Sprint(token))
		if offsets[key] > 0 && (path == rowPath || slices.Contains(formatKeys[path], key)) {
			return sheet.AtLine(lineAt(o.data, o.decoder.InputOffset()), fmt.Errorf("the key %q is given twice: keep one", token))
		}
		keys, offsets[key] = append(keys, key), o.decoder.InputOffset()
		if err := o.walk(path+"/"+key, false); err != nil {
			return err
		}
	}
	has := func(key string) bool { return offsets[key] > 0 }
	for _, known := range formatKeys[path] {
		if i := slices.IndexFunc(keys, func(key string) bool { return isMisspelt(key, known) }); i >= 0 && !has(known) {
			return sheet.AtLine(lineAt(o.data, offsets[keys[i]]), fmt.Errorf("unknown key %q: did you mean %q?", keys[i], known))
		}
	}
	switch {
	case path == tablePath && keys != nil && !slices.ContainsFunc(formatKeys[path], has):
		return sheet.AtLine(lineAt(o.data, start), errors.New(`a JSON table has "attributes" or "rows"`))
	case path == valuePath && !has("text"):
		return sheet.AtLine(lineAt(o.data, start), errors.New(`a value has no "text"`))
	}
	return nil
}

// isMisspelt reports whether key is known with a slip in it, or in the other grammatical number.
func isMisspelt(key, known string) bool {
	return isSlip(key, known) || key == known+"s" || known == key+"s" || known == key+"es"
}

// lineAt returns the line of the byte before offset.
func lineAt(data []byte, offset int64) int {
	return 1 + bytes.Count(data[:max(0, min(int(offset)-1, len(data)))], []byte("\n"))
}
