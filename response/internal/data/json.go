// Package data reads answers that are data and not pages: JSON, XML and CSV. Each is parsed into the
// values of encoding/json, so that one search for the list of records serves them all.
package data

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
)

var errTooManyValues = fmt.Errorf("%w: over the limit of %d values", dom.ErrTooLarge, dom.MaxParts)

// perContainer is how many values an object or array counts as, for the memory that it takes.
const perContainer = 4

var (
	// callback matches the opening of JSONP, such as "jQuery17({".
	callback = regexp.MustCompile(`^(?:/\*\*/\s*)?(?:typeof [\w$.]+ === 'function' && )?[\w$.]+\(\s*([{\[])`)
	// guard matches what some services put first, so that no other site can run their answer as a script.
	guard = regexp.MustCompile(`^(?:\)\]\}',?|while ?\(1\);|for ?\(;;\);)\s*([{\["])`)
	// inString matches the opening of a string that holds JSON or markup.
	inString = regexp.MustCompile(`^"\s*(?:[{\[<]|\\u003[cC])`)
)

// JSONIn is the body from where its JSON begins, or nil if it does not begin as JSON.
func JSONIn(body []byte) []byte {
	const longestOpening = 256
	body = bytes.TrimLeft(body, "\ufeff \t\r\n")
	if len(body) == 0 || body[0] == '<' {
		return nil
	}
	opening := body[:min(len(body), longestOpening)]
	if opensContainer(body) || inString.Match(opening) {
		return body
	}
	for _, prefix := range []*regexp.Regexp{callback, guard} {
		if at := prefix.FindSubmatchIndex(opening); at != nil {
			return body[at[2]:]
		}
	}
	return nil
}

func opensContainer[T string | []byte](text T) bool {
	return len(text) > 0 && (text[0] == '{' || text[0] == '[')
}

// ParseJSON reads the value that text begins with. Numbers stay as they are written. JSON in a string is
// read too, if that string is the whole answer or its only member.
func ParseJSON(text []byte) (any, error) {
	root, err := decode(text)
	if err != nil {
		return nil, err
	}
	if members, ok := root.(map[string]any); ok && len(members) == 1 {
		for name, value := range members {
			members[name], err = unquote(value)
		}
		return members, err
	}
	return unquote(root)
}

// unquote returns what a string holds if that is a JSON object or array, and any other value as it is.
func unquote(value any) (any, error) {
	text, _ := value.(string)
	if text = strings.TrimSpace(text); !opensContainer(text) || !json.Valid([]byte(text)) {
		return value, nil
	}
	return decode([]byte(text))
}

func decode(text []byte) (root any, err error) {
	if tooManyValues(text) {
		return nil, errTooManyValues
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&root)
	return root, err
}

// tooManyValues counts the values without making them, so that a huge answer is refused before it takes any memory.
func tooManyValues(body []byte) bool {
	values, quoted := 0, false
	for i := 0; i < len(body) && values <= dom.MaxParts; i++ {
		switch c := body[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == ',':
			values++
		case c == '{', c == '[':
			values += perContainer
		}
	}
	return values > dom.MaxParts
}
