package probe

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// pageSize gets the most records a request: by the form's own control, and by the parameter of the
// link to a larger page, which later queries then send at once.
type pageSize struct {
	choice      formmodel.Query // the form's controls at their largest
	name, value string          // the link's parameter
	failures    int             // larger pages that brought no more
	errors      int             // first pages in a row that failed
	lastURL     string          // of the latest first page
}

func largestChoice(form *formmodel.Form) formmodel.Query {
	choice := formmodel.Query{}
	for _, field := range form.Fields {
		if field.Role != formmodel.RolePageSize || field.Type == "hidden" {
			continue
		}
		most := 0
		offers := field.Options
		if len(offers) == 0 {
			offers = []formmodel.Option{{Value: field.Max}}
		}
		for _, offer := range offers {
			if n := max(leadingNumber(offer.Value), leadingNumber(offer.Label)); n > most {
				most, choice[field.Name] = n, []string{offer.Value}
			}
		}
	}
	return choice
}

func leadingNumber(text string) int {
	first, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	n, _ := strconv.Atoi(first)
	return n
}

// worthTrying reports whether a first page should be asked for again, larger.
func (z *pageSize) worthTrying(a Answer) bool {
	return a.Larger != nil && z.failures < 2 && len(a.Records) > 0 && (a.Next != nil || a.Total > len(a.Records))
}

// learn finds the parameter by which larger asks for more than the records that a page had shown.
func (z *pageSize) learn(larger formmodel.Request, shown int) {
	if larger.Method != http.MethodGet {
		return
	}
	was, now := parameters(z.lastURL), parameters(larger.URL)
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if n, _ := strconv.Atoi(now.Get(name)); n > shown && now.Get(name) != was.Get(name) {
			changed = append(changed, name)
		}
	}
	if len(changed) == 1 {
		z.name, z.value = changed[0], now.Get(changed[0])
	}
}

func parameters(address string) url.Values {
	_, query, _ := strings.Cut(address, "?")
	values, _ := url.ParseQuery(query) // what does parse is enough
	return values
}

// observe drops the parameter if the form's own address seems not to take it.
func (z *pageSize) observe(request formmodel.Request, failed bool) {
	z.lastURL = request.URL
	if z.errors++; !failed {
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
	prefix := url.QueryEscape(z.name) + "="
	path, query, _ := strings.Cut(request.URL, "?")
	pairs := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		return pair == "" || strings.HasPrefix(pair, prefix)
	})
	request.URL = path + "?" + strings.Join(append(pairs, prefix+url.QueryEscape(z.value)), "&")
	return request
}
