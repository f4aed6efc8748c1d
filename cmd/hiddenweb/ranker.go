package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb/frontier"
)

const defaultRanker = "adaptive"

// Limits on the files that rankers are made from, which take many times their size in memory.
const (
	maxLearnedBytes = 32 << 20
	maxExampleBytes = 8 << 20
)

// rankerFlags choose how links are ordered.
type rankerFlags struct {
	name     string
	learned  string   // the file that the adaptive ranker is kept in
	examples []string // files, for the distilled ranker
	require  []string // words, for the breadth-first one
}

func (f *rankerFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.name, "ranker", defaultRanker, "how links are ordered, by `name`: "+rankerNames())
	flags.StringVar(&f.learned, "learned", "", "start the adaptive ranker from this `file`, and keep what it learns there")
	flags.StringArrayVar(&f.examples, "example", nil, "a text `file` on the topic, to train the distilled ranker")
	flags.StringSliceVar(&f.require, "require", nil, "have the breadth-first ranker follow only pages with these `words`")
}

// rankerInput is what rankers are made from.
type rankerInput struct {
	topic             frontier.Topic
	examples, require []string
}

var rankers = map[string]func(rankerInput) frontier.Ranker{
	"adaptive":      func(in rankerInput) frontier.Ranker { return frontier.NewAdaptive(in.topic) },
	"best-first":    func(in rankerInput) frontier.Ranker { return frontier.BestFirst(in.topic) },
	"breadth-first": func(in rankerInput) frontier.Ranker { return frontier.BreadthFirst(in.require...) },
	"distilled":     func(in rankerInput) frontier.Ranker { return frontier.Distilled(in.topic, in.examples...) },
	"fish":          func(in rankerInput) frontier.Ranker { return frontier.Fish(in.topic) },
	"genetic":       func(in rankerInput) frontier.Ranker { return frontier.Genetic(in.topic) },
	"pagerank":      func(rankerInput) frontier.Ranker { return frontier.PageRank() },
	"shark":         func(in rankerInput) frontier.Ranker { return frontier.Shark(in.topic) },
}

func rankerNames() string { return strings.Join(slices.Sorted(maps.Keys(rankers)), ", ") }

func (f *rankerFlags) load(topic frontier.Topic) (frontier.Ranker, error) {
	switch {
	case rankers[f.name] == nil:
		return nil, usagef("--ranker %q is none of %s", f.name, rankerNames())
	case f.learned != "" && f.name != defaultRanker:
		return nil, usagef("--learned is for the adaptive ranker")
	case f.examples != nil && f.name != "distilled":
		return nil, usagef("--example needs --ranker distilled")
	case f.require != nil && f.name != "breadth-first":
		return nil, usagef("--require needs --ranker breadth-first")
	}
	in := rankerInput{topic: topic, require: f.require}
	for _, path := range f.examples {
		text, err := readFile(path, maxExampleBytes, "an example")
		if err != nil {
			return nil, err
		}
		in.examples = append(in.examples, string(text))
	}
	ranker := rankers[f.name](in)
	if f.learned == "" {
		return ranker, nil
	}
	saved, err := readFile(f.learned, maxLearnedBytes, "a saved ranker")
	if errors.Is(err, fs.ErrNotExist) {
		return ranker, f.save(ranker) // so that a bad path fails before the crawl, not after
	}
	if err == nil {
		err = json.Unmarshal(saved, ranker)
	}
	if err != nil {
		return nil, fmt.Errorf("--learned %s: %w", f.learned, err)
	}
	return ranker, nil
}

// save replaces the file in one step, so that a crash cannot lose what it held.
func (f *rankerFlags) save(ranker frontier.Ranker) error {
	if f.learned == "" {
		return nil
	}
	data, err := json.Marshal(ranker)
	if err != nil {
		return err
	}
	if err := os.WriteFile(f.learned+".new", data, 0o644); err != nil {
		return err
	}
	return os.Rename(f.learned+".new", f.learned)
}
