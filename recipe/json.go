package recipe

import (
	"bytes"
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/hiddenweb-go/hiddenweb/internal/text/jsonstring"
)

// maxJSONDepth is far more than any search's body has.
const maxJSONDepth = 64

// decodeJSON writes a request's body, which a file may give as JSON or in any style of YAML. Its keys keep
// their order, and its numbers their digits. Whatever is not plainly a number, true, false or null is a text.
func (d *decoder) decodeJSON(out *bytes.Buffer, n *yaml.Node, path string, depth int) error {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if d.room, d.bytes = d.room-1, d.bytes+len(n.Value); d.room < 0 || d.bytes > 8*maxBytes || depth > maxJSONDepth {
		return d.errorAt(n.Line, path, "the body holds too many values, or is more than %d levels deep", maxJSONDepth)
	}
	comma := ""
	switch n.Kind {
	case yaml.MappingNode:
		out.WriteString("{")
		defer out.WriteString("}")
		return d.eachPair(n, path, strings.Clone, func(key string, _, value *yaml.Node) error {
			out.WriteString(comma + jsonstring.Quote(key) + ":")
			comma = ","
			return d.decodeJSON(out, value, within(path, key), depth+1)
		})
	case yaml.SequenceNode:
		out.WriteString("[")
		for i, item := range n.Content {
			out.WriteString(comma)
			comma = ","
			if err := d.decodeJSON(out, item, within(path, i), depth+1); err != nil {
				return err
			}
		}
		out.WriteString("]")
	default:
		out.WriteString(jsonScalar(n))
	}
	return nil
}

func jsonScalar(n *yaml.Node) string {
	switch {
	case isNull(n):
		return "null"
	case n.Style == 0 && json.Valid([]byte(n.Value)):
		return n.Value
	}
	return jsonstring.Quote(n.Value)
}

// flowJSON writes JSON on one line as YAML, which lacks some of JSON's escapes.
func flowJSON(text json.RawMessage) string {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return flowValue(decoder)
}

func flowValue(decoder *json.Decoder) string {
	token, _ := decoder.Token() // a recipe's JSON has been validated, and anything else is written as null
	switch token := token.(type) {
	case json.Delim:
		var items []string
		for decoder.More() && len(items) < maxValues {
			item := flowValue(decoder)
			if token == '{' {
				item += ": " + flowValue(decoder)
			}
			items = append(items, item)
		}
		closing, _ := decoder.Token()
		end, _ := closing.(json.Delim)
		return token.String() + strings.Join(items, ", ") + end.String()
	case string:
		return scalar(token)
	case json.Number:
		return token.String()
	case bool:
		return map[bool]string{true: "true", false: "false"}[token]
	}
	return "null"
}
