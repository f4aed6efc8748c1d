package archive

import (
	"fmt"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/probe"
)

// chart is a form's records against its requests. Places are percentages of the plot from its top
// left corner, so that it takes any width while its text keeps its size.
type chart struct {
	X, Y     []tick
	Line     string // SVG points
	EndX     float64
	EndY     float64
	Estimate *band
}

type tick struct {
	Value int
	At    float64
}

// band is the estimated total within its interval.
type band struct{ At, Top, Height float64 }

// newChart returns nil if there is nothing to draw.
func newChart(r probe.Report) *chart {
	if len(r.Curve) == 0 || r.Records == 0 {
		return nil
	}
	last, e := r.Curve[len(r.Curve)-1], r.Estimate
	// A very wide interval runs off the top, so as not to flatten the curve.
	xs, ys := axis(last.Requests), axis(max(last.Records, e.Total, min(e.High, 2*e.Total)))
	x := func(n int) float64 { return 100 * share(n, xs[len(xs)-1]) }
	y := func(n int) float64 { return 100 - 100*share(n, ys[len(ys)-1]) }

	c := &chart{EndX: x(last.Requests), EndY: y(last.Records)}
	for _, n := range xs {
		c.X = append(c.X, tick{n, x(n)})
	}
	for _, n := range ys {
		c.Y = append(c.Y, tick{n, y(n)})
	}
	var line strings.Builder
	line.WriteString("0,100")
	for _, p := range r.Curve {
		fmt.Fprintf(&line, " %.1f,%.1f", x(p.Requests), y(p.Records))
	}
	c.Line = line.String()
	if e.Total > 0 {
		c.Estimate = &band{At: y(e.Total), Top: y(e.High), Height: max(y(e.Low)-y(e.High), 0)}
	}
	return c
}

// axis returns round, evenly spaced values from 0 to at least top.
func axis(top int) []int {
	const maxSteps, maxTop = 5, 1e9
	top = min(max(top, 1), maxTop)
	for power := 1; ; power *= 10 {
		for _, step := range []int{power, 2 * power, 5 * power} {
			if steps := (top-1)/step + 1; steps <= maxSteps {
				values := make([]int, steps+1)
				for i := range values {
					values[i] = i * step
				}
				return values
			}
		}
	}
}

// share is part/whole, kept from 0 to 1.
func share(part, whole int) float64 {
	return min(max(float64(part)/float64(max(whole, 1)), 0), 1)
}
