package dom

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// trait is a set of facts about how the parser treats an element.
type trait uint16

const (
	void        trait = 1 << iota // has no content, or is opened only once
	rawText                       // its content is not markup
	formatting                    // is opened again after the block that held it ends
	block                         // ends a paragraph; no inline end tag closes it
	scope                         // only a table's end tags reach past it
	tablePart                     // its end tag may reach past a scope
	optionalEnd                   // is ended by its next sibling
	foreignRoot                   // holds SVG or MathML
	control                       // belongs to a form
	essential                     // is kept however deep it lies
)

var traits = func() map[atom.Atom]trait {
	table := map[atom.Atom]trait{}
	for t, names := range map[trait]string{
		void: `area base basefont bgsound br col embed frame hr image img input keygen link meta param source
			track wbr html head body`,
		rawText:    `iframe noembed noframes plaintext script style textarea title xmp`,
		formatting: `b big code em font i nobr s small strike strong tt u`,
		block: `address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure
			footer form h1 h2 h3 h4 h5 h6 header hgroup li listing main menu nav ol p pre section summary table ul`,
		scope:       `applet caption marquee object table td template th`,
		tablePart:   `caption colgroup table tbody td tfoot th thead tr`,
		optionalEnd: `a button caption colgroup dd dt li optgroup option p rp rt tbody td tfoot th thead tr`,
		foreignRoot: `math svg`,
		control:     `button input select textarea`,
		essential:   `a button form label optgroup option select template`,
	} {
		for name := range strings.FieldsSeq(names) {
			table[atom.Lookup([]byte(name))] |= t
		}
	}
	delete(table, 0)
	return table
}()

// is reports whether an element has any of the traits.
func is(element atom.Atom, t trait) bool { return traits[element]&t != 0 }
