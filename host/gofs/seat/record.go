package seat

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/outfile"
	"github.com/gkekit/gkekit/internal/userdata"
)

// save writes the game as far as it has gone.
func (t *table) save() error {
	t.game.Black, t.game.White = t.name(goban.Black), t.name(goban.White)
	record := sgf.New(t.game.Position)
	record.Set("GN", t.Room)
	record.Set("PB", t.game.Black)
	record.Set("PW", t.game.White)
	if t.game.Result != "" {
		record.Set("RE", t.game.Result)
		record.Last().AddComment(t.game.Remark)
	}
	if t.file == nil {
		path, lost := t.choosePath()
		if lost != "" {
			t.warn("the game in %s is no longer on the server, and this is a new one", lost)
		}
		t.file = outfile.Derived(path, fmt.Sprint("room ", t.Room, " ", t.room.id, " ", t.Color))
		t.file.Mode = userdata.FileMode
	}
	note, err := t.file.Save(sgf.Marshal(record))
	if err != nil {
		return fmt.Errorf("saving the game: %w", err)
	} else if note != "" {
		t.warn("%s", note)
	}
	t.game.Record = t.file.Path
	return nil
}

// choosePath never picks the file of another game: a room's name comes back
// after the room, or the server, has gone. If the path is a new one, lost is the
// file before it, where that holds an unfinished game of this room.
func (t *table) choosePath() (path, lost string) {
	name := strings.Map(portable, t.Room) + "-" + t.Color.Letter() + ".sgf"
	path = cmp.Or(t.Record, name)
	if info, err := os.Stat(t.Record); err == nil && info.IsDir() {
		path = filepath.Join(t.Record, name)
	}
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension)
	for n := 2; !t.mayReplace(path); n++ {
		lost, path = path, fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	if before := t.stored(lost); before == nil || before.Get("RE") != "" || before.Moves() == 0 || t.stored(path) != nil {
		lost = ""
	}
	return path, lost
}

// stored returns the record at path, if it is one game of a room of this name.
func (t *table) stored(path string) *sgf.Node {
	file, err := sgf.ReadFile(path)
	if err != nil || len(file.Games) > 1 || file.Games[0].Get("GN") != t.Room {
		return nil
	}
	return file.Games[0]
}

// mayReplace reports whether path is free, or holds this game at some stage.
func (t *table) mayReplace(path string) bool {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return true // if it cannot be written either, saving will say so
	}
	record := t.stored(path)
	if record == nil {
		return false
	}
	old, err := record.Position(sgf.End)
	now := t.game.Position
	if err != nil || Describe(old) != Describe(now) {
		return false
	}
	if result := record.Get("RE"); result != "" {
		return slices.Equal(old.Moves, now.Moves) && (result == t.game.Result || now.Passes() >= 2)
	}
	return len(old.Moves) <= len(now.Moves) && slices.Equal(old.Moves, now.Moves[:len(old.Moves)])
}

// portable maps away what some file system would refuse or read as a path.
func portable(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-+.", r) {
		return r
	}
	return '_'
}

func listPoints(size goban.Size, points []goban.Point) string {
	return cmp.Or(strings.Join(size.Vertices(points), " "), "none named")
}
