package crawl

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/columns"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/recipes"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/packed"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// maxHeld bounds the results that wait for a column's layout to be settled.
const maxHeld = 1000

// output gives a form's results the columns of the job's recipe, and counts their fields.
type output struct {
	*activeForm
	selectors *selectorChecks

	table  *columns.Table
	usual  columns.Counts // in an incremental run, those of the last run that read many records
	fields recipes.Fields
	held   []store.Result               // each has a value such as 03/04/2024, which later ones may tell how to read
	kept   map[string]map[string]string // by ID, the stored fields of held results whose own pages were not read

	keys      packed.Map[bool] // hashes of those of the records so far, if the recipe has one
	sharedKey string           // one that two of them had
}

// outputKey is the journal's key for a [savedOutput].
const outputKey = "output"

// savedOutput is an output in the journal.
type savedOutput struct {
	Table columns.State
	Usual columns.Counts               `json:",omitzero"`
	Held  []store.Result               `json:",omitempty"`
	Kept  map[string]map[string]string `json:",omitempty"`
	// What fails an expectation must outlast a restart, or the run's changes would then be released.
	SharedKey, LeftOutOn string `json:",omitempty"`
}

// keep has a record take from these fields what its reading lacks.
func (o *output) keep(id string, stored map[string]string) {
	if o.kept == nil {
		o.kept = map[string]map[string]string{}
	}
	o.kept[id] = stored
}

var keySeed = maphash.MakeSeed()

// noteKey finds out if a key is not unique.
func (o *output) noteKey(record response.Record, key []string) {
	var values []string
	for _, name := range key {
		if value := columns.Value(record, name); value != "" {
			values = append(values, value)
		}
	}
	if values == nil {
		return
	}
	text := strings.Join(values, " | ")
	hash := maphash.String(keySeed, text)
	if o.keys.Get(hash) {
		o.sharedKey = text
	}
	o.keys.Set(hash, true)
}

// open begins the form's output, or takes up that of an earlier visit.
func (o *output) open(ctx context.Context) (err error) {
	v := o.visit
	var saved savedOutput
	if o.restored && v.durable != nil && v.run.plan.Recipe != nil {
		entry, err := o.recallState(ctx, outputKey)
		if entry != nil {
			saved, err = readOutput(entry)
		}
		if err != nil {
			return err
		}
	}
	o.held, o.usual = saved.Held, saved.Usual
	o.kept, o.sharedKey, o.selectors.leftOutOn = saved.Kept, saved.SharedKey, saved.LeftOutOn
	o.table, err = columns.New(v.recipe(), saved.Table)
	return err
}

// deliver puts results in the step, but for those that gain by waiting.
func (o *output) deliver(results ...store.Result) {
	key := fit.Key(o.visit.recipe())
	for _, result := range results {
		if o.visit.hasCounted(result.ID) {
			continue
		}
		o.fields.Add(result.Record)
		o.table.Observe(result.Record)
		o.noteKey(result.Record, key)
	}
	o.held = append(o.held, results...)
	o.release(len(o.held) > maxHeld)
}

// release puts the held results that are ready in the step, or all of them.
func (o *output) release(all bool) {
	v := o.visit
	if len(o.held) == 0 {
		return
	}
	o.held = slices.DeleteFunc(o.held, func(result store.Result) bool {
		if !all && !o.table.Ready(result.Record) {
			return false
		}
		table := o.table
		if v.hasCounted(result.ID) {
			// The table counts the values that it types, so a record's second reading goes through a copy.
			// That cannot fail, since openOutput has made a table of the same recipe.
			table, _ = columns.New(v.recipe(), table.State())
		}
		result.Record = table.Apply(result.Record, result.Source.URL)
		table.Fill(result.Record, o.kept[result.ID])
		delete(o.kept, result.ID)
		v.step.Results = append(v.step.Results, result)
		return true
	})
	o.writeState()
}

// writeState keeps with the next commit what a restart must not lose. Only a recipe makes any.
func (o *output) writeState() {
	if o.journal != nil && o.visit.run.plan.Recipe != nil {
		saved := savedOutput{Table: o.table.State(), Usual: o.usual, Held: o.held, Kept: o.kept, SharedKey: o.sharedKey, LeftOutOn: o.selectors.leftOutOn}
		text, _ := json.Marshal(saved) // plain data always encodes
		o.keepState(outputKey, string(text))
	}
}

// inherit is shown each entry of the last run's journal, in an incremental run. That reads too few
// records to learn from them how a column is written, or how full it is.
func (o *output) inherit(entry *store.Entry) (err error) {
	if entry.Key != outputKey || o.usual.Records > 0 {
		return nil
	}
	last, err := readOutput(entry)
	if err != nil {
		return err
	}
	o.usual = last.Usual
	if last.Table.Counts.Records > o.usual.Records {
		o.usual = last.Table.Counts
	}
	last.Table.Counts = o.table.Counts()
	o.table, err = columns.New(o.visit.recipe(), last.Table)
	return err
}

// source names the page of an answer that has just come.
func (o *output) source(q probe.Question, answer probe.Answer) store.Source {
	c := o.visit.client
	return store.Source{URL: c.SafeURL(answer.URL, o.form.Model), Page: q.Page, FetchedAt: c.Fetched().UTC().Truncate(time.Second)}
}

// result shares no map with the crawl, so the handler may keep it or change it.
func (o *output) result(record response.Record, query formmodel.Query, source store.Source) store.Result {
	result := store.Result{Record: record, Site: o.form.Site, Form: o.form.ID, Query: formmodel.Query{}, Source: source}
	result.Fields = make(map[string]string, len(record.Fields))
	maps.Copy(result.Fields, record.Fields)
	result.Links, result.Implied = slices.Clone(record.Links), nil
	if form := o.form.Model; form.Method == http.MethodPost && record.URL == form.Action && record.URL == source.URL {
		result.URL = "" // the site showed its only match in answer to a POST, which no address repeats
	}
	for name, values := range query {
		result.Query[name] = slices.Clone(values)
	}
	return result
}

func readOutput(entry *store.Entry) (saved savedOutput, _ error) {
	if err := json.Unmarshal([]byte(entry.Text), &saved); err != nil {
		return saved, fmt.Errorf("the store's state of the columns is damaged: %w", err)
	}
	return saved, nil
}
