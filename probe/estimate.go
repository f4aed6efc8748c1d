package probe

import "math"

// census counts a form's records and estimates how many there are, by capture and recapture.
//
// Records differ widely in how many queries they match, so the share of an answer that was seen
// before overstates coverage. Those never seen are most like those seen once. If a query brings back
// a tenth of the records that were seen once, its new records are at most a tenth of the unseen ones;
// how much less is read off the step from those seen twice to those seen once.
type census struct {
	captures map[uint64]uint8 // how many queries gave each record
	seen     [3]int           // records by captures; only 1 and 2 are kept
	query    haul             // the query being read
	recent   evidence

	atLeast     int  // the largest exact total that any answer stated
	wrongTotals bool // an answer was read to its end, and differed from its total
	whole       int  // the size of the collection, while a strategy knows it
}

// haul is one query's catch.
type haul struct {
	size   int
	before [3]int // census.seen at its start, with all records in place 0
	caught [3]int // its records by earlier captures: none, one, two
}

// evidence sums hauls, with older ones fading.
type evidence struct {
	caught   [3]float64
	share    [3]float64 // of the records seen once, and twice, that came back
	pace     float64    // new records of about the last ten queries, or of fewer long ones
	queries  int
	baseline float64 // records found before each haul, weighted by share[1]
}

const (
	minRecaptures = 8 // fewer say nothing
	minQueries    = 3
	minRarity     = 0.4 // the least that an unseen record's chance is taken to be, against one seen once
)

func (c *census) found() int { return len(c.captures) }

// capture counts a record of the current query, and reports whether it is new.
func (c *census) capture(id uint64) bool {
	if c.query.size == 0 {
		c.query.before = [3]int{c.found(), c.seen[1], c.seen[2]}
	}
	c.query.size++
	n := c.captures[id]
	if n <= 2 {
		c.query.caught[n]++
		c.seen[n]--
	}
	if n < 2 {
		c.seen[n+1]++
	}
	if n < math.MaxUint8 {
		c.captures[id] = n + 1
	}
	return n == 0
}

func (c *census) endQuery() {
	q, e := c.query, &c.recent
	c.query = haul{}
	if q.before[1] == 0 {
		return
	}
	if q.size > 2*q.before[0] { // it dwarfs all before it, so what was known of the rest is void
		*e = evidence{}
		return
	}
	fade := math.Exp(-float64(q.caught[0]+q.caught[1]) / max(100, float64(q.before[1])/2))
	for n := range q.caught {
		e.caught[n] = fade*e.caught[n] + float64(q.caught[n])
		e.share[n] = fade*e.share[n] + float64(q.caught[n])/float64(max(q.before[n], 1))
	}
	e.queries++
	e.pace = math.Pow(0.9, max(1, float64(q.size)/150))*e.pace + float64(q.caught[0])
	e.baseline = fade*e.baseline + float64(q.before[0])*float64(q.caught[1])/float64(q.before[1])
}

func (c *census) estimate() Estimate {
	found := c.found()
	if c.whole >= found && c.whole > 0 {
		return Estimate{Total: c.whole, Low: c.whole, High: c.whole}
	}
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
	low, likely, high := unseen(fresh/spread, 1)/2, unseen(fresh, rarity), unseen(max(fresh, 0.5)*spread, 0.6*rarity)
	// Queries are made of known records' words and lean to those records, so recaptures can flatter.
	// Many records seen only once, or a brisk pace of new ones, show that more may be left.
	high = max(high, float64(c.seen[1])/4, 4*e.pace)
	least := 0.0
	if !c.wrongTotals {
		least = float64(max(c.atLeast-found, 0))
	}
	size := func(unseen float64) int { return found + int(math.Round(unseen)) }
	return Estimate{Total: size(max(likely, least)), Low: size(max(low, least)), High: size(max(high, least+high-likely))}
}

// settle returns the estimate for a session that has nothing more to ask. With too few recaptures to
// go by, it takes what was found for all there is, give or take the records that were seen only once.
func (c *census) settle() Estimate {
	if e := c.estimate(); e.Total > 0 {
		return e
	}
	found := c.found()
	total := found
	if !c.wrongTotals {
		total = max(found, c.atLeast)
	}
	return Estimate{Total: total, Low: total, High: total + c.seen[1]}
}
