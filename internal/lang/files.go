package lang

import (
	"embed"
	"slices"
	"strings"
	"sync"
)

//go:embed data/*.txt
var data embed.FS

// Besides concepts, a language's file may have these keys.
const (
	lettersKey = "letters" // see [Letters]
	tagsKey    = "tags"    // further tags by which pages declare the language
)

// file is a data file. Its lists are split only when a concept asks for them, which keeps start-up short.
type file struct {
	tag   string // its name, such as "pl"
	lists map[string]string
}

var files = sync.OnceValue(func() []file {
	// Embedded files cannot fail to be read, and the tests check what is in them.
	found, _ := data.ReadDir("data")
	all := make([]file, len(found))
	for i, entry := range found {
		text, _ := data.ReadFile("data/" + entry.Name())
		all[i] = parseFile(strings.TrimSuffix(entry.Name(), ".txt"), string(text))
	}
	return all
})

func parseFile(tag, text string) file {
	f := file{tag: tag, lists: make(map[string]string, strings.Count(text, ":"))}
	key := ""
	for line := range strings.Lines(text) {
		switch {
		case line[0] == '#' || strings.TrimSpace(line) == "":
		case line[0] == '\t':
			f.lists[key] += "," + line
		default:
			var list string
			key, list, _ = strings.Cut(line, ":")
			if earlier, ok := f.lists[key]; ok {
				list = earlier + "," + list
			}
			f.lists[key] = list
		}
	}
	return f
}

func (f file) entries(key string) []string {
	var entries []string
	for entry := range strings.SplitSeq(f.lists[key], ",") {
		if entry = strings.TrimSpace(entry); entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

// Letters returns the letters beyond a to z that names commonly have in the language with a tag such
// as "pl". It returns none for a language that is not known.
func Letters(tag string) string {
	for _, f := range files() {
		if f.tag == tag || slices.Contains(f.entries(tagsKey), tag) {
			return strings.TrimSpace(f.lists[lettersKey])
		}
	}
	return ""
}
