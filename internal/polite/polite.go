// Package polite keeps the pace of requests to each host, and has the limits on what a host may ask
// for. The public robots.Pacer is a front for its [Pacer].
package polite

import (
	"strconv"
	"time"
)

// MaxRobotsBytes is how much of a robots.txt file is read. RFC 9309 asks for at least this much.
const MaxRobotsBytes = 500 << 10

// Seconds reads the count of seconds in a Crawl-delay or a Retry-After, up to a year's worth.
// Anything else is 0.
func Seconds(text string) time.Duration {
	const year = 365 * 24 * time.Hour
	if n, err := strconv.ParseFloat(text, 64); err == nil && n > 0 {
		return time.Duration(min(n, year.Seconds()) * float64(time.Second))
	}
	return 0
}
