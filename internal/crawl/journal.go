package crawl

import (
	"context"
	"fmt"
	"iter"
	"net/url"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// journal stands before the harvest of a form whose work is kept. It writes down all that the strategy
// is told. After a restart the strategy runs again and is told the same from the store, at no cost,
// until it asks something new. So no strategy has to save itself.
type journal struct {
	*harvest
	times    map[string]int    // how often each thing has been asked in this session
	replayed map[string]*trail // queries whose latest page came from the store
}

// trail is how a query began, for paging that cannot be taken up in the middle.
type trail struct {
	first    formmodel.Request
	enlarged bool
	larger   *formmodel.Request // that its latest page offered
}

func newJournal(h *harvest) *journal {
	return &journal{harvest: h, times: map[string]int{}, replayed: map[string]*trail{}}
}

func queryText(q formmodel.Query) string { return url.Values(q).Encode() }

// key names the next time that something is asked.
func (j *journal) key(what string) string {
	j.times[what]++
	return fmt.Sprintf("%s #%d", what, j.times[what])
}

func (j *journal) recall(ctx context.Context, key string) (*store.Entry, error) {
	if !j.restored {
		return nil, nil
	}
	return j.durable.Recall(ctx, j.form.ID, key)
}

// write adds an entry to the next commit, which holds all that has come of it too.
func (j *journal) write(key string, entry store.Entry) {
	entry.Form, entry.Key = j.form.ID, key
	j.step.Journal = append(j.step.Journal, entry)
}

// siteText is the text that the form's first session began with.
func (j *journal) siteText(ctx context.Context) (string, error) {
	const key = "text"
	entry, err := j.recall(ctx, key)
	if err != nil {
		return "", err
	}
	if entry == nil {
		entry = &store.Entry{Text: string(j.text)}
		j.write(key, *entry)
	}
	return entry.Text, nil
}

func (j *journal) Ask(ctx context.Context, q probe.Question) (probe.Answer, error) {
	query := queryText(q.Query)
	key := j.key(fmt.Sprintf("page %d of %s", q.Page, query))
	entry, err := j.recall(ctx, key)
	if err != nil {
		return probe.Answer{}, err
	}
	t := j.replayed[query]
	enlarges := t != nil && t.larger != nil && q.Page == 1 && q.Request.URL == t.larger.URL && q.Request.Method == t.larger.Method
	if t == nil || q.Page == 1 && !enlarges {
		t = &trail{first: q.Request}
	}
	t.enlarged = t.enlarged || enlarges
	if entry != nil && entry.Answer != nil {
		t.larger, j.replayed[query] = entry.Answer.Larger, t
		if entry.Answer.Next == nil && t.larger == nil {
			delete(j.replayed, query)
		}
		return *entry.Answer, nil
	}
	send := j.send
	if _, resumed := j.replayed[query]; resumed && (q.Page > 1 || enlarges) {
		send = func(ctx context.Context, q probe.Question) (probe.Answer, error) { return j.takeUp(ctx, q, t) }
	}
	delete(j.replayed, query)
	answer, err := j.receive(ctx, q, send)
	if err != nil {
		return answer, err
	}
	j.write(key, store.Entry{Query: q.Query, Page: q.Page, Answer: j.withoutTokens(answer)})
	return answer, j.commit(ctx)
}

// takeUp asks for a page of a query that was begun before a restart. If its request was bound to a
// token or to the old session, the query is read again from its first page.
func (j *journal) takeUp(ctx context.Context, q probe.Question, t *trail) (probe.Answer, error) {
	if q.Request.URL != "" {
		if answer, err := j.send(ctx, q); err != nil || answer.Verdict == response.Results || answer.Forbidden {
			return answer, err
		}
	}
	again := probe.Question{Query: q.Query, Page: 1, Request: t.first}
	answer, err := j.send(ctx, again)
	if err == nil && t.enlarged && answer.Larger != nil {
		again.Request = *answer.Larger
		answer, err = j.send(ctx, again)
	}
	for err == nil && again.Page < q.Page && answer.Next != nil {
		again.Page, again.Request = again.Page+1, *answer.Next
		answer, err = j.send(ctx, again)
	}
	return answer, err
}

// Reload makes no request that it has made before: the form was fetched afresh at the restart.
func (j *journal) Reload(ctx context.Context) (*formmodel.Form, error) {
	key := j.key("reload")
	if entry, err := j.recall(ctx, key); err != nil || entry != nil && !j.sentAny {
		return j.form.Model, err
	}
	j.write(key, store.Entry{})
	return j.harvest.Reload(ctx)
}

func (j *journal) Values(ctx context.Context, field *formmodel.Field) iter.Seq2[matcher.Value, error] {
	return drawn(ctx, j, "value of "+field.Name, j.harvest.Values(ctx, field),
		func(e *store.Entry) **matcher.Value { return &e.Value },
		func(v matcher.Value) string { return v.Text })
}

func (j *journal) Assignments(ctx context.Context) iter.Seq2[matcher.Assignment, error] {
	return drawn(ctx, j, "assignment", j.harvest.Assignments(ctx),
		func(e *store.Entry) **matcher.Assignment { return &e.Assignment },
		func(a matcher.Assignment) string { return queryText(a.Query) })
}

// drawn yields what was drawn from a source before the restart, since the source may have learned
// meanwhile, and then the rest of it. An entry whose slot is empty marks the source's end.
func drawn[T any](ctx context.Context, j *journal, what string, source iter.Seq2[T, error],
	slot func(*store.Entry) **T, name func(T) string,
) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		draw := j.key(what)
		var names []string
		key := func() string { return fmt.Sprintf("%s.%d", draw, len(names)) }
		for {
			entry, err := j.recall(ctx, key())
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
			j.write(key(), entry)
			if names = append(names, name(item)); !yield(item, nil) {
				return
			}
		}
		j.write(key(), store.Entry{})
	}
}
