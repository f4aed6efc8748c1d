package data

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// This file reads an answer in XML, such as a feed or a catalogue's, into the values that the same answer would have in JSON.

var (
	// firstTag matches the name of the root element, after any declarations and comments.
	firstTag = regexp.MustCompile(`^(?s:\s|<\?.*?\?>|<!--.*?-->|<![^-][^>]*>)*<(?:[\w.-]+:)?([\w.-]+)`)
	// pageRoots open a page or a part of one, whatever the answer is declared to be.
	pageRoots = words.Set(`html head body div span p a table tbody tr ul ol li dl section article form h1 h2 h3 br b script partial-response`)
)

// IsXML reports whether an answer is XML that is no web page.
func IsXML(contentType string, body []byte) bool {
	const longestProlog = 2048
	body = bytes.TrimLeft(body, "\ufeff \t\r\n")
	isDeclared := strings.Contains(contentType, "xml") && !strings.Contains(contentType, "html")
	if !isDeclared && !bytes.HasPrefix(body, []byte("<?xml")) {
		return false
	}
	root := firstTag.FindSubmatch(body[:min(len(body), longestProlog)])
	return root != nil && !pageRoots[strings.ToLower(string(root[1]))]
}

type element struct {
	tag        string
	attributes map[string]any
	children   []*element
	text       []byte
}

// ParseXML reads UTF-8 text as an object with the root's attributes and children as its members. Elements that
// repeat become an array. knownKey is the tag that records have had before, if any.
func ParseXML(text []byte, knownKey string) (any, error) {
	root, err := parseElements(text)
	if err != nil {
		return nil, err
	}
	if lang.JSONError.Has(PlainKey(root.tag)) {
		return map[string]any{root.tag: root.value(knownKey)}, nil
	}
	if root.isEmpty() && len(root.attributes) == 0 {
		return []any{}, nil
	}
	return root.value(knownKey), nil
}

func parseElements(text []byte) (*element, error) {
	const deepest = 512
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var open []*element
	for parts := 0; parts <= dom.MaxParts; {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		switch t := token.(type) {
		case xml.StartElement:
			if len(open) == deepest {
				return nil, fmt.Errorf("%w: over the limit of %d nested elements", dom.ErrTooLarge, deepest)
			}
			open, parts = append(open, newElement(t)), parts+2+len(t.Attr)
		case xml.CharData:
			if len(open) > 0 {
				open[len(open)-1].text = append(open[len(open)-1].text, t...)
			}
		case xml.EndElement:
			closed := open[len(open)-1]
			if open = open[:len(open)-1]; len(open) == 0 {
				return closed, nil
			}
			open[len(open)-1].adopt(closed)
		}
	}
	return nil, errTooManyValues
}

func newElement(start xml.StartElement) *element {
	e := &element{tag: start.Name.Local}
	for _, a := range start.Attr {
		if a.Name.Space == "xmlns" || a.Name.Local == "xmlns" {
			continue
		}
		if e.attributes == nil {
			e.attributes = map[string]any{}
		}
		e.attributes[a.Name.Local] = a.Value
	}
	return e
}

// adopt adds a child, under the name that it gives itself if its tag only says what type of thing it is:
// <field name="town"> is a town, and <link rel="next"> the next page.
func (e *element) adopt(child *element) {
	name, _ := child.attributes["name"].(string)
	if name != "" && len(child.attributes) == 1 && lang.XMLField.Has(PlainKey(child.tag)) {
		child.tag, child.attributes = name, nil
		// A field with several values, as in <arr name="town"><str>Ely</str><str>York</str></arr>, becomes one text.
		if !slices.ContainsFunc(child.children, func(c *element) bool { return !lang.XMLField.Has(c.tag) }) {
			var values [][]byte
			for _, c := range child.children {
				values = append(values, c.text)
			}
			child.text, child.children = append(child.text, bytes.Join(values, []byte(", "))...), nil
		}
	}
	if href, ok := child.attributes["href"].(string); ok && child.tag == "link" && child.isEmpty() {
		if rel, _ := child.attributes["rel"].(string); rel != "" && rel != "alternate" {
			child.tag = rel
		}
		child.text, child.attributes = []byte(href), nil
	}
	e.children = append(e.children, child)
}

func (e *element) isEmpty() bool { return len(e.children) == 0 && len(bytes.TrimSpace(e.text)) == 0 }

// value returns an element as its text, or as an object if it has attributes or children.
func (e *element) value(knownKey string) any {
	text := string(bytes.TrimSpace(e.text))
	if len(e.children)+len(e.attributes) == 0 {
		if text == "" && lang.JSONList.Has(PlainKey(e.tag)) {
			return []any{}
		}
		return text
	}
	members, byTag := e.attributes, map[string][]*element{}
	if members == nil {
		members = map[string]any{}
	}
	if text != "" {
		members["value"] = text
	}
	for _, child := range e.children {
		byTag[child.tag] = append(byTag[child.tag], child)
	}
	for tag, children := range byTag {
		values := make([]any, len(children))
		for i, child := range children {
			values[i] = child.value(knownKey)
		}
		if members[tag] = values; len(values) == 1 && !children[0].isLoneRow(e.tag, knownKey) {
			members[tag] = values[0]
		}
	}
	return members
}

// isLoneRow reports whether an element that does not repeat is a list of one, which XML has no way to say.
func (e *element) isLoneRow(parent, knownKey string) bool {
	if len(e.children) == 0 && len(e.attributes) < 2 {
		return false
	}
	// An element in a parent that has its name in the plural is a row, as <entry> is in <entries>.
	stem := strings.TrimSuffix(PlainKey(e.tag), "y")
	isSingular := len(parent) > len(e.tag) && strings.HasPrefix(PlainKey(parent), stem)
	return e.tag == knownKey || lang.XMLRow.Has(PlainKey(e.tag)) || isSingular
}
