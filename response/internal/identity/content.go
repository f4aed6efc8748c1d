package identity

import (
	"regexp"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
)

// Links do not always tell records apart, so the registry also compares what rows say. This file reduces a row to a
// few hashes for that, leaving out what depends on the query, such as a rank or a score.

// content is what a row says, as hashes. It is split by how far each part can be trusted to stay the same from query
// to query. It is read from the record alone, and not from its page, so that a stored answer gives the same.
type content struct {
	title   uint32
	facts   uint32 // its short fields; 0 if it has none
	codes   uint32 // those that look like a reference, such as "A-1042"; 0 if it has none
	numbers uint32 // small numbers, which may be a score or a count of views
	prose   uint32 // its text; 0 if that is an excerpt
}

// field is one of a row's named values.
type field struct{ name, value string }

// maxFieldNames bounds the names of fields whose kind is remembered.
const maxFieldNames = 256

// Hash is a quick hash of a text, for comparing it with another in the same run.
func Hash(text string) uint64 { return extend(0, text) }

// maxFact is the longest field, in bytes, that is not taken for prose.
const maxFact = 80

var (
	// searchField matches the names of fields that describe the search, not the record.
	searchField = regexp.MustCompile(`(?i)rank|score|relevan|rilevan|pertinen|trafno|match|hits|snippet|excerpt|highlight|^(rang|posi[cçtz]i?\pL*|lp\.?|lfd\.? ?nr\.?)$`)
	smallNumber = regexp.MustCompile(`^(\d{1,3}\.?|\d\d?[.,]\d+|[\d.,]+ ?%)$`) // "12", "0.87", "87 %"
)

// contentReader reads the content of one form's rows.
type contentReader struct {
	// regular are the fields that most rows have. Outside a table, others may be chance finds in an
	// excerpt. It is nil until a page has had enough rows to tell.
	regular  map[string]bool
	ofSearch map[string]bool // by field name, to spare the pattern
	// ownPictures says that no two rows of that page had the same picture, so pictures are no icons.
	ownPictures bool
}

// learn notes the usual fields of a form's rows, from the first page that has enough rows to tell.
func (c *contentReader) learn(records []recordid.Row) {
	if c.regular != nil || len(records) < 3 {
		return
	}
	c.regular = map[string]bool{}
	counts, pictures := map[string]int{}, map[string]bool{}
	for _, r := range records {
		pictures[r.Fields["image"]] = true
		for name := range r.Fields {
			if counts[name]++; counts[name]*3 >= len(records)*2 {
				c.regular[name] = true
			}
		}
	}
	c.ownPictures = len(pictures) == len(records)
}

// describesSearch reports whether a field of this name is about the match, as "Relevance" is, and not about the
// record.
func (c *contentReader) describesSearch(name string) bool {
	is, known := c.ofSearch[name]
	if !known {
		is = recordid.IsRankName(name) || searchField.MatchString(name)
		if c.ofSearch == nil || len(c.ofSearch) > maxFieldNames {
			c.ofSearch = map[string]bool{}
		}
		c.ofSearch[name] = is
	}
	return is
}

// counter returns the field of a number that opens the row. It may be the row's rank, under a name of the site's own.
func (c *contentReader) counter(r recordid.Row) (found field) {
	first, _, _ := strings.Cut(r.Text, " ")
	if digits := strings.TrimSuffix(first, "."); digits == "" || len(digits) > 6 || strings.Trim(digits, "0123456789") != "" {
		return field{}
	}
	for name, value := range r.Fields {
		if value == first && (found.name == "" || name < found.name) {
			found = field{name, value}
		}
	}
	if found.name == "column 1" || c.describesSearch(found.name) {
		return field{}
	}
	return found
}

// read hashes a row, without the field named skip. It adds hashes up, so that the order of fields does not matter,
// and so that a field's words can be subtracted from the text's.
func (c *contentReader) read(r recordid.Row, skip string) content {
	out := content{title: hash32(r.Title), prose: sumWords(r.Text)}
	covered := 0
	for _, value := range r.Fields {
		covered += len(value) + 1
	}
	tabular := covered >= len(r.Text) || c.regular == nil
	for name, value := range r.Fields {
		numbersRows := name == "column 1" && !textkind.IsName(value)
		ofSearch := name == skip || c.describesSearch(name) || numbersRows
		small := !ofSearch && len(value) < 12 && smallNumber.MatchString(value)
		if (ofSearch || small) && strings.Contains(r.Text, value) {
			out.prose -= sumWords(value)
		}
		switch {
		case ofSearch, value == r.Title, !tabular && !c.regular[name]:
		case small:
			out.numbers += hash32(name, value)
		case name == "image":
			out.facts += hash32(Canonical(value, ""))
		case len(value) <= maxFact && name != "description" && !recordid.HasEllipsis(value):
			out.facts += hash32(name, value)
			if textkind.IsCode(value) {
				out.codes += hash32(name, value)
			}
		}
	}
	if recordid.HasEllipsis(r.Text) {
		out.prose = 0
	}
	return out
}

// cells is a hash of a row's fields that does not depend on which of them is its title, or 0 if none of
// them looks like a reference.
func (c content) cells(r recordid.Row) uint32 {
	sum, hasReference := c.facts, c.codes != 0
	for name, value := range r.Fields {
		if value == r.Title {
			sum, hasReference = sum+hash32(name, value), hasReference || textkind.IsCode(value)
		}
	}
	switch {
	case !hasReference:
		return 0
	case sum == c.facts:
		return sum + c.title // The title is not one of the fields, so it is added.
	}
	return sum
}

// sumWords adds up the hashes of a text's words, but for percentages, which are mostly scores.
func sumWords(text string) (sum uint32) {
	for word := range strings.FieldsSeq(text) {
		if !strings.HasSuffix(word, "%") {
			sum += hash32(word)
		}
	}
	return sum
}

func hash32(parts ...string) uint32 { return uint32(extend(0, parts...) >> 32) }

// extend is FNV-1a, continued from an earlier hash.
func extend(h uint64, parts ...string) uint64 {
	for _, part := range parts {
		for i := range len(part) {
			h = (h ^ uint64(part[i])) * 1099511628211
		}
		h = mix(h, uint32(len(part)))
	}
	return h
}

// mix adds numbers to a hash.
func mix(h uint64, numbers ...uint32) uint64 {
	for _, n := range numbers {
		h = (h + uint64(n) + 1) * 0x9e3779b97f4a7c15
		h ^= h >> 29
	}
	return h
}
