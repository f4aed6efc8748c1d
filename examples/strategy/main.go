// Strategy shows a custom form-filling strategy, and in main_test.go how to unit-test one. The
// program runs it against a simulated car site that shows at most 100 matches a search.
package main

import (
	"context"
	"fmt"
	"log"
	"maps"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// drillDown gets under a site's cap by its selects. It tries each option of the first, and turns to
// the next select only for answers that have too many matches to be shown.
type drillDown struct {
	limit int // the most matches that the site shows
}

func (d drillDown) Probe(ctx context.Context, s *probe.Session) error {
	var selects []*formmodel.Field
	for _, field := range s.Form().Fields {
		if field.Role == formmodel.RoleFilter && len(field.Options) > 0 {
			selects = append(selects, field)
		}
	}
	return d.ask(ctx, s, formmodel.Query{}, selects)
}

// ask reads a query's answer, unless its first page shows that it has to be split.
func (d drillDown) ask(ctx context.Context, s *probe.Session, query formmodel.Query, selects []*formmodel.Field) error {
	split := false
	for page, err := range s.Pages(ctx, query) {
		if err != nil {
			return err
		}
		if split = page.Total > d.limit && len(selects) > 0; split {
			break
		}
	}
	if !split {
		return nil
	}
	for _, option := range selects[0].Options {
		if option.Any {
			continue
		}
		narrower := maps.Clone(query)
		narrower[selects[0].Name] = []string{option.Value}
		if err := d.ask(ctx, s, narrower, selects[1:]); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	site := hiddenwebtest.Cars(1000, 1)
	site.Cap = 100
	config := hiddenweb.Config{Strategy: drillDown{limit: site.Cap}}
	report, err := hiddenwebtest.Run(context.Background(), site, config, hiddenweb.Job{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report)
}
