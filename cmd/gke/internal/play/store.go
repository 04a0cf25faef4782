package play

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/gofrs/flock"

	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/outfile"
	"github.com/gkekit/gkekit/internal/userdata"
)

const (
	// stateProperty is a private property in the root of the game on the board.
	// So one file, written at once, has all that is needed to go on.
	stateProperty = "GKE"
	// noteProperty holds a node's note. It stays with its node if another program edits the file.
	noteProperty = "GKN"
	// stateVersion changes only if an older reader would misread a state, a note or the settings.
	stateVersion = 1
)

// A state is what SGF has no property for.
type state struct {
	Version int         `json:"version"`
	Depth   int         `json:"depth"` // of the cursor
	Turns   map[int]int `json:"turns"` // by depth, the child that leads to it, if not the first
	Contest *contest    `json:"contest"`

	ID         string        `json:"id"`
	Options    keptOptions   `json:"options"`
	ReviewOn   map[int]bool  `json:"review_on"`
	ReviewTime time.Duration `json:"review_time"`
}

// A document is a record, the game that is played in it, and the file that they are saved in.
type document struct {
	*record
	contest *contest
	file    *outfile.File
	unlock  func()
	own     bool // it was read with a state of this version

	id         string // names its reviews, wherever the file is
	kept       keptOptions
	reviewOn   map[int]bool  // by the game's index
	reviewTime time.Duration // for each position, or 0 for the default
}

func blankDocument() *document { return &document{id: rand.Text(), reviewOn: map[int]bool{}} }

// takeNotes moves the notes out of the games.
func takeNotes(games []*sgf.Node) map[*sgf.Node]note {
	notes := map[*sgf.Node]note{}
	for _, game := range games {
		walk(game, func(node *sgf.Node) {
			var n note
			if text := node.Get(noteProperty); text != "" && json.Unmarshal([]byte(text), &n) == nil {
				n.Added = n.Added && node != game
				notes[node] = n
				node.Set(noteProperty)
			}
		})
	}
	return notes
}

// newDocument takes up the state that games were saved with, if any. It adds a
// warning to the file for what cannot be put on the board.
func newDocument(file *sgf.File) (d *document, err error) {
	d = blankDocument()
	var saved state
	var skipped error
	games := file.Games
	index := slices.IndexFunc(games, func(game *sgf.Node) bool { return game.Get(stateProperty) != "" })
	if index < 0 {
		index, skipped = file.FirstGame()
		_, impossible := games[index].Playable()
		for _, warning := range []error{skipped, impossible} {
			if warning != nil {
				file.Warnings = append(file.Warnings, &sgf.Error{Err: warning})
			}
		}
	}
	d.own = json.Unmarshal([]byte(games[index].Get(stateProperty)), &saved) == nil && saved.Version == stateVersion
	games[index].Set(stateProperty)
	if d.record, err = newRecord(games, index, takeNotes(games)); err != nil || !d.own {
		return d, err
	}
	d.id, d.kept, d.reviewTime = cmp.Or(saved.ID, d.id), saved.Options, min(saved.ReviewTime, mostReviewTime)
	maps.Copy(d.reviewOn, saved.ReviewOn)
	if saved.Contest != nil {
		if err := saved.Contest.attach(d.root()); err != nil {
			file.Warnings = append(file.Warnings, &sgf.Error{Err: fmt.Errorf("this game can be studied, but not played on: %w", err)})
		} else {
			d.contest = saved.Contest
		}
	}
	path := []*sgf.Node{d.root()}
	for depth := range saved.Depth {
		children, turn := path[depth].Children, saved.Turns[depth]
		if turn < 0 || turn >= len(children) {
			break
		}
		path = append(path, children[turn])
	}
	_ = d.goTo(path) // or else the cursor stays where it is
	return d, nil
}

// save returns a note if the file had changed meanwhile, and the document has taken another.
func (d *document) save() (note string, err error) {
	saved := state{
		Version: stateVersion, Depth: d.at, Turns: map[int]int{}, Contest: d.contest,
		ID: d.id, Options: d.kept, ReviewOn: d.reviewOn, ReviewTime: d.reviewTime,
	}
	for depth, node := range d.line[:d.at] {
		if turn := slices.Index(node.Children, d.line[depth+1]); turn > 0 {
			saved.Turns[depth] = turn
		}
	}
	text, err := json.Marshal(saved)
	if err != nil {
		return "", err
	}
	d.root().Set(stateProperty, string(text))
	defer d.root().Set(stateProperty)
	for node, n := range d.notes {
		if text, _ := json.Marshal(n); n.Added || n.Count != nil { // it has only plain fields
			node.Set(noteProperty, string(text))
			defer node.Set(noteProperty)
		}
	}
	return d.file.Save(d.marshal())
}

// empty reports whether a new game may take the document's file.
func (d *document) empty() bool {
	start := d.game.Position()
	return len(d.games) == 1 && len(d.root().Children) == 0 && len(start.Moves) == start.Handicap &&
		!slices.ContainsFunc(append([]string{"C", "LB"}, shapeNames...), func(name string) bool { return d.root().Get(name) != "" })
}

// A store is the folder of saved games.
type store string

// claim makes a file the document's, unless another gke play has it.
func (s store) claim(d *document, file *outfile.File) error {
	locks := filepath.Join(string(s), ".locks")
	if err := os.MkdirAll(locks, userdata.DirMode); err != nil {
		return fmt.Errorf("there is no folder for your games, so set GKE_GAMES: %w", err)
	}
	if err := atomicfile.Check(file.Path); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(locks, fmt.Sprintf("%.8x", sha256.Sum256([]byte(outfile.RealPath(file.Path))))))
	if locked, err := lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return fmt.Errorf("%s is %w", file.Path, errOpenElsewhere)
	}
	file.Mode = userdata.FileMode
	d.file, d.unlock = file, func() { _ = lock.Close() }
	return nil
}

var errOpenElsewhere = errors.New("open in another gke play")

// claimNew gives a document a file that nothing else has.
func (s store) claimNew(d *document, name string) error {
	stem := filepath.Join(string(s), time.Now().Format("2006-01-02-1504-")+plainName(name))
	for n, file := 2, stem+".sgf"; ; n, file = n+1, fmt.Sprintf("%s-%d.sgf", stem, n) {
		if _, err := os.Lstat(file); err != nil {
			if err := s.claim(d, &outfile.File{Path: file}); !errors.Is(err, errOpenElsewhere) {
				return err
			}
		}
	}
}

// plainName makes part of a file's name from any text.
func plainName(name string) string {
	words := strings.FieldsFunc(strings.TrimSuffix(name, filepath.Ext(name)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return fmt.Sprintf("%.40s", strings.Join(words, "-"))
}

// open reads a record. One that was saved here is saved in place. Any other stays
// as it is: work goes into a copy, which is taken up again while the record is unchanged.
func (s store) open(path string, charset sgf.Charset) (d *document, warnings []*sgf.Error, err error) {
	original := outfile.Named(path)
	file, err := charset.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	copied := s.copyPath(path, file)
	if d, err = newDocument(file); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	// Only an original can tell if what a warning is about was guessed right.
	stored := filepath.Dir(path) == string(s)
	if d.own && (file.Warnings == nil || stored && !file.Garbled) && atomicfile.Check(path) == nil {
		return d, file.Warnings, s.claim(d, original)
	} else if stored {
		return d, file.Warnings, s.claimNew(d, filepath.Base(path))
	}
	return s.openCopy(copied, d, file.Warnings, charset)
}

// copyPath returns where the work on a record goes. It depends on the record's name and content.
func (s store) copyPath(name string, file *sgf.File) string {
	return filepath.Join(string(s), fmt.Sprintf("%s-%.4x.sgf", plainName(filepath.Base(name)), sha256.Sum256(sgf.Marshal(file.Games...))))
}

// openCopy takes up the earlier work at a path or, if there is none, gives the path to a fresh document.
func (s store) openCopy(path string, fresh *document, warnings []*sgf.Error, charset sgf.Charset) (*document, []*sgf.Error, error) {
	if _, err := os.Stat(path); err != nil {
		return fresh, warnings, s.claim(fresh, &outfile.File{Path: path})
	}
	d, own, err := s.open(path, charset)
	if err == nil || errors.Is(err, errOpenElsewhere) {
		return d, own, err
	}
	warnings = append(warnings, &sgf.Error{Err: fmt.Errorf("your earlier work cannot be opened: %w", err)})
	return s.openCopy(strings.TrimSuffix(path, ".sgf")+"-2.sgf", fresh, warnings, charset)
}

type savedSettings struct {
	Version  int      `json:"version"`
	Settings settings `json:"settings"`
}

func (s store) settingsPath() string { return filepath.Join(string(s), ".settings.json") }

// remember keeps the settings of a new game for the next.
func (s store) remember(chosen settings) error {
	data, err := json.Marshal(savedSettings{stateVersion, chosen})
	if err != nil {
		return err
	}
	return atomicfile.WriteMode(s.settingsPath(), data, userdata.FileMode)
}

// recall returns the settings that were last remembered, or else the defaults.
func (s store) recall(defaults settings) settings {
	var saved savedSettings
	if data, err := os.ReadFile(s.settingsPath()); err != nil || json.Unmarshal(data, &saved) != nil || saved.Version != stateVersion {
		return defaults
	}
	return saved.Settings
}

// A savedGame is a file of the store.
type savedGame struct {
	Name string    `json:"name"`
	Time time.Time `json:"time"`
	heading
}

// list returns the saved games, the newest first.
func (s store) list() []savedGame {
	games := []savedGame{}
	entries, _ := os.ReadDir(string(s)) // a folder that is not there holds nothing
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && filepath.Ext(entry.Name()) == ".sgf" {
			games = append(games, savedGame{Name: entry.Name(), Time: info.ModTime()})
		}
	}
	slices.SortFunc(games, func(a, b savedGame) int { return b.Time.Compare(a.Time) })
	return games
}

// wholeValues matches the start of a record, up to the end of its last whole value.
var wholeValues = regexp.MustCompile(`(?s)^.*[^\\]\]`)

// described returns the newest games, with their headings.
func (s store) described() []savedGame {
	const mostGames, rootSize = 200, 16 << 10
	games := s.list()
	games = games[:min(len(games), mostGames)]
	for i, game := range games {
		file, err := os.Open(filepath.Join(string(s), game.Name))
		if err != nil {
			continue // opening it will say why
		}
		start, _ := io.ReadAll(io.LimitReader(file, rootSize))
		_ = file.Close() // it was only read
		if record, err := sgf.Parse(wholeValues.Find(start)); err == nil {
			games[i].heading = headingOf(record.Games[0])
		}
	}
	return games
}
