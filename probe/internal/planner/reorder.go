package planner

import (
	"context"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// maxOrders bounds the settings of the sort controls that are tried on one answer.
const maxOrders = 6

// layoutWords are the settings that change an answer's look, not its order.
var layoutWords = words.Set("list table grid gallery tiles thumbnails compact detailed liste raster")

// readOtherEnd asks a capped query again in other orders, and reports whether that showed all of it:
// as many records as its total, or an order that runs back into the first.
func (p *planner) readOtherEnd(ctx context.Context, whole reading) (all bool, err error) {
	orders := p.orders(whole.query)
	if len(orders) == 0 || whole.tooMany || p.ordersInVain >= maxOrders {
		return false, nil
	}
	if whole.unfinished && !whole.broken {
		if whole, err = p.read(ctx, Needed, whole.query, toTheEnd); err != nil {
			return false, err
		}
	}
	seen := map[uint64]bool{}
	for _, record := range whole.sample {
		seen[query.RecordKey(record)] = true
	}
	for _, q := range orders {
		r, err := p.read(ctx, Trial, q, func(r reading) bool { return r.fingerprint == whole.fingerprint })
		if err != nil {
			return false, err
		}
		before := len(seen)
		for _, record := range r.sample {
			seen[query.RecordKey(record)] = true
		}
		if p.cap.trusts(whole) && len(seen) >= whole.total || !p.cap.trusts(whole) && meets(whole, r) {
			p.mark(whole, IsSettled)
			p.ordersInVain = -maxOrders
			return true, nil
		}
		if len(seen) == before && r.requests > 0 {
			p.ordersInVain++
		}
	}
	return false, nil
}

// orders are q at the other settings of each sort control, controls with few settings first: they
// tend to be the direction.
func (p *planner) orders(q formmodel.Query) (orders []formmodel.Query) {
	fields := slices.Clone(p.sorts)
	slices.SortStableFunc(fields, func(a, b *formmodel.Field) int { return len(a.Options) - len(b.Options) })
	for _, field := range fields {
		for _, option := range field.Options {
			if option.Value != preset(field) && !layoutWords[strings.ToLower(option.Value)] && len(orders) < maxOrders {
				orders = append(orders, query.With(q, field.Name, option.Value))
			}
		}
	}
	return orders
}

// meets reports whether two answers come from opposite ends of one list and overlap: the second ends
// with the last records of the first, backwards.
func meets(first, second reading) bool {
	a, b := first.sample, second.sample
	if len(a) != first.records || len(b) != second.records || len(b) < 2 {
		return false
	}
	at := slices.IndexFunc(a, func(r response.Record) bool { return r.ID == b[len(b)-1].ID })
	if at < 0 || len(a)-at < 2 || len(a)-at > len(b) {
		return false
	}
	for i, record := range a[at:] {
		if record.ID != b[len(b)-1-i].ID {
			return false
		}
	}
	return true
}
