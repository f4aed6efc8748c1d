package packed

import (
	"strconv"
	"testing"
)

func TestEachStringKeepsItsNumber(t *testing.T) {
	var all Strings
	for round := range 2 {
		for want := range int32(3 * blockSize) {
			text := strconv.Itoa(int(want))
			if number, isNew := all.Add(text); number != want || isNew != (round == 0) || all.At(number) != text {
				t.Fatalf("round %d: %q has the number %d, and is new: %t", round, text, number, isNew)
			}
		}
	}
	if _, has := all.Find("oak"); has || all.Len() != 3*blockSize {
		t.Errorf("it has %d strings, and one that was never added: %t", all.Len(), has)
	}
}
