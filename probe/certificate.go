package probe

import (
	"maps"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/source"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// certifier hands a session's work to a crawl that has a store. It gives the tree of cuts, with which a later
// incremental run compares the site's counts, and the means to ask for further windows of a range.
type certifier struct {
	site  *survey.Site
	tree  *proof.Tree
	guide guide
	today time.Time
}

// certificate is the tree as it is stored.
func (c certifier) certificate() certificate.Tree {
	tree := certificate.Tree{Cap: c.site.Ledger.Cap()}
	for _, root := range c.tree.Roots {
		tree.Roots = append(tree.Roots, c.storedRegion(root))
	}
	return tree
}

func (c certifier) storedRegion(n *proof.Node) certificate.Region {
	region := certificate.Region{Query: c.sentFor(n.Region)}
	if n.Passed != nil {
		region.ShownBy, region.Listed = new(c.sentFor(n.Passed.Region)), n.Passed.Records
	} else if a, ok := c.site.Known(n.Region); ok {
		region.Asked, region.Listed = true, len(a.Records)
		region.IsWhole = a.End == ledger.LastPage && !c.site.Ledger.IsFull(a.Observation)
		region.IsRefused = a.End == ledger.Refused
		if a.Exact {
			region.Stated = a.Total
		}
	}
	for _, cut := range n.Cuts {
		region.Cuts = append(region.Cuts, c.storedCut(cut))
	}
	return region
}

// sentFor is a region's query as the journal has it.
func (c certifier) sentFor(region space.Region) map[string][]string {
	return merged(formmodel.Query(c.site.Space.Query(region)), c.guide.fixed)
}

func (c certifier) storedCut(cut *proof.Cut) certificate.Cut {
	stored := certificate.Cut{By: cut.By.Name}
	for _, part := range cut.Parts {
		region := c.storedRegion(part)
		if w, ok := part.Region.Bound(cut.By.Name).(space.Window); ok {
			region.Span = &certificate.Span{
				From: w.From, To: w.To,
				FromIsOpen: !w.Closed && w.From == w.Range.First, ToIsOpen: !w.Closed && w.To == w.Range.Last,
			}
			if w.Range.HasDates() {
				stored.Layout, _ = w.Range.Layout.Current()
			}
		}
		stored.Parts = append(stored.Parts, region)
	}
	return stored
}

// rangeOf is a [certificate.Ranges]. It reads the form anew, so that the session's own space stays as its strategy expects it.
func (c certifier) rangeOf(by, layout string) (certificate.Range, bool) {
	fresh := source.Read(c.guide.form, c.site.Text)
	for _, axis := range c.guide.each {
		if axis.Each.Dates != nil {
			source.State(fresh, axis, c.today)
		}
	}
	at := slices.IndexFunc(fresh.Ranges, func(r *space.Range) bool { return r.Name == by && r.HasDates() == (layout != "") })
	if at < 0 {
		return certificate.Range{}, false
	}
	r := fresh.Ranges[at]
	if r.HasDates() {
		r.Layout.Prefer(layout)
	}
	write := func(span certificate.Span) map[string][]string {
		q := map[string][]string{}
		if !span.FromIsOpen {
			maps.Copy(q, r.Write(space.Low, span.From))
		}
		if !span.ToIsOpen {
			maps.Copy(q, r.Write(space.High, span.To))
		}
		return q
	}
	return certificate.Range{Write: write, Last: r.Last, Step: max(r.Step, 1), IsStated: r.Span > 0, Stride: r.Span - 1}, true
}
