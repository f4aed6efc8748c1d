package sample

import (
	"math"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/sample/lexicon"
)

// forecast predicts a word's answer from the sample of records.
type forecast struct {
	scale       float64 // records found for each one in the sample
	unseen      float64
	page, limit float64
	calibration *calibration
}

// expectation is what a word's answer should hold.
type expectation struct {
	fresh   float64 // new records, as a share of those not yet seen
	sampled int     // records of the sample that have the word
	matches float64 // shown or not
	band    int     // 0 if they fit under the cap, and one more for each doubling
}

func (k *keywords) forecast() forecast {
	found := float64(k.site.Found())
	f := forecast{
		scale: found / float64(max(k.lexicon.Len(), 1)), unseen: unseenAtFirst * found,
		page: float64(k.site.PageSize()), limit: float64(k.site.Ledger.LikelyCap()), calibration: &k.calibration,
	}
	if total := k.site.Estimate().Total; total > 0 {
		f.unseen = max(float64(total)-found, found*leastUnseen)
	}
	return f
}

func (f forecast) expect(w lexicon.Word) expectation {
	// The words that stand out in a sample owe some of their count to luck, which does not carry over.
	count := float64(w.Count)
	sure := max(count-luckyRecords-math.Sqrt(count)/2, count*leastSure)
	p := expectation{fresh: w.Share * sure / count, sampled: w.Count}
	p.matches = f.unseen*p.fresh + count + (f.scale-1)*sure
	if f.limit > 0 && p.matches > f.limit {
		p.fresh *= f.limit / p.matches
		p.band = min(int(math.Ceil(math.Log2(p.matches/f.limit))), bands-1)
	}
	return p
}

// score is in proportion to a word's new records for the effort.
func (f forecast) score(w lexicon.Word) float64 {
	p := f.expect(w)
	shown, pages := p.matches, max(1, p.matches/f.page+0.5)
	if f.limit > 0 {
		shown, pages = min(shown, f.limit), min(pages, math.Ceil(f.limit/f.page))
	}
	// Records count for less here than in deciding to stop, since requests are the caller's time.
	return p.fresh * f.calibration.factor(p.band) / effort(pages, shown*recordCost)
}

const (
	bands         = 5
	unseenAtFirst = 4    // records for each one found, until there is an estimate
	leastUnseen   = 0.02 // the same at the end, so that words still differ
	luckyRecords  = 0.75 // of a word's count, with half its standard error, as in Good-Turing smoothing
	leastSure     = 0.1  // of its count, so that rare words keep their order
	recordCost    = 0.25 // against what a record costs in deciding to stop
	bandFade      = 0.95 // for each word: about the last twenty count
	recentFade    = 0.7  // and here the last three
)

// calibration corrects forecasts by how they came out. Words that overflow a cap are the best of all
// where each has its own top matches, and useless where all show the same ones first.
type calibration struct {
	byBand [bands]comparison
	recent comparison // of the last few words, whatever their band
}

// comparison sets gains against their forecasts.
type comparison struct{ got, expected float64 }

func (t *comparison) fade(by float64) { t.got, t.expected = t.got*by, t.expected*by }

func (t *comparison) add(got, expected float64) { t.got, t.expected = t.got+got, t.expected+expected }

// add holds a word against those just before it, since all gains fall as the session goes on.
func (h *calibration) add(p expectation, gain int) {
	got := float64(gain)
	if h.recent.got > 0 {
		for i := range h.byBand {
			h.byBand[i].fade(bandFade)
		}
		expected := p.fresh * h.recent.got / h.recent.expected
		size := (expected+got)/2 + 2 // so that early, large gains do not outvote later ones
		h.byBand[p.band].add(got/size, expected/size)
	}
	h.recent.fade(recentFade)
	h.recent.add(got, p.fresh)
}

// factor is 1 for a band that has not been tried of late, so that it is tried again.
func (h *calibration) factor(band int) float64 {
	t := h.byBand[band]
	ratio := (t.got + 2) / (t.expected + 2)
	return ratio * ratio
}
