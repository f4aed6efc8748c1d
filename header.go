package hiddenweb

// A job's header may hold a key, so it is written nowhere. A cluster's workers are given it by their own
// configuration, and the store tells them only which of their values the job has.

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"golang.org/x/net/http/httpguts"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/secret"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// enginesHeaders are those that the engine has to set itself.
var enginesHeaders = []string{"Accept-Encoding", "Connection", "Content-Length", "Content-Type", "Host", "Transfer-Encoding", "User-Agent"}

// checkHeader shows no value in its errors, nor a wrong name, which may be a value in the wrong place.
func checkHeader(header http.Header) error {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		if !httpguts.ValidHeaderFieldName(name) {
			return errors.New("a header's name is empty, or has characters that a name cannot hold")
		}
		if slices.Contains(enginesHeaders, http.CanonicalHeaderKey(name)) {
			return fmt.Errorf("the header %s is set by the crawler, and cannot be given", name)
		}
		for _, value := range header[name] {
			if !httpguts.ValidHeaderFieldValue(value) {
				return fmt.Errorf("the value of %s has characters that a header cannot hold", name)
			}
		}
	}
	if api.Acts(formmodel.Request{}, canonical(header)) {
		return errors.New("a header asks for every request to be taken for another method, which may act on the site")
	}
	return nil
}

// canonical is a copy of a header with its names as net/http spells them.
func canonical(header http.Header) http.Header {
	own := http.Header{}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			own.Add(name, value)
		}
	}
	return own
}

// sendHeader has a plan send a header to the origins of some addresses, and hide its keys wherever a site repeats them.
func sendHeader(plan *crawl.Plan, header http.Header, addresses []string) {
	plan.Header = fetch.OwnHeader{Values: canonical(header)}
	for _, address := range addresses {
		plan.Header.Origins = append(plan.Header.Origins, weburl.Split(address).Origin())
	}
	plan.Secrets = plan.Secrets.With(secret.InHeader(plan.Header.Values, addresses))
}

// headerMark tells a worker of one value of a job's header. By the digest, a worker never sends one
// site's key to another whose header has the same name, nor mixes two accounts' records in one job.
type headerMark struct{ Name, Salt, Digest string }

func markHeader(header http.Header) (marks []headerMark, _ error) {
	for name, values := range canonical(header) {
		for _, value := range values {
			salt := rand.Text()
			digest, err := slowDigest(value, salt)
			if err != nil {
				return nil, err
			}
			marks = append(marks, headerMark{name, salt, digest})
		}
	}
	return marks, nil
}

// markedHeader picks a job's header from a worker's.
func markedHeader(marks []headerMark, offered http.Header) (http.Header, error) {
	header, offered := http.Header{}, canonical(offered)
	for _, mark := range marks {
		at := slices.IndexFunc(offered[mark.Name], func(value string) bool {
			digest, err := slowDigest(value, mark.Salt)
			return err == nil && digest == mark.Digest
		})
		if at < 0 {
			return nil, fmt.Errorf("the job has a header %s, and this worker has none with the same value: "+
				"give it to every worker, in Config.WorkerHeader", mark.Name)
		}
		header.Add(mark.Name, offered[mark.Name][at])
	}
	return header, nil
}
