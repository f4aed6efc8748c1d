// Rankers prints the share of a generated web's relevant forms that each ranker finds, given the
// requests that the breadth-first ranker needs to find a quarter of them.
//
//	go run ./internal/bench/rankers [-seed 101] [-webs 5]
//
// The default seeds are kept for measuring. Tune on others.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
)

const firstSeed = 101

// contender is a way to look for forms. Without a ranker, it is the engine's default.
type contender struct {
	name   string
	ranker func(frontier.Topic) frontier.Ranker
	adjust func(*hiddenweb.Config, *hiddenweb.Job)
}

var breadthFirst = contender{name: "breadth-first", ranker: func(frontier.Topic) frontier.Ranker { return frontier.BreadthFirst() }}

var contenders = []contender{
	breadthFirst,
	{name: "fish", ranker: frontier.Fish},
	{name: "shark", ranker: frontier.Shark},
	{name: "best-first", ranker: frontier.BestFirst},
	{name: "PageRank", ranker: func(frontier.Topic) frontier.Ranker { return frontier.PageRank() }},
	{name: "distilled", ranker: func(topic frontier.Topic) frontier.Ranker { return frontier.Distilled(topic) }},
	{name: "genetic", ranker: frontier.Genetic},
	{name: "default"},
	{name: "default, no learning", ranker: withoutLearning},
	{name: "default, no link tree", ranker: withoutLinkTree},
	{name: "default, no search engine", adjust: withoutSearchEngine},
	{name: "default, no path ascending", ranker: withoutAscending},
	{name: "default, no sitemaps", adjust: withoutSitemaps},
}

func main() {
	first := flag.Uint64("seed", firstSeed, "the first web's seed")
	count := flag.Uint64("webs", 5, "how many webs")
	only := flag.String("only", "", "run just the rows whose names match this `regexp`")
	flag.Parse()
	if err := run(context.Background(), os.Stdout, *first, *count, *only); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, w io.Writer, first, count uint64, only string) error {
	rows, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	var courses []course
	header(w, "seed", "topic", "relevant forms", "budget", "a plain breadth-first crawler needs")
	for i := range count {
		c, err := newCourse(ctx, first+i)
		if err != nil {
			return err
		}
		plain, err := c.plainCost(ctx)
		if err != nil {
			return err
		}
		courses = append(courses, c)
		row(w, fmt.Sprint(c.seed), c.topic, strconv.Itoa(c.forms), strconv.Itoa(c.budget), plain)
	}

	fmt.Fprintln(w)
	header(w, "ranker", "recall", "by web", "precision", "recall at a half", "at a quarter", "of the budget used")
	for _, who := range contenders {
		if rows.MatchString(who.name) {
			if err := compete(ctx, w, who, courses); err != nil {
				return err
			}
		}
	}
	return nil
}

// compete prints a contender's row. Its shares are of the sums over all the webs.
func compete(ctx context.Context, w io.Writer, who contender, courses []course) error {
	var forms, found, wrong, atHalf, atQuarter, used, budget int
	var byWeb []string
	for _, c := range courses {
		t, err := locate(ctx, c.seed, who, c.budget, c.forms+1)
		if err != nil {
			return err
		}
		forms += c.forms
		found += len(t.finds)
		wrong += t.wrong
		atHalf += t.foundBy(c.budget / 2)
		atQuarter += t.foundBy(c.budget / 4)
		used += t.requests
		budget += c.budget
		byWeb = append(byWeb, percent(len(t.finds), c.forms))
	}
	row(w, who.name, percent(found, forms), strings.Join(byWeb, " "), percent(found, found+wrong),
		percent(atHalf, forms), percent(atQuarter, forms), percent(used, budget))
	return nil
}

func percent(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(whole))
}

func header(w io.Writer, names ...string) {
	row(w, names...)
	fmt.Fprintln(w, strings.Repeat("| --- ", len(names))+"|")
}

func row(w io.Writer, cells ...string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }
