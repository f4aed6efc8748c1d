package main

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
)

// The chart's layout, in pixels.
const (
	columns                 = 4
	panelWidth, panelHeight = 250, 200
	plotWidth, plotHeight   = 190, 130
	left, top               = 42, 28
	legendHeight            = 44
)

// draw makes a panel of coverage against requests for each site.
func draw(trials []trial) string {
	var svg strings.Builder
	rows := (len(trials) + columns - 1) / columns
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="11" fill="#374151">`+"\n",
		columns*panelWidth, legendHeight+rows*panelHeight)
	svg.WriteString(`<rect width="100%" height="100%" fill="#fff"/>` + "\n")
	fmt.Fprintf(&svg, `<text x="%d" y="26" font-size="14" font-weight="bold">Share of records found, by requests</text>`+"\n", left)
	legend := func(i int, name, stroke string) {
		x := 330 + 132*i
		fmt.Fprintf(&svg, `<path d="M%d 22h22" %s/><text x="%d" y="26" font-size="12">%s</text>`+"\n", x, stroke, x+28, name)
	}
	for i, s := range strategies {
		legend(i, s.name, line(s.color))
	}
	legend(len(strategies), "the expert", line(expertColor))
	legend(len(strategies)+1, "the floor", floorLine)
	for i, t := range trials {
		fmt.Fprintf(&svg, `<g transform="translate(%d %d)">`+"\n", i%columns*panelWidth+left, legendHeight+i/columns*panelHeight+top)
		drawPanel(&svg, t)
		svg.WriteString("</g>\n")
	}
	return svg.String() + "</svg>\n"
}

const floorLine = `stroke="#111827" stroke-dasharray="3 3" fill="none"`

func line(color string) string { return `stroke="` + color + `" stroke-width="2" fill="none"` }

func drawPanel(svg *strings.Builder, t trial) {
	knee, _ := t.reports[0].RequestsTo(0.95)
	span := (max(2*knee, 3*t.floor)/20 + 1) * 20
	fmt.Fprintf(svg, `<text y="-10" font-weight="bold">%s</text>`+"\n", html.EscapeString(t.name))
	for tick := range 3 {
		y := plotHeight - tick*plotHeight/2
		fmt.Fprintf(svg, `<path d="M0 %dh%d" stroke="#e5e7eb"/><text x="-6" y="%d" text-anchor="end">%d%%</text>`, y, plotWidth, y+4, tick*50)
		fmt.Fprintf(svg, `<text x="%d" y="%d" text-anchor="middle">%d</text>`+"\n", tick*plotWidth/2, plotHeight+16, tick*span/2)
	}
	fmt.Fprintf(svg, `<path d="M0 %dL%d 0" %s/>`+"\n", plotHeight, t.floor*plotWidth/span, floorLine)
	for i, report := range slices.Backward(t.reports) { // the first is drawn on top
		fmt.Fprintf(svg, `<path d="%s" %s/>`+"\n", curve(report, span), line(t.contenders()[i].color))
	}
}

// curve is a path with at most one point for each pixel across.
func curve(report simsite.Report, span int) string {
	path := fmt.Appendf(nil, "M0 %d", plotHeight)
	found, next := 0, 0
	for x := 1; x <= plotWidth && x*span/plotWidth <= report.Requests; x++ {
		for ; next < len(report.Curve) && report.Curve[next].Requests <= x*span/plotWidth; next++ {
			found = report.Curve[next].Records
		}
		path = fmt.Appendf(path, "L%d %d", x, plotHeight-found*plotHeight/report.Records)
	}
	return string(path)
}
