package data

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// This file finds the number of matches that an answer states, in its body or in a header. An answer may have
// several numbers with such names, so the surest name wins, and then the number nearest to the list.

// Total is the number of matches that an answer states.
type Total struct {
	Matches     int
	IsStated    bool
	Approximate bool // it is called an estimate or a lower bound
	// MayCountPage says that its name, such as "count", is also used for the rows of one page.
	MayCountPage bool
}

// totalKeys are the usual keys of a total, the surest first.
var totalKeys = lang.JSONTotal.Entries()

// ReadTotal finds the total of a list. envelope has the answer's values outside its arrays, by dotted path.
func ReadTotal(envelope map[string]string, header http.Header, list List) Total {
	type candidate struct {
		path    string
		rank    int // of its key
		apart   int // how far it stands from the list
		matches int
	}
	var found []candidate
	for path, value := range envelope {
		matches, err := strconv.Atoi(value)
		if err != nil || matches < len(list.Rows) {
			continue
		}
		keys := strings.Split(path, ".")
		if len(keys) > 1 && keys[len(keys)-1] == "value" { // as in "total": {"value": 7}
			keys = keys[:len(keys)-1]
		}
		if rank := totalRank(keys[len(keys)-1], list.Key()); rank >= 0 && !slices.ContainsFunc(keys, isFacet) {
			found = append(found, candidate{path, rank, distance(keys, list.Path), matches})
		}
	}
	inHeader := totalInHeader(header)
	if len(found) == 0 {
		return inHeader
	}
	best := slices.MinFunc(found, func(a, b candidate) int {
		return cmp.Or(a.rank-b.rank, a.apart-b.apart, strings.Compare(a.path, b.path))
	})
	mayCountPage := best.rank >= slices.Index(totalKeys, "count")
	if mayCountPage && inHeader.IsStated {
		return inHeader
	}
	return Total{Matches: best.matches, IsStated: true, Approximate: isApproximate(envelope, best.path), MayCountPage: mayCountPage}
}

// totalRank is lower the surer a key is to name the total, and negative if it does not. A total may be
// named after its list, as "total_events" is after "eventList".
func totalRank(key, listKey string) int {
	key = PlainKey(key)
	if rank := slices.Index(totalKeys, key); rank >= 0 {
		return rank
	}
	thing := strings.TrimSuffix(strings.Replace(strings.TrimSuffix(key, "count"), "total", "", 1), "s")
	countsIt := strings.Contains(key, "total") || strings.HasSuffix(key, "count")
	if countsIt && len(thing) > 2 && strings.HasPrefix(PlainKey(listKey), thing) {
		return len(totalKeys)
	}
	return -1
}

// distance is the number of steps from one place in an answer to another.
func distance(a, b []string) int {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	return len(a) + len(b)
}

// isApproximate reads the total's own name, and the values beside it.
func isApproximate(envelope map[string]string, path string) bool {
	if lang.JSONEstimate.Within(PlainKey(path)) {
		return true
	}
	parent := path[:strings.LastIndexByte(path, '.')+1]
	for other, value := range envelope {
		name, isBeside := strings.CutPrefix(other, parent)
		if !isBeside || strings.Contains(name, ".") {
			continue
		}
		name, value = PlainKey(name), PlainKey(value)
		saysEstimate := value == "true" && lang.JSONEstimate.Within(name)
		deniesExact := value == "false" && lang.JSONExact.Has(name)
		if saysEstimate || deniesExact || lang.JSONLowerBound.Has(value) {
			return true
		}
	}
	return false
}

// totalInHeader reads a header such as X-Total-Count, or else a Content-Range that counts rows.
func totalInHeader(header http.Header) Total {
	stated, surest := "", len(totalKeys)
	for name, values := range header {
		name = strings.ToLower(name)
		// What comes before "total" is the name of a program, or "x-".
		rank := slices.Index(totalKeys, PlainKey(name[max(strings.Index(name, "total"), 0):]))
		if rank < 0 || strings.Contains(name, "limit") { // X-RateLimit-Total counts requests.
			continue
		}
		if rank < surest && len(values) > 0 {
			stated, surest = values[0], rank
		}
	}
	if span := header.Get("Content-Range"); stated == "" && !strings.HasPrefix(span, "bytes") {
		_, stated, _ = strings.Cut(span, "/")
	}
	matches, err := strconv.Atoi(strings.TrimSpace(stated))
	if err != nil || matches < 0 {
		return Total{}
	}
	return Total{Matches: matches, IsStated: true}
}
