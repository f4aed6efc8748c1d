package simsite

// The index behind selects, ranges, prefix boxes and sorting.

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// order is the records sorted by one column. The records that a select or a range lets through are
// then neighbours, so that a search reads no more of them than its narrowest field has.
type order struct {
	records [][]string
	column  int
	ids     []int32   // the records in order, those with no value first
	place   []int32   // by record, its index in ids
	numbers []float64 // by record, if the order is numeric
	blanks  int       // how many records have no value
}

// orders are a sort control's orders, by option.
type orders map[string]*order

// span is the records from ids[low] up to ids[high].
type span struct {
	*order
	low, high int
}

func (s span) size() int         { return s.high - s.low }
func (s span) has(id int32) bool { return s.low <= int(s.place[id]) && int(s.place[id]) < s.high }

func textOrder(records [][]string, column int) *order {
	o := &order{records: records, column: column}
	o.sort(func(a, b int32) int { return cmp.Compare(o.text(a), o.text(b)) })
	return o
}

// foldedOrder heeds neither case nor accents. Its texts are the folded ones.
func foldedOrder(records [][]string, column int) *order {
	folded := make([][]string, len(records))
	for id, record := range records {
		folded[id] = []string{fold(record[column])}
	}
	return textOrder(folded, 0)
}

func fold(text string) string { return words.Fold(strings.ToLower(text)) }

func numberOrder(records [][]string, column int, parse func(string) (float64, error)) (*order, error) {
	o := &order{records: records, column: column, numbers: make([]float64, len(records))}
	for id, record := range records {
		if record[column] == "" {
			continue
		}
		var err error
		if o.numbers[id], err = parse(record[column]); err != nil {
			return nil, fmt.Errorf("record %d: %w", id, err)
		}
	}
	o.sort(func(a, b int32) int { return cmp.Compare(o.numbers[a], o.numbers[b]) })
	return o, nil
}

// sortOrders sorts by each column: as numbers if they all are, or else as text.
func sortOrders(records [][]string, columns []string) orders {
	all := orders{}
	for column, name := range columns {
		o, err := numberOrder(records, column, parseNumber)
		if err != nil {
			o = textOrder(records, column)
		}
		all[paramName(name)] = o
	}
	return all
}

func (o *order) sort(compare func(a, b int32) int) {
	o.ids = make([]int32, 0, len(o.records))
	var filled []int32
	for id := range int32(len(o.records)) {
		if o.text(id) == "" {
			o.ids = append(o.ids, id)
		} else {
			filled = append(filled, id)
		}
	}
	slices.SortFunc(filled, func(a, b int32) int { return cmp.Or(compare(a, b), cmp.Compare(a, b)) })
	o.blanks = len(o.ids)
	o.ids = append(o.ids, filled...)
	o.place = make([]int32, len(o.ids))
	for i, id := range o.ids {
		o.place[id] = int32(i)
	}
}

func (o *order) text(id int32) string { return o.records[id][o.column] }

// distinct returns the column's values, in order.
func (o *order) distinct() []string {
	var values []string
	for _, id := range o.ids[o.blanks:] {
		if len(values) == 0 || values[len(values)-1] != o.text(id) {
			values = append(values, o.text(id))
		}
	}
	return values
}

// first returns the index in ids of the first record with a value that satisfies reached.
func (o *order) first(reached func(id int32) bool) int {
	return o.blanks + sort.Search(len(o.ids)-o.blanks, func(i int) bool { return reached(o.ids[o.blanks+i]) })
}

func (o *order) equal(value string) span {
	return span{o, o.first(func(id int32) bool { return o.text(id) >= value }), o.first(func(id int32) bool { return o.text(id) > value })}
}

func (o *order) beginning(prefix string) span {
	return span{o, o.equal(prefix).low, o.equal(prefix + string(unicode.MaxRune)).high}
}

func (o *order) between(least, greatest float64) span {
	low := o.first(func(id int32) bool { return o.numbers[id] >= least })
	return span{o, low, max(low, o.first(func(id int32) bool { return o.numbers[id] > greatest }))}
}

// numberPattern allows a currency sign before a number and a unit after it.
var numberPattern = regexp.MustCompile(`^\p{Sc}?(-?\d[\d,]*(?:\.\d+)?)(?: \pL+)?$`)

func parseNumber(text string) (float64, error) {
	match := numberPattern.FindStringSubmatch(text)
	if match == nil {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	return strconv.ParseFloat(strings.ReplaceAll(match[1], ",", ""), 64)
}

func parseDate(text string) (float64, error) {
	date, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return 0, fmt.Errorf("%q is not a date such as 2019-03-27", text)
	}
	return float64(date.Unix()), nil
}
