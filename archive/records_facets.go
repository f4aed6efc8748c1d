package archive

// A visitor narrows a selection by its sites, its jobs, and the values of those fields that sort
// records into groups. No index holds fields, so they are found in the selection's first records.

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

const (
	surveyedRecords = 5000 // few enough to read for every page
	surveyedFields  = 100
	shownFacets     = 8 // of fields, at once
	shownChoices    = 50
	recordsPerValue = 3 // on average; with fewer, a field names records rather than groups them
)

// facet is one way to narrow a selection.
type facet struct {
	ID      int // tells its menu from the others on the page
	Name    string
	Choices some[choice]
}

type choice struct {
	Label, Address string
	Count          int // of the records that it leaves; 0 if that is not known
}

func (rp recordPages) offerChoices(ctx context.Context, t *recordTable, search store.Search, jobs []store.JobInfo) error {
	found, err := rp.survey(ctx, search)
	if err != nil {
		return err
	}
	if !found.whole {
		sites, err := readSites(ctx, rp.reader, jobs)
		if err != nil {
			return err
		}
		for _, site := range sites {
			if site.Records > 0 {
				found.sites[site.Name] = site.Records
			}
		}
	}
	offer := func(name, parameter string, counts map[string]int) {
		t.Facets = append(t.Facets, facet{len(t.Facets), short(name), first(shownChoices, commonestFirst(counts), func(value string) choice {
			c := choice{Label: short(value), Address: t.With(parameter, value)}
			if found.whole {
				c.Count = counts[value]
			}
			return c
		})})
	}
	if t.Site != "" {
		t.Chosen = append(t.Chosen, choice{Label: "Site: " + short(t.Site), Address: t.With("site", "")})
	} else if len(found.sites) > 1 {
		offer("Site", "site", found.sites)
	}
	if err := rp.offerJobs(ctx, t, jobs, search.Filter.Job); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(t.fields)) {
		t.Chosen = append(t.Chosen, choice{Label: short(name) + ": " + short(t.fields[name]), Address: t.With(fieldParameter+name, "")})
	}
	atOnce := len(t.Facets) + shownFacets
	for _, name := range found.groupingFields() {
		offer(name, fieldParameter+name, found.fields[name].counts)
	}
	if len(t.Facets) > atOnce {
		t.Facets, t.MoreFacets = t.Facets[:atOnce], t.Facets[atOnce:]
	}
	if t.FieldsLeft = found.fieldsLeft; !found.whole {
		t.Surveyed = surveyedRecords
	}
	return nil
}

// offerJobs counts each job's records only if nothing narrows them, since an index then has the answer.
func (rp recordPages) offerJobs(ctx context.Context, t *recordTable, jobs []store.JobInfo, chosen int64) (err error) {
	if t.Job != "" {
		at := slices.IndexFunc(jobs, func(job store.JobInfo) bool { return job.ID == chosen })
		t.Chosen = append(t.Chosen, choice{Label: "Job: " + jobLabel(jobs[at]), Address: t.With("job", "")})
		return nil
	}
	if len(jobs) < 2 {
		return nil
	}
	menu := some[choice]{Total: len(jobs)}
	for _, job := range slices.Backward(jobs[max(len(jobs)-shownChoices, 0):]) {
		digest, _ := store.SplitKey(job.Key)
		c := choice{Label: jobLabel(job) + ", begun " + when(job.Started), Address: t.With("job", digest)}
		if !t.Narrowed() {
			if c.Count, err = rp.reader.Count(ctx, store.Search{Filter: store.Filter{Job: job.ID}}); err != nil {
				return err
			}
		}
		menu.Shown = append(menu.Shown, c)
	}
	t.Facets = append(t.Facets, facet{len(t.Facets), "Job", menu})
	return nil
}

// survey counts the sites and the fields' values of a selection's first records.
type survey struct {
	sites      map[string]int
	fields     map[string]*fieldValues
	whole      bool // there were no more records
	fieldsLeft bool // there were too many to count them all
}

// fieldValues counts the values that a filter takes for equal under the first spelling seen.
type fieldValues struct {
	counts    map[string]int
	spellings map[string]string // by store.FieldKey
}

func (rp recordPages) survey(ctx context.Context, search store.Search) (survey, error) {
	s := survey{sites: map[string]int{}, fields: map[string]*fieldValues{}}
	seen := 0
	for record, err := range rp.reader.Matches(ctx, search) {
		if seen++; err != nil || seen > surveyedRecords {
			return s, err
		}
		s.sites[record.Site]++
		for name, value := range record.Fields {
			if s.fields[name] == nil && len(s.fields) < surveyedFields && len(name) <= shortText {
				s.fields[name] = &fieldValues{counts: map[string]int{}, spellings: map[string]string{}}
			}
			s.fieldsLeft = s.fieldsLeft || s.fields[name] == nil && len(s.fields) == surveyedFields
			if values := s.fields[name]; values != nil && value != "" && len(value) <= shortText {
				values.add(value)
			}
		}
	}
	s.whole = true
	return s, nil
}

func (v *fieldValues) add(value string) {
	if v.counts[value] == 0 {
		key := store.FieldKey(value)
		v.spellings[key] = cmp.Or(v.spellings[key], value)
		value = v.spellings[key]
	}
	v.counts[value]++
}

// groupingFields are those with several values that recur, the most often filled first.
func (s survey) groupingFields() []string {
	filled := map[string]int{}
	for name, values := range s.fields {
		records := 0
		for _, count := range values.counts {
			records += count
		}
		if distinct := len(values.counts); distinct > 1 && records >= recordsPerValue*distinct {
			filled[name] = records
		}
	}
	return commonestFirst(filled)
}
