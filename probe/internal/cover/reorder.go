package cover

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// A capped answer can often be read from its other end too, by sorting it the other way. If it has fewer than
// twice as many matches as the site shows, the two ends meet, and no cut is needed.

// readOtherEnd asks for a capped region in other orders, and reports whether that has closed it.
func (d *divider) readOtherEnd(ctx context.Context, t *task) (isClosed bool, err error) {
	const maxFruitless = 6 // orders that showed nothing new, after which the site is taken to ignore them
	orders := d.site.Space.Orders
	if len(orders) == 0 || t.answer.Rows == 0 || d.failedOrders >= maxFruitless {
		return false, nil
	}
	if err := d.ask(ctx, t, survey.ToTheEnd); err != nil {
		return false, err
	}
	d.site.Tactic = "another order"
	for _, order := range orders {
		a, err := d.site.Read(ctx, ledger.Trial, t.region().Reworded(order), func(a survey.Answer) bool { return a.Fingerprint == t.answer.Fingerprint })
		if err != nil {
			return false, err
		}
		if len(d.tree.check(t)) == 0 {
			d.failedOrders = -maxFruitless // an order has worked, so the next ones get twice as many tries
			return true, nil
		}
		if a.New == 0 && a.Requests > 0 {
			d.failedOrders++
		}
	}
	return false, nil
}
