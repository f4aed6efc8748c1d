package hiddenweb

import (
	"context"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/discovery"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestAWorkerCompletesItsConfigFromTheJob(t *testing.T) {
	const second = time.Second
	job := Job{Seeds: []string{"https://a.example/"}, Topic: "oak"}
	judge := response.Judge{Records: "li", Filters: []response.Filter{{Name: "year", Pattern: regexp.MustCompile(`\d{4}`)}}}
	type test struct{ opener, worker, want Config }
	tests := map[string]test{
		"the default pace":      {Config{}, Config{}, Config{Delay: second}},
		"no delay":              {Config{Delay: NoDelay}, Config{}, Config{Delay: NoDelay}},
		"a worker is no faster": {Config{}, Config{Delay: NoDelay}, Config{Delay: second}},
		"but may be slower":     {Config{Delay: NoDelay}, Config{Delay: 3 * second}, Config{Delay: 3 * second}},
		"data travels": {
			Config{UserAgent: "ours", Limits: Limits{second, 9, 99}, Judge: judge, Strategy: probe.Words{"elm"}}, Config{},
			Config{UserAgent: "ours", Limits: Limits{second, 9, 99}, Judge: judge, Strategy: probe.Words{"elm"}, Delay: second},
		},
		"the worker's own goes first": {
			Config{UserAgent: "ours", Strategy: probe.Task{}, Ranker: frontier.PageRank()},
			Config{UserAgent: "mine", Strategy: probe.Adaptive{}, Ranker: frontier.BreadthFirst()},
			Config{UserAgent: "mine", Strategy: probe.Adaptive{}, Ranker: frontier.BreadthFirst(), Delay: second},
		},
		"a machine's affairs stay": {Config{AllowPrivate: true, Concurrency: 3}, Config{}, Config{Delay: second}},
	}
	for name, newRanker := range classicRankers {
		tests[name] = test{Config{Ranker: newRanker(discovery.Topic(job.Topic, job.Table))}, Config{}, Config{Ranker: newRanker(discovery.Topic(job.Topic, job.Table)), Delay: second}}
	}
	for name, test := range tests {
		saved, err := writeSettings(test.opener, job, false)
		if err != nil {
			t.Fatal(err)
		}
		s, err := readSettings(saved)
		if got := s.fill(test.worker); err != nil || !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %+v and error %v, want %+v", name, got, err, test.want)
		}
	}
}

func TestAWorkerPreparesOnlyAndAlwaysForJobsThatDo(t *testing.T) {
	signsIn := Config{Prepare: func(context.Context, *Visit) error { return nil }}
	saved, err := writeSettings(signsIn, Job{Seeds: []string{"https://cars.example/"}}, false)
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := new(Engine).join(t.Context(), nil, saved); err == nil || !strings.Contains(err.Error(), "Config.Prepare") {
		t.Errorf("a worker without Prepare joined with %v", err)
	}
	if (settings{}).fill(signsIn).Prepare != nil || (settings{Prepares: true}).fill(signsIn).Prepare == nil {
		t.Error("the worker's Prepare does not follow the job's")
	}
}

func TestAWorkerNeedsSomewhereToPutAJobsDocuments(t *testing.T) {
	for _, locating := range []bool{false, true} {
		saved, err := writeSettings(Config{Files: Folder(t.TempDir())}, Job{Seeds: []string{"https://cars.example/"}}, locating)
		if s, _ := readSettings(saved); err != nil || s.Files == locating {
			t.Fatalf("locating is %v, and the settings are %s, %v", locating, saved, err)
		}
		if locating {
			continue
		}
		if _, _, err := new(Engine).join(t.Context(), nil, saved); err == nil || !strings.Contains(err.Error(), "Config.Files") {
			t.Errorf("a worker without Files joined with %v", err)
		}
	}
}
