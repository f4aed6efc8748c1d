// Package expert has the scripts that someone who knew a simulated form would write for it. They are
// told its fields, its cap and its limits, and spend nothing on trials or checks, so they are the
// yardstick for the default strategy's cost.
package expert

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// Cut divides a query into narrower ones, or returns nil if it cannot.
type Cut func(*formmodel.Form, formmodel.Query) []formmodel.Query

// Script reads the parts into which the first cut divides a query. It leaves a part after one page if
// its total is over the limit, and divides that by the first cut that can.
func Script(start formmodel.Query, limit int, cuts ...Cut) probe.StrategyFunc {
	return func(ctx context.Context, s *probe.Session) error {
		divide := func(q formmodel.Query) (parts []formmodel.Query) {
			for i := 0; i < len(cuts) && parts == nil; i++ {
				parts = cuts[i](s.Form(), q)
			}
			return parts
		}
		for queue := divide(start); len(queue) > 0; {
			q := queue[0]
			queue = queue[1:]
			for page, err := range s.Pages(ctx, q) {
				if err != nil {
					return err
				}
				if page.Total <= limit {
					continue
				}
				if parts := divide(q); parts != nil {
					queue = append(parts, queue...)
					break
				}
			}
		}
		return nil
	}
}

func with(q formmodel.Query, name, value string) formmodel.Query {
	next := formmodel.Query{}
	maps.Copy(next, q)
	next[name] = []string{value}
	return next
}

func valueOf(q formmodel.Query, name string) string { return strings.Join(q[name], "") }

// Options cuts by a select.
func Options(name string) Cut {
	return func(form *formmodel.Form, q formmodel.Query) (parts []formmodel.Query) {
		for _, option := range form.Field(name).Options {
			if !option.Any && q[name] == nil {
				parts = append(parts, with(q, name, option.Value))
			}
		}
		return parts
	}
}

// Prefixes is a plain walk of the trie of names such as "O'Brien, Mary", from its second level: it asks
// every pair of letters, and lengthens a prefix by every letter, a comma and a hyphen.
func Prefixes(name string) Cut {
	letters := strings.Split("abcdefghijklmnopqrstuvwxyz", "")
	return func(_ *formmodel.Form, q formmodel.Query) (parts []formmodel.Query) {
		stem, endings := valueOf(q, name), letters
		switch {
		case stem == "":
			endings = []string{"o'"}
			for _, first := range letters {
				for _, second := range letters {
					endings = append(endings, first+second)
				}
			}
		case strings.HasSuffix(stem, ","):
			stem += " "
		case !strings.Contains(stem, ","):
			endings = slices.Concat(letters, []string{",", "-"})
		}
		for _, ending := range endings {
			parts = append(parts, with(q, name, stem+ending))
		}
		return parts
	}
}

// Numbers cuts the range name_min to name_max in halves.
func Numbers(name string, least, most int) Cut {
	parse := func(text string) (int, bool) {
		n, err := strconv.Atoi(text)
		return n, err == nil
	}
	return windows(name, least, most, most-least+1, parse, strconv.Itoa)
}

// Dates cuts the range name_min to name_max into windows of at most widest days, and those in halves.
// The records lie in so many days up to the latest.
func Dates(name string, latest time.Time, days, widest int) Cut {
	const day = 24 * 60 * 60
	parse := func(text string) (int, bool) {
		t, err := time.Parse(time.DateOnly, text)
		return int(t.Unix() / day), err == nil
	}
	format := func(n int) string { return time.Unix(int64(n)*day, 0).UTC().Format(time.DateOnly) }
	last := int(latest.Unix() / day)
	return windows(name, last-days+1, last, widest, parse, format)
}

func windows(name string, first, last, widest int, parse func(string) (int, bool), format func(int) string) Cut {
	low, high := name+"_min", name+"_max"
	return func(_ *formmodel.Form, q formmodel.Query) (parts []formmodel.Query) {
		from, narrowed := parse(valueOf(q, low))
		to, _ := parse(valueOf(q, high))
		if !narrowed {
			from, to = first, last
		}
		width := min(widest, (to-from)/2+1)
		for at := from; at <= to && from < to; at += width {
			parts = append(parts, with(with(q, low, format(at)), high, format(min(at+width-1, to))))
		}
		return parts
	}
}
