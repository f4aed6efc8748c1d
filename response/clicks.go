package response

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/html/script"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// A record without a link may still lead to its page, by a script. Its other scripts may order a copy,
// so an address is taken only if something says that it shows the record.

// clickedAddress is where a click on the record, or on its "details", would lead, or empty.
func (l linkReader) clickedAddress(scripts *script.Reader, item region.Item, title string) string {
	best, top := "", showsNothing
	for i := item.First.Index; i < item.Last.End; i++ {
		n := &l.page.Nodes[i]
		ref := ""
		if n == item.First {
			ref = n.Attr("data-href")
		}
		if ref == "" && (n.Scripted || len(n.Href) > 1) {
			effect, _ := scripts.Click(n.HTML)
			ref = effect.Address
		}
		if ref == "" || ref[0] == '#' {
			continue
		}
		if score := l.weighClick(n, item, ref, title); score > top && l.page.Resolve(ref) != "" {
			best, top = l.page.Resolve(ref), score
		}
	}
	return strings.Clone(best)
}

// How surely a click shows the record, from not at all to beyond doubt.
const (
	showsNothing    = iota
	addressSaysView // as "view.php?id=7" does
	labelSaysView   // as "Details" does
	isOnName        // the control is the record's title, or opens its row
	isOnWholeRow    // the whole row or cell can be clicked
)

// weighClick is how surely a control, which leads to ref, shows the record.
func (l linkReader) weighClick(n *outline.Node, item region.Item, ref, title string) int {
	label := l.page.Label(n)
	path, _, _ := strings.Cut(ref, "?")
	address, said := lang.Read(path[strings.LastIndexByte(path, '/')+1:]), lang.Read(label)
	isWhole := n == item.First || n.Tag == atom.Td && n.Len() > 0
	isText := n.Len() > 0 && n.Tag != atom.Button
	opensRow := n.From-item.First.From < 2
	switch {
	case region.Acts(l.page, n, ref), lang.TradeButton.In(address.Terms), !isWhole && lang.TradeButton.Opens(said.Terms):
		return showsNothing
	case isWhole:
		return isOnWholeRow
	case isText && (opensRow || outline.Line(label) == title):
		return isOnName
	case lang.ViewButton.In(said.Terms) && !lang.TradeButton.In(said.Terms):
		return labelSaysView
	case lang.ViewButton.In(address.Terms):
		return addressSaysView
	}
	return showsNothing
}
