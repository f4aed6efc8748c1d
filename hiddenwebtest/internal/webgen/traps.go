package webgen

import (
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// trap gives the links of a page in an endless, or nearly endless, part of a site.
type trap func(u *url.URL) []link

var trapKinds = []struct {
	entry link
	links trap
}{
	{link{"/diary/2024/06", "What's on"}, calendarInPath},
	{link{"/agenda?d=2024-06-01", "Dates"}, calendarInQuery},
	{link{"/tour?via=1", "Take the tour"}, growingQuery},
	{link{"/docs/", "Documents"}, repeatingSegments},
	{link{"/merchandise", "Gifts"}, facets},
	{link{"/photo/1", "Photos"}, nearDuplicates},
}

func (b *builder) addTraps(s *site) {
	for _, kind := range trapKinds {
		if chance(b.r, 0.1) {
			s.traps[firstSegment(kind.entry.href)] = kind.links
			b.link(b.near(s), kind.entry)
		}
	}
	if chance(b.r, 0.1) {
		s.session = pick(b.r, sessions)
	}
}

func firstSegment(path string) string {
	path = strings.TrimPrefix(path, "/")
	return path[:strings.IndexAny(path+"/", "/?")]
}

func calendarInPath(u *url.URL) []link { return calendar("/diary/2006/01", u.Path, 1, 0) }

func calendarInQuery(u *url.URL) []link {
	return calendar("/agenda?d=2006-01-02", u.RequestURI(), 0, 1)
}

func calendar(layout, here string, months, days int) []link {
	date, err := time.Parse(layout, here)
	if err != nil {
		return nil
	}
	return []link{
		{date.AddDate(0, -months, -days).Format(layout), "Earlier"},
		{date.AddDate(0, months, days).Format(layout), "Later"},
	}
}

func growingQuery(u *url.URL) []link {
	return []link{{u.RequestURI() + "&via=1", "Onward"}, {u.RequestURI() + "&via=2", "Side trip"}}
}

// repeatingSegments is what relative links do on a server that answers to any path.
func repeatingSegments(u *url.URL) []link {
	return []link{{u.Path + "docs/", "Documents"}, {u.Path + "misc/", "Other papers"}}
}

func facets(u *url.URL) []link {
	var links []link
	for _, facet := range [][]string{
		list("tint|blue|green|grey|black"), list("fit|s|m|l|xl"), list("cloth|wool|cotton|linen"),
		list("order|cheapest|newest|name"), list("show|12|24|48"),
	} {
		for _, value := range facet[1:] {
			query := u.Query()
			query.Set(facet[0], value)
			links = append(links, link{u.Path + "?" + query.Encode(), value})
		}
	}
	return links
}

func nearDuplicates(u *url.URL) []link {
	n, err := strconv.Atoi(strings.TrimPrefix(u.Path, "/photo/"))
	if err != nil {
		return nil
	}
	return []link{{numbered("/photo/", n+1), "Next photo"}, {numbered("/photo/", n+7), "Lucky dip"}}
}

// session is a format that puts an id (2) in a path (1). Each page hands out a new id.
type session string

var (
	sessions = []session{"%s?PHPSESSID=%s", "%s?vk=%s", "%s;jsessionid=%s", "/~%[2]s%[1]s"}
	// sessionID matches what any of the sessions adds to a path.
	sessionID = regexp.MustCompile(`^/~[0-9a-f]{24}|;jsessionid=[0-9a-f]{24}`)
)

// stamp adds an id to a link within the site. One with a query of its own is left alone.
func (s session) stamp(href, id string) string {
	if s == "" || !strings.HasPrefix(href, "/") || strings.Contains(href, "?") {
		return href
	}
	return fmt.Sprintf(string(s), href, id)
}
