package sgf

import (
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/goban"
)

// standardize rewrites what servers and old editors say in their own way, so
// that the tree means the same to any reader. It returns what it had to assume.
func (n *Node) standardize() (assumed []*Error) {
	size, err := n.size()
	if err != nil {
		return nil
	}
	n.clearPasses(size)
	// The standard KO has no value. Cyberoro and Sina put komi there.
	if _, komi := n.info("KM"); komi == "" && komiText.MatchString(strings.TrimSpace(n.Get("KO"))) {
		n.Set("KM")
		n.find("KO").name = "KM"
	}
	n.mendKomi()
	node, text := n.info("HA")
	stones, _ := strconv.Atoi(text)
	if points, err := size.HandicapPoints(stones); err == nil && !n.blackOpens() && n.leavesFree(points) {
		for _, p := range points {
			node.Add("AB", FormatPoint(p))
		}
		assumed = append(assumed, node.find("HA").at.errorf("HA[%d], but no black stone is placed before White plays: taking the fixed points", stones))
	}
	return assumed
}

// leavesFree reports whether the game's opening plays on none of the points.
// Later they may have been captured.
func (n *Node) leavesFree(points []goban.Point) bool {
	line := n.MainLine()
	for _, node := range line[:min(len(line), 30)] {
		for _, p := range points {
			if move := node.moveProperty(); move != nil && strings.TrimSpace(move.values[0]) == FormatPoint(p) {
				return false
			}
		}
	}
	return true
}

// clearPasses turns the passes of older formats into empty values.
func (n *Node) clearPasses(size goban.Size) {
	pastCorner := FormatPoint(goban.Point{X: size.Width, Y: size.Height}) // as tt is on 19x19
	for todo := []*Node{n}; len(todo) > 0; {
		node := todo[len(todo)-1]
		todo = append(todo[:len(todo)-1], node.Children...)
		if p := node.moveProperty(); p != nil && (isPass(p.values[0], size) || p.values[0] == pastCorner) {
			p.values[0] = ""
		}
	}
}
