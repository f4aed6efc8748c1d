package archive

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// A snippet's size in characters, and how many of them may come before its first match.
const (
	snippetLength = 200
	snippetLead   = 40
)

// snippet quotes the passage of a record that has the most of the phrases. The index holds only
// folded tokens, so they are found again here, in the text as the site wrote it.
func snippet(record *hiddenweb.Result, phrases []store.Phrase) []Span {
	texts := []string{record.Text}
	for _, name := range slices.Sorted(maps.Keys(record.Fields)) {
		texts = append(texts, record.Fields[name])
	}
	var best passage
	for _, text := range append(texts, record.Title) {
		if p := bestPassage(text, phrases); p.phrases > best.phrases || best.text == "" {
			best = p
		}
		if best.phrases == len(phrases) {
			break
		}
	}
	return best.spans(best.bounds())
}

// extent is a part of a text, in bytes.
type extent struct{ start, end int }

// passage is a place in a text to quote from.
type passage struct {
	text    string
	matches []match // from the place to the text's end
	phrases int     // how many different ones are within a snippet's reach
}

// match is where a query's phrase stands.
type match struct {
	extent
	phrase int
	column int // its start, in characters
}

// bestPassage slides a window over the text's matches.
func bestPassage(text string, phrases []store.Phrase) passage {
	best := passage{text: text}
	matches := findMatches(text, phrases)
	inWindow, next := map[int]int{}, 0
	for i, first := range matches {
		for ; next < len(matches) && matches[next].column-first.column < snippetLength-snippetLead; next++ {
			inWindow[matches[next].phrase]++
		}
		if len(inWindow) > best.phrases {
			best.matches, best.phrases = matches[i:], len(inWindow)
		}
		if inWindow[first.phrase]--; inWindow[first.phrase] == 0 {
			delete(inWindow, first.phrase)
		}
	}
	return best
}

func findMatches(text string, phrases []store.Phrase) []match {
	var matches []match
	tokens, places := locateTokens(text)
	column, counted := 0, 0
	for i, place := range places {
		column, counted = column+utf8.RuneCountInString(text[counted:place.start]), place.start
		for n, phrase := range phrases {
			if beginsWith(tokens[i:], phrase) {
				matches = append(matches, match{extent{place.start, places[i+len(phrase.Tokens)-1].end}, n, column})
			}
		}
	}
	return matches
}

func beginsWith(tokens []string, phrase store.Phrase) bool {
	last := len(phrase.Tokens) - 1
	if last >= len(tokens) || !slices.Equal(tokens[:last], phrase.Tokens[:last]) {
		return false
	}
	// The last word of a phrase such as "red oa*" need only begin a token.
	return tokens[last] == phrase.Tokens[last] || phrase.Prefix && strings.HasPrefix(tokens[last], phrase.Tokens[last])
}

// locateTokens returns the index's tokens of a text, and the word that each came from.
func locateTokens(text string) (tokens []string, places []extent) {
	known := map[string][]string{} // folding is slow, and characters and words recur
	tokensOf := func(piece string) []string {
		found, ok := known[piece]
		if !ok {
			found = store.Tokens(piece)
			known[piece] = found
		}
		return found
	}
	start := 0
	endWord := func(end int) {
		for _, token := range tokensOf(text[start:end]) {
			tokens, places = append(tokens, token), append(places, extent{start, end})
		}
		start = end
	}
	for at, end := 0, 0; at < len(text); at = end {
		end = at + norm.NFKC.NextBoundaryInString(text[at:], true) // a character with its accents
		switch own := tokensOf(text[at:end]); {
		case len(own) == 0:
			endWord(at)
			start = end
		case strings.ContainsFunc(own[0], words.Unspaced):
			endWord(at)
			endWord(end)
		}
	}
	endWord(len(text))
	return tokens, places
}

// marked is all of a text, with its matches.
func marked(text string, phrases []store.Phrase) []Span {
	p := passage{text: text}
	if len(phrases) > 0 {
		p.matches = findMatches(text, phrases)
	}
	return p.spans(extent{0, len(text)})
}

// spans cuts a part out, with an ellipsis where text is left off.
func (p passage) spans(quoted extent) []Span {
	var spans []Span
	add := func(text string, match bool) {
		if last := len(spans) - 1; last >= 0 && spans[last].Match == match {
			spans[last].Text += text
		} else if text != "" {
			spans = append(spans, Span{text, match})
		}
	}
	if quoted.start > 0 {
		add("…", false)
	}
	at := quoted.start
	for _, m := range p.matches {
		if start, end := max(m.start, at), min(m.end, quoted.end); start < end {
			add(p.text[at:start], false)
			add(p.text[start:end], true)
			at = end
		}
	}
	add(p.text[at:quoted.end], false)
	if quoted.end < len(p.text) {
		add("…", false)
	}
	return spans
}

// bounds begins a little before the first match, and cuts at spaces where there are any.
func (p passage) bounds() extent {
	var first extent
	if len(p.matches) > 0 {
		first = p.matches[0].extent
	}
	start := first.start
	for range snippetLead {
		_, size := utf8.DecodeLastRuneInString(p.text[:start])
		start -= size
	}
	if start > 0 {
		start += strings.IndexByte(p.text[start:first.start], ' ') + 1
	}
	end := start
	for range snippetLength {
		_, size := utf8.DecodeRuneInString(p.text[end:])
		end += size
	}
	if space := strings.LastIndexByte(p.text[:end], ' '); end < len(p.text) && space >= max(first.end, end-snippetLead) {
		end = space
	}
	return extent{start, end}
}
