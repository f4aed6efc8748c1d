package htmlform

import (
	"strings"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Most controls have no label element. This file scores the phrases near one, by what a person goes by:
// how close they stand, how they are styled, and whether they read like a label.

// Weights of the evidence that a phrase is a label. A plain one next to its control scores 1.
const (
	likely          = 0.55 // the least score that is trusted over a placeholder or a legend
	distancePenalty = 0.25 // for each phrase in between
	trailingPenalty = 0.4  // for standing after a box
	outsidePenalty  = 0.5  // for standing before the form
	colonBonus      = 0.4  // for ending in a colon
	longPenalty     = 0.5  // for being a sentence, and again for being long
	bracketPenalty  = 0.4  // for being in brackets, as help is
	longLabel       = 70   // characters
	sentenceWords   = 8    // with more, and a full stop, it is a sentence
	reach           = 4    // phrases before a control that are looked at
)

var styleWeights = [...]struct {
	style  style
	weight float64
}{{styleLink, -0.5}, {styleHeading, -0.5}, {styleAside, -0.4}, {styleLabel, 0.4}}

// likelihood scores a phrase as the label of c. A style that c shares says nothing about it.
func (it *item) likelihood(c *placedControl) float64 {
	text, _ := it.splitHelp()
	text, score := strings.Trim(text, " *"), 1.0
	for _, w := range styleWeights {
		if it.style&^c.style&w.style != 0 {
			score += w.weight
		}
	}
	if endsInColon(text) {
		score += colonBonus
	}
	if strings.HasSuffix(text, ".") && strings.Count(text, " ") >= sentenceWords {
		score -= longPenalty
	}
	if strings.HasPrefix(text, "(") {
		score -= bracketPenalty
	}
	if utf8.RuneCountInString(text) > longLabel {
		score -= longPenalty
	}
	return score
}

// splitHelp splits "AUTHOR: Enter one or more names" into a label and its help text.
func (it *item) splitHelp() (label, help string) {
	const maxLabelWords, minHelpWords = 4, 4
	label, help, _ = strings.Cut(it.phrase(), ": ")
	if !words.HasWord(label) || len(strings.Fields(label)) > maxLabelWords || len(strings.Fields(help)) < minHelpWords {
		return it.phrase(), ""
	}
	return label + ":", help
}

func endsInColon(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// bestBefore is the likeliest free phrase between the item at a place and the control before it.
func (l labeller) bestBefore(at int) (best *item, score float64) {
	distance := 0.0
	for i := at - 1; i >= max(0, at-reach, min(at, l.form.start)-1) && l.items[i].control == nil; i-- {
		it := &l.items[i]
		if it.taken || !words.HasWord(it.text) {
			continue
		}
		s := it.likelihood(l.items[at].control) - distance
		if i < l.form.start {
			s -= outsidePenalty
		}
		if s > score {
			best, score = it, s
		}
		distance += distancePenalty
	}
	return best, score
}

// phraseAfter is the phrase that follows a control, or nil if there is none or it labels the next one.
func (l labeller) phraseAfter(c *placedControl) *item {
	for i := c.at + 1; i < len(l.items) && i <= c.at+2 && l.items[i].control == nil; i++ {
		if it := &l.items[i]; words.HasWord(it.text) && (i < l.form.end || it.gap < gapLine) {
			if l.leadsOn(i, c) {
				break
			}
			return it
		}
	}
	return nil
}

// leadsOn reports whether the phrase after c rather belongs to the box that follows it.
func (l labeller) leadsOn(phrase int, c *placedControl) bool {
	if phrase+1 == len(l.items) {
		return false
	}
	it, next := &l.items[phrase], &l.items[phrase+1]
	if next.control == nil || !next.control.IsFillable() || next.control.IsCheckable() {
		return false
	}
	if text, _ := it.splitHelp(); endsInColon(text) && next.gap < gapLine && it.style&styleLabel == 0 {
		return true
	}
	if next.depthShared != it.depthShared {
		return next.depthShared > it.depthShared // It belongs to the one with which it shares a closer element.
	}
	// Midway between the two, it labels the next box, unless it follows an option.
	return !c.IsCheckable() && next.gap <= it.gap
}
