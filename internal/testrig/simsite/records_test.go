package simsite

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

var generators = map[string]func(int, uint64) *Site{"Books": Books, "Cars": Cars}

func TestGeneratorsAreSeeded(t *testing.T) {
	for name, generate := range generators {
		records := generate(100, 1).Records
		if !reflect.DeepEqual(records, generate(100, 1).Records) || reflect.DeepEqual(records, generate(100, 2).Records) {
			t.Errorf("%s: the seed alone should decide the records", name)
		}
	}
}

func TestGrammarDefinesEverySymbol(t *testing.T) {
	symbols := regexp.MustCompile(`(?m)^\w+ = .*`).FindAllString(booksText, -1)
	used := regexp.MustCompile(`\{(\w+)\}`).FindAllStringSubmatch(strings.Join(symbols, "\n"), -1)
	for _, s := range readSubjects(booksText, newRandom(1)) {
		for _, symbol := range used {
			if len(s.rules[symbol[1]]) == 0 {
				t.Errorf("%s has no %s", s.name, symbol[0])
			}
		}
	}
}

func TestBooksAreLikeLanguage(t *testing.T) {
	counts, gardenSubjects := map[string]int{}, map[string]bool{}
	for _, book := range Books(2000, 1).Records {
		for _, word := range words.Split(book[0] + " " + book[1] + " " + book[4]) {
			counts[word]++
			if word == "orchard" {
				gardenSubjects[book[3]] = true
			}
		}
	}
	ranked := slices.Sorted(maps.Values(counts))
	slices.Reverse(ranked)
	if len(ranked) < 4000 || ranked[0] != counts["the"] {
		t.Fatalf("%d words, and the commonest is used %d times to the's %d", len(ranked), ranked[0], counts["the"])
	}
	for _, rank := range []int{10, 100} {
		if fall := ranked[rank-1] / ranked[10*rank-1]; fall < 4 || fall > 25 {
			t.Errorf("frequency falls %d times from rank %d to %d, and by Zipf's law 10 times", fall, rank, 10*rank)
		}
	}
	for _, word := range []string{"armies", "dishes", "planted", "baking"} {
		if counts[word] == 0 {
			t.Errorf("no book has %q", word)
		}
	}
	if len(gardenSubjects) != 1 {
		t.Errorf("orchards are found in %v", gardenSubjects)
	}
}

func TestCarPricesAreSkewedAndTied(t *testing.T) {
	var prices []float64
	mean := 0.0
	for _, car := range Cars(6000, 1).Records {
		price, err := parseNumber(car[4])
		if err != nil || price <= 0 {
			t.Fatalf("%v: %v", car, err)
		}
		prices, mean = append(prices, price), mean+price/6000
	}
	slices.Sort(prices)
	median, top := prices[3000], prices[5999]
	if distinct := len(slices.Compact(prices)); mean <= median || top < 4*median || distinct > 2000 {
		t.Errorf("mean %v, median %v, top %v, %d distinct", mean, median, top, distinct)
	}
}

// A page deep in a large answer should cost what one in a small answer does.
func BenchmarkPage(b *testing.B) {
	for name, query := range map[string]string{"Books": "q=the", "Cars": "price_min=1"} {
		for _, n := range []int{2000, 200_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				site := generators[name](n, 1)
				page := func(number int) {
					if _, err := site.Get(b.Context(), fmt.Sprint("search?", query, "&page=", number)); err != nil {
						b.Fatal(err)
					}
				}
				page(1)
				for b.Loop() {
					page(n / 50)
				}
			})
		}
	}
}
