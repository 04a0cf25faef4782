package gtpserver

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// shownMoves is how many best moves are numbered on the board.
const shownMoves = 10

// addGoGuiCommands adds the entries of GoGui's Analyze window. Those that draw
// answer in its "gfx" language.
func (s *server) addGoGuiCommands(table map[string]command) {
	var menu []string
	for _, entry := range []struct {
		needs       gkeabi.Feature
		label, name string
		run         handler
	}{
		{gkeabi.FeatureDeadStones, "Territory", "gke-territory", s.territory},
		{gkeabi.FeatureOwnership, "Ownership", "gke-ownership", s.draw(drawOwnership)},
		{gkeabi.FeatureBestMoves, "Best Moves", "gke-best_moves", s.draw(drawBestMoves)},
		{gkeabi.FeatureExplanation, "Explanation", "gke-explanation", s.draw(drawExplanation)},
	} {
		if s.has(entry.needs) {
			table[entry.name] = command{run: entry.run}
			menu = append(menu, "gfx/"+entry.label+"/"+entry.name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.config.Commands)) {
		menu = append(menu, "string/"+name+"/"+name)
	}
	table["gke-options"] = command{run: s.options, usage: "..."}
	table["gogui-analyze_commands"] = fixed(strings.Join(append(menu, "param/Options/gke-options"), "\n"))
}

func (s *server) territory(ctx context.Context, _ *call) (string, error) {
	count, err := s.deadStones(ctx)
	if err != nil {
		return "", err
	}
	size := s.size()
	owned := map[goban.Color][]goban.Point{}
	for i, owner := range count.Territory {
		owned[owner] = append(owned[owner], size.Point(i))
	}
	return fmt.Sprintf("BLACK %s\nWHITE %s\nMARK %s\nTEXT %s (%s)", vertices(size, owned[goban.Black]),
		vertices(size, owned[goban.White]), vertices(size, count.Dead), goban.FormatScore(count.Score),
		strings.ReplaceAll(count.Sum.String(), "\n", "; ")), nil
}

// draw returns a command that shows one part of the position's analysis.
func (s *server) draw(part func(gkeabi.Report, goban.Size) string) handler {
	return func(ctx context.Context, _ *call) (string, error) {
		result, err := s.analysis(ctx)
		if err != nil {
			return "", err
		}
		return part(result.Report, s.size()), nil
	}
}

func drawOwnership(report gkeabi.Report, size goban.Size) string {
	var out strings.Builder
	out.WriteString("INFLUENCE")
	for i, owner := range report.Ownership {
		fmt.Fprintf(&out, " %s %.2f", size.Vertex(size.Point(i)), owner)
	}
	if report.Score != nil {
		out.WriteString("\nTEXT " + goban.FormatScore(*report.Score))
	}
	return out.String()
}

func drawBestMoves(report gkeabi.Report, size goban.Size) string {
	if len(report.BestMoves) == 0 {
		return "TEXT No move is worth playing."
	}
	labels, names := "LABEL", []string{}
	for i, c := range report.BestMoves[:min(len(report.BestMoves), shownMoves)] {
		name := size.MoveName(c.Move)
		if c.Move.Kind == goban.Play {
			labels += fmt.Sprintf(" %s %d", name, i+1)
		}
		if c.Score != nil {
			name += " (" + goban.FormatScore(*c.Score) + ")"
		}
		names = append(names, name)
	}
	return labels + "\nTEXT " + strings.Join(names, ", ")
}

func drawExplanation(report gkeabi.Report, size goban.Size) string {
	var out strings.Builder
	out.WriteString("LABEL")
	for _, label := range report.Labels {
		// GoGui splits at spaces and honours quotes, and a label must stay one word.
		word := strings.NewReplacer(" ", "_", `"`, "'").Replace(oneLine(label.Text))
		if word != "" {
			fmt.Fprintf(&out, " %s %s", size.Vertex(label.Point), word)
		}
	}
	for line := range strings.Lines(report.Explanation) {
		if line = oneLine(line); line != "" {
			out.WriteString("\nTEXT " + line)
		}
	}
	return out.String()
}
