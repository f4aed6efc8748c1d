package probe

import (
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/source"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// certificate is the tree as it is stored.
func (s *Session) certificate() certificate.Tree {
	tree := certificate.Tree{Cap: s.site.Ledger.Cap()}
	for _, root := range s.tree.Roots {
		tree.Roots = append(tree.Roots, s.storedRegion(root))
	}
	return tree
}

func (s *Session) storedRegion(n *proof.Node) certificate.Region {
	region := certificate.Region{Query: s.sentFor(n.Region)}
	if n.Passed != nil {
		region.ShownBy, region.Listed = new(s.sentFor(n.Passed.Region)), n.Passed.Records
	} else if a, ok := s.site.Known(n.Region); ok {
		region.Asked, region.Listed = true, len(a.Records)
		region.IsWhole = a.End == ledger.LastPage && !s.site.Ledger.IsFull(a.Observation)
		region.IsRefused = a.End == ledger.Refused
		if a.Exact {
			region.Stated = a.Total
		}
	}
	for _, cut := range n.Cuts {
		region.Cuts = append(region.Cuts, s.storedCut(cut))
	}
	return region
}

// sentFor is a region's query as the journal has it.
func (s *Session) sentFor(region space.Region) map[string][]string {
	return merged(formmodel.Query(s.site.Space.Query(region)), s.guide.fixed)
}

func (s *Session) storedCut(cut *proof.Cut) certificate.Cut {
	stored := certificate.Cut{By: cut.By.Name}
	for _, part := range cut.Parts {
		region := s.storedRegion(part)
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
func (s *Session) rangeOf(by, layout string) (certificate.Range, bool) {
	fresh := source.Read(s.guide.form, s.target.Text)
	for _, axis := range s.guide.each {
		if axis.Each.Dates != nil {
			source.State(fresh, axis, s.today)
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
