package hiddenwebtest

import (
	"strings"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest/internal/webgen"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

// World is a generated web, a job to do on it and the right answer, for testing rankers.
type World struct {
	// Web is the fetcher to crawl with. It has 360 sites on six topics, and a search engine.
	Web Web
	// Job looks for one topic's forms across the web. It has three seeds, a table, topic words and
	// the search engine's URL. Traps make the web endless, so set its MaxRequests.
	Job hiddenweb.Job
	// Relevant holds the Action of each search form on the job's topic.
	Relevant map[string]bool
}

// NewWorld returns the same world for the same seed. The seed also chooses the job's topic.
//
// Most pages lead nowhere. Forms lie one to four clicks deep, behind links that are plain, vague
// or worded in this world's own idiom. Some are found only in a parent directory, in a sitemap, or
// through a hub that nothing links to. Among them stand decoy forms and crawler traps. Each
// relevant form searches a dozen records.
func NewWorld(seed uint64) *World {
	web := webgen.Generate(seed)
	table, err := matcher.Read(strings.NewReader(web.Table))
	if err != nil {
		panic(err) // the tables are constants
	}
	world := &World{
		Web:      web.Hosts,
		Job:      hiddenweb.Job{Seeds: web.Seeds, Table: table, Topic: web.Topic, Scope: hiddenweb.ScopeWeb, SearchURL: web.SearchURL},
		Relevant: map[string]bool{},
	}
	for _, target := range web.Targets {
		world.Relevant[target.Action] = true
	}
	return world
}
