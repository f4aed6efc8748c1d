package source

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/text/qualifier"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// A search may filter by default, and have no control for it: it lists open cases unless the query says
// "status:all". Such words are taken from the site's text, and each is a variant of the search that is typed
// after whatever else the box holds. The site's answers then show whether it adds records.

const (
	maxQualifiers = 3 // names
	maxValues     = 4 // of each
)

// readQualifiers adds a switch for each name in a text that may be a default filter's.
func (r *reader) readQualifiers(text string) {
	if r.Main == nil {
		return
	}
	preset := qualifier.In(r.Main.Preset)
	shown := qualifier.In(r.Main.Preset + " " + r.Main.Help + " " + text)
	for _, q := range shown {
		isOther := func(other qualifier.Qualifier) bool { return other.Name != q.Name }
		isPreset := len(slices.DeleteFunc(slices.Clone(preset), isOther)) > 0
		addQualifiers(r.Space, lifting(slices.DeleteFunc(slices.Clone(shown), isOther), isPreset))
	}
}

// AddOfferedQualifiers adds those that say "all" in an answer's links. Any others there are most likely facets.
func AddOfferedQualifiers(s *space.Space, offers []handoff.Offer) {
	if s.Main == nil {
		return
	}
	for _, offer := range offers {
		for _, q := range qualifier.In(weburl.Parameters(offer.URL).Get(s.Main.Name)) {
			if q.SaysAll() {
				addQualifiers(s, []qualifier.Qualifier{q})
			}
		}
	}
}

// addQualifiers makes a switch of some values of one name, unless that has one already.
func addQualifiers(s *space.Space, values []qualifier.Qualifier) {
	if len(values) == 0 {
		return
	}
	name, added := space.Appended+values[0].Name, 0
	for _, list := range s.Presets {
		if list.Name == name {
			return
		}
		if strings.HasPrefix(list.Name, space.Appended) {
			added++
		}
	}
	if added == maxQualifiers {
		return
	}
	options := []space.Option{{}}
	for _, value := range values {
		options = append(options, space.Option{Label: value.String(), Values: space.One(name, value.String())})
	}
	list := space.NewList(space.Field{Name: name, Label: options[1].Label}, options)
	list.Preset, list.Switch = true, true
	s.Presets = append(s.Presets, list)
}

// lifting picks those of one name's qualifiers that may show hidden records: the one that says "all", or else
// each of several. A name with a single value, as in "author:smith", is only an example of how to narrow.
func lifting(all []qualifier.Qualifier, isPreset bool) []qualifier.Qualifier {
	if at := slices.IndexFunc(all, qualifier.Qualifier.SaysAll); at >= 0 {
		return all[at : at+1]
	}
	if len(all) < 2 && !isPreset {
		return nil
	}
	return all[:min(len(all), maxValues)]
}
