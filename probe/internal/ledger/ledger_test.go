package ledger_test

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// answer lists the records from first on, for a query that has a word, or none.
type answer struct {
	word               string
	first, rows, total int
}

func ledgerOf(answers ...answer) *ledger.Ledger {
	l := &ledger.Ledger{}
	for i, a := range answers {
		var region space.Region
		if a.word != "" {
			region = region.WithValues(space.One("q", a.word))
		}
		o := l.Open(uint64(i), region, ledger.Needed)
		for id := a.first; id < a.first+a.rows; id++ {
			l.List(o, l.Number(uint64(id)))
		}
		o.End, o.Total, o.Exact, o.Fingerprint = ledger.LastPage, a.total, a.total > 0, uint64(a.first)
		l.Close(o)
	}
	return l
}

func TestACapIsKnownOnlyOnceTheSiteGivesItAway(t *testing.T) {
	for name, tt := range map[string]struct {
		answers     []answer
		cap, likely int
	}{
		"a round length":            {[]answer{{rows: 100}}, 0, 0},
		"a far larger total":        {[]answer{{rows: 99, total: 700}}, 99, 99},
		"a record that it lacked":   {[]answer{{rows: 7}, {word: "a", first: 6, rows: 2}}, 7, 7},
		"only records that it had":  {[]answer{{rows: 7}, {word: "a", first: 5, rows: 2}}, 0, 0},
		"two answers of one length": {[]answer{{word: "a", rows: 37}, {word: "b", first: 20, rows: 37}}, 0, 37},
		"a longer answer after all": {[]answer{{rows: 10, total: 700}, {word: "a", first: 50, rows: 11}}, 0, 0},
	} {
		if l := ledgerOf(tt.answers...); l.Cap() != tt.cap || l.LikelyCap() != tt.likely {
			t.Errorf("%s: the cap is %d and likely %d, want %d and %d", name, l.Cap(), l.LikelyCap(), tt.cap, tt.likely)
		}
	}
}

func TestTotalsAreJudgedByTheAnswersThatWereWhole(t *testing.T) {
	capped := answer{rows: 50, total: 400}
	for name, tt := range map[string]struct {
		answers       []answer
		hold, guesses bool
	}{
		"a capped answer":   {[]answer{capped, {"a", 0, 12, 12}}, true, false},
		"one falls short":   {[]answer{capped, {"a", 0, 12, 13}}, false, false},
		"all fall short":    {[]answer{capped, {"a", 0, 12, 20}, {"b", 0, 25, 30}, {"c", 0, 37, 40}}, false, true},
		"two have too many": {[]answer{capped, {"a", 0, 22, 20}, {"b", 0, 34, 30}}, false, true},
		"the site has none": {[]answer{{rows: 50}}, false, false},
	} {
		if l := ledgerOf(tt.answers...); l.TotalsHold() != tt.hold || l.TotalsAreGuesses() != tt.guesses {
			t.Errorf("%s: they hold %t, and are guesses %t", name, l.TotalsHold(), l.TotalsAreGuesses())
		}
	}
}

func TestATotalAtTheLongestLengthMayBeACeiling(t *testing.T) {
	if l := ledgerOf(answer{rows: 100, total: 100}); l.IsCount(l.Of(0)) {
		t.Error("it counts, though the site has never stated more")
	}
	if l := ledgerOf(answer{rows: 100, total: 100}, answer{"a", 0, 100, 231}); !l.IsCount(l.Of(0)) || l.IsFull(l.Of(0)) {
		t.Error("it does not count, though the site has stated more")
	}
}

func TestAControlDoesNotReplaceAnAnswer(t *testing.T) {
	l := ledgerOf(answer{rows: 5})
	first := l.Of(0)
	if l.Open(0, space.Region{}, ledger.Control); l.Of(0) != first {
		t.Error("it stands for the query")
	}
}
