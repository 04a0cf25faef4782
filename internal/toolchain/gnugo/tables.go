package gnugo

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/gkekit/gkekit/internal/toolchain"
)

// GNU Go's patterns are text, which its own programs turn into C. All of this
// happens in its folder "patterns", and is the same for every target.

const (
	utilities = " ../utils/gg_utils.c ../utils/random.c"
	boardCode = " ../engine/board.c ../engine/boardlib.c ../engine/hash.c ../engine/printutils.c" +
		" ../sgf/sgf_utils.c ../sgf/sgfnode.c ../sgf/sgftree.c" + utilities
)

// generators gives the sources of each program.
var generators = map[string]string{
	"mkpat":             "mkpat.c transform.c dfa.c ../utils/getopt.c ../utils/getopt1.c" + utilities,
	"mkeyes":            "mkeyes.c",
	"joseki":            "joseki.c" + boardCode,
	"uncompress_fuseki": "uncompress_fuseki.c" + boardCode,
}

// josekis gives the command that prints each corner's patterns.
var josekis = map[string]string{
	"gogo.db":        "joseki JG gogo.sgf",
	"hoshi_keima.db": "joseki JHK hoshi_keima.sgf",
	"hoshi_other.db": "joseki JHO hoshi_other.sgf",
	"komoku.db":      "joseki JK komoku.sgf",
	"sansan.db":      "joseki JS sansan.sgf",
	"mokuhazushi.db": "joseki JM mokuhazushi.sgf",
	"takamoku.db":    "joseki JT takamoku.sgf",
}

// tables gives the command that prints each table.
var tables = map[string]string{
	"aa_attackpat.c":   "mkpat -D -m -b -t aa_attackpats.dtr aa_attackpat -i aa_attackpats.db",
	"apatterns.c":      "mkpat -X attpat -i attack.db",
	"barriers.c":       "mkpat -c -b barrierspat -i barriers.db",
	"conn.c":           "mkpat -c conn -i conn.db",
	"dpatterns.c":      "mkpat defpat -i defense.db",
	"endgame.c":        "mkpat -b endpat -i endgame.db",
	"eyes.c":           "mkeyes < eyes.db",
	"fuseki9.c":        "uncompress_fuseki 9 fuseki9.dbz c",
	"fuseki13.c":       "uncompress_fuseki 13 fuseki13.dbz c",
	"fuseki19.c":       "uncompress_fuseki 19 fuseki19.dbz c",
	"fusekipat.c":      "mkpat -b fusekipat -i fuseki.db",
	"handipat.c":       "mkpat -b handipat -i handicap.db",
	"influence.c":      "mkpat -c influencepat -i influence.db",
	"owl_attackpat.c":  "mkpat -D -m -b -t owl_attackpats.dtr owl_attackpat -i owl_attackpats.db",
	"owl_defendpat.c":  "mkpat -D -m -b -t owl_defendpats.dtr owl_defendpat -i owl_defendpats.db",
	"owl_vital_apat.c": "mkpat -D -m -b -t owl_vital_apats.dtr owl_vital_apat -i owl_vital_apats.db",
	"patterns.c":       "mkpat -b pat -i patterns.db -i patterns2.db",
	"josekidb.c": "mkpat -C joseki -i gogo.db -i hoshi_keima.db -i hoshi_other.db -i komoku.db" +
		" -i sansan.db -i mokuhazushi.db -i takamoku.db",
}

// generateTables writes the tables into a patched source tree.
func generateTables(ctx context.Context, tree string) error {
	dir := filepath.Join(tree, "patterns")
	err := each(ctx, generators, func(ctx context.Context, program, sources string) error {
		line := "-std=gnu11 -w -DHAVE_CONFIG_H -I../link -I../engine -I../sgf -I../utils -o " + program + " " + sources + " -lm"
		_, err := run(ctx, dir, toolchain.LinuxAMD64.CC(), strings.Fields(line)...)
		return err
	})
	if err != nil {
		return err
	}
	generate := func(ctx context.Context, name, line string) error {
		text, err := run(ctx, dir, "sh", "-c", "./"+line)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, name), text, 0o644)
	}
	if err := each(ctx, josekis, generate); err != nil {
		return err
	}
	return each(ctx, tables, generate)
}
