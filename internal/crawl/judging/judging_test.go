package judging_test

import (
	"context"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/judging"
	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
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
