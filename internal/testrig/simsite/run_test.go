package simsite

import (
	"context"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

func TestReportAgreesWithTheLog(t *testing.T) {
	site := Books(300, 1)
	site.Latency, site.Robots = 10*time.Second, "User-agent: *\nCrawl-delay: 20\n"
	site.Fault = func(n int) int { return map[int]int{2: http.StatusServiceUnavailable, 4: -1}[n] }
	report := Test(t, site, hiddenweb.Config{Strategy: probe.Words{"the"}}, hiddenweb.Job{})

	var curve []probe.Point
	listed := 0
	for i, r := range site.Requests() {
		if listed += r.Records; r.Records > 0 {
			curve = append(curve, probe.Point{Requests: i + 1, Records: listed})
		}
	}
	if listed < 200 || report.Records != 300 || report.Found != listed || report.Requests != len(site.Requests()) {
		t.Errorf("%v, but the site listed %d in %d", report, listed, len(site.Requests()))
	}
	if !slices.Equal(report.Curve, curve) {
		t.Errorf("the curve is %v, want %v", report.Curve, curve)
	}
}

// One query for everything must get everything, however the site shows and pages it.
func TestCrawlReadsEveryKindOfPage(t *testing.T) {
	everything := probe.StrategyFunc(func(ctx context.Context, s *probe.Session) error {
		_, err := s.Submit(ctx, formmodel.Query{})
		return err
	})
	for name, generate := range generators {
		for _, layout := range []Layout{List, Table, Cards} {
			for _, paging := range []Paging{PageLinks, PageButtons, Cursor} {
				for _, post := range []bool{false, true} {
					site := generate(31, 1)
					site.MatchAll, site.PageSize, site.Layout, site.Paging, site.POST, site.Tokens = true, 10, layout, paging, post, post
					r := Test(t, site, hiddenweb.Config{Strategy: everything}, hiddenweb.Job{AllowPOST: true})
					if r.Coverage() < 1 || r.Repeats+r.Strays > 0 {
						t.Errorf("%s in layout %d with paging %d and POST %v: %v", name, layout, paging, post, r)
					}
				}
			}
		}
	}
}
