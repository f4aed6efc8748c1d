// Feed is a nightly feed from one register, which board.yaml describes. It runs offline, against the
// simulated register in board.go: the first night prints every licence, and the second only the new ones.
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
	"path/filepath"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

//go:embed board.yaml
var boardRecipe []byte

// Licence is a line of the feed.
type Licence struct {
	Number     string `record:"licence,required"`
	Name, Town string
	Issued     time.Time
	Change     string `json:",omitempty" record:"-"` // new, changed or gone; empty on the first night
}

// run is one night. The file at storePath keeps what the next one compares with.
func run(ctx context.Context, site http.RoundTripper, storePath string, out io.Writer) error {
	known, err := recipe.Parse(boardRecipe)
	if err != nil {
		return err
	}
	store, err := sqlite.Open(storePath)
	if err != nil {
		return err
	}
	defer func() { _ = store.Close() }() // every step is committed already

	engine, err := hiddenweb.New(hiddenweb.Config{Store: store, Fetcher: site, Delay: hiddenweb.NoDelay}) // a real site needs only the store
	if err != nil {
		return err
	}
	feed := json.NewEncoder(out)
	var unreadable error
	job := hiddenweb.Job{Name: "board", Recipe: known, AllowPOST: true, Incremental: true}
	summary, err := engine.Crawl(ctx, job, func(_ context.Context, r *hiddenweb.Result) error {
		licence := Licence{Change: string(r.Change)}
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

// twoNights has the register gain three licences between two runs.
func twoNights(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "feed") // a real feed keeps its store
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for _, board := range []http.RoundTripper{newBoard(600), issueToday(newBoard(600), 3)} {
		if err := run(ctx, withTerms{board}, filepath.Join(dir, "board.db"), os.Stdout); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	if err := twoNights(context.Background()); err != nil {
		log.Fatal(err)
	}
}
