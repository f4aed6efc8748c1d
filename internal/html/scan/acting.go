package scan

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/html/lex"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A link's markup, and its place among the page's other links, can show that it is a control and not
// a way to a page. These signs hold in any language. What its words say is for [acting.Link].

// Sign is why a link is taken for a control.
type Sign uint8

// The signs. Those from Guarded on are sure; the others also fit some links to a record's own page.
const (
	NoFollow Sign = iota + 1 // it says rel=nofollow, as most controls do
	Symbol                   // its text is a mark such as × or +, or a bare yes or no, and it names a record
	Repeated                 // it is the same in every row, but for the record that it names
	Token                    // it holds a one-time token
	Guarded                  // it asks "are you sure?", is sent by another method, or has an acting icon
	Assent                   // it accepts terms
	Claim                    // it says who the user is
)

// Control is a link that is left out of a page's links.
type Control struct {
	frontier.Link
	Sign Sign
	Rows int // how many links of the page are like it
	icon string
}

// MayBeRecord reports whether a control may yet be the way to a record's own page, on an answer with
// so many records. A weak sign gives way to an address or an icon that says it only shows something.
func (c Control) MayBeRecord(records int) bool {
	switch c.Sign {
	case NoFollow:
		return true
	case Token, Repeated:
		// A text that fewer than four rows in five have is rather a title that some records share.
		ownText := records >= minRows && c.Anchor != "" && 5*c.Rows < 4*records
		return ownText || onlyShows(c.icon) || namesPage(c.URL)
	default:
		return false
	}
}

// namesPage reports whether the last name in an address's path is that of a record or a view of one.
func namesPage(url string) bool {
	for _, segment := range slices.Backward(strings.Split(weburl.Split(url).Path, "/")) {
		name, extension, _ := strings.Cut(strings.ToLower(segment), ".")
		if documentTypes[extension] {
			return true
		}
		if name != "" && countDigits(name) == 0 {
			return onlyShows(name) || mentions(name, lang.RecordPageName)
		}
	}
	return false
}

const (
	minRows         = 3 // like links that make a column of controls
	maxControlWords = 4 // a longer text is a title that happens to recur
)

var documentTypes = words.Set(`pdf doc docx txt`)

// isGuarded reports whether a link's attributes ask for a confirmation, or have a script send it by
// another method than GET. It takes weaker signs than [acting.AsksFirst], which also judges pagers and
// search forms: a script sends many of those, but exploring a site needs no link that a script sends.
func isGuarded(attributes []lex.Attribute) bool {
	for _, a := range attributes {
		if len(a.Key) < len("onclick") { // as href, class and title are
			continue
		}
		switch key := strings.ToLower(string(a.Key)); {
		case key == "onclick":
			if asksOrSubmits(strings.ToLower(string(a.Value))) {
				return true
			}
		case strings.HasSuffix(key, "-method"):
			if !bytes.EqualFold(a.Value, []byte("get")) {
				return true
			}
		case strings.Contains(key, "confirm"), actingAttributes[strings.TrimPrefix(key, "data-")]:
			return true
		}
	}
	return false
}

// asksOrSubmits reports whether a script sends a form, or asks first: by confirm, or by any call that ends in a question.
func asksOrSubmits(script string) bool {
	return slices.ContainsFunc([]string{".submit(", "confirm", "?')", `?")`}, func(sign string) bool { return strings.Contains(script, sign) })
}

var actingAttributes = words.Set(`hx-post hx-put hx-patch hx-delete post`)

// marks are what a link's markup says, beyond its address and text.
type marks struct {
	sign       Sign
	icon       string // the picture's file or class, for a link with no text
	start, end int    // of its text in the page's
	followed   bool   // at one of its places it does not say nofollow
}

// separateControls takes the controls out of a page's links.
func separateControls(page string, links []frontier.Link, marked []marks) (ways []frontier.Link, controls []Control) {
	rows, tokens := countRows(links, marked), oneTimeTokens(page, links)
	ways = links[:0]
	for i, l := range links {
		sign := marked[i].sign
		switch {
		case sign != 0, l.Source == frontier.InFrame:
		case tokens[i] && !onlyShows(l.Anchor):
			sign = Token
		case (rows[i] >= minRows || isInRepeatedBar(i, rows, marked)) && !onlyShows(l.Anchor):
			sign = Repeated
		case (isSymbol(l.Anchor) || isReply(l.Anchor)) && hasArgument(l.URL):
			sign = Symbol
		}
		if sign == 0 && !marked[i].followed {
			sign = NoFollow
		}
		if sign == 0 {
			ways = append(ways, l)
		} else {
			controls = append(controls, Control{l, sign, rows[i], marked[i].icon})
		}
	}
	return ways, controls
}

// isInRepeatedBar holds for a link that is one of several side by side which all recur. Two rows are then enough.
func isInRepeatedBar(i int, rows []int, marked []marks) bool {
	const gap = 4 // bytes of text between two controls
	joined := func(a, b int) bool {
		if a < 0 || b >= len(rows) {
			return false
		}
		return rows[a] > 1 && rows[b] > 1 && marked[b].start-marked[a].end <= gap
	}
	return joined(i-1, i) || joined(i, i+1)
}

// onlyShows reports whether a text or a name has a word such as "view" or "details".
func onlyShows(anchor string) bool {
	return slices.ContainsFunc(words.Split(words.Fold(anchor)), lang.ShowingLink.Has)
}

func isSymbol(anchor string) bool {
	anchor = strings.Trim(anchor, "[]() ")
	return anchor == "x" || anchor != "" && strings.Trim(anchor, "×✕✖✗✘❌🗑+−-★☆♥♡❤✓✔👍👎🛒\ufe0f") == ""
}

// isReply holds for an answer to a question such as "Was this page helpful?".
func isReply(anchor string) bool {
	const longest = 9 // bytes
	return len(anchor) <= longest && lang.Reply.Has(strings.ToLower(anchor))
}

// hasArgument reports whether an address may name a record.
func hasArgument(url string) bool {
	parts := weburl.Split(url)
	return parts.Query != "" || countDigits(parts.Path) > 0
}

// countRows gives, for each link, how many have its text or icon and the same kind of address.
func countRows(links []frontier.Link, marked []marks) []int {
	look := func(i int) string {
		if links[i].Anchor == "" {
			return marked[i].icon
		}
		return words.WithoutTally(links[i].Anchor)
	}
	looks := make(map[string]int, len(links))
	for i := range links {
		looks[look(i)]++
	}
	kinds, counts, ends := make([]digest, len(links)), map[digest]int{}, map[string]int{}
	for i, l := range links {
		if f := look(i); f != "" && looks[f] > 1 && strings.Count(l.Anchor, " ") < maxControlWords {
			kinds[i].add(f)
			kinds[i].addKind(weburl.Split(l.URL))
			if end, again := ends[f]; !again || marked[i].start > end+1 { // a row holds more than its control
				counts[kinds[i]]++
			}
			ends[f] = marked[i].end
		}
	}
	rows := make([]int, len(links))
	for i, kind := range kinds {
		rows[i] = counts[kind]
	}
	return rows
}

// addKind adds an address without the parts that may name a record: /books/oak/hold?id=5 is /books/*/hold?id.
func (d *digest) addKind(address weburl.Parts) {
	d.add(address.Host)
	segments := strings.Split(strings.Trim(address.Path, "/"), "/")
	for i, segment := range segments {
		if countDigits(segment) > 0 || i > 0 && i == len(segments)-2 {
			segment = ""
		}
		d.add(segment)
	}
	for pair := range strings.SplitSeq(address.Query, "&") {
		name, _, _ := strings.Cut(pair, "=")
		d.add(name)
	}
}

// oneTimeTokens finds the links that carry a proof that the user meant them. A value that the page's
// own address has, or that most of its links to the site have, is a session instead.
func oneTimeTokens(page string, links []frontier.Link) map[int]bool {
	const sessionTexts = 3 // different ones, among the links that have it
	var found map[int]bool
	holders, root, own := map[string][]int{}, weburl.Root(page), 0
	for i, l := range links {
		if strings.HasPrefix(l.URL, root) {
			own++
		}
		if token := tokenIn(l.URL); token != "" && !strings.Contains(page, token) {
			holders[token] = append(holders[token], i)
		}
	}
	for _, all := range holders {
		texts := map[string]bool{}
		for _, i := range all {
			texts[links[i].Anchor] = true
		}
		isOnEveryLink := len(all) > 1 && len(all) >= own
		isOnMostLinks := len(texts) >= sessionTexts && 2*len(all) > own
		if isOnEveryLink || isOnMostLinks {
			continue
		}
		if found == nil {
			found = map[int]bool{}
		}
		for _, i := range all {
			found[i] = true
		}
	}
	return found
}

// tokenIn is a parameter's value that is named as a token, or is random and stands beside a record's number.
func tokenIn(url string) string {
	const minToken = 6
	path, query, _ := strings.Cut(url, "?")
	if query == "" {
		return ""
	}
	random, numbered := "", false
	for pair := range strings.SplitSeq(query, "&") {
		switch name, value, _ := strings.Cut(pair, "="); {
		case value != "" && countDigits(value) == len(value) && len(value) < 2*minToken:
			numbered = true
		case len(value) < minToken, mentions(name, lang.PlainKeyName), weburl.IsSessionID(strings.ToLower(name)):
		case mentions(name, lang.TokenName):
			return value
		case isRandom(value) && countDigits(value) > 0:
			random = value
		}
	}
	if random != "" && (numbered || countDigits(weburl.Split(path).Path) > 0) {
		return random
	}
	return ""
}
