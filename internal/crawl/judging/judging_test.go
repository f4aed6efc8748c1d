package judging_test

import (
	"context"
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/judging"
	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestARecordThatWasStoredWithoutItsKeyKeepsItsID(t *testing.T) {
	key := []string{"Licence"}
	stored := response.Record{Title: "Ada Oak", Fields: map[string]string{"Licence": "L-1"}}
	judge := func(ctx context.Context, _ *response.Exchange) (response.Judgement, error) {
		return response.Judgement{Verdict: response.Results, Records: []response.Record{stored}}, ctx.Err()
	}
	idWith := func(memory *response.Memory) string {
		got, err := judging.Read(t.Context(), judge, &response.Exchange{URL: "https://a.example/", Memory: memory}, handoff.Recipe{Key: key})
		if err != nil {
			t.Fatal(err)
		}
		return got.Records[0].ID
	}
	earlier := stored
	earlier.ID = response.Identify(stored)
	memory := &response.Memory{}
	judging.Recall(&response.Exchange{URL: "https://a.example/", Memory: memory}, []response.Record{earlier}, key)
	memory.Age()
	if kept, fresh := idWith(memory), idWith(&response.Memory{}); kept != earlier.ID || fresh == earlier.ID {
		t.Errorf("it was stored as %s, and is now %s; a new job calls it %s", earlier.ID, kept, fresh)
	}
}

func TestARecordThatTheLastRunMissedKeepsItsID(t *testing.T) {
	record := response.Record{Title: "Ada Oak", Fields: map[string]string{"Licence": "L-1"}}
	memory := &response.Memory{}
	judging.RecallIDs(memory, []string{response.Identify(record)}, byLicence.Key)
	if got := idsOf(t, memory, "", record); !slices.Equal(got, []string{response.Identify(record)}) {
		t.Errorf("it was stored as %s, and is now %v", response.Identify(record), got)
	}
}

func TestARowsRankIsNoPartOfItsRecord(t *testing.T) {
	ranked := func(rank string) response.Record {
		return response.Record{Title: "Ada Oak", Fields: map[string]string{"column 1": rank, "Licence": "L-1"}}
	}
	memory := &response.Memory{}
	if first, seventh := idsOf(t, memory, "", ranked("1.")), idsOf(t, memory, "", ranked("7.")); !slices.Equal(first, seventh) {
		t.Errorf("one record has the IDs %v and %v", first, seventh)
	}
}

func TestAnAddedRecordThatContradictsAListedOneIsKept(t *testing.T) {
	const listed = `<p>3 results</p><table><tr><th>Holder<th>Licence<tr><td>Ada Oak<td>L-1<tr><td>Ben Elm<td>L-2<tr><td>Cy Ash<td>L-3</table>`
	for holder, want := range map[string]int{"Ada Oak": 3, "Di Yew": 4} {
		added := response.Record{Title: "Featured", Fields: map[string]string{"Licence": "L-1", "Holder": holder}}
		if got := idsOf(t, &response.Memory{}, listed, added); len(got) != want {
			t.Errorf("with licence L-1 added for %s there are %d records, want %d", holder, len(got), want)
		}
	}
}

var byLicence = handoff.Recipe{Key: []string{"Licence"}}

// idsOf are those of a page's records and then of one that a wrapper adds.
func idsOf(t *testing.T, memory *response.Memory, page string, added response.Record) (ids []string) {
	t.Helper()
	wrapper := func(ctx context.Context, x *response.Exchange) (response.Judgement, error) {
		judgement, err := response.Judge{}.Judge(ctx, x)
		judgement.Records = append(judgement.Records, added)
		return judgement, err
	}
	got, err := judging.Read(t.Context(), wrapper, &response.Exchange{URL: "https://a.example/", Body: []byte(page), Memory: memory}, byLicence)
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range got.Records {
		ids = append(ids, record.ID)
	}
	return ids
}

func TestTwoRecordsWithOneKeyAndOneLinkStayApartInARefresh(t *testing.T) {
	key, fields := []string{"Licence"}, map[string]string{"Licence": "L-1"}
	twins := []response.Record{{Title: "Ada Oak", URL: "https://a.example/L-1", Fields: fields}, {Title: "Ben Elm", URL: "https://a.example/L-1", Fields: fields}}
	read := func(x *response.Exchange) (records []response.Record) {
		for _, twin := range twins { // each on a page of its own
			got, err := judging.Read(t.Context(), func(context.Context, *response.Exchange) (response.Judgement, error) {
				return response.Judgement{Verdict: response.Results, Records: []response.Record{twin}}, nil
			}, x, handoff.Recipe{Key: key})
			if err != nil {
				t.Fatal(err)
			}
			records = append(records, got.Records...)
		}
		return records
	}
	stored := read(&response.Exchange{URL: "https://a.example/", Memory: &response.Memory{}})
	refresh := &response.Exchange{URL: "https://a.example/", Memory: &response.Memory{}}
	judging.Recall(refresh, stored, key)
	refresh.Memory.Age()
	if got := read(refresh); got[0].ID == got[1].ID {
		t.Errorf("both have the ID %s", got[0].ID)
	}
}

func TestAddedRecordsAreKnownAmongRowsWithOtherIDs(t *testing.T) {
	wrapper := func(ctx context.Context, x *response.Exchange) (response.Judgement, error) {
		judgement, err := response.Judge{Records: "li"}.Judge(ctx, x)
		rows := judgement.Records
		judgement.Records = nil
		for _, row := range rows {
			row.ID = row.Title
			judgement.Records = append(judgement.Records, row, response.Record{ID: "annex to " + row.Title})
		}
		return judgement, err
	}
	x := &response.Exchange{URL: "https://a.example/", Status: 200, Body: []byte(`<ul><li>Oak<li>Elm</ul>`)}
	got, err := judging.Read(t.Context(), wrapper, x, handoff.Recipe{})
	if added := private.Of(&got).Added; err != nil || !slices.Equal(added, []string{"annex to Oak", "annex to Elm"}) {
		t.Errorf("took %q for added, %v", added, err)
	}
}
