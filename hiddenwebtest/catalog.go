package hiddenwebtest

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

// catalog is a site's database: its fields with their defaults filled in, and an index for each.
type catalog struct {
	site      *Site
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
		site:      s,
		pageSize:  cmp.Or(s.PageSize, 10),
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
		f, err := c.newField(spec)
		if err != nil {
			return nil, fmt.Errorf("hiddenwebtest: Fields[%d]: %w", i, err)
		}
		for _, name := range f.params() {
			if taken[name] {
				return nil, fmt.Errorf("hiddenwebtest: Fields[%d]: the name %q is taken; give it another Name", i, name)
			}
			taken[name] = true
		}
		c.fields = append(c.fields, f)
	}
	return c, nil
}

func (s *Site) check() error {
	switch {
	case s.Cap < 0, s.PageSize < 0:
		return errors.New("neither Cap nor PageSize may be negative")
	case len(s.PageSizes) > 0 && slices.Min(s.PageSizes) < 1:
		return fmt.Errorf("PageSizes %v must all be positive", s.PageSizes)
	case s.TooCommon < 0, s.TooCommon > 1:
		return fmt.Errorf("TooCommon is %v, but is a share from 0 to 1", s.TooCommon)
	case uint(s.Matching) > uint(Substrings), uint(s.Paging) > uint(Offset), uint(s.Total) > uint(NoTotal), uint(s.Layout) > uint(Cards),
		uint(s.OverCap) > uint(FailPastCap):
		return errors.New("one of Matching, Paging, Total, Layout and OverCap is not among its constants")
	}
	for i, record := range s.Records {
		if len(record) == 0 || strings.TrimSpace(record[0]) == "" {
			return fmt.Errorf("record %d has no title", i)
		}
		if len(s.Columns) > 0 && len(record) != len(s.Columns) {
			return fmt.Errorf("record %d has %d values for %d Columns", i, len(record), len(s.Columns))
		}
	}
	return s.checkAPI()
}

func (c *catalog) newField(spec Field) (f *field, err error) {
	f = &field{Field: spec}
	f.Label = cmp.Or(f.Label, f.Column, defaultLabels[f.Control])
	if f.Name == "" && f.Control == TextBox && f.Column == "" {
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
	column := slices.Index(c.site.Columns, f.Column)
	if column < 0 && (f.Column != "" || f.Control == Select || f.Control == PrefixBox || f.isRange()) {
		return nil, fmt.Errorf("its Column %q is not one of %q", f.Column, c.site.Columns)
	}
	return f, c.index(f, column)
}

// index gives f what it needs to search a column, or all of them if column is negative.
func (c *catalog) index(f *field, column int) (err error) {
	s := c.site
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
