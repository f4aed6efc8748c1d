//go:build unix

package main

import (
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func TestCompare(t *testing.T) {
	b := bench{programs: t.TempDir()}
	if err := b.build([]string{"locate"}); err != nil {
		t.Fatal(err)
	}
	for _, kind := range []string{"shop", "prose", "attributes", "tokens", "real"} {
		t.Run(kind, func(t *testing.T) {
			if kind == "real" {
				b.corpora = testenv.Shared(t, "corpora")
			}
			for _, name := range []string{"colly", "locate"} {
				c, err := b.measure(trial{kind, 30}, name)
				if err != nil {
					t.Fatalf("%s: %v", name, err)
				}
				if size := c.bytes / c.pages; c.cpu <= 0 || c.peakBytes < 1e6 || size < 29_000 || kind != "real" && size > 31_000 {
					t.Errorf("%s: measured %+v", name, c)
				}
			}
		})
	}
	t.Run("a crawler that does nothing", func(t *testing.T) {
		pages, size, err := b.serve(trial{"shop", 30}, func(string) error { return nil })
		if pages != 0 || size != 0 || err != nil {
			t.Errorf("served %d pages, %d bytes, %v", pages, size, err)
		}
	})
}

func TestBadTrial(t *testing.T) {
	for _, text := range []string{"shop", "shop:0", "shop:many"} {
		if _, err := parseTrial(text); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("%s: got error %v", text, err)
		}
	}
}
