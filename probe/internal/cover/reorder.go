package cover

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// readOtherEnd asks for a capped region in other orders, and reports whether that has closed it.
func (c *Cover) readOtherEnd(ctx context.Context, t *task) (isClosed bool, err error) {
	const maxInVain = 6 // orders that showed nothing new, after which the site is taken to ignore them
	orders := c.site.Space.Orders
	if len(orders) == 0 || t.answer.Rows == 0 || c.work.failedOrders >= maxInVain {
		return false, nil
	}
	if err := c.ask(ctx, t, survey.ToTheEnd); err != nil {
		return false, err
	}
	c.site.Tactic = "another order"
	for _, order := range orders {
		a, err := c.site.Read(ctx, ledger.Trial, t.region().Reworded(order), func(a survey.Answer) bool { return a.Fingerprint == t.answer.Fingerprint })
		if err != nil {
			return false, err
		}
		if len(c.check(t)) == 0 {
			c.work.failedOrders = -maxInVain
			return true, nil
		}
		if a.New == 0 && a.Requests > 0 {
			c.work.failedOrders++
		}
	}
	return false, nil
}
