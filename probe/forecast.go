package probe

import (
	"math"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/lexicon"
)

// forecast predicts a word's answer from the sample of records.
type forecast struct {
	scale       float64 // records found for each one in the sample
	unseen      float64
	page, limit float64
	hindsight   *hindsight
}

// prospect is what a word's answer should hold.
type prospect struct {
	fresh   float64 // new records, as a share of those not yet seen
	sampled int     // records of the sample that have the word
	matches float64 // shown or not
	band    int     // 0 if they fit under the cap, and one more for each doubling
}

func (k *keywords) forecast() forecast {
	found := float64(k.census.found())
	f := forecast{
		scale: found / float64(max(k.lexicon.Len(), 1)), unseen: 4 * found,
		page: float64(k.history.pageSize), limit: float64(k.limit.size), hindsight: &k.hindsight,
	}
	if total := k.census.estimate().Total; total > 0 {
		f.unseen = max(float64(total)-found, found/50)
	}
	return f
}

func (f forecast) expect(w lexicon.Word) prospect {
	// The words that stand out in a sample owe some of their count to luck, which does not carry over.
	count := float64(w.Count)
	sure := max(count-0.75-math.Sqrt(count)/2, count/10)
	p := prospect{fresh: w.Share * sure / count, sampled: w.Count}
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
	return p.fresh * f.hindsight.factor(p.band) / effort(pages, shown/4)
}

const bands = 5

// hindsight corrects forecasts by how they came out. Words that overflow a cap are the best of all
// where each has its own top matches, and useless where all show the same ones first.
type hindsight struct {
	byBand [bands]turnout
	recent turnout // of the last few words, whatever their band
}

// turnout sets gains against their forecasts.
type turnout struct{ got, expected float64 }

func (t *turnout) fade(by float64) { t.got, t.expected = t.got*by, t.expected*by }

func (t *turnout) add(got, expected float64) { t.got, t.expected = t.got+got, t.expected+expected }

// add holds a word against those just before it, since all gains fall as the session goes on.
func (h *hindsight) add(p prospect, gain int) {
	got := float64(gain)
	if h.recent.got > 0 {
		for i := range h.byBand {
			h.byBand[i].fade(0.95)
		}
		expected := p.fresh * h.recent.got / h.recent.expected
		size := (expected+got)/2 + 2 // so that early, large gains do not outvote later ones
		h.byBand[p.band].add(got/size, expected/size)
	}
	h.recent.fade(0.7)
	h.recent.add(got, p.fresh)
}

// factor is 1 for a band that has not been tried of late, so that it is tried again.
func (h *hindsight) factor(band int) float64 {
	t := h.byBand[band]
	ratio := (t.got + 2) / (t.expected + 2)
	return ratio * ratio
}
