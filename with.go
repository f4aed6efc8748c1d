package hiddenweb

import (
	"fmt"
	"reflect"
)

// With returns an engine that is like e, but for the fields that config sets. The two keep one pace
// for each host, and one copy of its robots.txt for each user agent, so a site gets no more requests
// from many engines than from one. It is cheap: call it for each job that needs its own strategy,
// judge, cookies or fetcher.
//
// Delay may only be made longer. An engine with its own Prepare does not inherit e's Jar, so that it
// signs nobody else in.
func (e *Engine) With(config Config) (*Engine, error) {
	if err := config.check(); err != nil {
		return nil, fmt.Errorf("hiddenweb: %w", err)
	}
	merged, own := config.over(e.config), e.own
	if merged.gap() < e.config.gap() {
		return nil, fmt.Errorf("hiddenweb: Engine.With cannot shorten the Delay of %v, since the engines share their pace", e.config.gap())
	}
	switch {
	case config.Fetcher != nil:
		own = nil
	case own != nil && merged.AllowPrivate != e.config.AllowPrivate:
		merged.Fetcher = nil
	}
	return newEngine(merged, own, e.parts.Client.With), nil
}

// over returns base with the fields that c sets.
func (c Config) over(base Config) Config {
	if c.Prepare != nil {
		base.Jar = nil
	}
	c.Limits = c.Limits.or(base.Limits)
	from, to := reflect.ValueOf(c), reflect.ValueOf(&base).Elem()
	for i := range from.NumField() {
		if field := from.Field(i); !field.IsZero() {
			to.Field(i).Set(field)
		}
	}
	return base
}
