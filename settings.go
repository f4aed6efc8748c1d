package hiddenweb

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/discovery"
	ranking "github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// settings are what a worker is told of a job: all of it, and of its engine's Config, that is data.
type settings struct {
	Job       Job
	Locating  bool
	Delay     time.Duration
	UserAgent string
	Limits    Limits
	Task      bool
	Prepares  bool            `json:",omitzero"`
	Files     bool            `json:",omitzero"`
	Header    []headerMark    `json:",omitzero"`
	Words     probe.Words     `json:",omitzero"`
	Ranker    string          `json:",omitzero"`
	Judge     *response.Judge `json:",omitzero"`
}

// classicRankers can be made again from a job's topic.
var classicRankers = map[string]func(frontier.Topic) frontier.Ranker{
	"best-first":    frontier.BestFirst,
	"breadth-first": func(frontier.Topic) frontier.Ranker { return frontier.BreadthFirst() },
	"distilled":     func(topic frontier.Topic) frontier.Ranker { return frontier.Distilled(topic) },
	"fish":          frontier.Fish,
	"genetic":       frontier.Genetic,
	"pagerank":      func(frontier.Topic) frontier.Ranker { return frontier.PageRank() },
	"shark":         frontier.Shark,
}

func writeSettings(c Config, job Job, locating bool) ([]byte, error) {
	s := settings{Job: job, Locating: locating, Delay: cmp.Or(c.Delay, defaultDelay), UserAgent: c.UserAgent, Limits: c.Limits}
	s.Prepares, s.Files = c.Prepare != nil, c.Files != nil && !locating
	_, s.Task = c.Strategy.(probe.Task)
	s.Words, _ = c.Strategy.(probe.Words)
	if judge, ok := c.Judge.(response.Judge); ok {
		s.Judge = &judge
	}
	for name, newRanker := range classicRankers {
		if reflect.TypeOf(ranking.FromPublic(newRanker(nil))) == reflect.TypeOf(ranking.FromPublic(c.Ranker)) {
			s.Ranker = name
		}
	}
	var err error
	if s.Header, err = markHeader(job.Header); err != nil {
		return nil, err
	}
	return json.Marshal(s)
}

func readSettings(saved []byte) (s settings, err error) {
	if err := json.Unmarshal(saved, &s); err != nil {
		return s, fmt.Errorf("the stored job cannot be read: %w", err)
	}
	return s, nil
}

// fill completes a worker's own configuration for the job.
func (s settings) fill(c Config) Config {
	if c.Delay == 0 || s.Delay > c.Delay {
		c.Delay = s.Delay
	}
	if !s.Prepares { // nobody is signed in for a job that did not ask for it
		c.Prepare = nil
	}
	c.UserAgent = cmp.Or(c.UserAgent, s.UserAgent)
	c.Limits = c.Limits.or(s.Limits)
	switch {
	case c.Strategy != nil:
	case s.Task:
		c.Strategy = probe.Task{}
	case s.Words != nil:
		c.Strategy = s.Words
	}
	if c.Judge == nil && s.Judge != nil {
		c.Judge = *s.Judge
	}
	if newRanker := classicRankers[s.Ranker]; c.Ranker == nil && newRanker != nil {
		c.Ranker = newRanker(discovery.Topic(s.Job.Topic, s.Job.Table))
	}
	return c
}
