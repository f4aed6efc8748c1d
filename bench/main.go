//go:build unix

// Bench compares the CPU time and peak memory that hiddenweb and colly need to find a site's forms.
// The site and each crawler are processes of their own. Run it in this directory:
//
//	go run . shop:10000 shop:100000 real:751
//
// Each argument is a kind of site and a number of pages. The kinds are shop, prose, attributes,
// tokens, and real for the saved pages in ../../shared/corpora.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strconv"
	"strings"
)

var defaultTrials = []string{"shop:10000", "shop:100000", "prose:10000", "attributes:10000", "tokens:10000", "real:751", "real:10000"}

func main() {
	var b bench
	flag.StringVar(&b.corpora, "corpora", "../../shared/corpora", "the `directory` of the real pages")
	flag.StringVar(&b.profile, "cpuprofile", "", "write a CPU profile of Engine.Locate's last run to this `file`")
	names := flag.String("crawlers", "locate", "what to compare with colly: any of locate,command,table")
	flag.Parse()
	trials := flag.Args()
	if len(trials) == 0 {
		trials = defaultTrials
	}
	if err := b.run(os.Stdout, strings.Split(*names, ","), trials); err != nil {
		log.Fatal(err)
	}
}

type bench struct {
	corpora, profile string
	programs         string // the directory that they are built in
}

// trial is a site to crawl.
type trial struct {
	kind  string
	pages int
}

func parseTrial(text string) (trial, error) {
	kind, number, _ := strings.Cut(text, ":")
	pages, err := strconv.Atoi(number)
	if err != nil || pages < 1 {
		return trial{}, fmt.Errorf("%q is not a kind of site and a number of pages, such as shop:10000", text)
	}
	return trial{kind, pages}, nil
}

func (b bench) run(out io.Writer, crawlers, trials []string) (err error) {
	if b.programs, err = os.MkdirTemp("", "hiddenweb-bench"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.programs) }()
	if err := b.build(crawlers); err != nil {
		return err
	}
	fmt.Fprintln(out, "| Site | Pages | KB a page | Crawler | CPU µs a page | To colly's | Peak MB | To colly's |")
	fmt.Fprintln(out, "| --- | ---: | ---: | --- | ---: | ---: | ---: | ---: |")
	for _, text := range trials {
		t, err := parseTrial(text)
		if err != nil {
			return err
		}
		if _, err := os.Stat(b.corpora); t.kind == "real" && err != nil {
			log.Printf("%s is skipped: it needs %s, third-party data that is not part of the repository", text, b.corpora)
			continue
		}
		if err := b.compare(out, t, crawlers); err != nil {
			return err
		}
	}
	return nil
}

// compare prints a row for colly, and one for each of the crawlers.
func (b bench) compare(out io.Writer, t trial, crawlers []string) error {
	var peer cost
	for i, name := range append([]string{"colly"}, crawlers...) {
		c, err := b.measure(t, name)
		if err != nil {
			return fmt.Errorf("%s on %s:%d: %w", name, t.kind, t.pages, err)
		}
		if i == 0 {
			peer = c
		}
		fmt.Fprintf(out, "| %s | %d | %d | %s | %.0f | %.2f | %.0f | %.2f |\n", t.kind, c.pages, c.bytes/c.pages/1000, name,
			c.cpuPerPage()*1e6, c.cpuPerPage()/peer.cpuPerPage(), c.peakBytes/1e6, c.peakBytes/peer.peakBytes)
	}
	return nil
}
