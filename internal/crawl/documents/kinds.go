package documents

// A record links to its owner, its town and its history as well as to its documents, and to ask for every
// link of every record would cost many times the crawl. So links are sorted into kinds, and a kind that
// gives only pages is left after a trial.
//
// No one notion of a kind fits all sites. "/case/7/download" and "/case/7/history" differ in a word, while
// "/owner/smith" and "/owner/jones" are alike; "/go?id=5" may be told from "/go?id=6" only by its text. So each
// link belongs to three kinds, one within the other, and the narrowest that has shown something decides.

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/bits"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// level is how narrow a kind is.
type level int

const (
	byText    level = iota // the same address and text, but for their numbers
	byAddress              // the same address, but for its numbers
	byShape                // the same host, first folder, depth, extension and names of parameters
	levels
)

// trials are how many pages settle a kind of each level. A wider kind takes longer, so that each of the
// narrower ones within it gets its turn.
var trials = [levels]int{byText: 3, byAddress: 8, byShape: 12}

const (
	// failuresPerPage is how many failures say as much as one page does. A link such as "Add to my list"
	// meets a login every time, and must not be asked for ever.
	failuresPerPage = 3
	// firstSample is how many links of a settled kind are passed over before one is asked again. Then it is
	// twice as many, and so on, since the documents may begin only with later records.
	firstSample = 16
	// maxKinds is how many are kept before those are dropped that only one link has had.
	maxKinds = 2000
	// maxShapes is how many of the widest kinds are kept. Links of any further shape count as of one, since
	// each record may have a folder of its own, as in "/john-smith/cv.pdf".
	maxShapes = 100
)

// counts are what has come of a kind's links.
type counts struct {
	Files      int `json:",omitempty"`
	Lost       int `json:",omitempty"`
	Pages      int `json:",omitempty"`
	Failures   int `json:",omitempty"`
	PassedOver int `json:",omitempty"`
	Withheld   int `json:",omitempty"` // of those, only the ones that look like documents
}

func (c counts) links() int {
	return c.Files + c.Lost + c.Pages + c.Failures + c.PassedOver + c.Withheld
}

// kind is a set of links that are taken to lead to the same sort of thing.
type kind struct {
	counts           // with those of the narrower kinds within it
	Level     level  `json:",omitempty"`
	Within    string `json:",omitempty"` // the key of the next wider kind
	Promising bool   `json:",omitempty"` // its links look like documents
	HadFiles  bool   `json:",omitempty"` // in an earlier run

	lastPassed digest // the address that was last passed over
}

func (k *kind) hasFiles() bool { return k.HadFiles || k.Files+k.Lost > 0 }

// leadsToPages reports whether the kind has had its trial, and given no file. Links that look like documents
// are not given up for failing, since the first few may be closed or gone and the rest be there.
func (k *kind) leadsToPages() bool {
	evidence := k.Pages
	if !k.Promising {
		evidence += k.Failures / failuresPerPage
	}
	return !k.hasFiles() && evidence >= trials[k.Level]
}

// kinds are all that a search's links have shown.
type kinds struct {
	ByKey map[string]*kind
	// MayAct counts the links that were withheld for being like controls, and that do not look like documents.
	MayAct int `json:",omitempty"`

	pruneAt int
}

func newKinds() *kinds { return &kinds{ByKey: map[string]*kind{}, pruneAt: maxKinds} }

// of returns a link's narrowest kind, which leads to its others.
func (ks *kinds) of(link response.Link) *kind {
	if len(ks.ByKey) > ks.pruneAt {
		ks.ByKey = ks.recurring()
		ks.pruneAt = len(ks.ByKey) + maxKinds
	}
	promising := looksLikeDocument(link)
	key, within := strconv.FormatBool(promising), ""
	for i, trait := range slices.Backward(traitsOf(link)) {
		key = kindKey(key, trait)
		if ks.ByKey[key] == nil && !ks.hasRoom(level(i)) {
			if level(i) != byShape {
				return ks.ByKey[within]
			}
			key = kindKey(strconv.FormatBool(promising), "any other shape")
		}
		if ks.ByKey[key] == nil {
			ks.ByKey[key] = &kind{Level: level(i), Within: within, Promising: promising}
		}
		within = key
	}
	return ks.ByKey[key]
}

func kindKey(wider, trait string) string { return digestOf(wider + trait).String()[:16] }

// hasRoom reports whether there may be one more kind of a level.
func (ks *kinds) hasRoom(l level) bool {
	if l != byShape {
		return ks.pruneAt < 2*maxKinds // otherwise even the last pruning left maxKinds
	}
	shapes := 0
	for _, k := range ks.ByKey {
		if k.Level == byShape && !k.isForgettable() {
			shapes++
		}
	}
	return shapes < maxShapes
}

func (k *kind) isForgettable() bool {
	if k.Level == byShape { // it has no wider kind, so only an ordinary page can be forgotten
		return !k.Promising && !k.HadFiles && k.counts == counts{Pages: 1}
	}
	return k.links() <= 1
}

// recurring are the kinds without those that a single link has had, as where each record's link has its
// own text. The wider kinds have that link's count too, so nothing is lost.
func (ks *kinds) recurring() map[string]*kind {
	kept := map[string]*kind{}
	for key, k := range ks.ByKey {
		if !k.isForgettable() {
			kept[key] = k
		}
	}
	return kept
}

// traitsOf are what a link has in common with the others of its kind, by level.
func traitsOf(link response.Link) []string {
	parts := weburl.Split(link.URL)
	segments := strings.Split(strings.Trim(parts.Path, "/"), "/")
	shape := fmt.Sprint(parts.Host, " ", len(segments), " ", withoutNumbers(path.Ext(parts.Path)))
	if len(segments) > 1 || parts.Query != "" {
		shape += " " + withoutNumbers(segments[0])
	}
	var address []string
	for _, segment := range segments {
		address = append(address, withoutNumbers(segment))
	}
	for pair := range strings.SplitSeq(parts.Query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		shape, address = shape+" "+withoutNumbers(name), append(address, withoutNumbers(value))
	}
	var text []string
	for word := range strings.FieldsSeq(link.Text) {
		text = append(text, withoutNumbers(word))
	}
	return []string{byText: strings.Join(text, " "), byAddress: strings.Join(address, "/"), byShape: shape}
}

// withoutNumbers takes a word with a digit in it for the name of one record.
func withoutNumbers(word string) string {
	if strings.ContainsFunc(word, unicode.IsDigit) {
		return "#"
	}
	return word
}

// widening lists a kind and those that it is within, narrowest first.
func (ks *kinds) widening(k *kind) (all []*kind) {
	for ; k != nil; k = ks.ByKey[k.Within] {
		all = append(all, k)
	}
	return all
}

// deciding is the narrowest of a kind and those around it that has shown where its links lead, or nil.
func (ks *kinds) deciding(k *kind) *kind {
	for _, k := range ks.widening(k) {
		if k.hasFiles() || k.leadsToPages() {
			return k
		}
	}
	return nil
}

func (ks *kinds) isWorthAsking(link response.Link) bool {
	narrowest := ks.of(link)
	decides := ks.deciding(narrowest)
	if decides == nil || decides.hasFiles() {
		return true
	}
	for _, k := range ks.widening(narrowest) {
		// A narrower kind that keeps coming with new addresses is no mere name, and gets a trial of its own.
		if k.Level < decides.Level && k.PassedOver > 0 && k.lastPassed != digestOf(link.URL) {
			return true
		}
	}
	met := uint(decides.links() + 1) //nolint:gosec // a count is not negative
	return met >= firstSample && bits.OnesCount(met) == 1
}

// leadsToPages reports whether links like this one have proved to.
func (ks *kinds) leadsToPages(link response.Link) bool {
	decides := ks.deciding(ks.of(link))
	return decides != nil && !decides.hasFiles()
}

// hasGivenFiles reports whether links like this one have led to documents.
func (ks *kinds) hasGivenFiles(link response.Link) bool {
	return slices.ContainsFunc(ks.widening(ks.of(link)), (*kind).hasFiles)
}

// expectsFile reports whether a failure of this link is the loss of a document.
func (ks *kinds) expectsFile(link response.Link) bool { return ks.failureIsLoss(ks.of(link)) }

func (ks *kinds) failureIsLoss(k *kind) bool {
	decides := ks.deciding(k)
	if decides == nil {
		return k.Promising
	}
	if !decides.hasFiles() {
		return false
	}
	// Files among the links of the same shape say too little by themselves: "/case/7/download" has the shape of
	// "/case/7/watchers". So the link must look like a document too, unless it has no narrower kind.
	isOnlyLikeInShape := decides.Level == byShape && k.Level != byShape
	return k.Promising || !isOnlyLikeInShape
}

func (ks *kinds) count(link response.Link, came outcome) {
	for _, k := range ks.widening(ks.of(link)) {
		switch came {
		case gotFile:
			k.Files++
		case lostFile:
			k.Lost++
		case gotPage:
			k.Pages++
		case failed:
			k.Failures++
		case passedOver:
			k.PassedOver, k.lastPassed = k.PassedOver+1, digestOf(link.URL)
		case withheld:
			k.Withheld++
		}
	}
}

// ownCounts gives each kind the counts of the links that no narrower kind has.
func (ks *kinds) ownCounts() map[*kind]counts {
	own := map[*kind]counts{}
	for _, k := range ks.ByKey {
		own[k] = k.counts
	}
	for _, k := range ks.ByKey {
		if wider := ks.ByKey[k.Within]; wider != nil {
			c := own[wider]
			own[wider] = counts{
				Files: c.Files - k.Files, Lost: c.Lost - k.Lost, Pages: c.Pages - k.Pages,
				Failures: c.Failures - k.Failures, PassedOver: c.PassedOver - k.PassedOver, Withheld: c.Withheld - k.Withheld,
			}
		}
	}
	return own
}

// reckoning sorts the links that gave no file by what their kinds have shown in the end. So the first
// record's login page counts as a loss once the second record's link of that kind has given a PDF.
type reckoning struct {
	missing       int
	withheld      int // links that look like documents, and are of no kind that has given one
	unexplained   int // failures of links that nothing shows to be documents
	seemedToBeOne int // links that look like documents, and lead to pages
}

func (ks *kinds) reckon() (r reckoning) {
	for k, own := range ks.ownCounts() {
		r.missing += own.Lost
		decides, isLoss := ks.deciding(k), ks.failureIsLoss(k)
		switch {
		case isLoss:
			r.missing += own.Failures
		case decides == nil || decides.Pages == 0:
			r.unexplained += own.Failures
		}
		hasFiles := decides != nil && decides.hasFiles()
		if hasFiles {
			r.missing += own.PassedOver
		}
		if hasFiles && decides.Level != byShape { // such as "Order", which is also a command, beside "Opinion"
			r.missing += own.Withheld
		} else {
			r.withheld += own.Withheld
		}
		switch {
		case hasFiles && isLoss && decides.Files+decides.Lost >= decides.Pages: // among documents, a page stands in for one
			r.missing += own.Pages
		case k.Promising:
			r.seemedToBeOne += own.Pages
		}
	}
	return r
}

func (ks *kinds) missing() int { return ks.reckon().missing }

func (ks *kinds) notes() (notes []string) {
	r := ks.reckon()
	note := func(links int, text string) {
		if links > 0 {
			notes = append(notes, english.Count(links, "link")+" "+text)
		}
	}
	note(r.withheld, "looked like documents, but lay outside the scope or seemed to act on the site")
	note(ks.MayAct, "could not be told from controls that act on the site, so no document was looked for there")
	note(r.seemedToBeOne, "looked like documents, but led to pages")
	note(r.unexplained, "of records failed or asked for a login, so it is not known whether documents are there")
	return notes
}

func (ks *kinds) save() string {
	saved := *ks
	saved.ByKey = ks.recurring()
	text, _ := json.Marshal(saved) // plain data always encodes
	return string(text)
}

func (ks *kinds) load(state string) error {
	*ks = *newKinds()
	if err := json.Unmarshal([]byte(state), ks); err != nil {
		return fmt.Errorf("the store's count of documents is damaged: %w", err)
	}
	return nil
}

// beginRun forgets all but which kinds have given files.
func (ks *kinds) beginRun() {
	maps.DeleteFunc(ks.ByKey, func(_ string, k *kind) bool { return !k.hasFiles() })
	for _, k := range ks.ByKey {
		k.counts, k.HadFiles = counts{}, true
	}
	ks.MayAct = 0
}
