package probe

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/words"
)

// Adaptive is the default strategy.
type Adaptive struct{}

// Probe asks for the most frequent unused word, until words bring nothing.
func (Adaptive) Probe(ctx context.Context, s *Session) error {
	for _, field := range s.Form().Fields {
		if field.Role != formmodel.RoleKeyword {
			continue
		}
		counts, used := map[string]int{"the": 2}, map[string]bool{}
		for _, word := range words.Split(s.Text()) {
			counts[word] = 1
		}
		for barren := 0; barren < 15; barren++ {
			best := ""
			for word, n := range counts {
				if !used[word] && (n > counts[best] || n == counts[best] && word < best) {
					best = word
				}
			}
			if best == "" {
				break
			}
			used[best] = true
			for page, err := range s.Pages(ctx, with(nil, field.Name, best)) {
				if err != nil {
					return err
				}
				if page.New > 0 {
					barren = 0
				}
				for _, record := range page.Records {
					for _, word := range words.Split(record.Text) {
						counts[word]++
					}
				}
			}
		}
	}
	return nil
}
