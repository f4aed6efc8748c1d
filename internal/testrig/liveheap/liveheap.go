// Package liveheap measures memory for benchmarks.
package liveheap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// Peak is the most that any collection found alive while work ran, over what was alive before.
func Peak(work func()) float64 {
	defer debug.SetGCPercent(debug.SetGCPercent(25)) // so that a short peak is seen
	runtime.GC()
	before, peak := live(), uint64(0)
	done := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for {
			peak = max(peak, live())
			select {
			case <-done:
				return
			case <-time.After(2 * time.Millisecond):
			}
		}
	})
	work()
	close(done)
	watcher.Wait()
	return float64(peak) - float64(before)
}

func live() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
