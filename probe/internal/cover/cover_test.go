package cover_test

import (
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/cover"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/simulated"
)

func TestEveryRecordIsFound(t *testing.T) {
	type register = simulated.Register
	capped := func(r *register) { r.Cap = 37 }
	counted := func(r *register) { r.HasTotals = true }
	for name, tt := range map[string]struct {
		habits []func(*register)
		want   proof.Word
		most   int // queries
	}{
		"a listing":                      {nil, proof.Proven, 4},
		"a cap, and totals":              {[]func(*register){capped, counted}, proof.Proven, 25},
		"a cap that hides one record":    {[]func(*register){func(r *register) { r.Cap = len(r.Records) - 1 }}, proof.Proven, 15},
		"a silent cap":                   {[]func(*register){capped}, proof.Estimated, 45},
		"a blank that the total shows":   {[]func(*register){capped, counted, func(r *register) { r.Records[300].Town = simulated.Blank }}, proof.Proven, 45},
		"a tab":                          {[]func(*register){capped, counted, func(r *register) { r.Records[9].Lapsed = true }}, proof.Proven, 26},
		"a search that insists on words": {[]func(*register){func(r *register) { r.NeedsWord = true }}, proof.Estimated, 120},
	} {
		t.Run(name, func(t *testing.T) {
			r := simulated.New(303, 1)
			for _, habit := range tt.habits {
				habit(r)
			}
			var tree proof.Tree
			if err := cover.New(r.Site(), &tree, cover.Known{}).Everything(t.Context()); err != nil {
				t.Fatal(err)
			}
			if v := proof.Check(r.Space, r.Ledger, &tree); r.Ledger.Found() != len(r.Records) || v.Word != tt.want || r.Asked > tt.most {
				t.Errorf("got %d of %d records and the word %d from %d queries; want the word %d within %d", r.Ledger.Found(), len(r.Records), v.Word, r.Asked, tt.want, tt.most)
			}
		})
	}
}

func TestARecipeChoosesTheCutAndIsToldWhatWorked(t *testing.T) {
	for _, field := range []string{"town", "from"} {
		r := simulated.New(203, 1)
		r.Cap, r.HasTotals = 60, true
		c := cover.New(r.Site(), &proof.Tree{}, cover.Known{Split: []string{field}})
		if err := c.Everything(t.Context()); err != nil {
			t.Fatal(err)
		}
		if got := c.Confirmed(); !slices.Equal(got.Split, []string{field}) || got.Cap != r.Cap {
			t.Errorf("told to cut by %q, it confirmed %+v", field, got)
		}
	}
}
