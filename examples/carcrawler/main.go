// Carcrawler is a crawler for one domain. It has its own table of labels and values, so it asks
// only forms about cars, and it turns their records into a type of its own.
//
// It runs offline, against a simulated dealer and a simulated library.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

// Car is what this crawler is after.
type Car struct {
	Title, URL string
	Dollars    int
}

func carTable() (*matcher.Table, error) {
	return matcher.New(
		matcher.Attribute{Name: "Make", Aliases: []string{"Manufacturer", "Brand"}, Weight: 0.6},
		matcher.Attribute{Name: "Year", Weight: 0.1},
		matcher.Attribute{Name: "Price", Weight: 0.1},
		// The dealer will not search without one.
		matcher.Attribute{Name: "ZIP code", Aliases: []string{"Postcode"}, Weight: 0.1, Values: []matcher.Value{{Text: "10001"}}},
	)
}

// findCars calls found for each car on the sites.
func findCars(ctx context.Context, crawler hiddenweb.Crawler, sites []string, found func(Car)) (hiddenweb.Summary, error) {
	table, err := carTable()
	if err != nil {
		return hiddenweb.Summary{}, err
	}
	return crawler.Crawl(ctx, hiddenweb.Job{Seeds: sites, Table: table}, func(_ context.Context, r *hiddenweb.Result) error {
		if dollars, err := strconv.Atoi(strings.NewReplacer("$", "", ",", "").Replace(r.Fields["Price"])); err == nil {
			found(Car{Title: r.Title, URL: r.URL, Dollars: dollars})
		}
		return nil
	})
}

func simulatedWeb() hiddenwebtest.Web {
	dealer := hiddenwebtest.Cars(400, 1)
	dealer.Fields = append(dealer.Fields, hiddenwebtest.Field{Control: hiddenwebtest.InertBox, Label: "ZIP code", Required: true})
	library := hiddenwebtest.Books(100, 1)
	library.Fields = []hiddenwebtest.Field{
		{Column: "Author"}, {Control: hiddenwebtest.Select, Column: "Subject"}, {Control: hiddenwebtest.NumberRange, Column: "Year"},
	}
	return hiddenwebtest.Web{"dealer.example": dealer, "library.example": library}
}

func run(ctx context.Context, out io.Writer) error {
	engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: simulatedWeb(), Delay: hiddenweb.NoDelay})
	if err != nil {
		return err
	}
	var cars int
	var cheapest Car
	summary, err := findCars(ctx, engine, []string{"https://dealer.example/", "https://library.example/"}, func(car Car) {
		if cars++; cars == 1 || car.Dollars < cheapest.Dollars {
			cheapest = car
		}
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%d cars from %d form on %d sites\n", cars, summary.SearchForms, summary.Sites)
	fmt.Fprintf(out, "cheapest: %s, $%d, %s\n", cheapest.Title, cheapest.Dollars, cheapest.URL)
	return nil
}

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}
