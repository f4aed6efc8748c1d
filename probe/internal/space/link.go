package space

import "strings"

// Link is a variant of the search that no field chooses: a tab above the answer, "include expired",
// or the further editions behind one hit.
type Link struct {
	// Kind is the same for links that change the same thing, such as "tab".
	Kind string
	// Target is what the link changes, such as "?tab=archive". For a link in a record it is the whole address.
	Target string
}

// linkPrefix keeps a link's entry in a query apart from the fields.
const linkPrefix = "link:"

// Name is the entry under which the link stands in a query.
func (l Link) Name() string { return linkPrefix + l.Kind }

// StandsAlone reports whether the link shows the same records whichever query led to it, as one in a record does.
func (l Link) StandsAlone() bool {
	return strings.Contains(l.Target, "://") && l.Target[0] != '?' && l.Target[0] != '/'
}

func (l Link) holds(b Bound) bool {
	other, ok := b.(Link)
	return ok && other == l
}

func (l Link) write(q Query) { q[l.Name()] = []string{l.Target} }

func linkOf(name string, values []string) (Link, bool) {
	kind, ok := strings.CutPrefix(name, linkPrefix)
	if !ok || len(values) != 1 {
		return Link{}, false
	}
	return Link{Kind: kind, Target: values[0]}, true
}

// SplitLinks parts a query into the fields to fill and the links to follow after that.
func SplitLinks(q Query) (fields Query, links []Link) {
	var r Region // which keeps them in order
	fields = Merged(q)
	for name, values := range q {
		if link, ok := linkOf(name, values); ok {
			r = r.With(link)
			delete(fields, name)
		}
	}
	for _, b := range r.bounds {
		links = append(links, b.(Link))
	}
	return fields, links
}

// StandsAlone reports whether a region is what a link in a record leads to. No field can narrow that.
func (r Region) StandsAlone() bool {
	for _, b := range r.bounds {
		if link, ok := b.(Link); ok && link.StandsAlone() {
			return true
		}
	}
	return false
}
