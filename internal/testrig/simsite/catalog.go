package simsite

// A site's first request turns its fields and records into a catalog, which every search then uses.

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

const defaultPageSize = 10

// catalog is a site's database: its fields with their defaults filled in, and an index for each.
type catalog struct {
	fields    []*field
	pageSize  int
	pageSizes []int // every size on offer, in order
	stopWords map[string]bool
	prose     map[int]bool // the columns that hold sentences

	mu     sync.Mutex
	recent map[string][]int32 // the matches of the latest searches, so that paging repeats none
}

// field is a Field that is ready to search.
type field struct {
	Field
	pattern *regexp.Regexp
	words   *wordIndex    // of a text box
	order   *order        // of a select, a range or a prefix box
	sorts   func() orders // of a sort control
	options []option
}

type option struct{ Value, Label string }

var defaultLabels = map[Control]string{TextBox: "Keywords", SortBy: "Sort by", ViewAs: "View as", PerPage: "Results per page"}

var layoutOptions = []option{List: {"list", "List"}, Table: {"table", "Table"}, Cards: {"grid", "Grid"}}

func newCatalog(s *Site) (*catalog, error) {
	if err := s.check(); err != nil {
		return nil, fmt.Errorf("hiddenwebtest: %w", err)
	}
	c := &catalog{
		pageSize:  cmp.Or(s.PageSize, defaultPageSize),
		stopWords: words.Set(strings.ToLower(strings.Join(s.StopWords, " "))),
		prose:     proseColumns(s.Records),
		recent:    map[string][]int32{},
	}
	c.pageSizes = slices.Compact(slices.Sorted(slices.Values(append([]int{c.pageSize}, s.PageSizes...))))

	fields := s.Fields
	if len(fields) == 0 {
		fields = []Field{{}}
	}
	taken := words.Set(strings.Join([]string{pageParam, cursorParam, sizeParam, savedParam, tokenParam}, " "))
	for i, spec := range fields {
		f, err := c.newField(s, spec)
		if err != nil {
			return nil, fmt.Errorf("hiddenwebtest: Fields[%d]: %w", i, err)
		}
		for _, name := range f.params() {
			if taken[name] {
				return nil, fmt.Errorf("hiddenwebtest: Fields[%d]: the name %q is taken; give the field another Column or Label", i, name)
			}
			taken[name] = true
		}
		c.fields = append(c.fields, f)
	}
	return c, nil
}

func (c *catalog) newField(s *Site, spec Field) (f *field, err error) {
	f = &field{Field: spec}
	f.Label = cmp.Or(f.Label, f.Column, defaultLabels[f.Control])
	if isKeywordBox := f.Control == TextBox && f.Column == ""; isKeywordBox && f.Name == "" {
		f.Name = "q"
	}
	if f.Name = cmp.Or(f.Name, paramName(f.Label)); f.Name == "" {
		return nil, errors.New("it needs a Column or a Label")
	}
	if f.Pattern != "" {
		if f.pattern, err = regexp.Compile("^(?:" + f.Pattern + ")$"); err != nil {
			return nil, fmt.Errorf("its Pattern: %w", err)
		}
	}
	column := slices.Index(s.Columns, f.Column)
	if column < 0 && (f.Column != "" || f.needsColumn()) {
		return nil, fmt.Errorf("its Column %q is not one of %q", f.Column, s.Columns)
	}
	return f, c.index(s, f, column)
}

// index gives f what it needs to search a column, or all of them if column is negative.
func (c *catalog) index(s *Site, f *field, column int) (err error) {
	switch f.Control {
	case TextBox:
		f.words = newWordIndex(s.Records, column, s.Matching)
	case PrefixBox:
		f.order = foldedOrder(s.Records, column)
	case Select:
		f.order = textOrder(s.Records, column)
		f.options = []option{{"", "Any"}}
		if f.Required {
			f.options[0].Label = "Please choose"
		}
		for _, value := range f.order.distinct() {
			f.options = append(f.options, option{value, value})
		}
	case NumberRange, DateRange:
		f.order, err = numberOrder(s.Records, column, f.parse)
	case SortBy:
		f.sorts = sync.OnceValue(func() orders { return sortOrders(s.Records, s.Columns) })
		f.options = []option{{"best", "Best match"}}
		for _, name := range s.Columns {
			f.options = append(f.options, option{paramName(name), name})
		}
	case ViewAs:
		f.options = layoutOptions
	case PerPage:
		for _, size := range c.pageSizes {
			f.options = append(f.options, option{strconv.Itoa(size), strconv.Itoa(size)})
		}
	case InertBox:
	default:
		err = fmt.Errorf("there is no Control %d", f.Control)
	}
	return err
}

func proseColumns(records [][]string) map[int]bool {
	const longestLabelled = 80 // bytes
	prose := map[int]bool{}
	for _, record := range records {
		for column, text := range record {
			if len(text) > longestLabelled {
				prose[column] = true
			}
		}
	}
	return prose
}

func paramName(label string) string { return strings.Join(words.Split(label), "_") }

func (f *field) isRange() bool { return f.Control == NumberRange || f.Control == DateRange }

// needsColumn reports whether the field compares the values of one column. A text box may search them
// all, and the other controls search none.
func (f *field) needsColumn() bool {
	return f.Control == Select || f.Control == PrefixBox || f.isRange()
}

// params are the names under which a browser sends the field.
func (f *field) params() []string {
	if f.isRange() {
		return []string{f.Name + "_min", f.Name + "_max"}
	}
	return []string{f.Name}
}

// parse reads a value of a range.
func (f *field) parse(text string) (float64, error) {
	if f.Control == DateRange {
		return parseDate(text)
	}
	return parseNumber(text)
}

// control returns the form's first field of a kind, or nil.
func (c *catalog) control(kind Control) *field {
	for _, f := range c.fields {
		if f.Control == kind {
			return f
		}
	}
	return nil
}
