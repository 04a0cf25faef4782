package sgf

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/goban"
)

// ourName is the AP of a record whose komi means what it says, however odd.
const ourName = "gkekit"

// komiText is a number with a point or a comma, and perhaps a unit.
var komiText = regexp.MustCompile(`^([-+]?(?:\d{1,6}(?:[.,]\d*)?|[.,]\d+))\s*(?i:points?|pts?|moku|目|집|点)?$`)

func parseKomi(text string) (komi float64, ok bool) {
	match := komiText.FindStringSubmatch(strings.ReplaceAll(text, "−", "-"))
	if match == nil {
		return 0, false
	}
	komi, err := strconv.ParseFloat(strings.Replace(match[1], ",", ".", 1), 64)
	return komi, err == nil
}

func formatNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func (n *Node) savedBy(programs ...string) bool {
	return slices.ContainsFunc(n.Values("AP"), func(value string) bool {
		name, _, _ := strings.Cut(value, ":")
		return slices.Contains(programs, name)
	})
}

// fromFox knows the Fox server's records by the programs that it hands out, or,
// where an editor has replaced AP, by its own properties for byo-yomi.
func (n *Node) fromFox() bool {
	return n.savedBy("foxwq", "YuanYu") || n.find("TC") != nil && n.find("TT") != nil
}

// foxKomi reads Fox's hundredths: of a point, or under Chinese rules of a
// stone, which is worth two.
func foxKomi(hundredths float64) float64 {
	if size := math.Abs(hundredths); 250 <= size && size <= 400 || math.Mod(size, 50) != 0 {
		return hundredths / 100 * 2
	}
	return hundredths / 100
}

// meantKomi returns the points that a komi stands for, whatever program wrote it.
func meantKomi(komi, margin float64) float64 {
	switch size := math.Abs(komi); {
	case size == 2.75, size == 3.25, size == 3.75: // stones, as Chinese records count
		return 2 * komi
	case size == 275, size == 325, size == 350, size > 361 && math.Mod(size, 25) == 0, // more than a board has
		size == 50 && math.Mod(margin, 1) == 0.5:
		return foxKomi(komi)
	}
	return komi
}

// mendKomi rewrites the komi as the points that were meant, and with it the
// rules and the result where the komi shows how the game was counted.
func (n *Node) mendKomi() {
	node, text := n.info("KM")
	written, ok := parseKomi(text)
	if text == "" {
		node, ok = n, n.find("TC") != nil
	}
	_, rulesText := n.info("RU")
	rules, _ := parseRules(rulesText)
	_, handicap := n.info("HA")
	even := (handicap == "" || handicap == "0") && n.opensOnEmptyBoard()
	komi, fox, margin := written, n.fromFox(), n.margin()
	switch {
	case !ok:
		return
	case fox && math.Abs(written) >= 25:
		komi = foxKomi(written)
	case fox && written == 0 && even && (margin == 0 || margin != math.Trunc(margin)):
		komi = rules.DefaultKomi(0) // Fox leaves the usual komi out
	case fox || (len(n.Children) > 0 || n.find("AB") != nil) && !n.ours(): // settings alone mean what they say
		komi = meantKomi(written, margin)
	}
	if komi != written && goban.ValidateKomi(komi) == nil {
		node.Set("KM", formatNumber(komi))
	} else if !fox || !even {
		return
	}
	// Fox says Japanese also of the games that it counts by area.
	inStones := written != 0 && (komi == 2*written || komi == written/50)
	if rules == goban.Japanese && (komi == 7.5 || inStones && rulesText == "") {
		if node, _ = n.info("RU"); rulesText == "" {
			node = n
		}
		node.Set("RU", "Chinese")
	}
	if node, result := n.info("RE"); math.Mod(margin, 0.5) == 0.25 { // only stones come in quarters
		node.Set("RE", result[:2]+formatNumber(2*margin))
	}
}

// ours knows the kit's records by their AP, or by the private properties of
// matches and the board.
func (n *Node) ours() bool {
	return n.savedBy(ourName) || slices.ContainsFunc(n.Names(), func(name string) bool { return strings.HasPrefix(name, "GKE") })
}

// opensOnEmptyBoard reports whether Black and then White play, with no stone set up.
func (n *Node) opensOnEmptyBoard() bool {
	turns := ""
	for _, node := range n.MainLine() {
		if node.find("AB") != nil || node.find("AW") != nil {
			return false
		}
		if move := node.moveProperty(); move != nil {
			if turns += move.name; len(turns) == 2 {
				break
			}
		}
	}
	return turns == "B" || turns == "BW"
}

var countedResult = regexp.MustCompile(`^[BW]\+(\d{1,4}(?:\.\d+)?)$`)

// margin returns by how much the game was won, or 0 if it was not counted.
func (n *Node) margin() (margin float64) {
	_, result := n.info("RE")
	if match := countedResult.FindStringSubmatch(result); match != nil {
		margin, _ = strconv.ParseFloat(match[1], 64)
	}
	return margin
}

// doubtKomi finds a result that no count with this komi can give.
func (n *Node) doubtKomi(komi float64) *Error {
	margin := n.margin()
	if margin == 0 || math.Mod(margin, 0.5) != 0 || math.Mod(komi, 0.5) != 0 || math.Mod(margin-komi, 1) == 0 || n.ours() {
		return nil
	}
	node, result := n.info("RE")
	return node.find("RE").at.errorf("the result %s cannot come from komi %v, so one of them is wrong: taking komi %[2]v", result, komi)
}
