package crawl

import (
	"fmt"
	"runtime/debug"
)

// guard turns a panic into an error. The caller's components run on our goroutines, where the
// caller could not recover from one.
func guard(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fatal{fmt.Errorf("panic: %v\n\n%s", p, debug.Stack())}
		}
	}()
	return f()
}
