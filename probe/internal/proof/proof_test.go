package proof_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/simulated"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// crawl is a register, and a tree that a test builds by hand.
type crawl struct {
	*simulated.Register
	tree proof.Tree
}

func newCrawl(records, limit int, hasTotals bool, seed uint64) *crawl {
	c := &crawl{Register: simulated.New(records, seed)}
	c.Cap, c.HasTotals = limit, hasTotals
	return c
}

func (c *crawl) ask(region space.Region) *proof.Node {
	c.Ask(region, ledger.Needed)
	return &proof.Node{Region: region}
}

func (c *crawl) root() *proof.Node {
	if len(c.tree.Roots) == 0 {
		c.tree.Roots = []*proof.Node{c.ask(space.Region{})}
	}
	return c.tree.Roots[0]
}

func (c *crawl) isCapped(n *proof.Node) bool { return c.Cap > 0 && len(c.Matches(n.Region)) >= c.Cap }

// byTown cuts a region by its towns, and those that are capped by size.
func (c *crawl) byTown(n *proof.Node) {
	cut := &proof.Cut{By: &c.Towns.Field}
	for town := range c.Towns.Len {
		part := c.ask(n.Region.With(space.Choice{List: c.Towns, Index: town}))
		if cut.Parts = append(cut.Parts, part); c.isCapped(part) {
			c.bySize(part)
		}
	}
	n.Cuts = append(n.Cuts, cut)
}

// bySize cuts a region into windows that share their ends.
func (c *crawl) bySize(n *proof.Node) {
	const width = 50
	cut := &proof.Cut{By: &c.Sizes.Field}
	for from := int64(0); from < c.Sizes.Last; from += width {
		cut.Parts = append(cut.Parts, c.ask(n.Region.With(space.Window{Range: c.Sizes, From: from, To: from + width})))
	}
	n.Cuts = append(n.Cuts, cut)
}

func (c *crawl) check() proof.Verdict { return proof.Check(c.Space, c.Ledger, &c.tree) }

func (c *crawl) answerTo(n *proof.Node) *ledger.Observation {
	return c.Ledger.Of(c.Space.Key(n.Region))
}

func reasons(v proof.Verdict) (all []proof.Reason) {
	for _, o := range v.Objections {
		all = append(all, o.Reason)
	}
	return slices.Compact(all)
}

func TestZeroValuesProveNothing(t *testing.T) {
	for _, tree := range []*proof.Tree{{}, {Stated: true}, {Roots: []*proof.Node{{}}}, {Roots: []*proof.Node{{Cuts: []*proof.Cut{{By: &space.Field{}}}}}}} {
		if v := proof.Check(&space.Space{}, &ledger.Ledger{}, tree); v.Word >= proof.Estimated {
			t.Errorf("%+v has the word %d", tree, v.Word)
		}
	}
}

func TestTheRules(t *testing.T) {
	for name, tt := range map[string]struct {
		crawl *crawl
		do    func(*crawl)
		want  []proof.Reason // none for a proof
	}{
		"a lone answer may be capped":     {newCrawl(200, 0, false, 1), func(c *crawl) { c.root() }, []proof.Reason{proof.Unchecked}},
		"and its total may be a ceiling":  {newCrawl(200, 0, true, 1), func(c *crawl) { c.root() }, []proof.Reason{proof.NotCapped}},
		"narrower answers bear it out":    {newCrawl(200, 0, false, 1), func(c *crawl) { c.byTown(c.root()); c.root().Cuts = nil }, nil},
		"or show a cap that is not round": {newCrawl(100, 99, false, 1), func(c *crawl) { c.byTown(c.root()); c.root().Cuts = nil }, []proof.Reason{proof.Capped}},
		"an empty check checks nothing": {newCrawl(200, 0, false, 1), func(c *crawl) {
			c.ask(c.root().Region.With(space.Words{Box: c.Box, Text: "nothing"}))
		}, []proof.Reason{proof.Unchecked}},
		"a total closes a cut":           {newCrawl(203, 50, true, 1), func(c *crawl) { c.byTown(c.root()) }, nil},
		"without one, some may be blank": {newCrawl(203, 50, false, 1), func(c *crawl) { c.byTown(c.root()) }, []proof.Reason{proof.NoneBlank}},
		"a second way rules that out":    {newCrawl(203, 50, false, 1), func(c *crawl) { c.byTown(c.root()); c.bySize(c.root()) }, nil},
		"unless each finds some that the other lacks": {newCrawl(203, 50, false, 1), func(c *crawl) {
			c.Records[200].Town, c.Records[201].Size = simulated.Blank, simulated.Blank
			c.byTown(c.root())
			c.bySize(c.root())
		}, []proof.Reason{proof.NoneTwiceBlank}},
		"a total shows a blank record": {newCrawl(203, 50, true, 1), func(c *crawl) {
			c.Records[200].Town = simulated.Blank
			c.byTown(c.root())
		}, []proof.Reason{proof.Short}},
		"a link must be tried": {newCrawl(203, 50, true, 1), func(c *crawl) {
			c.Records[200].Lapsed = true
			c.byTown(c.root())
		}, []proof.Reason{proof.Untried}},
		"and gone through if it has records": {newCrawl(203, 50, true, 1), func(c *crawl) {
			c.Records[200].Lapsed = true
			c.byTown(c.root())
			c.ask(space.Region{}.With(simulated.Lapsed))
		}, []proof.Reason{proof.MissingVariant}},
		"as a root of its own": {newCrawl(203, 50, true, 1), func(c *crawl) {
			c.Records[200].Lapsed = true
			c.byTown(c.root())
			c.tree.Roots = append(c.tree.Roots, c.ask(space.Region{}.With(simulated.Lapsed)))
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			tt.do(tt.crawl)
			v := tt.crawl.check()
			if got := reasons(v); !slices.Equal(got, tt.want) || (v.Word == proof.Proven) != (tt.want == nil) || (v.Evidence != nil) != (tt.want == nil) {
				t.Errorf("got the word %d for the reasons %v, with the evidence %q; want %v", v.Word, got, v.Evidence, tt.want)
			}
		})
	}
}

func TestASilentPageIsEmptyOnlyIfItLooksLikeNoMatchAndTheSiteStillWorks(t *testing.T) {
	const noMatch, quota = 1, 2
	for name, tt := range map[string]struct {
		look, control uint64 // the latter is 0 if no nonsense was asked
		works         bool
		want          proof.Word
	}{
		"both":               {noMatch, noMatch, true, proof.Proven},
		"nothing to compare": {noMatch, 0, true, proof.Estimated},
		"another look":       {quota, noMatch, true, proof.Incomplete},
		"nothing works":      {quota, quota, false, proof.Incomplete},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCrawl(200, 0, false, 1)
			c.byTown(c.root())
			c.tree.Stated = true
			silent := func(word string, look uint64) *proof.Node {
				n := c.ask(space.Region{}.With(space.Words{Box: c.Box, Text: word}))
				c.answerTo(n).Silent, c.answerTo(n).Look = true, look
				return n
			}
			c.tree.Roots = append(c.tree.Roots, silent("absent", tt.look))
			if tt.control != 0 {
				silent(space.Nonsense, tt.control)
			}
			if tt.works {
				c.Ask(space.Region{}, ledger.Control)
			}
			if v := c.check(); v.Word != tt.want {
				t.Errorf("got the word %d for %v, want %d", v.Word, reasons(v), tt.want)
			}
		})
	}
}

// leaves are the parts that have records and were not cut, with the cuts that they are in.
func (c *crawl) leaves(n *proof.Node) (parts []*proof.Node, cuts []*proof.Cut) {
	for _, cut := range n.Cuts {
		for _, part := range cut.Parts {
			if len(part.Cuts) == 0 && c.answerTo(part).Rows > 0 {
				parts, cuts = append(parts, part), append(cuts, cut)
			}
			below, theirs := c.leaves(part)
			parts, cuts = append(parts, below...), append(cuts, theirs...)
		}
	}
	return parts, cuts
}

// spoilers each undo one thing that a proof without totals rests on.
var spoilers = map[string]func(c *crawl, part *proof.Node, cut *proof.Cut){
	"a part is left out": func(_ *crawl, part *proof.Node, cut *proof.Cut) {
		cut.Parts = slices.DeleteFunc(cut.Parts, func(n *proof.Node) bool { return n == part })
	},
	"a part is narrower than it should be": func(c *crawl, part *proof.Node, _ *proof.Cut) {
		*part = *c.ask(part.Region.With(space.Words{Box: c.Box, Text: "wordaa"}))
	},
	"a part was left early":  func(c *crawl, part *proof.Node, _ *proof.Cut) { c.answerTo(part).End = ledger.Unfinished },
	"a page failed":          func(c *crawl, part *proof.Node, _ *proof.Cut) { c.answerTo(part).End = ledger.Failed },
	"a pager was unusable":   func(c *crawl, part *proof.Node, _ *proof.Cut) { c.answerTo(part).End = ledger.Stuck },
	"a row repeated another": func(c *crawl, part *proof.Node, _ *proof.Cut) { c.answerTo(part).Rows++ },
	"a list went unread":     func(c *crawl, part *proof.Node, _ *proof.Cut) { c.answerTo(part).Unread = 1 },
	"a total is larger": func(c *crawl, part *proof.Node, _ *proof.Cut) {
		o := c.answerTo(part)
		o.Total, o.Exact = o.Rows+1, true
	},
	"a page was not understood": func(c *crawl, part *proof.Node, _ *proof.Cut) {
		o := c.Ledger.Open(c.Space.Key(part.Region), part.Region, ledger.Needed)
		o.End, o.Silent = ledger.LastPage, true
	},
	"a record turns up inside a part": func(c *crawl, part *proof.Node, _ *proof.Cut) {
		record := c.Records[c.Matches(part.Region)[0]]
		record.Words = []string{"late"}
		c.Records = append(c.Records, record)
		c.ask(part.Region.With(space.Words{Box: c.Box, Text: "late"}))
	},
	"a link is offered": func(c *crawl, part *proof.Node, _ *proof.Cut) {
		c.Ledger.Links.Offer(c.answerTo(part), simulated.Lapsed, "Lapsed")
	},
	"a checkbox is never tried": func(c *crawl, _ *proof.Node, _ *proof.Cut) {
		c.Space.Presets = []*space.List{space.NewList(space.Field{Name: "old", Names: []string{"old"}}, []space.Option{{}, {Values: space.One("old", "1")}})}
		c.Space.Presets[0].Preset = true
	},
}

func TestWhateverIsSpoiltInAProofIsObjectedTo(t *testing.T) {
	for name, spoil := range spoilers {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(30) {
				random := rand.New(rand.NewPCG(seed, 1))
				c := newCrawl(100+random.IntN(100), 60, false, seed)
				c.byTown(c.root())
				c.bySize(c.root())
				if v := c.check(); v.Word != proof.Proven {
					t.Fatalf("seed %d: the sound tree has the objections %v", seed, reasons(v))
				}
				parts, cuts := c.leaves(c.root())
				at := random.IntN(len(parts))
				spoil(c, parts[at], cuts[at])
				if c.check().Word == proof.Proven {
					t.Errorf("seed %d: it is still proven, though %s was spoilt", seed, c.Space.Query(parts[at].Region))
				}
			}
		})
	}
}

func TestNoProofIsFalseWhateverTheRegisterHides(t *testing.T) {
	proven := 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 2))
		c := newCrawl(40+random.IntN(200), random.IntN(2)*(3+random.IntN(100)), random.IntN(2) == 0, seed)
		hide := func() *simulated.Record { return &c.Records[random.IntN(len(c.Records))] }
		switch random.IntN(5) {
		case 0:
			hide().Town = simulated.Blank
		case 1:
			hide().Size = simulated.Blank
		case 2:
			hide().Lapsed = true
		}
		if c.byTown(c.root()); random.IntN(2) == 0 {
			c.bySize(c.root())
		}
		v, found := c.check(), c.Ledger.Found()
		if v.Word == proof.Proven {
			proven++
		}
		if v.Word == proof.Proven && found < len(c.Records) || v.Word == proof.Estimated && v.Most < len(c.Records) {
			t.Errorf("seed %d: the word is %d with %d of %d records, and at most %d", seed, v.Word, found, len(c.Records), v.Most)
		}
	}
	if proven < 100 {
		t.Errorf("only %d of 300 are proven", proven)
	}
}
