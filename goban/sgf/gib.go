package sgf

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/goban"
)

// readGIB reads Tygem's format: a header of lines such as \[KEY=value\], and
// then a command on each line.
func readGIB(t *transcript, text string) {
	mover, terms := goban.Black, map[string]float64{}
	t.cutShort = `its last line, \GE, is missing`
	for line := range t.lines(text) {
		var number, color int
		var p goban.Point
		words := strings.Fields(line)
		switch key, value, _ := strings.Cut(strings.TrimSuffix(line, `\]`), "="); {
		case line == `\GE`:
			t.cutShort = ""
		case key == `\[GAMEINFOMAIN` || key == `\[GAMETAG`:
			gibTerms(t, terms, value)
		case strings.HasPrefix(key, `\[`):
			gibHeader(t, key[2:], value)
		case len(words) >= 4 && words[0] == "INI":
			if t.setHandicap(words[3]); t.root.Get("HA") != "" {
				mover = goban.White
			}
		case len(words) > 0 && words[0] == "SKI":
			t.play(mover, nil)
			mover = mover.Opponent()
		case len(words) > 0 && words[0] == "STO":
			_, err := fmt.Sscan(line[3:], new(int), &number, &color, &p.X, &p.Y)
			if mover = map[int]goban.Color{1: goban.Black, 2: goban.White}[color]; err != nil || mover == goban.Empty {
				t.fail("want a move such as STO 0 2 1 15 3, not %.30q", line)
				return
			}
			t.play(mover, &p)
			mover = mover.Opponent()
		}
	}
}

var nameAndRank = regexp.MustCompile(`^(.+?)\s*\(([^()]*)\)\s*$`)

func gibHeader(t *transcript, key, value string) {
	switch key {
	case "GAMEBLACKNAME", "GAMEWHITENAME":
		color := key[4:5]
		if m := nameAndRank.FindStringSubmatch(value); m != nil {
			value = m[1]
			t.set(color+"R", m[2])
		}
		t.set("P"+color, value)
	case "GAMEDATE":
		t.setDate(value)
	case "GAMENAME":
		t.set("GN", value)
	case "GAMEPLACE":
		t.set("PC", value)
	}
}

// gibField is a number of GAMEINFOMAIN, as GONGJE:65, or of GAMETAG, as G65.
var gibField = regexp.MustCompile(`^(GONGJE|DUM|GRLT|ZIPSU|[GDWZ]):?(-?\d+)$`)

// gibTerms adds a line's fields to those so far. GAMETAG repeats GAMEINFOMAIN
// under short names, and some files have only one of the two.
func gibTerms(t *transcript, terms map[string]float64, value string) {
	for field := range strings.SplitSeq(value, ",") {
		if m := gibField.FindStringSubmatch(strings.TrimSpace(field)); m != nil {
			terms[m[1]], _ = strconv.ParseFloat(m[2], 64)
		} else if strings.HasPrefix(field, "C") && t.root.Get("DT") == "" {
			t.setDate(field)
		}
	}
	get := func(long, short string, otherwise float64) float64 {
		for _, name := range []string{long, short} {
			if x, ok := terms[name]; ok {
				return x
			}
		}
		return otherwise
	}
	// Komi and margin are in tenths. DUM is what White gives Black, in points.
	t.set("KM", fmt.Sprint(get("GONGJE", "G", 0)/10-get("DUM", "D", 0)))
	margin := fmt.Sprint(get("ZIPSU", "Z", 0) / 10)
	t.set("RE", map[float64]string{0: "B+" + margin, 1: "W+" + margin, 3: "B+R", 4: "W+R", 7: "B+T", 8: "W+T"}[get("GRLT", "W", -1)])
}
