package main

import (
	"strings"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
)

// Each part of the default is turned off in turn, to measure what it is worth.

// unlearning ranks links by a model that is never shown a page, and sites without their forms.
type unlearning struct {
	*frontier.Adaptive
	links frontier.Ranker
}

func withoutLearning(topic frontier.Topic) frontier.Ranker {
	return unlearning{frontier.NewAdaptive(topic), frontier.NewAdaptive(topic)}
}

func (u unlearning) Rank(link frontier.Link) float64 { return u.links.Rank(link) }
func (unlearning) Revision() uint64                  { return 0 }

func (u unlearning) Learn(page frontier.Page) {
	page.Forms = 0
	u.Adaptive.Learn(page)
}

type strict struct{ *frontier.Adaptive }

func withoutLinkTree(topic frontier.Topic) frontier.Ranker {
	return strict{frontier.NewAdaptive(topic)}
}

func (strict) Strict() {}

type linksOnly struct{ *frontier.Adaptive }

func withoutAscending(topic frontier.Topic) frontier.Ranker {
	return linksOnly{frontier.NewAdaptive(topic)}
}

func (l linksOnly) Rank(link frontier.Link) float64 {
	if link.Source == frontier.Ascended {
		return -1
	}
	return l.Adaptive.Rank(link)
}

func withoutSearchEngine(_ *hiddenweb.Config, job *hiddenweb.Job) { job.SearchURL = "" }

func withoutSitemaps(config *hiddenweb.Config, _ *hiddenweb.Job) {
	config.Allow = func(url string) bool { return !strings.Contains(url, ".xml") }
}
