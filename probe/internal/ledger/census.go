package ledger

import (
	"math"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// Census estimates how many records there are while a search by words goes on. It goes by capture and recapture: the more of a query's records were seen before, the fewer
// are left. Its zero value is ready.
//
// Records differ widely in how many queries they match, so the share of an answer that was seen
// before overstates coverage. Those never seen are most like those seen once. If a query brings back
// a tenth of the records that were seen once, its new records are at most a tenth of the unseen ones;
// how much less is read off the step from those seen twice to those seen once.
type Census struct {
	captures []uint8 // how many queries gave each record, by its number
	found    int
	seen     [3]int // records by captures; only 1 and 2 are kept
	query    catch  // the query being read
	recent   pooled

	atLeast int // the largest total that can be believed
}

// catch is what one query brought.
type catch struct {
	size   int
	before [3]int // census.seen at its start, with all records in place 0
	caught [3]int // its records by earlier captures: none, one, two
}

// pooled sums catches, with older ones fading.
type pooled struct {
	caught   [3]float64
	share    [3]float64 // of the records seen once, and twice, that came back
	pace     float64    // new records of about the last ten queries, or of fewer long ones
	queries  int
	baseline float64 // records found before each catch, weighted by share[1]
}

const (
	minRecaptures = 8 // fewer say nothing
	minQueries    = 3
	minRarity     = 0.4 // the least that an unseen record's chance is taken to be, against one seen once
	rarityDoubt   = 0.6 // and how much less than measured it may be, for the interval's upper end

	minMemory = 100 // records after which older catches have faded, if few were seen once
	paceFade  = 0.9 // at each query
	longQuery = 150 // records that count as one more query for that

	// Floors for the interval's upper end, at which it held the truth on the simulated sites.
	unseenPerSingle = 0.25 // for each record that was seen only once
	unseenPerPace   = 4    // for each new record of late
)

// Estimate is how many records there are. Its zero value means unknown.
type Estimate struct{ Total, Low, High int }

// Found is the number of distinct records.
func (c *Census) Found() int { return c.found }

// TimesSeen is how many queries gave a record.
func (c *Census) TimesSeen(record space.Number) int {
	if int(record) >= len(c.captures) {
		return 0
	}
	return int(c.captures[record])
}

// capture counts a record of the current query, and reports whether it is new.
func (c *Census) capture(record space.Number) bool {
	if c.query.size == 0 {
		c.query.before = [3]int{c.Found(), c.seen[1], c.seen[2]}
	}
	c.query.size++
	for int(record) >= len(c.captures) {
		c.captures = append(c.captures, 0)
	}
	n := c.captures[record]
	if n == 0 {
		c.found++
	}
	if n <= 2 {
		c.query.caught[n]++
		c.seen[n]--
	}
	if n < 2 {
		c.seen[n+1]++
	}
	if n < math.MaxUint8 {
		c.captures[record]++
	}
	return n == 0
}

// endQuery adds the current query's catch to the evidence.
func (c *Census) endQuery() {
	q, e := c.query, &c.recent
	c.query = catch{}
	if q.before[1] == 0 {
		return
	}
	if q.size > 2*q.before[0] { // it dwarfs all before it, so what was known of the rest is void
		*e = pooled{}
		return
	}
	fade := math.Exp(-float64(q.caught[0]+q.caught[1]) / max(minMemory, float64(q.before[1])/2))
	for n := range q.caught {
		e.caught[n] = fade*e.caught[n] + float64(q.caught[n])
		e.share[n] = fade*e.share[n] + float64(q.caught[n])/float64(max(q.before[n], 1))
	}
	e.queries++
	e.pace = math.Pow(paceFade, max(1, float64(q.size)/longQuery))*e.pace + float64(q.caught[0])
	e.baseline = fade*e.baseline + float64(q.before[0])*float64(q.caught[1])/float64(q.before[1])
}

// Estimate is unknown until there have been enough recaptures.
func (c *Census) Estimate() Estimate {
	found := c.Found()
	e := c.recent
	if e.caught[1] < minRecaptures || e.queries < minQueries {
		return Estimate{}
	}
	rarity := 1.0
	if e.caught[2] >= minRecaptures {
		rarity = min(1, max(minRarity, e.share[1]/e.share[2]))
	}
	unseen := func(fresh, rarity float64) float64 {
		return max(0, (e.baseline+fresh/rarity)/e.share[1]-float64(found))
	}
	// Two standard errors of the counts, and the whole range of what rarity may be.
	fresh := e.caught[0]
	spread := math.Exp(2 * math.Sqrt(1/(fresh+1)+1/e.caught[1]))
	low, likely, high := unseen(fresh/spread, 1)/2, unseen(fresh, rarity), unseen(max(fresh, 0.5)*spread, rarityDoubt*rarity)
	// Queries are made of known records' words and lean to those records, so recaptures can flatter.
	// Many records seen only once, or a brisk pace of new ones, show that more may be left.
	high = max(high, unseenPerSingle*float64(c.seen[1]), unseenPerPace*e.pace)
	least := float64(max(c.atLeast-found, 0))
	size := func(unseen float64) int { return found + int(math.Round(unseen)) }
	return Estimate{Total: size(max(likely, least)), Low: size(max(low, least)), High: size(max(high, least+high-likely))}
}
