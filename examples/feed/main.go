// Feed is a nightly feed from one register, which board.yaml describes. It runs offline, against the
// simulated register in board.go.
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

//go:embed board.yaml
var boardRecipe []byte

// Licence is a line of the feed.
type Licence struct {
	Number     string `record:"licence,required"`
	Name, Town string
	Issued     time.Time
}

func run(ctx context.Context, site http.RoundTripper, out io.Writer) error {
	known, err := recipe.Parse(boardRecipe)
	if err != nil {
		return err
	}
	engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: site, Delay: hiddenweb.NoDelay}) // a real site needs neither
	if err != nil {
		return err
	}
	feed := json.NewEncoder(out)
	var unreadable error
	summary, err := engine.Crawl(ctx, hiddenweb.Job{Recipe: known, AllowPOST: true}, func(_ context.Context, r *hiddenweb.Result) error {
		var licence Licence
		if err := r.Decode(&licence); err != nil {
			unreadable = errors.Join(unreadable, err) // one date of "TBC" must not hold up the other records
			return nil
		}
		return feed.Encode(licence)
	})
	if err != nil {
		return err // such as a recipe that no longer fits, or an expectation that is not met
	}
	return errors.Join(unreadable, summary.Err()) // with the gaps, if any record may be missing
}

func main() {
	if err := run(context.Background(), withTerms{newBoard(600)}, os.Stdout); err != nil {
		log.Fatal(err)
	}
}
