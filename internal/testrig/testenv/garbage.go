package testenv

import (
	"flag"
	"os"
	"runtime/debug"
)

// CollectLessOften is for the TestMain of a package whose tests crawl a lot. They keep little and make
// much garbage, so at Go's default pace the collector runs every few megabytes. Benchmarks keep that
// pace, because it is what users get, and so does a run that sets GOGC.
func CollectLessOften() {
	flag.Parse()
	if os.Getenv("GOGC") == "" && flag.Lookup("test.bench").Value.String() == "" {
		debug.SetGCPercent(400)
	}
}
