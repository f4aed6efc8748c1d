package planner

import (
	"cmp"
	"context"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// prefixes is a box that matches the start of a name. It divides a query by walking a trie: each
// prefix that is capped is lengthened by every letter, and in a sorted answer the last name shown
// rules out the prefixes before it. The letters are a to z, and any others that the site shows (alphabet.go).
type prefixes struct {
	field               *formmodel.Field
	before, after       string // what is typed around a prefix, such as a wildcard
	least               int    // letters that the site asks for
	column              string // the records' field that it matches; empty for the title
	anyWord             bool   // it matches the start of any word there
	named               bool   // by a recipe
	tested, works       bool
	inOrder, outOfOrder bool    // a prefix before the end of a sorted answer had only its records, or had others
	tried               reading // the test that had most records

	letters map[rune]int       // how often the records have each
	plain   map[rune]rune      // letters with accents that the site takes for those without
	breaks  map[wordBreak]bool // that the records have
	names   int                // that they were counted in
	walked  int                // how many letters there were at the last walk from the top
	stems   map[string]string  // prefixes, by what was typed for them

	spelling spelling
	walkedIn []rune // the letters of the last walk from the top
}

const (
	maxStem     = 24 // letters
	maxLeast    = 3
	latin       = "smbchdpaglrtfkwjenvoiuzyqx" // by how many names begin with each
	manyNames   = 300                          // among which some would begin with a digit, if any did
	oneLetterIn = 2000                         // a rarer letter is a stray
)

var (
	// nameLabels mark the boxes that registers match by their start.
	nameLabels = words.Set(`name names surname lastname last starts begins beginning nom patronyme commence nachname familienname
		beginnt firma nombre apellido apellidos empieza nome cognome apelido inizia naam achternaam begint nazwisko nazwa namn efternamn
		navn etternavn nimi jméno příjmení фамилия`)
	// presetPattern is a box's preset of the kind "name=*".
	presetPattern = regexp.MustCompile(`^(\(?)[\w.-]+([=:])\*(\)?)$`)
	identifier    = regexp.MustCompile(`^[A-Za-z][\w.-]*$`)
	commonStarts  = []string{"mar", "har", "bar", "sal", "can", "ber"}
)

func newPrefixes(field *formmodel.Field) *prefixes {
	x := &prefixes{field: field, least: max(field.MinLength, 1), letters: map[rune]int{}, plain: map[rune]rune{}, breaks: map[wordBreak]bool{},
		stems: map[string]string{}}
	x.least = min(x.least, maxLeast)
	return x
}

// isLikely reports whether the box is known to match prefixes, or is worth a test.
func (x *prefixes) isLikely(p *planner) bool {
	if x.tested {
		return x.works
	}
	said := words.Split(x.field.Hint + " " + x.field.Placeholder)
	return x.field != p.box || len(p.texts) == 1 && namedWildcard(p.said()) != "" || presetPattern.MatchString(preset(x.field)) ||
		mentions(x.field, nameLabels) || slices.ContainsFunc(said, func(word string) bool { return nameLabels[word] })
}

func (x *prefixes) stemOf(q formmodel.Query) (stem string, ok bool) {
	if typed := q[x.field.Name]; len(typed) > 0 && strings.Trim(typed[0], wildcards) != "" {
		stem, ok = x.stems[typed[0]]
		return stem, ok
	}
	return "", true
}

func (x *prefixes) divides(q formmodel.Query) bool {
	stem, ok := x.stemOf(q)
	return ok && (x.works || !x.tested) && len(stem) < maxStem
}

// merit puts longer prefixes first, since no record is without one, unless a total can check a cheaper split.
func (x *prefixes) merit(whole reading, _ int) int {
	if stem, _ := x.stemOf(whole.query); stem != "" && !whole.exact && !x.onlyTies(whole, stem) {
		return firstChoice
	}
	if !x.tested {
		return lastResort + 2
	}
	return -int(math.Pow(float64(len(latin)), float64(x.least)))
}

func (x *prefixes) with(q formmodel.Query, stem string) formmodel.Query {
	typed := x.before + stem + x.after
	x.stems[typed] = stem
	return query.With(q, x.field.Name, typed)
}

// value is a record's name, as the site spells it when it compares.
func (x *prefixes) value(r response.Record) string {
	name := r.Title
	if x.column != "" {
		name = r.Fields[x.column]
	}
	return strings.Map(func(letter rune) rune { return cmp.Or(x.plain[letter], letter) }, strings.ToLower(name))
}

// learnSpelling notices the accents that the site ignores, as when "mu" finds "Müller". It goes letter by
// letter, since a Swedish site may ignore the accent of é and not that of ö.
func (x *prefixes) learnSpelling(q formmodel.Query, records []response.Record) {
	stem, _ := x.stemOf(q)
	if !x.works || x.anyWord || stem == "" {
		return
	}
	asked := []rune(stem)
	for _, record := range records {
		name := []rune(x.value(record))
		for i := range min(len(asked), len(name)) {
			if name[i] != asked[i] && words.Fold(string(name[i])) == string(asked[i]) {
				x.plain[name[i]] = asked[i]
				delete(x.letters, name[i])
			}
		}
	}
}

func (x *prefixes) onlyTies(r reading, stem string) bool {
	return len(r.sample) > 0 && !slices.ContainsFunc(r.sample, func(record response.Record) bool { return x.value(record) != stem })
}

// learnLetters counts the letters of the box's column.
func (x *prefixes) learnLetters(records []response.Record) {
	for i := 0; x.works && i < len(records); i++ {
		x.names++
		name := x.value(records[i])
		for at, letter := range name {
			switch {
			case unicode.IsLetter(letter) || at == 0 && letter > ' ' && !strings.ContainsRune(wildcards+"_?()\\", letter):
				x.letters[letter]++
			case letter == ',' || letter == '.':
				x.breaks[wordBreak{mark: letter}] = true
			case letter == ' ' && at > 0 && !strings.ContainsAny(name[at-1:at], ",."):
				x.breaks[wordBreak{letter, at}] = true
			}
		}
	}
}

// alphabet is the letters to try, the likelier first. Digits are among them where they cost little.
func (x *prefixes) alphabet(atStart bool) []rune {
	letters := []rune(latin)
	if atStart && (x.least == 1 && x.names < manyNames && !mentions(x.field, personLabels) || slices.ContainsFunc([]rune("0123456789"), func(r rune) bool { return x.letters[r] > 0 })) {
		letters = append(letters, []rune("1234567890")...)
	}
	for _, letter := range append(slices.Sorted(maps.Keys(x.letters)), x.otherLetters()...) {
		if !slices.Contains(letters, letter) && (atStart || unicode.IsLetter(letter)) {
			letters = append(letters, letter)
		}
	}
	return letters
}

var personLabels = words.Set(`surname lastname last first nachname familienname patronyme apellido cognome achternaam nazwisko efternamn`)

func (x *prefixes) hasNewLetters() bool {
	return x.walked == 0 || slices.ContainsFunc(x.alphabet(true), func(letter rune) bool { return !slices.Contains(x.walkedIn, letter) })
}

// walkFromTheTop asks every shortest prefix, and goes round again while records bring new letters.
func (x *prefixes) walkFromTheTop(ctx context.Context, p *planner, within formmodel.Query) error {
	for x.hasNewLetters() {
		x.walkedIn = x.alphabet(true)
		x.walked = len(x.walkedIn)
		if _, err := x.lengthen(ctx, p, reading{query: within}, "", slices.DeleteFunc(p.dimensions(), func(d dimension) bool { return d == dimension(x) })); err != nil {
			return err
		}
	}
	p.session.Note("%q was asked for every beginning in the letters a to z, and in those of the site and its language", fieldName(x.field))
	x.doubtAlphabet(p)
	return nil
}

func (x *prefixes) divide(ctx context.Context, p *planner, whole reading, rest []dimension) (division, error) {
	if err := x.test(ctx, p, whole); err != nil || !x.works {
		return division{}, err
	}
	if whole.tooMany { // so no total checks the parts
		defer x.doubtAlphabet(p)
	}
	stem, _ := x.stemOf(whole.query)
	t, err := x.lengthen(ctx, p, whole, stem, rest)
	if stem == "" && !whole.tooMany {
		t.needsValueIn = x.field.Name
	}
	return t, err
}

// lengthen reads the matches of whole that begin with stem and go on.
func (x *prefixes) lengthen(ctx context.Context, p *planner, whole reading, stem string, rest []dimension) (t division, err error) {
	shown, sorted := x.shown(whole, stem)
	// Answers in the order of entry may begin with a sorted batch, so the order is tested once if no total checks it.
	testsOrder := sorted && !x.inOrder && !p.cap.trusts(whole)
	if !sorted {
		t.leavesOut = stem != "" && slices.Contains(shown, stem) // no longer prefix reaches a name that is no more than this
	}
	read := map[string]bool{}
	children := x.children(shown, stem)
	if stem != "" && (whole.records > 0 || whole.tooMany) {
		children = x.withMarks(children, stem)
	}
	if stem == "" && !sorted {
		if children, t, err = x.readGroups(ctx, p, whole, children); err != nil {
			return t, err
		}
	}
	for _, longer := range children {
		passed := sorted && longer < shown[len(shown)-1] && !strings.HasPrefix(shown[len(shown)-1], longer)
		if passed && !testsOrder {
			continue
		}
		read[longer] = true
		found := p.session.Found()
		part, err := x.readPrefix(ctx, p, whole, longer, rest)
		if t = t.plus(part); err != nil {
			return t, err
		}
		x.outOfOrder = x.outOfOrder || passed && p.session.Found() > found
		x.inOrder = x.inOrder || passed && part.matches > 0
		if !sorted && !x.anyWord && p.cap.trusts(whole) && t.matches == whole.total {
			break
		}
	}
	if sorted {
		t.matches += x.countUnread(shown, stem, read)
		t.leavesOut = t.leavesOut || shown[len(shown)-1] == stem
	}
	t.leavesOut = t.leavesOut || x.onlyTies(whole, stem)
	return t, nil
}

// countUnread counts the names that begin with none of the longer prefixes that were read.
func (x *prefixes) countUnread(names []string, stem string, read map[string]bool) (n int) {
	for i, name := range names {
		if longer := x.children(names[i:i+1], stem)[0]; !read[longer] || !strings.HasPrefix(name, longer) {
			n++
		}
	}
	return n
}

func (x *prefixes) readPrefix(ctx context.Context, p *planner, whole reading, stem string, rest []dimension) (division, error) {
	last, _ := utf8.DecodeLastRuneInString(stem)
	if utf8.RuneCountInString(stem) < x.least || last == ' ' { // a site trims a final space
		return x.lengthen(ctx, p, reading{query: whole.query}, stem, rest)
	}
	r, err := p.readAll(ctx, x.with(whole.query, stem), append(slices.Clone(rest), x))
	if r.refused && !r.failed && !unicode.IsLetter(last) {
		p.mark(r, IsSettled) // the box takes only letters
	}
	if whole.records == 0 && !whole.tooMany && utf8.RuneCountInString(stem) == x.least && r.requests > 0 {
		p.variations.offer(r)
	}
	return division{matches: max(p.cap.matches(r), r.gain)}, err
}

// shown are the names in an answer, and whether it is the start of a list that is sorted by them.
func (x *prefixes) shown(r reading, stem string) (names []string, sorted bool) {
	for _, record := range r.sample {
		names = append(names, x.value(record))
	}
	const minDifferent = 5 // fewer may be in order by chance
	sorted = !x.anyWord && !x.outOfOrder && len(names) == r.records && !r.broken && slices.IsSorted(names) && len(slices.Compact(slices.Clone(names))) >= minDifferent &&
		!slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, stem) })
	return names, sorted
}

// wordBreak is a mark that ends a word of a name. A space costs a query for each letter that may follow
// it, so it is tried only at a place where some name has one.
type wordBreak struct {
	mark rune
	at   int // for a space
}

// withMarks adds the prefixes in which a word ends, since a cap may hide "Smith-Jones" among the Smiths.
// They come last, so a total that adds up spares them.
func (x *prefixes) withMarks(longer []string, stem string) []string {
	if last, _ := utf8.DecodeLastRuneInString(stem); !unicode.IsLetter(last) {
		return longer
	}
	for _, mark := range "-',. " {
		likely := mark == '-' || mark == '\'' || x.breaks[wordBreak{mark: mark}] || x.breaks[wordBreak{mark, len(stem)}]
		if child := stem + string(mark); likely && !slices.Contains(longer, child) {
			longer = append(longer, child)
		}
	}
	return longer
}

// initials are the queries for the shortest prefixes that the site takes.
func (x *prefixes) initials() (parts []formmodel.Query) {
	stems := []string{""}
	for range x.least {
		var longer []string
		for _, stem := range stems {
			longer = append(longer, x.children(nil, stem)...)
		}
		stems = longer
	}
	for _, stem := range stems {
		parts = append(parts, x.with(nil, stem))
	}
	return parts
}

// children are the prefixes that are one longer than stem: first those that the names have, then the rest.
func (x *prefixes) children(names []string, stem string) (longer []string) {
	count := map[string]int{}
	for _, name := range names {
		if after, ok := strings.CutPrefix(name, stem); ok && after != "" {
			next, _ := utf8.DecodeRuneInString(after)
			if !strings.ContainsRune(wildcards+"_?()\\", next) {
				count[stem+string(next)]++
			}
		}
	}
	longer = slices.Sorted(maps.Keys(count))
	slices.SortStableFunc(longer, func(a, b string) int { return count[b] - count[a] })
	letters := x.alphabet(stem == "")
	if stem == "o" || stem == "d" || stem == "l" {
		letters = append(letters, '\'') // O'Brien, D'Arcy
	}
	for _, letter := range letters {
		if child := stem + string(letter); count[child] == 0 && (letter < utf8.RuneSelf || stem == "" || !x.isStray(letter)) {
			longer = append(longer, child)
		}
	}
	return longer
}
