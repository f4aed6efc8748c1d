package words

import "testing"

func TestFoldAgreesWithNormalizing(t *testing.T) {
	for r := range rune(0x10000) {
		for _, text := range []string{string(r), "É" + string(r) + "й", string(r) + string(r) + "\u0301"} {
			if got, want := Fold(text), foldByNormalizing(text); got != want {
				t.Fatalf("Fold(%+q) = %+q, want %+q", text, got, want)
			}
		}
	}
}

func FuzzFold(f *testing.F) {
	for _, text := range []string{"", "Search", "Größe – İzmir’s", "Поиск ЁЛОК", "ΟΔΌΣ", "搜索 がぎ 검색", "ﬁn…", "bad \xff\xc3"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, want := Fold(text), foldByNormalizing(text); got != want {
			t.Errorf("Fold(%+q) = %+q, want %+q", text, got, want)
		}
	})
}
