package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/jsonstring"
)

// node is a value in a query string or in JSON. It is never changed, so trees share their branches.
type node struct {
	kind     kind
	text     string
	names    []string // of the children, unless it is an array
	children []*node
	// isQuoted says that it is written into one text of its parent, as in {"params": "query=oak&page=2"}.
	isQuoted bool
}

type kind uint8

const (
	absent kind = iota // it is not sent
	null
	text
	number
	boolean
	array
	object
	pairs // form-encoded
)

func (k kind) isBlank() bool { return k == absent || k == null }

func (k kind) isBranch() bool { return k == array || k == object || k == pairs }

const maxDepth = 64

var errTooDeep = fmt.Errorf("it is more than %d levels deep", maxDepth)

func parseJSON(body []byte, unquote bool) (*node, error) {
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\ufeff"))))
	decoder.UseNumber()
	root, err := readNode(decoder, 0, unquote)
	if _, after := decoder.Token(); err == nil && !errors.Is(after, io.EOF) {
		return nil, errors.New("something follows its end")
	}
	return root, err
}

func readNode(decoder *json.Decoder, depth int, unquote bool) (*node, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case string:
		if unquote {
			return unquoted(token), nil
		}
		return &node{kind: text, text: token}, nil
	case json.Number:
		return &node{kind: number, text: token.String()}, nil
	case bool:
		return &node{kind: boolean, text: strconv.FormatBool(token)}, nil
	case json.Delim:
		return readChildren(decoder, token == '{', depth+1, unquote)
	}
	return &node{kind: null}, nil
}

func readChildren(decoder *json.Decoder, isObject bool, depth int, unquote bool) (*node, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	n := &node{kind: array}
	if isObject {
		n.kind = object
	}
	for decoder.More() {
		if isObject {
			name, err := decoder.Token()
			if err != nil {
				return nil, err
			}
			n.names = append(n.names, fmt.Sprint(name))
		}
		child, err := readNode(decoder, depth, unquote)
		if err != nil {
			return nil, err
		}
		n.children = append(n.children, child)
	}
	_, err := decoder.Token()
	return n, err
}

var queryString = regexp.MustCompile(`^[\w%.\[\]-]+=[^\s&]*(&[\w%.\[\]-]+=[^\s&]*)+$`)

// unquoted is a text, or the parameters that are written in it.
func unquoted(value string) *node {
	var inner *node
	if queryString.MatchString(value) {
		inner = parsePairs(value)
	} else if strings.HasPrefix(value, "{") {
		inner, _ = parseJSON([]byte(value), false) // if it is no JSON, it is a text
	}
	if inner == nil {
		return &node{kind: text, text: value}
	}
	inner.isQuoted = true
	return inner
}

// parsePairs reads a query string. The values of a name that is repeated become an array.
func parsePairs(query string) *node {
	n := &node{kind: pairs}
	places := map[string]int{}
	for pair := range strings.SplitSeq(query, "&") {
		if pair == "" {
			continue
		}
		name, value, _ := strings.Cut(pair, "=")
		name, value = unescaped(name), unescaped(value)
		at, isRepeated := places[name]
		child := &node{kind: text, text: value}
		switch {
		case !isRepeated:
			if strings.HasPrefix(value, "{") {
				child = unquoted(value)
			}
			places[name], n.names, n.children = len(n.names), append(n.names, name), append(n.children, child)
		case n.children[at].kind == array:
			n.children[at].children = append(n.children[at].children, child)
		default:
			n.children[at] = &node{kind: array, children: []*node{n.children[at], child}}
		}
	}
	return n
}

func unescaped(part string) string {
	if plain, err := url.QueryUnescape(part); err == nil {
		return plain
	}
	return part
}

// String writes a node as it is sent.
func (n *node) String() string {
	var parts []string
	for i, child := range n.children {
		switch {
		case child.kind == absent:
		case n.kind == array:
			parts = append(parts, child.json())
		case n.kind == object:
			parts = append(parts, jsonstring.Quote(n.names[i])+":"+child.json())
		case child.kind == array:
			for _, item := range child.children {
				parts = append(parts, url.QueryEscape(n.names[i])+"="+url.QueryEscape(item.String()))
			}
		default:
			parts = append(parts, url.QueryEscape(n.names[i])+"="+url.QueryEscape(child.String()))
		}
	}
	switch n.kind {
	case array:
		return "[" + strings.Join(parts, ",") + "]"
	case object:
		return "{" + strings.Join(parts, ",") + "}"
	case pairs:
		return strings.Join(parts, "&")
	}
	return n.text
}

func (n *node) json() string {
	switch {
	case n.kind == null:
		return "null"
	case n.kind == text, n.isQuoted:
		return jsonstring.Quote(n.String())
	}
	return n.String()
}

// isLeaf reports whether a node is one parameter: a single value, or a list of those.
func (n *node) isLeaf() bool {
	return !n.kind.isBranch() || n.kind == array && !slices.ContainsFunc(n.children, func(item *node) bool { return item.kind.isBranch() })
}

func (n *node) nameOf(child int) string {
	if n.kind == array {
		return strconv.Itoa(child)
	}
	return n.names[child]
}

// walk visits a node's descendants with their paths, and goes into those for which visit says so.
func (n *node) walk(path []string, visit func(path []string, n *node) (goIn bool)) {
	for i, child := range n.children {
		if inner := append(slices.Clip(path), n.nameOf(i)); visit(inner, child) {
			child.walk(inner, visit)
		}
	}
}

// step finds the child that a dotted path goes through, or returns -1. A name may have dots of its own.
func (n *node) step(path string) (child int, rest string) {
	for i, c := range n.children {
		name := n.nameOf(i)
		if path == name {
			return i, ""
		}
		if rest, ok := strings.CutPrefix(path, name+"."); ok && (c.kind.isBranch() || c.kind.isBlank()) {
			return i, rest
		}
	}
	return -1, ""
}

func (n *node) find(path string) *node {
	for n != nil && path != "" {
		i, rest := n.step(path)
		if i < 0 {
			return nil
		}
		n, path = n.children[i], rest
	}
	return n
}

// with returns a tree that has a value at a path, and makes the branches that it lacks.
func (n *node) with(path string, value *node) *node {
	if path == "" {
		return value
	}
	name, rest, _ := strings.Cut(path, ".")
	copied := &node{kind: n.kind, isQuoted: n.isQuoted, names: slices.Clone(n.names), children: slices.Clone(n.children)}
	if i, rest := n.step(path); i >= 0 {
		copied.children[i] = n.children[i].with(rest, value)
		return copied
	}
	switch _, err := strconv.Atoi(name); {
	case n.kind == pairs:
		name, rest = path, ""
	case !n.kind.isBranch() && err == nil:
		copied.kind = array
	case !n.kind.isBranch():
		copied.kind = object
	}
	copied.names, copied.children = append(copied.names, name), append(copied.children, new(node).with(rest, value))
	return copied
}
