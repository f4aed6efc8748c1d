package probe

import (
	"net/http"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// pageSize gets the most records a request: by the form's own control, and by the parameter of the
// link to a larger page, which later queries then send at once.
type pageSize struct {
	choice      formmodel.Query // the form's controls at their largest
	name, value string          // the link's parameter
	failures    int             // larger pages that brought no more
	errors      int             // first pages in a row that failed
	accepted    bool            // a query has been answered with choice
	doubts      int             // refusals that were blamed on choice
	lastURL     string          // of the latest first page
}

// worthTrying reports whether a first page should be asked for again, larger.
func (z *pageSize) worthTrying(a Answer) bool {
	const maxFruitless = 2 // larger pages that brought no more, after which the link is taken to do nothing
	if a.Larger == nil || z.failures >= maxFruitless {
		return false
	}
	hasMorePages := a.Next != nil || a.Total > len(a.Records)
	return len(a.Records) > 0 && hasMorePages
}

// learn keeps the parameter by which larger asks for more than the records that a page had shown.
func (z *pageSize) learn(larger formmodel.Request, shown int) {
	if paging.IsExport(larger) {
		return
	}
	if name, value := paging.SizeParameter(z.lastURL, larger.URL, shown); name != "" && larger.Method == http.MethodGet {
		z.name, z.value = name, value
	}
}

// observe drops the parameter if the form's own address seems not to take it.
func (z *pageSize) observe(request formmodel.Request, failed bool) {
	z.lastURL = request.URL
	z.errors++
	if !failed {
		z.errors = 0
	}
	if z.errors >= maxFailures/2 {
		z.name = ""
	}
}

// apply sets the parameter, unless q does, and leaves the rest of the address byte for byte.
func (z *pageSize) apply(request formmodel.Request, q formmodel.Query) formmodel.Request {
	if _, chosen := q[z.name]; z.name == "" || chosen || request.Method != http.MethodGet {
		return request
	}
	request.URL = weburl.WithParameter(request.URL, z.name, z.value)
	return request
}

// mayBeRefused reports whether an error may be due to a typed size, whose bound the form does not state.
func (z *pageSize) mayBeRefused(form *formmodel.Form, a Answer) bool {
	const maxDoubts = 3
	z.accepted = z.accepted || a.Verdict == response.Results
	if z.accepted || z.doubts >= maxDoubts {
		return false
	}
	if !isUnexplainedError(a) {
		return false
	}
	for name := range z.choice {
		if field := form.Field(name); field != nil && len(field.Options) == 0 && field.Max == "" {
			return true
		}
	}
	return false
}
