package filings

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
)

// Mirror is a user's own copy of a register, made from nothing but the records that are delivered.
type Mirror map[string]Reading

// Reading is what a crawl with details can tell of a filing.
type Reading struct{ Status, Filed, Note string }

// Reading is what a crawl should deliver.
func (f Filing) Reading() Reading { return Reading{f.Status, f.Filed.Format(time.DateOnly), f.Note} }

// ReadingOf is what a crawl has delivered, with the filing's reference.
func ReadingOf(r *hiddenweb.Result) (string, Reading) {
	return r.Fields["Reference"], Reading{r.Fields["Status"], r.Fields["Filed"], r.Fields["Note"]}
}

// Apply takes in a record. It returns an error if that is untrue of the site, or is no news.
func (m Mirror) Apply(r *hiddenweb.Result, site map[string]Filing) error {
	reference, now := ReadingOf(r)
	was, isHad := m[reference]
	filing, exists := site[reference]
	isAddition := r.Change == "" || r.Change == hiddenweb.Added
	switch {
	case r.Change == hiddenweb.Gone && exists:
		return fmt.Errorf("%s is called gone, and the site has it", reference)
	case isAddition == isHad:
		return fmt.Errorf("%s comes as %q, where having it already is %v", reference, r.Change, isHad)
	case r.Change == hiddenweb.Gone:
		delete(m, reference)
		return nil
	case isHad && was == now:
		return fmt.Errorf("%s is called changed, and is still %v", reference, now)
	}
	m[reference] = now
	if now.Status != filing.Status || now.Filed != filing.Reading().Filed {
		return fmt.Errorf("%s comes as %v, and the site has %v", reference, now, filing.Reading())
	}
	return nil
}

// Differences are the references of the filings that the mirror lacks, has otherwise, or should not have.
func (m Mirror) Differences(site map[string]Filing) []string {
	differs := map[string]bool{}
	for reference := range m {
		if _, exists := site[reference]; !exists {
			differs[reference] = true
		}
	}
	for reference, filing := range site {
		if m[reference] != filing.Reading() {
			differs[reference] = true
		}
	}
	return slices.Sorted(maps.Keys(differs))
}
