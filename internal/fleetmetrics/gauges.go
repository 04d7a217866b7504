package fleetmetrics

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	// MaxSeries is the most series that one gauge has in one answer.
	MaxSeries = 100_000
	// maxLabelValue is the most bytes of a label's value. Tenants choose some of them.
	maxLabelValue = 512

	// ContentType is that of Prometheus's text format.
	ContentType = "text/plain; version=0.0.4; charset=utf-8"
)

// Answer is a scrape's response. Scrapes share it, so it is immutable.
type Answer struct {
	// Gzipped is the text. It is kept compressed, since a slow client may hold it for long.
	Gzipped []byte
	// Warnings say why kcpedia_fleet_complete is 0.
	Warnings []string
}

// WriteText writes the answer uncompressed.
func (a *Answer) WriteText(w io.Writer) error {
	text, err := gzip.NewReader(bytes.NewReader(a.Gzipped))
	if err == nil {
		_, err = io.Copy(w, text)
	}
	return err
}

// series is a gauge's own labels, formatted, and the value of the label workspace.
type series struct {
	labels, workspace string
}

type gauge struct {
	name, help string
	values     map[series]int64
	// byWorkspace leaves out the series that are 0, which would be most.
	byWorkspace bool
	// isTime says that the lowest values matter most.
	isTime  bool
	omitted int
}

func (g *gauge) add(labels, workspace string, value int64) {
	if value != 0 || !g.byWorkspace {
		g.values[series{labels, workspace}] += value
	}
}

func (g *gauge) lower(labels, workspace string, value int64) {
	key := series{labels, workspace}
	g.values[key] = min(cmp.Or(g.values[key], value), value)
}

type gauges struct {
	objects, bindings, outdated, unaccepted, workspaces, unreadySince, sliceObjects *gauge
	all                                                                             []*gauge
}

func newGauges(depth Depth) *gauges {
	g := &gauges{}
	declare := func(name, help string) *gauge {
		declared := &gauge{name: "kcpedia_fleet_" + name, help: help, values: map[series]int64{}, byWorkspace: depth != 0}
		g.all = append(g.all, declared)
		return declared
	}
	g.objects = declare("objects", "Mirrored objects.")
	g.bindings = declare("apibindings", "APIBindings.")
	g.outdated = declare("outdated_bindings", "APIBindings that serve a resource with another schema than their export offers.")
	g.unaccepted = declare("unaccepted_claims", "Permission claims that a binding has rejected or not answered.")
	g.workspaces = declare("workspaces", "Workspaces.")
	g.unreadySince = declare("workspaces_unready_since_seconds", "The Unix time since which the workspace that has waited longest has not been Ready.")
	g.sliceObjects = declare("slice_objects", "Objects that a FilteredAPIExportEndpointSlice selects.")
	g.unreadySince.isTime = true
	return g
}

type sample struct {
	series
	value int64
}

// samples returns at most [MaxSeries], in order, and counts the rest as omitted.
func (g *gauge) samples() []sample {
	all := make([]sample, 0, len(g.values))
	for key, value := range g.values {
		all = append(all, sample{key, value})
	}
	byLabels := func(a, b sample) int {
		if a.labels != b.labels {
			return strings.Compare(a.labels, b.labels)
		}
		return strings.Compare(a.workspace, b.workspace)
	}
	if len(all) > MaxSeries {
		slices.SortFunc(all, func(a, b sample) int {
			switch {
			case a.value == b.value:
				return byLabels(a, b)
			case g.isTime:
				return cmp.Compare(a.value, b.value)
			}
			return cmp.Compare(b.value, a.value)
		})
		g.omitted += len(all) - MaxSeries
		all = all[:MaxSeries]
	}
	slices.SortFunc(all, byLabels)
	return all
}

var compressors = sync.Pool{New: func() any {
	compressor, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	return compressor
}}

// encode writes the text format itself. Prometheus's client takes several objects for
// each label of each series, which is too slow for a hundred thousand.
func (g *gauges) encode(warnings []string) *Answer {
	var compressed bytes.Buffer
	compressor := compressors.Get().(*gzip.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&compressed)
	// Every write ends in memory, so none fails.
	out := bufio.NewWriterSize(compressor, 32<<10)
	header := func(name, help string) { fmt.Fprintf(out, "# HELP %s %s\n# TYPE %[1]s gauge\n", name, help) }

	omitted := 0
	for _, one := range g.all {
		header(one.name, one.help)
		for _, s := range one.samples() {
			line := append(append(append(out.AvailableBuffer(), one.name...), '{'), s.labels...)
			if s.workspace != "" {
				line = append(append(append(line, `,workspace="`...), labelEscaper.Replace(s.workspace)...), '"')
			}
			_, _ = out.Write(append(strconv.AppendInt(append(line, "} "...), s.value, 10), '\n'))
		}
		if omitted += one.omitted; one.omitted > 0 {
			warnings = append(warnings, fmt.Sprintf("%s has more than %d series, so %d are left out: scrape a smaller scope, or by a smaller depth", one.name, MaxSeries, one.omitted))
		}
	}
	header("kcpedia_fleet_omitted_series", fmt.Sprintf("Series left out because their gauge has more than %d.", MaxSeries))
	fmt.Fprintln(out, "kcpedia_fleet_omitted_series", omitted)
	complete := 1
	for _, warning := range warnings {
		complete = 0
		fmt.Fprintf(out, "# Incomplete: %q\n", warning)
	}
	header("kcpedia_fleet_complete", "0 while a stream behind these metrics is not live, or anything is left out of them.")
	fmt.Fprintln(out, "kcpedia_fleet_complete", complete)
	_ = out.Flush()
	_ = compressor.Close()
	return &Answer{Gzipped: compressed.Bytes(), Warnings: warnings}
}

var labelEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// formatLabels takes names and values in turn.
func formatLabels(pairs ...string) string {
	var formatted []string
	for pair := range slices.Chunk(pairs, 2) {
		formatted = append(formatted, pair[0]+`="`+labelEscaper.Replace(shorten(pair[1]))+`"`)
	}
	return strings.Join(formatted, ",")
}

// shorten makes a text fit to be a label's value. It comes before any adding up, so that two
// texts which it makes the same share one series.
func shorten(text string) string {
	if len(text) > maxLabelValue {
		text = text[:maxLabelValue] + "..."
	}
	return strings.ToValidUTF8(text, "")
}
