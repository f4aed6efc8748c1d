package space_test

import (
	"math"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/simulated"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

func TestContains(t *testing.T) {
	r := simulated.New(0, 0)
	var all space.Region
	town := func(i int) space.Bound { return space.Choice{List: r.Towns, Index: i} }
	sizes := func(from, to int64) space.Bound { return space.Window{Range: r.Sizes, From: from, To: to} }
	begins := func(stems ...string) space.Bound { return space.Prefixes{Box: r.Box, Stems: stems} }
	for name, tt := range map[string]struct {
		outer, inner space.Region
		want         bool
	}{
		"a part":              {all, all.With(town(1)).With(sizes(1, 2)), true},
		"the whole":           {all.With(town(1)), all, false},
		"another option":      {all.With(town(1)), all.With(town(2)), false},
		"a window inside":     {all.With(sizes(1, 9)), all.With(sizes(1, 5)).With(town(2)), true},
		"one that sticks out": {all.With(sizes(1, 9)), all.With(sizes(5, 10)), false},
		"a longer prefix":     {all.With(begins("a", "m")), all.With(begins("ma")), true},
		"a word":              {all.With(begins("m")), all.With(space.Words{Box: r.Box, Text: "ma"}), false},
		"another variant":     {all, all.With(simulated.Lapsed), false},
		"within a variant":    {all.With(simulated.Lapsed), all.With(town(1)).With(simulated.Lapsed), true},
		"another wording":     {all.Reworded(space.One("q", "*")), all.With(town(1)), true},
	} {
		if got := tt.outer.Contains(tt.inner); got != tt.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestARegionIsFoundAgainFromItsQuery(t *testing.T) {
	r := simulated.New(0, 0)
	r.Space.Defaults, r.Space.Opening = space.One("town", "3"), space.One("town", "")
	for _, q := range []space.Query{{}, {"town": {""}}, {"town": {"1"}, "q": {"oak"}}, {"link:tab": {"?tab=lapsed"}}} {
		if region := r.Space.RegionOf(q); r.Space.Key(region) != q.Key(r.Space.Defaults) {
			t.Errorf("%s became %s", q, r.Space.Query(region))
		}
	}
	if preset := r.Space.RegionOf(nil); preset.Contains(space.Region{}) {
		t.Error("the form as its page has preset it stands for everything")
	}
}

func TestFirstNumber(t *testing.T) {
	for text, want := range map[string]float64{
		"$12,995": 12995, "1.299,50 €": 1299.5, "£1234.56": 1234.56, "CHF 12'500": 12500,
		"4.5 of 5": 4.5, "71,675 mi": 71675, "2016, used": 2016, "1,234,567": 1234567,
	} {
		if got, ok := space.FirstNumber(text); !ok || got != want {
			t.Errorf("FirstNumber(%q) = %v, %t; want %v", text, got, ok, want)
		}
	}
	if got, ok := space.FirstNumber("Ask us"); ok {
		t.Errorf("got %v from text with no number", got)
	}
}

func FuzzFirstNumber(f *testing.F) {
	f.Add("1.299,50 €")
	f.Add("99999999999999999999999")
	f.Fuzz(func(t *testing.T, text string) {
		if n, ok := space.FirstNumber(text); ok && (n < 0 || n*100 >= math.MaxInt64) {
			t.Errorf("FirstNumber(%q) = %v, which has no place in a range", text, n)
		}
	})
}
