package lexicon

import (
	"fmt"
	"slices"
	"testing"
)

func TestBest(t *testing.T) {
	var l Lexicon
	for key, text := range []string{"Red fox, red hen", "red owl", "grey owl", "red deer"} {
		l.Add(uint64(key), text)
	}
	share := func(w Word) float64 { return w.Share }
	whole := func(string) float64 { return 1 }
	for name, tt := range map[string]struct {
		by   Ranking
		want []Word
	}{
		"a word counts once a record": {
			Ranking{Score: share, Discount: whole},
			[]Word{{"red", 3, 0.75, 0.75}, {"owl", 2, 0.5, 0.5}},
		},
		"records have weights": {
			Ranking{Score: share, Discount: whole, Weight: func(key uint64) float64 { return []float64{1, 1, 5, 1}[key] }},
			[]Word{{"owl", 2, 0.75, 0.75}, {"grey", 1, 0.625, 0.625}},
		},
		"a discount of 0 drops a word": {
			Ranking{Score: share, Discount: func(word string) float64 { return map[string]float64{"hen": 0.5}[word] }},
			[]Word{{"hen", 1, 0.25, 0.125}},
		},
	} {
		if got := l.Best(2, tt.by); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %v, want %v", name, got, tt.want)
		}
	}
}

func TestOldRecordsMakeRoom(t *testing.T) {
	var l Lexicon
	for key := range uint64(2 * maxRecords) {
		l.Add(key, fmt.Sprint("shared own", key))
	}
	if l.Len() != maxRecords || len(l.entries) != maxRecords+1 || l.entries["shared"].count != maxRecords || l.entries["own0"] != nil {
		t.Errorf("got %d records and %d words, want only the last %d and theirs", l.Len(), len(l.entries), maxRecords)
	}
}

func TestPervades(t *testing.T) {
	var l Lexicon
	for key := range uint64(40) {
		l.Add(key, fmt.Sprint("label half", key%2))
		if got, want := l.Pervades("label"), key >= 19; got != want || l.Pervades("half0") || l.Pervades("absent") {
			t.Errorf("with %d records, only the label should pervade, and only from 20 on", l.Len())
		}
	}
}
