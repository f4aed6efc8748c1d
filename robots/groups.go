package robots

import (
	"bytes"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/polite"
)

// group is a run of User-agent lines and what follows them.
type group struct {
	agents []agentLine
	lines  []ruleLine
	closed bool // a rule has been seen, so the next User-agent line starts another group
}

// agentLine is a User-agent line. The delay is its own and not its group's: by RFC 9309 a
// Crawl-delay ends no group, so the agents named below one share the rules of those above it.
type agentLine struct {
	token      string         // by RFC 9309, whose names end at a digit
	name       string         // the same in full, like "carbot2"
	crawlDelay *time.Duration // shared by the lines that stand together
}

type ruleLine struct {
	pattern string
	allow   bool
}

// readGroups splits a file into its groups. A slip in one line costs only that line.
func readGroups(file []byte) (groups []*group, sitemaps []string) {
	current := &group{closed: true} // takes the rules that come before any User-agent line
	delay, delayRead := new(time.Duration), false
	for line := range strings.FieldsFuncSeq(readable(file), func(r rune) bool { return r == '\n' || r == '\r' }) {
		switch key, value := splitLine(line); key {
		case "user-agent", "useragent", "user agent":
			if current.closed || delayRead {
				delay, delayRead = new(time.Duration), false
			}
			if current.closed {
				current = &group{}
				groups = append(groups, current)
			}
			current.agents = append(current.agents, agentLine{productToken(value), productName(value), delay})
		case "allow", "disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw":
			current.closed = true
			if value != "" {
				current.lines = append(current.lines, ruleLine{value, key == "allow"})
			}
		case "crawl-delay", "crawldelay":
			*delay, delayRead = max(*delay, polite.Seconds(value)), true
		case "sitemap", "site-map":
			if value != "" {
				sitemaps = append(sitemaps, strings.Clone(value))
			}
		}
	}
	return groups, sitemaps
}

// readable is the file's whole lines within the size limit, less a byte order mark, even one that
// is cut short.
func readable(file []byte) string {
	if len(file) > polite.MaxRobotsBytes {
		file = file[:bytes.LastIndexAny(file[:polite.MaxRobotsBytes+1], "\r\n")+1]
	}
	for _, b := range []byte("\uFEFF") {
		if len(file) == 0 || file[0] != b {
			break
		}
		file = file[1:]
	}
	return string(file)
}

// splitLine reads "key: value", and forgives a missing colon between two words.
func splitLine(line string) (key, value string) {
	line, _, _ = strings.Cut(line, "#")
	key, value, ok := strings.Cut(line, ":")
	if !ok {
		words := strings.Fields(line)
		if len(words) != 2 {
			return "", ""
		}
		key, value = words[0], words[1]
	}
	return strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
}

// groupsFor returns all the groups for the first of the agent's names that has any, and its delay.
func groupsFor(groups []*group, agent string) (named []*group, crawlDelay time.Duration) {
	isHeader := strings.ContainsAny(agent, "/ ")
	for _, name := range append(agentNames(agent), "*") {
		isOurs := func(line agentLine) bool { return line.token == name || isHeader && line.name == name }
		for _, g := range groups {
			if slices.ContainsFunc(g.agents, isOurs) {
				named = append(named, g)
			}
			for _, line := range g.agents {
				if isOurs(line) {
					crawlDelay = max(crawlDelay, *line.crawlDelay)
				}
			}
		}
		if len(named) > 0 {
			break
		}
	}
	return named, crawlDelay
}

// agentNames are the product tokens of a User-Agent header, in order. Comments are passed over,
// but for the customary "(compatible; name/1.0)".
func agentNames(header string) []string {
	var names []string
	for header != "" {
		var products, comment string
		products, header, _ = strings.Cut(header, "(")
		comment, header, _ = strings.Cut(header, ")")
		for product := range strings.FieldsSeq(products) {
			names = append(names, productName(product))
		}
		if _, product, ok := strings.Cut(comment, "compatible;"); ok {
			names = append(names, productName(product))
		}
	}
	// Nearly every client calls itself Mozilla, so that names none of them.
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || name == "mozilla" })
}

// productName is a product of a User-Agent header without its version, in lower case.
func productName(product string) string {
	if i := strings.IndexAny(product, "/;"); i >= 0 {
		product = product[:i]
	}
	return strings.ToLower(strings.TrimSpace(product))
}

// productToken is the name at the start of text, in lower case, or "*".
func productToken(text string) string {
	if rest, ok := strings.CutPrefix(text, "*"); ok && (rest == "" || unicode.IsSpace(rune(rest[0]))) {
		return "*"
	}
	rest := strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '-' || r == '_' || r <= unicode.MaxASCII && unicode.IsLetter(r)
	})
	return strings.ToLower(text[:len(text)-len(rest)])
}
