package main

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/expert"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// limit is the cap of the car sites and the registers.
const limit = 100

const tenYears = 3653 // days

func simulatedSites() []site {
	books := func(name string, floor int, change func(*simsite.Site)) site {
		return site{name, floor, nil, func(ctx context.Context, strategy probe.Strategy) (simsite.Report, error) {
			s := simsite.Books(2000, 1)
			change(s)
			return simsite.Run(ctx, s, hiddenweb.Config{Strategy: strategy}, hiddenweb.Job{MaxRequests: budget})
		}}
	}
	cars := func(name string, post bool) site {
		script := expert.Script(formmodel.Query{"zip_code": {"10001"}}, limit, expert.Options("year"), expert.Numbers("price", 0, 200_000), expert.Options("make"))
		return site{name, 240, script, func(ctx context.Context, strategy probe.Strategy) (simsite.Report, error) {
			s := simsite.Cars(6000, 1)
			s.Cap, s.POST, s.Tokens = limit, post, post
			s.Fields = append(s.Fields, simsite.Field{Control: simsite.InertBox, Label: "ZIP code", Required: true})
			table, err := matcher.Read(strings.NewReader("attribute,values\nMake,\nYear,\nPrice,\nZIP code,10001"))
			if err != nil {
				return simsite.Report{}, err
			}
			return simsite.Run(ctx, s, hiddenweb.Config{Strategy: strategy}, hiddenweb.Job{MaxRequests: budget, Table: table, AllowPOST: post})
		}}
	}
	register := func(name string, change func(*simsite.Site), cuts ...expert.Cut) site {
		return site{name, 120, expert.Script(nil, limit, cuts...), func(ctx context.Context, strategy probe.Strategy) (simsite.Report, error) {
			s := simsite.Register(3000, 1)
			s.Cap = limit
			change(s)
			return simsite.Run(ctx, s, hiddenweb.Config{Strategy: strategy}, hiddenweb.Job{MaxRequests: budget})
		}}
	}
	issued := simsite.Field{Control: simsite.DateRange, Column: "Issued"}
	return []site{
		books("Books, silent best 100", 20, func(s *simsite.Site) {
			s.Ranked, s.PageSize, s.Cap, s.Paging, s.Total = true, 100, 100, simsite.NoPaging, simsite.NoTotal
		}),
		books("Books, stems, no common words", 40, func(s *simsite.Site) {
			s.Matching, s.MinLength, s.TooCommon, s.PageSizes = simsite.Stems, 3, 0.2, []int{25, 50}
		}),
		books("Books, substrings", 100, func(s *simsite.Site) { s.Matching, s.PageSize = simsite.Substrings, 20 }),
		cars("Cars, cap 100, GET", false),
		cars("Cars, cap 100, POST with tokens", true),
		register("Register, two letters of a name", func(s *simsite.Site) { s.Fields, s.MinLength = s.Fields[:1], 2 }, expert.Prefixes("last_name")),
		register("Register, 31 days at a time", func(s *simsite.Site) {
			s.Fields = []simsite.Field{issued}
			s.Fields[0].Required, s.Fields[0].MaxDays = true, 31
			endToday(s)
		}, expert.Dates("issued", today, tenYears, 31)),
		register("Register, any of four fields", func(s *simsite.Site) { s.Fields = append(s.Fields, issued) },
			expert.Options("town"), expert.Dates("issued", lastIssued, tenYears, tenYears)),
	}
}

var (
	lastIssued = time.Date(2024, time.December, 31, 0, 0, 0, 0, time.UTC) // in a generated register
	today      = time.Now().UTC().Truncate(24 * time.Hour)
)

// endToday moves a register's dates up to the day from which a walk through dates starts, so that the
// figures do not drift.
func endToday(s *simsite.Site) {
	column := slices.Index(s.Columns, "Issued")
	for _, record := range s.Records {
		if day, err := time.Parse(time.DateOnly, record[column]); err == nil {
			record[column] = day.Add(today.Sub(lastIssued)).Format(time.DateOnly)
		}
	}
}

var marker = regexp.MustCompile(`rk[0-9a-f]{8}`)

func realSites(dir string) []site {
	at := func(name string, floor int) site {
		return site{name, floor, nil, func(ctx context.Context, strategy probe.Strategy) (simsite.Report, error) {
			return crawlReal(ctx, filepath.Join(dir, strings.ToLower(name)), strategy)
		}}
	}
	return []site{at("Omega", 200), at("MediaWiki", 4), at("Datasette", 100)}
}

// crawlReal measures against the markers in base.truth, which the records' URLs hold.
func crawlReal(ctx context.Context, base string, strategy probe.Strategy) (simsite.Report, error) {
	var report simsite.Report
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
