package recordpages

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file tells whether an address is about the same record as another. "/case/7/documents" is about the same as
// "/case/7", and "/case/8" is not, because the part that differs between records has another value.

// part is a step of an address's path, named for its place as in "/2", or one of its parameters.
type part struct{ name, value string }

func (p part) isStep() bool { return strings.HasPrefix(p.name, "/") }

// partsOf leaves out what belongs to the visit, and the extension of a file.
func partsOf(address string) (parts []part) {
	for i, step := range strings.Split(strings.Trim(weburl.Split(address).Path, "/"), "/") {
		step, _, _ = strings.Cut(step, ";")
		if extension := path.Ext(step); !words.HasDigit(extension) {
			step = strings.TrimSuffix(step, extension)
		}
		parts = append(parts, part{"/" + strconv.Itoa(i), step})
	}
	for pair := range strings.SplitSeq(weburl.Split(address).Query, "&") {
		name, value, isNamed := strings.Cut(pair, "=")
		if !isNamed {
			name, value = "", name
		}
		if value != "" && !weburl.MentionsToken(name) {
			parts = append(parts, part{name, weburl.Unescape(value)})
		}
	}
	return parts
}

func valueOf(parts []part, name string) (string, bool) {
	at := slices.IndexFunc(parts, func(p part) bool { return p.name == name })
	if at < 0 {
		return "", false
	}
	return parts[at].value, true
}

// changedParts names the parts in which two addresses differ.
func changedParts(from, to string) (names []string) {
	before := partsOf(from)
	for _, p := range partsOf(to) {
		if !slices.Contains(before, p) {
			names = append(names, p.name)
		}
	}
	return names
}

// key is what says in an address which record it is about.
type key struct {
	home  string // the address of its first page
	parts []part
}

// keyOf finds the parts in which a record's address differs from those of other records. With no other of its
// kind, it takes the parts that look like a key, and failing those all of them.
func keyOf(address string, others []string) key {
	k, parts := key{home: address}, partsOf(address)
	varies := map[string]bool{}
	for _, other := range others {
		theirs := partsOf(other)
		if slices.EqualFunc(parts, theirs, func(a, b part) bool { return a.name == b.name }) {
			for i, p := range parts {
				varies[p.name] = varies[p.name] || p != theirs[i]
			}
		}
	}
	for _, isKey := range []func(part) bool{
		func(p part) bool { return varies[p.name] },
		func(p part) bool { return words.HasDigit(p.value) || lang.KeyParameter.Has(strings.ToLower(p.name)) },
		func(part) bool { return true },
	} {
		if k.parts = slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return !isKey(p) }); len(k.parts) > 0 {
			break
		}
	}
	return k
}

// principal is the part of a key that is likeliest to name the record: one that is called a key, or else the
// longest with digits, or else the last.
func (k key) principal() part {
	weight := func(p part) int {
		switch {
		case lang.KeyParameter.Has(strings.ToLower(p.name)):
			return math.MaxInt
		case words.HasDigit(p.value):
			return len(p.value)
		}
		return 0
	}
	best := k.parts[0]
	for _, p := range k.parts {
		if weight(p) >= weight(best) {
			best = p
		}
	}
	return best
}

// isIn reports whether an address is about the same record. It must have the key's principal part, and no other value
// for the rest, though it may put "documents" in the place of the title that follows a number. It may do without
// a part, such as a rank, only if it has something new: an address that is merely shorter leads up, to a list.
func (k key) isIn(address string) bool {
	parts := partsOf(address)
	if weburl.Root(address) != weburl.Root(k.home) || !slices.Contains(parts, k.principal()) {
		return false
	}
	isNumbered := false
	for _, p := range k.parts {
		value, has := valueOf(parts, p.name)
		isTitle := p.isStep() && isNumbered && !words.HasDigit(value)
		switch {
		case value == p.value:
			isNumbered = isNumbered || p.isStep() && words.HasDigit(value)
		case has && !isTitle, !has && len(changedParts(k.home, address)) == 0:
			return false
		}
	}
	return true
}
