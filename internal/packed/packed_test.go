package packed_test

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/packed"
)

func TestAgreesWithAPlainMap(t *testing.T) {
	var got packed.Map[int]
	want, random := map[uint64]int{}, rand.New(rand.NewPCG(1, 2))
	for i := range 1000 {
		key := uint64(random.IntN(16)) << (4 * random.IntN(16)) // keys that recur, and differ in any byte
		value, ok := got.Lookup(key)
		if wantValue, wantOK := want[key]; value != wantValue || ok != wantOK || got.Get(key) != wantValue {
			t.Fatalf("key %x: got %d, %t; want %d, %t", key, value, ok, wantValue, wantOK)
		}
		got.Set(key, i)
		want[key] = i
	}
	if all := maps.Collect(got.All()); got.Len() != len(want) || !maps.Equal(all, want) {
		t.Errorf("got %d keys, %v; want %v", got.Len(), all, want)
	}
}

func TestAListKeepsItsOrderAcrossBlocks(t *testing.T) {
	var list packed.List[int32]
	for i := range int32(3000) {
		if at := list.Append(-i); at != i {
			t.Fatalf("value %d went to place %d", i, at)
		}
	}
	for i := range int32(list.Len()) {
		if *list.At(i) != -i {
			t.Fatalf("place %d holds %d", i, *list.At(i))
		}
	}
}
