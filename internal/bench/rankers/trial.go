package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/discovery"
	ranking "github.com/hiddenweb-go/hiddenweb/internal/frontier"
)

// patience is the most requests that a breadth-first crawl gets to find its quarter.
const patience = 100_000

// course is a web, and the budget that every contender has on it.
type course struct {
	seed          uint64
	topic         string
	forms, budget int
}

func newCourse(ctx context.Context, seed uint64) (course, error) {
	world := hiddenwebtest.NewWorld(seed)
	c := course{seed: seed, topic: world.Job.Topic, forms: len(world.Relevant)}
	quarter := c.quarter()
	t, err := locate(ctx, seed, breadthFirst, patience, quarter)
	if err != nil {
		return c, err
	}
	if len(t.finds) < quarter {
		return c, fmt.Errorf("web %d: breadth-first ended with %d of %d forms after %d requests", seed, len(t.finds), c.forms, t.requests)
	}
	c.budget = t.finds[quarter-1]
	return c, nil
}

func (c course) quarter() int { return (c.forms + 3) / 4 }

// plainCost is the requests that a crawler with no defence against traps needs for the same quarter.
func (c course) plainCost(ctx context.Context) (string, error) {
	requests, reached, err := crawlPlainly(ctx, hiddenwebtest.NewWorld(c.seed), c.quarter())
	if !reached {
		return fmt.Sprint("over ", requests), err
	}
	return strconv.Itoa(requests), err
}

// trial is what one search for forms came to, by the web's own count of requests.
type trial struct {
	finds    []int // the requests so far, as each relevant form was reported
	wrong    int   // reports of other forms, and repeats
	requests int
}

func (t trial) foundBy(requests int) int {
	n, _ := slices.BinarySearch(t.finds, requests+1)
	return n
}

var errEnough = errors.New("enough forms")

// locate searches a fresh copy of a web until the budget is spent or it has enough relevant forms.
func locate(ctx context.Context, seed uint64, who contender, budget, enough int) (trial, error) {
	world := hiddenwebtest.NewWorld(seed)
	world.Job.MaxRequests = budget
	web := &meter{web: world.Web}
	config := hiddenweb.Config{Fetcher: web, Delay: hiddenweb.NoDelay, Concurrency: 1}
	if who.ranker != nil {
		config.Ranker = ranking.ToPublic[frontier.Link](who.ranker(discovery.Topic(world.Job.Topic, world.Job.Table)))
	}
	if who.adjust != nil {
		who.adjust(&config, &world.Job)
	}
	engine, err := hiddenweb.New(config)
	if err != nil {
		return trial{}, err
	}

	var t trial
	_, err = engine.Locate(ctx, world.Job, func(_ context.Context, form *hiddenweb.Form) error {
		if !world.Relevant[form.Model.Action] {
			t.wrong++
			return nil
		}
		delete(world.Relevant, form.Model.Action)
		if t.finds = append(t.finds, int(web.requests.Load())); len(t.finds) == enough {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return t, fmt.Errorf("web %d, %s: %w", seed, who.name, err)
	}
	t.requests = int(web.requests.Load())
	return t, nil
}

type meter struct {
	web      hiddenwebtest.Web
	requests atomic.Int64
}

func (m *meter) RoundTrip(r *http.Request) (*http.Response, error) {
	m.requests.Add(1)
	return m.web.RoundTrip(r)
}
