package softmax_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel/internal/softmax"
)

func word(name string) softmax.Feature { return softmax.Feature{Group: "word", Name: name, Value: 1} }

func trainOnPets() *softmax.Model {
	var examples []softmax.Example
	for i := range 20 {
		examples = append(examples,
			softmax.Example{Features: []softmax.Feature{word("purr"), word("fur")}, Class: 0, Source: fmt.Sprint(i)},
			softmax.Example{Features: []softmax.Feature{word("bark"), word("fur")}, Class: 1, Source: fmt.Sprint(i)},
			softmax.Example{Features: []softmax.Feature{word("rex")}, Class: 1, Source: "one kennel"})
	}
	return softmax.Train([]string{"cat", "dog"}, examples)
}

func TestLearnsWhatSeveralSourcesShow(t *testing.T) {
	m := trainOnPets()
	for name, want := range map[string]float64{"purr": 1, "bark": 0, "fur": 0.5, "rex": 0.5, "unseen": 0.5} {
		if got := m.Predict([]softmax.Feature{word(name)})[0]; math.Abs(got-want) > 0.1 {
			t.Errorf("%s: a cat with probability %.2f, want about %.1f", name, got, want)
		}
	}
	if m.Support(word("purr"), 0, 1) <= 0 || m.Support(word("purr"), 1, 0) >= 0 || m.Support(word("unseen"), 0, 1) != 0 {
		t.Error("support does not follow the weights")
	}
}

func TestTableHoldsTheWholeModel(t *testing.T) {
	m, seen := trainOnPets(), []softmax.Feature{word("purr"), word("fur")}
	read, err := softmax.Parse(strings.ReplaceAll(trainOnPets().String(), "\n", "\r\n"))
	if err != nil || read.String() != m.String() || !slices.Equal(read.Predict(seen), m.Predict(seen)) {
		t.Errorf("read %v, error %v; want %v", read, err, m)
	}
}

func TestBadTables(t *testing.T) {
	for table, want := range map[string]string{"": "line 1", "g\tn\tcat\nword\t1": "line 2: 2 columns", "g\tn\tcat\nword\tx\ty": "line 2"} {
		if _, err := softmax.Parse(table); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %s", table, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(trainOnPets().String())
	f.Fuzz(func(t *testing.T, table string) {
		if m, err := softmax.Parse(table); err == nil && math.IsNaN(m.Predict([]softmax.Feature{word("purr")})[0]) {
			t.Error("a probability is not a number")
		}
	})
}
