// Package warc records a crawl's exchanges in a WARC 1.1 file, and answers a later crawl from it.
// WARC is the format of web archives. A replay needs no network, so it suits tests.
//
//	recorder, err := warc.Record("site.warc.gz", warc.Config{}) // later: warc.Replay("site.warc.gz")
//	if err != nil {
//		return err
//	}
//	defer recorder.Close()
//	engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: recorder})
//
// An exchange is two records: the request, and then its response. If the request failed, the
// second is a metadata record that says how.
package warc

import (
	"errors"
	"sync"

	"github.com/nlnwa/gowarc/v3"
)

// ErrNotRecorded is wrapped by the error for a request that a recording has no answer to.
var ErrNotRecorded = errors.New("not in the recording")

// Our own fields of a record's header. Together they let a replay fail as its recording did.
const (
	failureField = "Hiddenweb-Failure" // what went wrong with the request, or with the rest of the body
	triesField   = "Hiddenweb-Tries"   // how often in all the engine sends a GET that fails so
)

// zoneField holds the recording's offset from UTC, as zoneLayout writes it, so that a replay in another
// time zone takes the same day for today. A record without it is in UTC.
const zoneField, zoneLayout = "Hiddenweb-Zone", "-07:00"

// setUp is held while a gowarc builder or reader is made, which writes to a global of package uuid.
var setUp sync.Mutex

func newBuilder(kind gowarc.RecordType) gowarc.WarcRecordBuilder {
	setUp.Lock()
	defer setUp.Unlock()
	return gowarc.NewRecordBuilder(kind, gowarc.WithAddMissingDigest(true))
}

func newUnmarshaler() gowarc.Unmarshaler {
	setUp.Lock()
	defer setUp.Unlock()
	return gowarc.NewUnmarshaler(gowarc.WithStrictValidation()) // only that checks digests
}
