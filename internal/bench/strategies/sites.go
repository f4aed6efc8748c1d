package main

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

func simulatedSites() []site {
	books := func(name string, floor int, change func(*hiddenwebtest.Site)) site {
		return site{name, floor, func(ctx context.Context, strategy probe.Strategy) (hiddenwebtest.Report, error) {
			s := hiddenwebtest.Books(2000, 1)
			change(s)
			return hiddenwebtest.Run(ctx, s, hiddenweb.Config{Strategy: strategy}, hiddenweb.Job{MaxRequests: budget})
		}}
	}
	cars := func(name string, post bool) site {
		return site{name, 240, func(ctx context.Context, strategy probe.Strategy) (hiddenwebtest.Report, error) {
			s := hiddenwebtest.Cars(6000, 1)
			s.Cap, s.POST, s.Tokens = 100, post, post
			s.Fields = append(s.Fields, hiddenwebtest.Field{Control: hiddenwebtest.InertBox, Label: "ZIP code", Required: true})
			table, err := matcher.Read(strings.NewReader("attribute,values\nMake,\nYear,\nPrice,\nZIP code,10001"))
			if err != nil {
				return hiddenwebtest.Report{}, err
			}
			return hiddenwebtest.Run(ctx, s, hiddenweb.Config{Strategy: strategy}, hiddenweb.Job{MaxRequests: budget, Table: table, AllowPOST: post})
		}}
	}
	return []site{
		books("Books, silent best 100", 20, func(s *hiddenwebtest.Site) {
			s.Ranked, s.PageSize, s.Cap, s.Paging, s.Total = true, 100, 100, hiddenwebtest.NoPaging, hiddenwebtest.NoTotal
		}),
		books("Books, stems, no common words", 40, func(s *hiddenwebtest.Site) {
			s.Matching, s.MinLength, s.TooCommon, s.PageSizes = hiddenwebtest.Stems, 3, 0.2, []int{25, 50}
		}),
		books("Books, substrings", 100, func(s *hiddenwebtest.Site) { s.Matching, s.PageSize = hiddenwebtest.Substrings, 20 }),
		cars("Cars, cap 100, GET", false),
		cars("Cars, cap 100, POST with tokens", true),
	}
}

var marker = regexp.MustCompile(`rk[0-9a-f]{8}`)

func realSites(dir string) []site {
	at := func(name string, floor int) site {
		return site{name, floor, func(ctx context.Context, strategy probe.Strategy) (hiddenwebtest.Report, error) {
			return crawlReal(ctx, filepath.Join(dir, strings.ToLower(name)), strategy)
		}}
	}
	return []site{at("Omega", 200), at("MediaWiki", 4), at("Datasette", 100)}
}

// crawlReal measures against the markers in base.truth, which the records' URLs hold.
func crawlReal(ctx context.Context, base string, strategy probe.Strategy) (hiddenwebtest.Report, error) {
	var report hiddenwebtest.Report
	pidAndURL, err := os.ReadFile(base + ".pid")
	if err != nil {
		return report, err
	}
	truth, err := os.ReadFile(base + ".truth")
	if err != nil {
		return report, err
	}
	missing := map[string]bool{}
	for m := range strings.FieldsSeq(string(truth)) {
		missing[m] = true
	}
	report.Records = len(missing)

	engine, err := hiddenweb.New(hiddenweb.Config{
		Strategy: strategy, AllowPrivate: true, Delay: hiddenweb.NoDelay,
		Progress: func(p hiddenweb.Progress) {
			report.Requests = p.Requests
			report.Curve = append(report.Curve, probe.Point{Requests: p.Requests, Records: report.Found})
		},
	})
	if err != nil {
		return report, err
	}
	_, home, _ := strings.Cut(strings.TrimSpace(string(pidAndURL)), " ")
	_, err = engine.Crawl(ctx, hiddenweb.Job{Seeds: []string{home}, MaxRequests: budget}, func(_ context.Context, r *hiddenweb.Result) error {
		if m := marker.FindString(strings.ToLower(r.URL)); missing[m] {
			delete(missing, m)
			report.Found++
		}
		return nil
	})
	return report, err
}
