package simsite

// A site whose fields make no sense says which, so that a test does not fail for a reason that is hard to find.

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

func (s *Site) check() error {
	switch {
	case s.Cap < 0, s.PageSize < 0:
		return errors.New("neither Cap nor PageSize may be negative")
	case len(s.PageSizes) > 0 && slices.Min(s.PageSizes) < 1:
		return fmt.Errorf("PageSizes %v must all be positive", s.PageSizes)
	case s.TooCommon < 0, s.TooCommon > 1:
		return fmt.Errorf("TooCommon is %v, but is a share from 0 to 1", s.TooCommon)
	}
	if err := s.checkConstants(); err != nil {
		return err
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

func (s *Site) checkConstants() error {
	for _, choice := range []struct {
		name        string
		value, last int
	}{
		{"Matching", int(s.Matching), int(Substrings)},
		{"Paging", int(s.Paging), int(Offset)},
		{"Total", int(s.Total), int(NoTotal)},
		{"Layout", int(s.Layout), int(Cards)},
		{"OverCap", int(s.OverCap), int(FailPastCap)},
	} {
		if choice.value < 0 || choice.value > choice.last {
			return fmt.Errorf("%s is %d, which is not among its constants", choice.name, choice.value)
		}
	}
	return nil
}

func (s *Site) checkAPI() error {
	switch {
	case !s.API && s.Paging == Offset:
		return errors.New("paging by Offset needs API")
	case !s.API:
		return nil
	case len(s.Columns) == 0:
		return errors.New("an API needs Columns, to name its records' values")
	case s.InSession, s.Total == RoundedTotal, s.Total == WrongTotal:
		return errors.New("an API has no InSession, RoundedTotal or WrongTotal")
	}
	return nil
}
