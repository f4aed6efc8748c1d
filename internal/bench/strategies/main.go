// Strategies prints the requests that each strategy needs to reach a share of a site's records,
// counting every request from the home page on.
//
//	go run ./internal/bench/strategies [-real DIR] [-svg docs/curves.svg]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

const budget = 2500

// expertColor is for the script that was written for a site.
const expertColor = "#15803d"

var shares = []float64{0.5, 0.9, 0.95, 0.99}

type contender struct {
	name, color string
	strategy    probe.Strategy
}

var strategies = []contender{
	{"Adaptive", "#0b6bcb", probe.Adaptive{}},
	{"common words", "#d97706", probe.Words(strings.Fields(`the of and a to in is that for it as was with be by on not
		this are or from at which but have an had they you were their one all we can has there been if more when will
		would who so no its into time only new some could these two may first then do any like now such our over even
		most made after also many must before back through years where much way well down should because each just
		those people how too little state good very make world still own see work long here between both life being under`))},
	{"letters and digits", "#6b7280", probe.Words(strings.Split("abcdefghijklmnopqrstuvwxyz0123456789", ""))},
}

// site is something to crawl. Its floor is its records divided by its largest page size.
type site struct {
	name   string
	floor  int
	expert probe.Strategy // nil if it has none
	crawl  func(context.Context, probe.Strategy) (simsite.Report, error)
}

func (s site) contenders() []contender {
	if s.expert == nil {
		return strategies
	}
	return append(slices.Clone(strategies), contender{"the expert", expertColor, s.expert})
}

// trial is a site, and a report for each of its contenders.
type trial struct {
	site
	reports []simsite.Report
}

func main() {
	realDir := flag.String("real", "", "the `folder` in which the real sites are running")
	svg := flag.String("svg", "", "draw the curves in this `file`")
	flag.Parse()
	if err := run(context.Background(), *realDir, *svg); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, realDir, svg string) error {
	sites := simulatedSites()
	if realDir != "" {
		sites = append(realSites(realDir), sites...)
	}
	fmt.Println("| Site | Floor | Strategy | 50% | 90% | 95% | 99% | Stops at | With |")
	fmt.Println("| --- | ---: | --- | ---: | ---: | ---: | ---: | ---: | ---: |")
	var trials []trial
	for _, site := range sites {
		t := trial{site: site}
		heading := fmt.Sprintf("%s | %d", site.name, site.floor)
		for _, s := range site.contenders() {
			report, err := site.crawl(ctx, s.strategy)
			if err != nil {
				return fmt.Errorf("%s on %s: %w", s.name, site.name, err)
			}
			t.reports = append(t.reports, report)
			percent := math.Floor(1000*report.Coverage()) / 10 // rounded down, so that 100% means all
			fmt.Printf("| %s | %s | %s | %d | %.1f%% |\n", heading, s.name, milestones(report), report.Requests, percent)
			heading = "|"
		}
		trials = append(trials, t)
	}
	if svg == "" {
		return nil
	}
	return os.WriteFile(svg, []byte(draw(trials)), 0o644)
}

func milestones(report simsite.Report) string {
	cells := make([]string, len(shares))
	for i, share := range shares {
		cells[i] = "–"
		if requests, reached := report.RequestsTo(share); reached {
			cells[i] = strconv.Itoa(requests)
		}
	}
	return strings.Join(cells, " | ")
}
