package response

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// This file has the verdict's rules for a site that refuses the query, as with "Enter at least three letters". It
// also finds the whole message, and the field that the message is about, so that a crawl can mend its query.

// refusal finds a complaint about the query. Forms also carry such words as standing advice, so
// beside a list or a "nothing found" they count only when marked as an error.
func refusal(a *answer) Judgement {
	if a.hasStrongList() || loginWall(a).Verdict != "" {
		return Judgement{}
	}
	showsAnswer := a.states(lang.NoResults) != nil || a.count.Weight != 0 || a.showsRecords()
	alone := !a.isArticle && !showsAnswer
	var unmarked []*notice
	for i := range a.notices {
		n := &a.notices[i]
		switch {
		case !lang.Refusal.In(n.words.Terms) || lang.NoResults.In(n.words.Terms) || a.usualText.isOnEveryAnswer(a.asked, n):
		case n.node.Zone&outline.Alert != 0:
			return complaint(a, markedLines(a))
		case alone && n.node.Zone&outline.Chrome == 0:
			unmarked = append(unmarked, n)
		}
	}
	if marked := markedError(a); marked.Verdict != "" && len(unmarked) > 0 {
		if a.Form != nil && slices.ContainsFunc(a.Form.Fields, func(f *formmodel.Field) bool {
			return strings.TrimRight(f.Label, " *:") == strings.TrimRight(marked.Reason, " *:")
		}) {
			marked.Reason = wholeMessage(a, unmarked) // only the field's row is marked
		}
		return marked // the others are the form's standing advice
	}
	return complaint(a, unmarked)
}

// markedError takes any message that is marked as an error for one, whatever its language.
func markedError(a *answer) Judgement {
	if a.hasResultList() && (a.hasStrongList() || len(a.list.Items) > 1) {
		return Judgement{}
	}
	return complaint(a, slices.DeleteFunc(markedLines(a), func(n *notice) bool { return n.node.Zone&outline.Chrome != 0 }))
}

// markedLines are the lines that are marked as errors, and that do not stand on every answer.
func markedLines(a *answer) []*notice {
	var marked []*notice
	for i := range a.notices {
		n := &a.notices[i]
		if n.node.Zone&outline.Alert == 0 {
			continue
		}
		// An alert in a banner is mostly about the site, such as planned maintenance, unless it is worded as a refusal.
		isAboutQuery := n.node.Zone&outline.Chrome == 0 || lang.Refusal.In(n.words.Terms)
		if isAboutQuery && !a.usualText.isOnEveryAnswer(a.asked, n) {
			marked = append(marked, n)
		}
	}
	return marked
}

// wholeMessage is the whole of what the lines say: each with the rest of its paragraph, and each once.
func wholeMessage(a *answer, lines []*notice) string {
	const maxParts = 8
	var parts []string
	for _, n := range lines {
		text := n.text
		isParagraph := n.node.Tag == atom.P || n.node.Hints&outline.Alert != 0
		if isParagraph && n.node.Len() <= 2*maxNotice && n.node.Fields == 0 {
			text = outline.Line(a.page.Raw(n.node))
		}
		if len(parts) < maxParts && !slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(part, text) }) {
			parts = append(parts, text)
		}
	}
	return strings.Clone(strings.Join(parts, " "))
}

// complaint is the verdict that the site refused the query with these lines. It names the field that is marked
// invalid, or else the one that the message names or stands by. With no lines, there is no verdict.
func complaint(a *answer, lines []*notice) Judgement {
	if len(lines) == 0 {
		return Judgement{}
	}
	j := Judgement{Verdict: Error, Reason: wholeMessage(a, lines)}
	n := &notice{words: lang.Read(j.Reason)}
	group := lines[0].node
	for group.Fields == 0 && group.Parent != nil {
		group = group.Parent
	}
	for i := range a.page.Nodes {
		field := &a.page.Nodes[i]
		name := field.Attr("name")
		if field.Fields != 1 || field.End > i+1 || name == "" {
			continue
		}
		if field.Attr("aria-invalid") == "true" || field.Hints&outline.Alert != 0 {
			j.Field = strings.Clone(name)
			break
		}
		standsByMessage := group.Fields == 1 && group.Contains(field)
		if mentions(n, fieldLabel(a, field)) || j.Field == "" && standsByMessage {
			j.Field = strings.Clone(name)
		}
	}
	return j
}

// fieldLabel is what a person calls a field.
func fieldLabel(a *answer, field *outline.Node) string {
	name := field.Attr("name")
	if a.Form != nil {
		if f := a.Form.Field(name); f != nil && f.Label != "" {
			return f.Label
		}
	}
	if field.Parent.Tag == atom.Label {
		return a.page.Raw(field.Parent)
	}
	if before := &a.page.Nodes[field.Index-1]; before.Tag == atom.Label {
		return a.page.Raw(before)
	}
	return name
}

// mentions reports whether a message has a field's label in it.
func mentions(n *notice, label string) bool {
	said := lang.Read(label)
	bare := strings.Join(said.Words, " ")
	if strings.ContainsFunc(bare, isUnspaced) {
		return strings.Contains(string(n.words.Terms), bare)
	}
	return len(bare) > 2 && strings.Contains(string(n.words.Terms), string(said.Terms))
}

// isUnspaced reports whether a word with this letter may be joined to the next, as a Korean one is to its particle.
func isUnspaced(r rune) bool {
	return words.Unspaced(r) || unicode.Is(unicode.Hangul, r)
}
