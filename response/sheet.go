package response

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
)

// A site may also show its only match in place of the list, with no redirect. Such a page is known by what it
// says: a sheet of labels with values, of which few show what was asked. A list of matches would show it
// in most rows, and a page that only repeats the search would have the form's own labels.

// sheetRows returns the labels and values that make up a page about one record, or nil if the page is not that.
func sheetRows(a *answer) []field {
	const leastRows = 3
	if a.Page > 1 || a.count.Weight > 0 && a.count.Total != 1 {
		return nil
	}
	if a.layout.knows(a.list) || a.rules.records != nil && len(a.list.Items) > 0 { // it has rows where the form's answers do
		return nil
	}
	rows, box, all := labelledRows(a, mainContent(a.page))
	if len(rows) < leastRows || !listsOnlySheet(a, box) || repeatsForm(a, rows) {
		return nil
	}
	terms, showing, numeric := termsWithLabels(a.Exchange, askedWithChoices(a.Exchange, a.asked)), 0, 0
	if a.count.Total != 1 && hasFurtherMatches(all, rows, terms) {
		return nil
	}
	for _, row := range rows {
		if showsAny(row.value, terms) {
			showing++
		}
		if strings.ContainsFunc(row.value, textkind.IsDigit) {
			numeric++
		}
	}
	// The values of a record are of several kinds, where the second column of a list is of one.
	isMixed := 0 < numeric && numeric < len(rows)
	fewShowQuery := showing > 0 && 2*showing <= len(rows)
	looksLikeMatch := isMixed && fewShowQuery
	if !looksLikeMatch && !wasRedirectedToRecord(a) {
		return nil
	}
	if a.says(lang.NoResults) != nil || a.says(lang.Failure) != nil || banOrCaptcha(a).Verdict != "" {
		return nil
	}
	return rows
}

// labelledRows are the pairs of the longest table or definition list in main that has nothing but pairs.
// all has the pairs of every such box.
func labelledRows(a *answer, main *outline.Node) (longest []field, box *outline.Node, all [][]field) {
	p := a.page
	for i := main.Index; i < main.End; i++ {
		n := &p.Nodes[i]
		mayHoldPairs := n.Tag == atom.Tbody || n.Tag == atom.Dl
		if !mayHoldPairs || n.Zone&outline.Chrome != 0 || n.Fields > 0 {
			continue
		}
		rows := pairsIn(p, n)
		if all = append(all, rows); len(rows) > len(longest) {
			longest, box = rows, n
		}
	}
	return longest, box, all
}

// hasFurtherMatches reports whether a page lists a sheet for each match. A record's own page may have one more box
// like its sheet, such as an agent's beside the holder's, so a single one must also show what was asked.
func hasFurtherMatches(boxes [][]field, sheet []field, terms []string) bool {
	others := slices.DeleteFunc(slices.Clone(boxes), func(box []field) bool { return !isOfOtherRecord(box, sheet) })
	if len(others) != 1 {
		return len(others) > 1
	}
	return slices.ContainsFunc(others[0], func(f field) bool { return showsAny(f.value, terms) })
}

// isOfOtherRecord reports whether a box has most of a sheet's labels, with some other value.
func isOfOtherRecord(box, sheet []field) bool {
	shared, differs := 0, false
	for _, pair := range box {
		if at := slices.IndexFunc(sheet, func(f field) bool { return f.name == pair.name }); at >= 0 {
			shared, differs = shared+1, differs || sheet[at].value != pair.value
		}
	}
	return differs && 2*shared > len(sheet)
}

// pairsIn reads a table's body or a definition list as labels with values. It returns nil unless every row is such a
// pair, and no label comes twice.
func pairsIn(p *outline.Page, box *outline.Node) (pairs []field) {
	var cells []*outline.Node
	for _, row := range region.Cells(p, box) {
		parts := region.Cells(p, row)
		switch {
		case row.Tag == atom.Dt || row.Tag == atom.Dd:
			cells = append(cells, row)
		case len(parts) == 1: // a heading
		case len(parts)%2 != 0 || len(cells) > 2*maxFields:
			return nil
		case len(parts) > 0 && parts[0].Tag == atom.Td && region.Header(p, row) != nil:
			return nil
		default:
			cells = append(cells, parts...)
		}
	}
	if box.Tag == atom.Tbody && box.Index > box.Parent.Index+1 && siblingBefore(p, box).Tag == atom.Thead {
		return nil
	}
	for i := 0; i+1 < len(cells); i += 2 {
		label, value := cells[i], cells[i+1]
		name := strings.TrimRight(outline.Line(p.Raw(label)), " :：")
		isRepeat := slices.ContainsFunc(pairs, func(f field) bool { return f.name == name })
		if isRepeat || !isSheetLabel(p, label, value) || len(pairs) == maxFields {
			return nil
		}
		pairs = append(pairs, field{name, outline.Line(shownIn(p, value))})
	}
	return pairs
}

// isSheetLabel reports whether a cell is the label of the next, by its tag, its colon or its style.
func isSheetLabel(p *outline.Page, label, value *outline.Node) bool {
	text := p.Raw(label)
	if label.LinkText > 0 || len(text) > maxHead || !textkind.IsName(text) {
		return false
	}
	if value.Tag == atom.Th {
		return false // Two heads side by side name columns.
	}
	isTerm := label.Tag == atom.Th || label.Tag == atom.Dt
	hasColon := strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
	return isTerm || hasColon || isSetApart(p, label, value)
}

// isSetApart reports whether an element is styled as a label: it alone is bold, or its class says so.
func isSetApart(p *outline.Page, label, value *outline.Node) bool {
	return isBold(p, label) && !isBold(p, value) || strings.Contains(strings.ToLower(label.Attr("class")), "label")
}

// listsOnlySheet reports whether the page has no list of matches besides the sheet. A record's page may have a table
// of its own below the sheet, such as a case's hearings. That can be told from matches only after a redirect, or if
// the form's records are known to stand elsewhere.
func listsOnlySheet(a *answer, sheet *outline.Node) bool {
	if a.list.Score < region.Plausible || sheet.Contains(a.list.Items[0].First) {
		return true
	}
	isOwnTable := a.list.Matching == 0 && sheet.End <= a.list.Items[0].First.Index
	return isOwnTable && (a.layout.knowsPlace() || wasRedirectedToRecord(a))
}

// repeatsForm reports whether most labels are those of the form's fields, and their values what was sent or nothing new.
func repeatsForm(a *answer, rows []field) bool {
	if a.Form == nil {
		return false
	}
	own := 0
	for _, row := range rows {
		isField := slices.ContainsFunc(a.Form.Fields, func(f *formmodel.Field) bool {
			return strings.EqualFold(strings.TrimRight(f.Label, " *:："), row.name) && isSentAs(f, a.Query, row.value)
		})
		if isField || row.value == "" {
			own++
		}
	}
	return 2*own > len(rows)
}

// isSentAs reports whether a text could be the site's way to show what a query has in a field, such as "any" for nothing.
func isSentAs(f *formmodel.Field, query formmodel.Query, text string) bool {
	const longestBlank = 8 // bytes
	mayMeanBlank := len(text) <= longestBlank && !strings.ContainsFunc(text, textkind.IsDigit)
	if mayMeanBlank || slices.Contains(query[f.Name], text) || slices.Contains(f.Default, text) {
		return true
	}
	return slices.ContainsFunc(f.Options, func(o formmodel.Option) bool { return o.Label == text })
}

// sheetMatch reads a page that is a sheet as one record.
func sheetMatch(a *answer) Judgement {
	rows := sheetRows(a)
	if rows == nil {
		return Judgement{}
	}
	record, reader := readDetail(a.Exchange, a.page, a.rules), fieldReader{page: a.page, attributes: a.Attributes}
	for _, row := range rows {
		reader.add(row.name, row.value)
	}
	for _, f := range reader.fields {
		record.Fields[f.name] = cmp.Or(record.Fields[f.name], f.value)
	}
	// A heading such as "Application summary" is the template's.
	if !slices.ContainsFunc(rows, func(f field) bool { return len(f.value) > 3 && strings.Contains(record.Title, f.value) }) {
		record.Title = cmp.Or(nameField(reader.fields, textkind.IsGeneric), rows[0].value, record.Title)
	}
	return Judgement{Verdict: Results, Records: withIDs(a.Exchange, []Record{record}, a.rules.key), Total: 1}
}
