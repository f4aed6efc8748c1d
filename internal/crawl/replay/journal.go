// Package replay is what a store adds to asking a form: a journal, from which a crawl that was cut
// short carries on, and the refresh, which asks again the queries that brought records last time.
package replay

import (
	"context"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// Live is the form on the site, as the journal needs it.
type Live interface {
	// Send gets one page of an answer.
	Send(context.Context, probe.Question) (probe.Answer, error)
	// Keep adds an answer's new records to the next commit, and returns it with their count.
	Keep(context.Context, probe.Question, probe.Answer) (probe.Answer, error)
	// Recall is shown each answer that comes from the store instead.
	Recall(*store.Entry)
	// Write adds an entry to the next commit.
	Write(store.Entry)
	Commit(context.Context) error
}

// Journal writes down all that a form's strategy is told. After a restart the strategy runs again and
// is told the same from the store, at no cost, until it asks something new. So no strategy has to
// save itself.
type Journal struct {
	*keptOutcome

	entries   *entries
	keys      *keys
	selectors *selectorCheck
	pages     *pageReplay

	carried int // how many queries' records stand as missing until an incremental run has ended
}

// NewJournal returns a form's journal. restored says that an earlier visit may have written to it.
// selectors name those by which answers are read, and are empty if there are none.
func NewJournal(site store.DurableSite, form string, live Live, restored bool, selectors string, now func() time.Time) *Journal {
	e := &entries{site: site, form: form, live: live, mayExist: restored}
	j := &Journal{keptOutcome: &keptOutcome{entries: e, now: now}, entries: e, keys: &keys{}, selectors: &selectorCheck{entries: e, stated: selectors}}
	j.pages = &pageReplay{entries: e, keys: j.keys, selectors: j.selectors, live: live, failedNow: map[string]bool{}, bare: map[string]bool{}}
	return j
}

// Misread says that the answers so far were read by selectors that do not fit them.
func (j *Journal) Misread() { j.selectors.noteMisfit() }

// Wrap begins a session, and puts the journal between it and the target. A second session is
// answered from the first where it asks the same.
func (j *Journal) Wrap(ctx context.Context, target probe.Target) (probe.Target, error) {
	if j.keys.sessions > 0 {
		j.entries.mayExist = true
	}
	if !j.entries.mayExist { // the form is new, so it has no records of an earlier release
		j.entries.live.Write(currentMark(j.entries.form))
	}
	j.keys.beginSession()
	j.pages.beginSession()
	live := target
	target.Ask = j.pages.ask
	target.Reload = func(ctx context.Context) (*formmodel.Form, error) { return j.pages.reload(ctx, live) }
	target.Values = func(ctx context.Context, field *formmodel.Field) iter.Seq2[matcher.Value, error] {
		return drawn(ctx, j, "value of "+field.Name, live.Values(ctx, field),
			func(e *store.Entry) **matcher.Value { return &e.Value },
			func(v matcher.Value) string { return v.Text })
	}
	target.Assignments = func(ctx context.Context) iter.Seq2[matcher.Assignment, error] {
		return drawn(ctx, j, "assignment", live.Assignments(ctx),
			func(e *store.Entry) **matcher.Assignment { return &e.Assignment },
			func(a matcher.Assignment) string { return queryText(a.Query) })
	}
	if err := j.selectors.recall(ctx); err != nil {
		return target, err
	}
	const textKey = "text" // the site's words, as the first session had them
	entry, err := j.entries.recall(ctx, textKey)
	if entry != nil {
		target.Text = entry.Text
	} else if err == nil {
		j.entries.write(textKey, store.Entry{Text: target.Text})
	}
	return target, err
}

func queryText(q formmodel.Query) string { return url.Values(q).Encode() }

// drawn yields what was drawn from a source before the restart, since the source may have learned
// meanwhile, and then the rest of it. An entry whose slot is empty marks the source's end.
func drawn[T any](ctx context.Context, j *Journal, what string, source iter.Seq2[T, error],
	slot func(*store.Entry) **T, name func(T) string,
) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		draw := j.keys.next(what)
		var names []string
		key := func() string { return fmt.Sprintf("%s.%d", draw, len(names)) }
		for {
			entry, err := j.entries.recall(ctx, key())
			if err != nil {
				yield(*new(T), err)
				return
			}
			if entry == nil {
				break
			}
			item := *slot(entry)
			if item == nil || !yield(*item, nil) {
				return
			}
			names = append(names, name(*item))
		}
		recalled := len(names)
		for item, err := range source {
			if err != nil {
				yield(item, err)
				return
			}
			if slices.Contains(names[:recalled], name(item)) {
				continue
			}
			var entry store.Entry
			*slot(&entry) = &item
			j.entries.write(key(), entry)
			if names = append(names, name(item)); !yield(item, nil) {
				return
			}
		}
		j.entries.write(key(), store.Entry{})
	}
}
