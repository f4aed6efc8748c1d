package frontier

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

const (
	genomeLength    = 1 << 11 // terms share genes by their hashes
	populationSize  = 16
	survivorCount   = 4
	mutationCount   = 4  // in each child
	trialMemory     = 64 // of links that reached a form, and as many that did not
	generationPages = 8  // a form ends a generation early
	geneLimit       = 2  // no term may outweigh all others for good
)

// Genetic returns a ranker that evolves a population of term weightings, which start from the
// topic. The fittest are those that best tell the links that reached forms from those that did
// not. They breed by crossover and mutation, and the best one ranks links by anchor and URL. Its
// random choices are seeded. It ends no path.
func Genetic(topic Topic) Ranker {
	g := &genetic{random: rand.New(rand.NewPCG(1, 2)), population: make([]weighting, populationSize)}
	for _, name := range slices.Concat(topic...) {
		for _, gene := range genesOf(terms(name)) {
			for i := range g.population {
				g.population[i].weights[gene] = (1 + g.random.Float32()) / 2
			}
		}
	}
	return g
}

type genetic struct {
	mu           sync.RWMutex
	random       *rand.Rand
	population   []weighting // the fittest first
	hits, misses []genes     // the latest links that reached a form, and that did not
	pages        int
	revision     uint64
}

// genes are the places of a link's terms in a weighting.
type genes []uint16

func genesOf(text []string) genes {
	var set genes
	for _, hash := range distinctHashes(text) {
		set = append(set, uint16(hash%genomeLength))
	}
	return set
}

func linkGenes(l Link) genes {
	return genesOf(append(terms(l.Anchor), stems(urlWords(weburl.Split(l.URL)))...))
}

type weighting struct {
	weights [genomeLength]float32
	fitness float64
}

// meanRank is 0 for no links.
func (w *weighting) meanRank(links ...genes) (mean float64) {
	for _, link := range links {
		var sum float64
		for _, gene := range link {
			sum += float64(w.weights[gene])
		}
		mean += (1 + sum/(1+math.Abs(sum))) / 2 / float64(len(links))
	}
	return mean
}

func (g *genetic) Learn(p Page) {
	trial := linkGenes(p.Link)
	if p.Link.From == "" || len(trial) == 0 {
		return // no weighting had a say
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	trials := &g.misses
	if p.Forms > 0 {
		trials = &g.hits
	}
	*trials = append((*trials)[max(len(*trials)+1-trialMemory, 0):], trial)
	if g.pages++; p.Forms > 0 || len(g.hits) > 0 && g.pages%generationPages == 0 {
		g.evolve()
	}
}

func (g *genetic) evolve() {
	trials := slices.Concat(g.hits, g.misses)
	for i := range g.population {
		w := &g.population[i]
		if i >= survivorCount {
			g.breed(w, trials)
		}
		w.fitness = w.meanRank(g.hits...) - w.meanRank(g.misses...)
	}
	slices.SortStableFunc(g.population, func(a, b weighting) int { return cmp.Compare(b.fitness, a.fitness) })
	g.revision++
}

// breed crosses two survivors. It mutates only genes that the trials can put to the test.
func (g *genetic) breed(child *weighting, trials []genes) {
	cut := g.random.IntN(genomeLength)
	copy(child.weights[:cut], g.population[g.random.IntN(survivorCount)].weights[:cut])
	copy(child.weights[cut:], g.population[g.random.IntN(survivorCount)].weights[cut:])
	for range mutationCount {
		link := trials[g.random.IntN(len(trials))]
		weight := &child.weights[link[g.random.IntN(len(link))]]
		*weight = min(max(*weight+float32(g.random.NormFloat64()), -geneLimit), geneLimit)
	}
}

func (g *genetic) Rank(l Link) float64 {
	link := linkGenes(l)
	g.mu.RLock()
	defer g.mu.RUnlock()
	return g.population[0].meanRank(link)
}

func (g *genetic) Revision() uint64 {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return g.revision
}
