package frontier

import "github.com/hiddenweb-go/hiddenweb/internal/frontier"

// Topic is what a crawl is about. Each element is one concept, in all the ways that it is written:
//
//	Topic{{"car", "automobile"}, {"make", "manufacturer"}, {"mileage"}}
type Topic [][]string

// NewAdaptive returns the default ranker, which has learned nothing yet. The topic may be empty.
//
// It starts from fixed signs of a search page and from the topic. When a form turns up, the links
// on the way to it get credit, less with each step back, so that links which pay off late rise too.
// Sites are ranked by who links to them and in what words, and left after a few pages if they are
// off the topic.
//
// To start another crawl with what it has learned, save it with json.Marshal, and give that to a
// new one with json.Unmarshal(saved, ranker). The JSON holds words and counts, and names no page.
// Loading adds to what a ranker knows, and loading the same again changes nothing.
func NewAdaptive(topic Topic) Ranker { return public(frontier.NewAdaptive(frontier.Topic(topic))) }

// BreadthFirst returns a ranker that takes links in the order of their discovery. Given words, it
// follows links only from seeds and from pages that hold at least one of them, whatever its case or
// ending. A phrase needs all its words. Stop words and numbers are ignored.
func BreadthFirst(words ...string) Ranker { return public(frontier.BreadthFirst(words...)) }

// BestFirst returns a ranker that gives a link the similarity of its page to the topic. A path may
// pass through three pages in a row that are off the topic, and ends at the fourth.
func BestFirst(topic Topic) Ranker { return public(frontier.BestFirst(frontier.Topic(topic))) }

// Fish returns the fish-search ranker. The links of a page that is on the topic go first. A path
// ends at the third page in a row that is not.
func Fish(topic Topic) Ranker { return public(frontier.Fish(frontier.Topic(topic))) }

// Shark returns the shark-search ranker, which is [Fish] by degrees. A link's rank fades with its
// distance from the last page on the topic, and rises if its own words are on it. It ends no path.
func Shark(topic Topic) Ranker { return public(frontier.Shark(frontier.Topic(topic))) }

// PageRank returns a ranker that prefers the pages which the pages seen so far link to most. It
// knows no topic and ends no path.
func PageRank() Ranker { return public(frontier.PageRank()) }

// Distilled returns Chakrabarti's focused crawler. It prefers the links of pages that resemble the
// topic and the examples, which are texts, and of pages that link to many such pages. Without
// examples, the seeds' pages serve as such. It ends no path.
func Distilled(topic Topic, examples ...string) Ranker {
	return public(frontier.Distilled(frontier.Topic(topic), examples...))
}

// Genetic returns a ranker that evolves weights for the words of links, starting from the topic's,
// and keeps those that best tell which links reached forms. Its random choices are the same in
// every run. It ends no path.
func Genetic(topic Topic) Ranker { return public(frontier.Genetic(frontier.Topic(topic))) }

func public(ranker frontier.Ranker) Ranker { return frontier.ToPublic[Link](ranker) }
