package main

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// longDuration is a flag that takes days, as in "7d", beside Go's own units.
type longDuration time.Duration

func (d *longDuration) Set(text string) error {
	parsed, err := time.ParseDuration(text)
	if number, isInDays := strings.CutSuffix(text, "d"); isInDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		parsed = time.Duration(days) * 24 * time.Hour //nolint:gosec // 16 bits of days fit
	}
	if err != nil || parsed <= 0 {
		return errors.New("give a time above zero, such as 7d or 36h")
	}
	*d = longDuration(parsed)
	return nil
}

func (d *longDuration) String() string {
	if *d == 0 {
		return ""
	}
	return time.Duration(*d).String()
}

func (*longDuration) Type() string { return "duration" }
