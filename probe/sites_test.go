package probe_test

import (
	"hash/crc32"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// A habit changes how a simulated site behaves.
type habit func(*simsite.Site)

// library is a site of n books behind one keyword box.
func library(n int, seed uint64, habits ...habit) *simsite.Site {
	return having(simsite.Books(n, seed), habits...)
}

func having(site *simsite.Site, habits ...habit) *simsite.Site {
	for _, h := range habits {
		h(site)
	}
	return site
}

func pagesOf(size int, others ...int) habit {
	return func(s *simsite.Site) { s.PageSize, s.PageSizes = size, others }
}
func capAt(n int) habit                 { return func(s *simsite.Site) { s.Cap = n } }
func totals(t simsite.Total) habit      { return func(s *simsite.Site) { s.Total = t } }
func paging(p simsite.Paging) habit     { return func(s *simsite.Site) { s.Paging = p } }
func matching(m simsite.Matching) habit { return func(s *simsite.Site) { s.Matching = m } }
func minLength(n int) habit             { return func(s *simsite.Site) { s.MinLength = n } }
func tooCommon(share float64) habit     { return func(s *simsite.Site) { s.TooCommon = share } }
func ranked(s *simsite.Site)            { s.Ranked = true }
func anyWord(s *simsite.Site)           { s.AnyWord = true }
func listsAll(s *simsite.Site)          { s.MatchAll = true }
func oneBox(s *simsite.Site)            { s.Fields, s.MatchAll = nil, false }

func stopWords(s *simsite.Site) {
	s.StopWords = strings.Fields("a an and are as at be by for from in is it its of on or that the this to was with")
}

// showsBest has a site list its best n matches, with no sign that there are more.
func showsBest(n int) habit {
	return func(s *simsite.Site) {
		s.Cap, s.PageSize, s.Ranked, s.Total, s.Paging = n, n, true, simsite.NoTotal, simsite.NoPaging
	}
}

// translated replaces each word of a site by a made-up one.
func translated(word func(string) string, space string) habit {
	translate := func(text string) string {
		parts := words.Split(text)
		for i := range parts {
			parts[i] = word(parts[i])
		}
		return strings.Join(parts, space)
	}
	return func(s *simsite.Site) {
		s.Name, s.About, s.Columns = translate(s.Name), translate(s.About), nil
		for i, record := range s.Records {
			s.Records[i] = slices.Clone(record)
			for j, value := range record {
				s.Records[i][j] = translate(value)
			}
		}
	}
}

var (
	inGreek = translated(func(word string) string {
		return strings.Map(func(r rune) rune {
			if r < 'a' {
				return r
			}
			return 'α' + (r-'a')%25
		}, word)
	}, " ")
	inHan = translated(func(word string) string {
		sum := crc32.ChecksumIEEE([]byte(word))
		return string([]rune{'一' + rune(sum%3000), '一' + rune(sum/3000%3000)})
	}, "")
)

// variedSites make sites that differ in engine, cap, totals, ranking, paging, size and language.
var variedSites = map[string]func() *simsite.Site{
	"plain":       func() *simsite.Site { return library(600, 1) },
	"large pages": func() *simsite.Site { return library(1500, 2, pagesOf(20, 500)) },
	"stems": func() *simsite.Site {
		return library(800, 3, pagesOf(25), matching(simsite.Stems), stopWords)
	},
	"substrings": func() *simsite.Site {
		return library(500, 4, pagesOf(20), matching(simsite.Substrings), minLength(3))
	},
	"long words":      func() *simsite.Site { return library(700, 5, pagesOf(50), minLength(5)) },
	"rare words":      func() *simsite.Site { return library(900, 6, pagesOf(50), tooCommon(0.05)) },
	"any word":        func() *simsite.Site { return library(800, 7, pagesOf(20), anyWord, ranked, stopWords) },
	"any word capped": func() *simsite.Site { return library(1200, 8, pagesOf(50), anyWord, ranked, capAt(200)) },
	"best 100":        func() *simsite.Site { return library(2000, 9, showsBest(100)) },
	"best 20":         func() *simsite.Site { return library(600, 10, showsBest(20)) },
	"first 50": func() *simsite.Site {
		return library(1000, 11, pagesOf(50), capAt(50), totals(simsite.NoTotal))
	},
	"stated cap": func() *simsite.Site { return library(1200, 12, pagesOf(25), capAt(100), ranked) },
	"capped total": func() *simsite.Site {
		return library(900, 13, pagesOf(50), capAt(200), totals(simsite.CappedTotal))
	},
	"capped list": func() *simsite.Site {
		return library(900, 14, pagesOf(50), capAt(250), listsAll, totals(simsite.NoTotal))
	},
	"wrong totals": func() *simsite.Site { return library(600, 15, pagesOf(25), totals(simsite.WrongTotal)) },
	"wrong list": func() *simsite.Site {
		return library(600, 16, pagesOf(25), totals(simsite.WrongTotal), listsAll)
	},
	"rounded totals": func() *simsite.Site {
		return library(700, 17, pagesOf(20), totals(simsite.RoundedTotal), paging(simsite.Cursor), stopWords)
	},
	"small": func() *simsite.Site { return library(40, 18, stopWords) },
	"greek": func() *simsite.Site { return library(500, 19, pagesOf(20), inGreek) },
	"han":   func() *simsite.Site { return library(600, 20, showsBest(50), inHan) },
	"cars":  func() *simsite.Site { return having(simsite.Cars(900, 21), pagesOf(25), capAt(100)) },
	"cars by word": func() *simsite.Site {
		return having(simsite.Cars(800, 22), pagesOf(25), capAt(100), oneBox)
	},
}
