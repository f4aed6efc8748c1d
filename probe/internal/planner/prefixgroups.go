package planner

import (
	"context"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// readGroups reads first letters several at a time, where the box takes a filter of RFC 4515 such as
// "(|(name=a*)(name=b*))". The capped answer is the sample that sizes the groups. It returns the
// letters that are left to ask one by one.
func (x *prefixes) readGroups(ctx context.Context, p *planner, whole reading, letters []string) (left []string, t division, err error) {
	const fill = 0.85 // of the cap
	if !strings.HasSuffix(x.before, "=") || x.least > 1 || len(whole.sample) == 0 || x.tried.records == 0 {
		return letters, t, nil
	}
	sampled := func(start string) (n int) {
		for _, record := range whole.sample {
			if strings.HasPrefix(x.value(record), start) {
				n++
			}
		}
		return n
	}
	each := float64(x.tried.matches()) / float64(max(sampled(x.stems[x.tried.query[x.field.Name][0]]), 1)) // records for one in the sample
	for len(letters) > 0 {
		n, expected, filter := 0, 0.0, ""
		for ; n < len(letters) && (n == 0 || expected+each*float64(sampled(letters[n])) < fill*float64(whole.records)); n++ {
			expected, filter = expected+each*float64(sampled(letters[n])), filter+"("+strings.TrimPrefix(x.before, "(")+letters[n]+"*)"
		}
		group := letters[:n]
		letters = letters[n:]
		r, err := p.read(ctx, Trial, query.With(whole.query, x.field.Name, "(|"+filter+")"), toTheEnd)
		if err != nil {
			return nil, t, err
		}
		if r.records == 0 && t.matches == 0 {
			return slices.Concat(left, group, letters), t, nil // the box takes no such filter
		}
		if r.records >= whole.records || r.unfinished || r.rejected() {
			left = append(left, group...)
			continue
		}
		p.mark(r, IsNeeded)
		t.matches += r.records
	}
	return left, t, nil
}
