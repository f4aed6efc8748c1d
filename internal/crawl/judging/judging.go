// Package judging has the caller's judge read a page as the job's recipe says, whichever judge that is.
//
// The recipe travels on the exchange, so a default judge follows it however deeply it is wrapped. What the
// caller's own code has read or added gets its IDs here afterwards, from the recipe's key if it has one.
package judging

import (
	"cmp"
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Judge is the method of a hiddenweb.ResponseJudge.
type Judge = func(context.Context, *response.Exchange) (response.Judgement, error)

// Read has a judge read a page by a recipe, which may be empty. Every record that it returns has an ID,
// and Rows is set.
func Read(ctx context.Context, judge Judge, x *response.Exchange, recipe handoff.Recipe) (response.Judgement, error) {
	private.Of(x).Recipe = &recipe
	judgement, err := judge(ctx, x)
	if err != nil {
		return judgement, err
	}
	judgement.Rows = cmp.Or(judgement.Rows, len(judgement.Records))
	judgement.Records = slices.Clone(judgement.Records) // a caller's judge may return the same ones again
	for i, record := range judgement.Records {
		if record.ID == "" {
			judgement.Records[i].ID = response.Identify(record)
		}
	}
	if len(recipe.Key) > 0 {
		applyKey(&judgement, x, &recipe)
	}
	noteAdded(&judgement, recipe.Listed)
	return judgement, nil
}

// WasFollowed reports whether [Read] reached a default judge, which alone knows what to do with selectors.
func WasFollowed(x *response.Exchange) bool {
	recipe := private.Of(x).Recipe
	return recipe != nil && recipe.IsFollowed
}

// applyKey gives the key's IDs to the records that the default judge has not seen with their key.
func applyKey(judgement *response.Judgement, x *response.Exchange, recipe *handoff.Recipe) {
	memory := memoryOf(x)
	scope := recordid.Scope{Register: memory.Register(), Page: x.URL}
	onPage, formerIDs := map[string]recordid.Row{}, map[string]string{}
	for _, record := range judgement.Records {
		if recipe.Keyed[record.ID] {
			onPage[record.ID] = rowOf(record)
		}
	}
	for i, record := range judgement.Records {
		row := rowOf(record)
		id := scope.Keyed(row, recipe.Key)
		switch holder, isHeld := onPage[id]; {
		case id == "" || recipe.Keyed[record.ID]:
		case recipe.IsFollowed && !recordid.IsDigest(record.ID):
			// A wrapper that puts an ID of its own in the place of the default judge's means it.
		case id != record.ID && memory.Keys.IsKept(record.ID) && memory.Keys.ByCaller.Claim(record.ID, row):
			// It stays under the ID that it was stored with. Two records with one link must not both do so.
		case isHeld && holder.Contradicts(row):
			// They are two records with one key, which the crawl reports.
		case memory.Keys.ByCaller.Claim(id, row):
			judgement.Records[i].ID, formerIDs[id] = id, record.ID
		}
	}
	if len(formerIDs) > 0 {
		dropRepeats(judgement)
		openByNewIDs(private.Of(judgement), formerIDs)
	}
}

// dropRepeats keeps the first of the records that now have one ID. The others still count as rows of the page.
func dropRepeats(judgement *response.Judgement) {
	seen := map[string]bool{}
	judgement.Records = slices.DeleteFunc(judgement.Records, func(r response.Record) bool {
		isRepeat := seen[r.ID]
		seen[r.ID] = true
		return isRepeat
	})
}

// openByNewIDs lets records' own pages be found by the IDs that the key has given them.
func openByNewIDs(notes *handoff.Notes, formerIDs map[string]string) {
	open := notes.Open
	if open == nil {
		return
	}
	notes.Open = func(id string) *formmodel.Request {
		if request := open(id); request != nil {
			return request
		}
		return open(formerIDs[id])
	}
}

// Recall shows x's memory the records of a page that an earlier run has read, so that they keep their IDs.
func Recall(x *response.Exchange, records []response.Record, key []string) {
	x.Memory.Recall(x, records)
	memory := memoryOf(x)
	scope := recordid.Scope{Register: memory.Register(), Page: x.URL}
	for _, record := range records {
		if len(key) > 0 && scope.Keyed(rowOf(record), key) != record.ID {
			memory.Keys.Keep(record.ID)
		}
	}
}

// RecallIDs is [Recall] for records of which a journal has only the IDs, such as those that the last run did not find.
func RecallIDs(memory *response.Memory, ids, key []string) {
	if len(key) == 0 {
		return
	}
	for _, id := range ids {
		private.Of(memory).Keys.Keep(id)
	}
}

// memoryOf is empty for a page that is read outside any form's answers.
func memoryOf(x *response.Exchange) *handoff.Memory {
	if x.Memory == nil {
		return &handoff.Memory{}
	}
	return private.Of(x.Memory)
}

func rowOf(r response.Record) recordid.Row {
	return recordid.Row{ID: r.ID, URL: r.URL, Title: r.Title, Text: r.Text, Fields: r.Fields, Incidental: r.Implied}
}
