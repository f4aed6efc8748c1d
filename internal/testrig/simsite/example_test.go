package simsite_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
)

// The same records behind an API, which has a cap, cursors and a token.
func ExampleSite_Recipe() {
	site := simsite.Register(200, 1)
	site.API, site.MatchAll, site.Tokens = true, true, true
	site.Paging, site.Cap = simsite.Cursor, 100

	report, err := simsite.Run(context.Background(), site, hiddenweb.Config{}, hiddenweb.Job{Recipe: site.Recipe()})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("coverage:", report.Coverage())
	// Output:
	// coverage: 1
}
