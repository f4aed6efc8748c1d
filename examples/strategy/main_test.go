package main

import (
	"net/http"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

func TestDrillDownKeepsTheRules(t *testing.T) {
	if err := hiddenwebtest.CheckStrategy(drillDown{limit: 20}); err != nil {
		t.Error(err)
	}
}

func TestDrillDownGetsUnderTheCap(t *testing.T) {
	for name, change := range map[string]func(*hiddenwebtest.Site){
		"plain":            func(*hiddenwebtest.Site) {},
		"POST with tokens": func(s *hiddenwebtest.Site) { s.POST, s.Tokens = true, true },
		"sometimes busy": func(s *hiddenwebtest.Site) {
			s.Fault = func(n int) int {
				if n%20 == 0 {
					return http.StatusServiceUnavailable // the back-off takes no real time
				}
				return 0
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			site := hiddenwebtest.Cars(300, 1)
			site.Cap = 50
			change(site)

			config := hiddenweb.Config{Strategy: drillDown{limit: site.Cap}}
			report := hiddenwebtest.Test(t, site, config, hiddenweb.Job{AllowPOST: true})
			if requests, reached := report.RequestsTo(1); !reached || requests > 150 {
				t.Errorf("got %v, want them all within 150", report)
			}
		})
	}
}

// The strategy goes by the stated total, so a site that hides its cap defeats it.
func TestDrillDownMissesASilentCap(t *testing.T) {
	site := hiddenwebtest.Cars(300, 1)
	site.Cap, site.Total = 50, hiddenwebtest.NoTotal

	report := hiddenwebtest.Test(t, site, hiddenweb.Config{Strategy: drillDown{limit: site.Cap}}, hiddenweb.Job{})
	if report.Found != 50 {
		t.Errorf("got %v, want the first 50", report)
	}
}
