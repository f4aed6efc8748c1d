//go:build unix

package sqlite

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

var millionPath = flag.String("million", "", "where to keep the benchmarks' store of a million records; one that is there is used again")

const (
	million     = 1_000_000
	pageRecords = 20
	shopSite    = "shop.example"
)

// shop makes pages of records with random IDs, whose words follow Zipf's law.
type shop struct {
	random *rand.Rand
	zipf   *rand.Zipf
	made   int
}

func newShop() *shop {
	random := rand.New(rand.NewPCG(1, 2))
	return &shop{random: random, zipf: rand.NewZipf(random, 1.1, 4, 50_000)}
}

// word is the word that is nth most common, from 0.
func word(n uint64) string {
	const consonants, vowels = "bdfghklmnprstvz", "aeiou"
	var w []byte
	for n += 75; n > 0; n /= 75 {
		w = append(w, consonants[n%75/5], vowels[n%5])
	}
	return string(w)
}

func (s *shop) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = word(s.zipf.Uint64())
	}
	return strings.Join(words, " ")
}

func (s *shop) page() store.Step {
	query := formmodel.Query{"q": {s.words(1)}}
	answer := store.AnswerOf(probe.Answer{Judgement: response.Judgement{Verdict: response.Results}})
	step := store.Step{Journal: []store.Entry{{Form: "search", Key: strconv.Itoa(s.made), Query: query, Answer: answer}}}
	for range pageRecords {
		s.made++
		record := response.Record{
			ID:  fmt.Sprintf("%016x%08x", s.random.Uint64(), s.random.Uint32()),
			URL: fmt.Sprintf("https://%s/item/%d", shopSite, s.made), Title: s.words(4), Text: s.words(20),
			Fields: map[string]string{"Maker": word(s.random.Uint64N(1000)), "Year": strconv.Itoa(1950 + s.random.IntN(75))},
		}
		answer.Records = append(answer.Records, record)
		step.Results = append(step.Results, store.Result{Record: record, Site: shopSite, Form: "search", Query: query})
	}
	return step
}

// stock opens a job at path, and gives fill a function that stores and delivers some of a shop's pages.
// That returns the CPU time that the store took.
func stock(b *testing.B, path string, fill func(add func(pages int) time.Duration)) {
	seed := lead(shopSite)
	db := mustOpen(b, Open, path)
	job := openJob(b, db, store.Spec{Key: "shop", Seeds: []store.Lead{seed}})
	shop := newShop()
	check(b, job.Work(b.Context(), 1, func(ctx context.Context, site store.Site) error {
		fill(func(pages int) time.Duration {
			steps := make([]store.Step, pages)
			for i := range steps {
				steps[i] = shop.page()
			}
			start := cpuTime(b)
			for _, step := range steps {
				check(b, site.Commit(ctx, step))
				check(b, job.Deliver(ctx, func(*store.Result) error { return nil }))
			}
			return cpuTime(b) - start
		})
		model := &formmodel.Form{Page: seed.Link.URL, Action: seed.Link.URL + "search", Method: "GET"}
		report := probe.Report{Records: shop.made, Queries: shop.made / pageRecords}
		return site.Commit(ctx, store.Step{
			Page:  &store.Page{URL: seed.Link.URL, Status: 200},
			Forms: []store.Form{{ID: "search", Site: shopSite, Model: model, Report: report}},
		})
	}))
	check(b, db.Close())
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkPage commits and delivers a page of 20 records, with its journal entry.
func BenchmarkPage(b *testing.B) {
	stock(b, tempPath(b), func(add func(int) time.Duration) {
		b.ReportMetric(float64(add(b.N).Microseconds())/float64(b.N), "cpu-µs/page")
	})
}

// BenchmarkMillion takes minutes. It compares the cost of the 50,000 records before the 100,000th with
// that of those before the millionth, and then searches them all.
func BenchmarkMillion(b *testing.B) {
	path := *millionPath
	if path == "" {
		path = tempPath(b)
	}
	if !file(path).exists() {
		b.Run("insert", func(b *testing.B) {
			const window = 50_000
			stock(b, path, func(add func(int) time.Duration) {
				cost := map[int]float64{}
				for stored := window; stored <= million; stored += window {
					cost[stored] = float64(add(window/pageRecords).Microseconds()) / window
				}
				b.ReportMetric(cost[100_000], "cpu-µs/record@100k")
				b.ReportMetric(cost[million], "cpu-µs/record@1M")
				b.ReportMetric(cost[million]/cost[100_000], "ratio")
			})
		})
	}
	phrase := func(words ...string) store.Phrase { return store.Phrase{Tokens: words} }
	for _, query := range []struct {
		name   string
		all    []store.Phrase
		fields map[string]string
	}{
		{name: "rare word", all: []store.Phrase{phrase(word(20_000))}},
		{name: "usual word", all: []store.Phrase{phrase(word(500))}},
		{name: "commonest word", all: []store.Phrase{phrase(word(0))}},
		{name: "two words", all: []store.Phrase{phrase(word(50)), phrase(word(500))}},
		{name: "phrase", all: []store.Phrase{phrase(word(20), word(50))}},
		{name: "prefix", all: []store.Phrase{{Tokens: []string{word(500)}, Prefix: true}}},
		{name: "usual word and field", all: []store.Phrase{phrase(word(500))}, fields: map[string]string{"year": "1999"}},
	} {
		b.Run(query.name, func(b *testing.B) {
			db := mustOpen(b, OpenReadOnly, path)
			start := cpuTime(b)
			for b.Loop() {
				hits, err := db.Search(b.Context(), store.Search{All: query.all, Filter: store.Filter{Fields: query.fields}, Limit: 10})
				if err != nil || len(hits) != 10 {
					b.Fatalf("%d hits, error %v", len(hits), err)
				}
			}
			b.ReportMetric((cpuTime(b)-start).Seconds()*1000/float64(b.N), "cpu-ms/search")
		})
	}
}
