package frontier

import (
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// maxAscent is the deepest directory that is guessed at.
const maxAscent = 4

// Above returns links to the directories above a page: for /a/b/c.html, those are /a/b/, /a/ and /. It finds
// pages that nothing links to. A directory that is known without its final slash is left out, and
// so is one of a numbered series, such as a date.
func (q *Queue) Above(page Page) (links []Link) {
	u := weburl.Split(page.URL)
	directory := u.Origin()
	segments := strings.Split(u.Path, "/")
	for _, segment := range segments[:min(len(segments)-1, maxAscent+1)] {
		if generalize(segment) == anyID {
			break
		}
		directory += segment + "/"
		if q.states[q.hash(directory)] == unseen && q.states[q.hash(strings.TrimSuffix(directory, "/"))] == unseen {
			links = append(links, Link{URL: directory, From: page.URL, Depth: page.Link.Depth + 1, Source: Ascended})
		}
	}
	return links
}
