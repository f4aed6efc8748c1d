package crawl

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/columns"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/recipes"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/packed"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// maxHeld bounds the results that wait for a column's layout to be settled.
const maxHeld = 1000

// output gives a form's results the columns of the job's recipe, and counts their fields.
type output struct {
	table  *columns.Table
	usual  columns.Counts // in an incremental run, those of the last run that read many records
	fields recipes.Fields
	held   []store.Result               // each has a value such as 03/04/2024, which later ones may tell how to read
	kept   map[string]map[string]string // by ID, the stored fields of held results whose own pages were not read

	keys      packed.Map[bool] // hashes of those of the records so far, if the recipe has one
	sharedKey string           // one that two of them had
}

// savedOutput is an output in the journal.
type savedOutput struct {
	Table columns.State
	Usual columns.Counts               `json:",omitzero"`
	Held  []store.Result               `json:",omitempty"`
	Kept  map[string]map[string]string `json:",omitempty"`
	// What fails an expectation must outlast a restart, or the run's changes would then be released.
	SharedKey, LeftOutOn string `json:",omitempty"`
}

// openOutput begins the form's output, or takes up that of an earlier visit.
func (h *harvest) openOutput(ctx context.Context) (err error) {
	v := h.visit
	if h.output.table != nil {
		return nil
	}
	var saved savedOutput
	if h.restored && v.durable != nil && v.run.plan.Recipe != nil {
		entry, err := v.durable.Recall(ctx, h.form.ID, outputKey)
		if entry != nil {
			saved, err = readOutput(entry)
		}
		if err != nil {
			return err
		}
	}
	h.output.held, h.output.usual, h.earlier = saved.Held, saved.Usual, h.form.Report.Recipe
	h.output.kept, h.output.sharedKey, h.selectors.leftOutOn = saved.Kept, saved.SharedKey, saved.LeftOutOn
	h.output.table, err = columns.New(v.recipe(), saved.Table)
	v.opened = append(v.opened, h)
	return err
}

// deliver puts results in the step, but for those that gain by waiting.
func (h *harvest) deliver(results ...store.Result) {
	o, key := &h.output, fit.Key(h.visit.recipe())
	for _, result := range results {
		if h.visit.hasCounted(result.ID) {
			continue
		}
		o.fields.Add(result.Record)
		o.table.Observe(result.Record)
		o.noteKey(result.Record, key)
	}
	o.held = append(o.held, results...)
	h.release(len(o.held) > maxHeld)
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

// release puts the held results that are ready in the step, or all of them.
func (h *harvest) release(all bool) {
	v, o := h.visit, &h.output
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
	h.journalOutput()
}

func (h *harvest) journalOutput() {
	if o := &h.output; h.journal != nil && h.visit.run.plan.Recipe != nil {
		saved := savedOutput{Table: o.table.State(), Usual: o.usual, Held: o.held, Kept: o.kept, SharedKey: o.sharedKey, LeftOutOn: h.selectors.leftOutOn}
		text, _ := json.Marshal(saved) // plain data always encodes
		h.Write(store.Entry{Form: h.form.ID, Key: outputKey, Text: string(text)})
	}
}

// inheritOutput is shown each entry of the last run's journal. An incremental run reads too few
// records to learn from them how a column is written, or how full it is.
func (h *harvest) inheritOutput(entry *store.Entry) (err error) {
	o := &h.output
	if entry.Key != outputKey || h.past == nil || o.usual.Records > 0 {
		return nil
	}
	last, err := readOutput(entry)
	if err != nil {
		return err
	}
	if o.usual = last.Usual; last.Table.Counts.Records > o.usual.Records {
		o.usual = last.Table.Counts
	}
	last.Table.Counts = o.table.Counts()
	o.table, err = columns.New(h.visit.recipe(), last.Table)
	return err
}

func readOutput(entry *store.Entry) (saved savedOutput, _ error) {
	if err := json.Unmarshal([]byte(entry.Text), &saved); err != nil {
		return saved, fmt.Errorf("the store's state of the columns is damaged: %w", err)
	}
	return saved, nil
}
