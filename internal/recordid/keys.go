package recordid

import (
	"hash/maphash"

	"github.com/hiddenweb-go/hiddenweb/internal/packed"
)

// Keys remembers which of a form's records has each ID that a key gives. Its zero value is ready.
type Keys struct {
	// Two readers word one record differently, so rows are only compared with others of the same reader.
	ByDefaultJudge, ByCaller Claims

	earlier packed.Map[bool] // hashes of the IDs that [Keys.Keep] was given
}

// Age forgets the claims, because the records may have been edited since they were made.
func (k *Keys) Age() { k.ByDefaultJudge, k.ByCaller = Claims{}, Claims{} }

// Keep notes the ID that a record was stored under, though its key would give another. That
// happens to the second of two records with one key, and in the stores of releases that did not
// apply a key to what a caller's judge had added.
func (k *Keys) Keep(id string) { k.earlier.Set(maphash.String(seed, id), true) }

// IsKept reports whether a record with this ID is to stay under it.
func (k *Keys) IsKept(id string) bool { return k.earlier.Get(maphash.String(seed, id)) }

// Claims keeps a key that turns out not to be unique from merging two records.
type Claims struct {
	holders packed.Map[uint64] // by a hash of the ID, the facts of the row that has it
}

// Claim reports whether a row may have the ID: no row has it yet, or the one that does says the same.
func (c *Claims) Claim(id string, row Row) bool {
	at, facts := maphash.String(seed, id), row.facts()
	if holder, isTaken := c.holders.Lookup(at); isTaken && holder != facts {
		return false
	}
	c.holders.Set(at, facts)
	return true
}

// These hashes never leave the process, so any seed will do.
var seed = maphash.MakeSeed()
