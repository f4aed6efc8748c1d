package paging

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file finds the next page of an answer in JSON, by the usual names of the keys that lead to it.

// JSON is an answer in JSON.
type JSON struct {
	URL, Method  string // of the request that brought it
	Shown, Total int    // how many records it lists, and how many match; Total is 0 if it does not say
	// Find is the value of the first of the keys that the answer has outside its list, at any depth.
	// Keys are in lower case, without "_" or "-".
	Find func(keys ...string) string
}

// jsonStyles are the ways in which a JSON answer leads on. Each returns a reference to the next
// page, or nothing. The first that does is followed.
var jsonStyles = []func(JSON) string{JSON.statedAddress, JSON.cursor, JSON.counter}

// Next is the request for the following page, or nil.
func (j JSON) Next() *formmodel.Request {
	for _, style := range jsonStyles {
		if ref := style(j); ref != "" {
			return onSite(j.URL, ref)
		}
	}
	return nil
}

// statedAddress is the next page's address, if the answer gives it outright.
func (j JSON) statedAddress() string {
	if next := j.Find("nexturl", "next", "next.href", "nextlink", "nextpageurl"); strings.ContainsAny(next, "/?") {
		return next
	}
	return ""
}

// cursor sends back the answer's cursor, in the parameter that usually goes with its key.
func (j JSON) cursor() string {
	name, cursor := "cursor", j.Find("nextcursor", "nextpagetoken", "cursor", "after")
	switch {
	case cursor == "":
		return ""
	case j.Find("nextpagetoken") != "":
		name = "pageToken"
	case weburl.Parameters(j.URL).Has("after") || j.Find("after") != "":
		name = "after"
	}
	return j.with(name, cursor)
}

// counter raises the offset or page number that the request or the answer names, if matches remain.
func (j JSON) counter() string {
	for _, name := range []string{"offset", "start", "skip", "page"} {
		at, err := strconv.Atoi(cmp.Or(weburl.Parameters(j.URL).Get(name), j.Find(name)))
		if err != nil {
			continue
		}
		seen, following := at+j.Shown, at+j.Shown
		if name == "page" {
			seen, following = at*j.Shown, at+1
		}
		if j.Total == 0 || seen < j.Total {
			return j.with(name, strconv.Itoa(following))
		}
		break
	}
	return ""
}

// with is this page's address with one parameter set. A POST has none to set.
func (j JSON) with(name, value string) string {
	if j.Method == http.MethodPost {
		return ""
	}
	parameters := weburl.Parameters(j.URL)
	parameters.Set(name, value)
	return "?" + parameters.Encode()
}
