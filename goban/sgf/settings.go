package sgf

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/internal/kata"
)

// settings reads what the root says of the whole game. Doubts are values that
// were not understood, or that may not mean what they say.
func (n *Node) settings() (p goban.Position, doubts []*Error, err error) {
	if n.source != nil && n.source.damage != nil {
		return p, nil, n.source.damage
	}
	if game := strings.TrimSpace(n.Get("GM")); game != "" && game != "1" {
		return p, nil, n.find("GM").at.errorf("GM[%s] is a game other than Go", excerpt(game))
	}
	if p.Size, err = n.size(); err != nil {
		return p, nil, err
	}
	for _, name := range []string{"SZ", "KM", "RU", "HA"} {
		if doubt := n.contradiction(name); doubt != nil {
			doubts = append(doubts, doubt)
		}
	}
	if node, text := n.info("KM"); text != "" {
		if komi, ok := parseKomi(text); ok && goban.ValidateKomi(komi) == nil {
			p.Komi = komi
		} else {
			doubts = append(doubts, node.find("KM").at.errorf("komi %.20q is not a number from -%d to %[2]d: taking 0", text, goban.MaxKomi))
		}
	}
	if doubt := n.doubtKomi(p.Komi); doubt != nil {
		doubts = append(doubts, doubt)
	}
	if node, text := n.info("RU"); text != "" {
		rules, ok := parseRules(text)
		if p.Rules = rules; !ok {
			doubts = append(doubts, node.find("RU").at.errorf("unknown rules %.40q: taking Japanese", text))
		}
	}
	if node, text := n.info("HA"); text != "" {
		if stones, err := strconv.Atoi(text); err != nil || stones < 0 || stones > p.Size.Area() {
			doubts = append(doubts, node.find("HA").at.errorf("handicap %.20q is not a number of stones: taking 0", text))
		} else if stones >= 2 && !n.blackOpens() {
			doubts = append(doubts, node.find("HA").at.errorf("HA[%d], but no black stone is placed before White plays", stones))
		} else if stones >= 2 {
			p.Handicap = stones
		}
	}
	return p, doubts, nil
}

// blackOpens reports whether White's first move, if any, finds a black stone.
func (n *Node) blackOpens() bool {
	for _, node := range n.MainLine() {
		if node.find("AB") != nil || node.find("B") != nil {
			break
		}
		if node.find("W") != nil {
			return false
		}
	}
	return true
}

// info finds a property of the game, which any node of the main line may hold.
func (n *Node) info(name string) (*Node, string) {
	for n.find(name) == nil && len(n.Children) > 0 {
		n = n.Children[0]
	}
	return n, strings.TrimSpace(n.Get(name))
}

// contradiction finds a value on the main line that differs from the one that
// info takes, as where two games have run into one.
func (n *Node) contradiction(name string) *Error {
	first, taken := n.info(name)
	for _, node := range first.MainLine() {
		for _, value := range node.Values(name) {
			if value = strings.TrimSpace(value); value != taken && value != "" {
				return node.find(name).at.errorf("%s is both %.20q and %.20q: taking the first", name, taken, value)
			}
		}
	}
	return nil
}

func (n *Node) size() (goban.Size, error) {
	node, text := n.info("SZ")
	if text == "" {
		return goban.Square(19), nil
	}
	columns, rows, ok := strings.Cut(strings.NewReplacer("x", ":", "X", ":").Replace(text), ":")
	if !ok {
		rows = columns
	}
	width, errWidth := strconv.Atoi(strings.TrimSpace(columns))
	height, errHeight := strconv.Atoi(strings.TrimSpace(rows))
	size, at := goban.Size{Width: width, Height: height}, node.find("SZ").at
	if errWidth != nil || errHeight != nil {
		return size, at.errorf("%.20q is not a board size: want SZ[19] or SZ[9:13]", text)
	}
	if err := size.Validate(); err != nil {
		return size, at.errorf("%w", err)
	}
	return size, nil
}

// serverRules are the names that CGOS and East Asian servers write.
var serverRules = strings.NewReplacer("Tromp/Taylor", "tromptaylor ", "TT-", "tromptaylor ",
	"日本", "japanese ", "일본", "japanese ", "한국", "korean ", "韩国", "korean ",
	"中国", "chinese ", "中國", "chinese ", "중국", "chinese ")

// exactRules is KataGo's notation, which names each rule.
var exactRules = regexp.MustCompile(`^ko(SIMPLE|POSITIONAL|SITUATIONAL)score(TERRITORY|AREA)(?:tax[A-Z]+)?sui([01])(?:button[01])?(?:whb(N-1|N|0))?(?:fpok([01]))?`)

func parseRules(text string) (goban.Rules, bool) {
	if m := exactRules.FindStringSubmatch(text); m != nil {
		rules := goban.Rules{
			Ko:      goban.KoRule(slices.Index(kata.Ko, m[1])),
			Scoring: goban.Scoring(slices.Index(kata.Scoring, m[2])),
			Suicide: m[3] == "1", CaptureDead: m[5] == "0",
		}
		if rules.Scoring == goban.AreaScoring || m[4] != "" {
			rules.HandicapBonus = goban.HandicapBonus(slices.Index(kata.Bonus, cmp.Or(m[4], "0")))
		}
		return rules, true
	}
	firstWord := serverRules.Replace(text) // as in "Chinese rules" and "chinese-ogs"
	if end := strings.IndexAny(firstWord, " -_(,"); end > 0 {
		firstWord = firstWord[:end]
	}
	for _, name := range []string{text, firstWord} {
		if rules, err := goban.ParseRules(name); err == nil {
			return rules, true
		}
	}
	return goban.Japanese, false
}

func rulesName(rules goban.Rules) string {
	for _, name := range []string{"Japanese", "Chinese", "AGA", "NZ", "Tromp-Taylor"} {
		if named, _ := goban.ParseRules(name); named == rules {
			return name
		}
	}
	digit := map[bool]string{false: "0", true: "1"}
	name := "ko" + kata.Ko[rules.Ko] + "score" + kata.Scoring[rules.Scoring] + "tax" + kata.Tax[rules.Scoring] + "sui" + digit[rules.Suicide]
	if rules.Scoring == goban.AreaScoring || rules.HandicapBonus != goban.BonusN {
		name += "whb" + kata.Bonus[rules.HandicapBonus]
	}
	return name + "fpok" + digit[!rules.CaptureDead] // "friendly pass OK"
}
