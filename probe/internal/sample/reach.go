package sample

import (
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/sample/lexicon"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// reach is what a box has shown of where in a record it looks. Many search only the name, and then a
// town or a profession finds nothing, however common it is in the records.
type reach struct {
	beyondTitles trials // the words that records have, but not in their titles
	inside       int    // records that a word has found, though none of their values begins with it
}

// reaches has the reach of each box.
type reaches struct {
	lexicon *lexicon.Lexicon
	byBox   map[*space.Box]*reach
}

func (s reaches) of(box *space.Box) *reach {
	if s.byBox[box] == nil {
		s.byBox[box] = &reach{}
	}
	return s.byBox[box]
}

// learn takes in the first page of the answer to a word.
func (s reaches) learn(asked space.Words, page survey.Page) {
	r := s.of(asked.Box)
	if s.lexicon.Count(asked.Text) > 0 && !s.lexicon.IsInTitle(asked.Text) && shapeOf(asked.Text) != stopWord {
		r.beyondTitles.add(page.Observation.HasMatches())
	}
	if !s.findsWordsAnywhere(asked.Box) {
		r.inside += countNotBeginning(page.Records, asked.Text)
	}
}

// chance is how likely a box is to look where a word stands. One success settles that it does.
func (s reaches) chance(box *space.Box, word string) float64 {
	beyond := &s.of(box).beyondTitles
	if beyond.found > 0 || s.lexicon.IsInTitle(word) || s.lexicon.Count(word) == 0 {
		return 1
	}
	return beyond.chance()
}

// findsWordsAnywhere reports whether a box has been seen to match more than the start of a name.
func (s reaches) findsWordsAnywhere(box *space.Box) bool {
	const several = 5
	return s.of(box).inside >= several
}

// countNotBeginning counts the records in which neither the title nor any field begins with a word.
func countNotBeginning(records []space.Record, word string) (n int) {
	begins := func(text string) bool { return strings.HasPrefix(words.Fold(strings.ToLower(text)), words.Fold(word)) }
	for _, record := range records {
		if !begins(record.Title) && !slices.ContainsFunc(slices.Collect(maps.Values(record.Fields)), begins) {
			n++
		}
	}
	return n
}
