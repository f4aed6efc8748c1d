package dom

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/lex"
)

var onlyLinks = Needs{
	Attributes: func(element atom.Atom, _ []lex.Attribute) bool { return element == atom.A },
	Script:     func(code []byte) bool { return string(code) == "kept" },
}

func TestWhatIsNotNeededIsCut(t *testing.T) {
	for page, want := range map[string]string{
		`<p class=x><a href=y id=z>link</a>`:                  `<p><a href="y" id="z">link</a></p>`,
		`<b class=x>the parser compares these</b>`:            `<b class="x">the parser compares these</b>`,
		`<svg width=1><path d="M0"/><g id=x></g></svg>`:       `<svg><path></path><g></g></svg>`,
		`<p><script src=x>cut</script><script>kept</script>`:  `<p><script> </script><script>kept</script></p>`,
		`<p><style>p {}</style><textarea><p id=x></textarea>`: `<p><style> </style><textarea>&lt;p id=x&gt;</textarea></p>`,
		`<svg><style><g></g></style></svg>`:                   `<svg><style><g></g></style></svg>`,
	} {
		doc, err := ParseFor(&onlyLinks, "http://site.test/", "", []byte(page))
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		if err := html.Render(&got, doc.Root); err != nil || !strings.Contains(got.String(), "<body>"+want+"</body>") {
			t.Errorf("%s: got %s, %v; want %s", page, &got, err, want)
		}
	}
}

// skeleton lists a tree's nodes with their parents, less the text of scripts and styles.
func skeleton(root *html.Node) (nodes []string) {
	for n := range root.Descendants() {
		if parent := n.Parent.DataAtom; n.Type == html.TextNode && (parent == atom.Script || parent == atom.Style) {
			nodes = append(nodes, n.Parent.Data)
		} else {
			nodes = append(nodes, n.Parent.Data+">"+n.Data)
		}
	}
	return nodes
}

func TestTrimmedPagesKeepEveryNode(t *testing.T) {
	for i, page := range realPages(t) {
		want, _ := build(page, nil)
		if got, err := build(page, &onlyLinks); err != nil || !slices.Equal(skeleton(got), skeleton(want)) {
			t.Errorf("page %d has other nodes once it is trimmed; error %v", i, err)
		}
	}
}
