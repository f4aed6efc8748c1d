package recipe

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/recipefile"
)

// Limits on a file.
const (
	maxBytes  = 1 << 20
	maxDepth  = 16
	maxValues = 200_000 // with each use of an alias
)

// Load reads and validates a recipe's file.
func Load(path string) (*Recipe, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("read the recipe: %w", err)
	}
	defer file.Close() //nolint:errcheck // only read
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("read the recipe: %w", err)
	}
	return parse(path, data)
}

// Parse reads and validates a recipe in YAML or JSON, of at most 1 MiB. Its errors are [*Error]s.
func Parse(data []byte) (*Recipe, error) { return parse("", data) }

func parse(file string, data []byte) (*Recipe, error) {
	r := &Recipe{}
	*private.Of(r) = recipefile.Origin{File: file, Lines: map[string]int{}}
	if len(data) > maxBytes {
		return nil, r.errorf("", "it is larger than 1 MiB: put long lists of values in a table")
	}
	if err := r.read(data); err != nil {
		return nil, err
	}
	if err := r.Validate(); err != nil {
		return nil, err
	}
	return r, nil
}

// UnmarshalJSON reads what [Parse] does, as strictly, but does not validate it.
func (r *Recipe) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	*r = Recipe{}
	return r.read(data)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (r *Recipe) read(data []byte) error {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return r.errorf("", "it is not text in UTF-8: save it in that encoding")
	}
	text := lineEnds.Replace(string(data))
	d := decoder{recipe: r, source: strings.Split(text, "\n"), room: maxValues}
	var root *yaml.Node
	if json.Valid([]byte(text)) {
		root, err = d.readJSON(text)
	} else {
		root, err = d.readYAML(text)
	}
	if err != nil {
		return err
	}
	err = d.decodeRecipe(root)
	r.placeAlso()
	return err
}

func (d *decoder) readYAML(text string) (*yaml.Node, error) {
	var document, second yaml.Node
	documents := yaml.NewDecoder(strings.NewReader(text))
	switch err := documents.Decode(&document); {
	case errors.Is(err, io.EOF), err == nil && len(document.Content) == 0:
		return nil, d.errorAt(0, "", "it is empty: it needs at least a line such as page: https://example.org/search")
	case err != nil:
		return nil, d.syntaxError(err)
	}
	switch err := documents.Decode(&second); {
	case errors.Is(err, io.EOF), err == nil && (len(second.Content) == 0 || isNull(second.Content[0])):
		return document.Content[0], nil
	case err != nil:
		return nil, d.syntaxError(err)
	}
	return nil, d.errorAt(second.Line, "", "a second document begins here: a file holds one recipe")
}

const quoteHash = `a # after a space begins a comment, so put the value in quotes, as in "#results"`

// syntaxHints name the likely causes of a file that is not YAML.
var syntaxHints = []struct {
	line *regexp.Regexp
	hint string
}{
	{regexp.MustCompile(`^ *\t\s*[^\s#]`), "it is indented with a tab: YAML needs spaces"},
	{regexp.MustCompile(`^([ -]*|[^:"']*:)\x{a0}`), "it has a no-break space before a key or after one: YAML needs plain ones"},
	{regexp.MustCompile("^```"), "it has a line of backticks, as around a sample: take those lines out"},
	{regexp.MustCompile(`^\s*(//|/\*)`), "a comment begins with #, not with a slash"},
	{regexp.MustCompile(`^[^"'#]*[\[{][^"'#\]}]*\s#\S`), quoteHash},
}

func (d *decoder) syntaxError(err error) error {
	line, message := 0, err.Error()
	if load, ok := errors.AsType[*yaml.LoadError](err); ok {
		line, message = load.Mark.Line, load.Message
	}
	for i, text := range d.source {
		for _, h := range syntaxHints {
			if (line == 0 || i < line) && h.line.MatchString(text) {
				return d.errorAt(i+1, "", "%s", h.hint)
			}
		}
	}
	return d.errorAt(line, "", `it is neither YAML nor JSON: %s (a value that holds ": " or begins with a sign needs quotes)`, message)
}

// readJSON gives valid JSON the shape of YAML, whose own parser lacks some of JSON's escapes.
func (d *decoder) readJSON(text string) (*yaml.Node, error) {
	tokens := json.NewDecoder(strings.NewReader(text))
	tokens.UseNumber()
	open, line, read := []*yaml.Node{{}}, 1, 0
	for {
		token, err := tokens.Token()
		if errors.Is(err, io.EOF) {
			return open[0].Content[0], nil
		} else if err != nil {
			return nil, d.errorAt(line, "", "%v", err)
		}
		end := int(tokens.InputOffset())
		line, read = line+strings.Count(text[read:end], "\n"), end
		n := &yaml.Node{Kind: yaml.ScalarNode, Line: line, Value: fmt.Sprint(token)}
		if _, isText := token.(string); isText { // in a request's body, 25 is not "25"
			n.Style = yaml.DoubleQuotedStyle
		}
		switch token {
		case json.Delim('}'), json.Delim(']'):
			open = open[:len(open)-1]
			continue
		case json.Delim('{'):
			n.Kind = yaml.MappingNode
		case json.Delim('['):
			n.Kind = yaml.SequenceNode
		case nil:
			n.Value = ""
		}
		parent := open[len(open)-1]
		if parent.Content = append(parent.Content, n); n.Kind != yaml.ScalarNode {
			open = append(open, n)
		}
		if len(open) > maxDepth+maxJSONDepth { // a store has to read back any body that a file could state
			return nil, d.errorAt(line, "", "it is nested more than %d deep", maxDepth+maxJSONDepth)
		}
	}
}
