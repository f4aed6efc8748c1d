package frontier

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

const (
	maxAscent  = 4 // the deepest directory that is guessed at
	maxGuesses = 8 // for one page
)

// Above returns links to the unseen directories above a page, and above its queued links: for
// /a/b/c.html, those are /a/b/, /a/ and /. It finds pages that nothing links to. A directory that
// is known without its final slash is left out, and so is one of a numbered series, such as a date.
func (q *Queue) Above(page Page) (links []Link) {
	directories := q.unseenAbove(page.URL, nil)
	for _, l := range page.Links {
		if len(directories) < maxGuesses && q.states[q.hash(l.URL)] == queued {
			directories = q.unseenAbove(l.URL, directories)
		}
	}
	for _, directory := range directories {
		links = append(links, Link{URL: directory, From: page.URL, Depth: page.Link.Depth + 1, Source: Ascended})
	}
	return links
}

// unseenAbove adds those above one URL to a set of directories.
func (q *Queue) unseenAbove(url string, directories []string) []string {
	u := weburl.Split(url)
	origin, end := u.Origin(), 0
	segments := strings.Split(u.Path, "/")
	for _, segment := range segments[:min(len(segments)-1, maxAscent+1)] {
		if generalize(segment) == anyID {
			break
		}
		end += len(segment) + 1
		directory := origin + u.Path[:end]
		if !q.knows(directory) && !q.knows(strings.TrimSuffix(directory, "/")) && !slices.Contains(directories, directory) {
			directories = append(directories, directory)
		}
	}
	return directories
}

// knows reports whether a URL has been seen, as it is or with a query.
func (q *Queue) knows(url string) bool {
	return q.states[q.hash(url)] != unseen || q.queried[q.hash(url)]
}
