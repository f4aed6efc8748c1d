package sqlrow

// This file hands the rows that wait in a store to the caller's handler, a batch at a time.

import "errors"

// DeliveryBatch is the most acknowledgements that share a commit, and so the most that a kill loses.
const DeliveryBatch = 100

// Deliver passes waiting rows to handle until that fails or none is left. waiting returns the oldest
// [DeliveryBatch] of them, and acknowledge gets those that handle took, even if it refused the next.
func Deliver[T any](waiting func() ([]Numbered[T], error), handle func(*T) error, acknowledge func([]Numbered[T]) error) error {
	for {
		batch, err := waiting()
		taken := 0
		for err == nil && taken < len(batch) {
			if err = handle(&batch[taken].Value); err == nil {
				taken++
			}
		}
		if taken > 0 {
			if failure := acknowledge(batch[:taken]); failure != nil {
				return errors.Join(err, failure)
			}
		}
		if err != nil || taken < DeliveryBatch {
			return err
		}
	}
}
