package htmlform

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/lex"
)

// Most of a page's attributes and scripts have nothing to do with its forms. This file names those that
// do, so that [Parse] can leave the rest out of the tree.

// formNeeds is what this package reads of a page, so that Parse builds no more than that. Code that
// comes to read another attribute of an ordinary element must add it to isNeeded.
var formNeeds = dom.Needs{Attributes: needsAttributes, Script: maySubmit}

func needsAttributes(element atom.Atom, written []lex.Attribute) bool {
	switch element {
	case atom.Form, atom.Input, atom.Select, atom.Textarea, atom.Button, atom.Option, atom.Optgroup,
		atom.Label, atom.Fieldset, atom.Iframe, atom.Base:
		return true
	default:
		return slices.ContainsFunc(written, isNeeded)
	}
}

// isNeeded reports whether an attribute, as it is written, may give its element a part in a form. A
// value with "&" may hold anything once it is decoded.
func isNeeded(a lex.Attribute) bool {
	switch strings.ToLower(string(a.Key)) {
	case "id", "role", "xlink:role", "lang", "xml:lang", "dir", "hidden", "onclick", "data-sitekey":
		return true
	case "alt":
		return len(a.Value) > 0
	case "href", "xlink:href":
		return mayBeScriptURL(a.Value)
	case "class":
		class := strings.ToLower(string(a.Value))
		return isAsideClass(class) || strings.Contains(class, comboBox) || strings.Contains(class, "&")
	case "style":
		return dom.VisibilityBy(html.Attribute{Key: "style", Val: string(a.Value)}) != dom.Shown || bytes.Contains(a.Value, []byte("&"))
	}
	return false
}

// mayBeScriptURL holds for "javascript:", and for all that may be that once it is decoded and trimmed.
func mayBeScriptURL(href []byte) bool {
	if len(href) == 0 {
		return false
	}
	switch first := href[0]; first {
	case 'j', 'J', '&':
		return true
	default:
		return first <= ' ' || first >= utf8.RuneSelf // white space of any kind
	}
}

// maySubmit holds for all code in which submitCall matches.
func maySubmit(code []byte) bool { return bytes.Contains(code, []byte("ubmit(")) }
