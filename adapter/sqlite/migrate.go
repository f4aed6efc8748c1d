package sqlite

import (
	_ "embed"
	"fmt"
)

// applicationID marks a SQLite file as a store. It spells "hweb".
const applicationID = 0x68776562

//go:embed migrations/1.sql
var version1 string

//go:embed migrations/2.sql
var version2 string

//go:embed migrations/3.sql
var version3 string

// migrations are the steps from each format to the next, so their number is the latest format. A step
// that has been released never changes.
func migrations() []string { return []string{version1, version2, version3} }

// migrate brings a store from a version to the last of steps, wholly or not at all.
func migrate(w *writer, version int, steps []string) error {
	if version == len(steps) {
		return nil
	}
	return w.transact(func(tx *tx) {
		for _, step := range steps[version:] {
			tx.exec(step)
		}
		tx.exec(fmt.Sprintf(`PRAGMA application_id = %d; PRAGMA user_version = %d`, applicationID, len(steps)))
	})
}
