package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/recordjson"
	"github.com/gkekit/gkekit/internal/textfile"
)

func init() { register(newRecordCommand) }

func newRecordCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "record FILE.sgf",
		Short: "Print a game record as JSON or SGF, and count it",
		Long: `Print the settings, the main line and the comments of a game record as one line
of JSON, as the other commands read them. It needs no engine. - stands for standard input.`,
		Example: `  gke record examples/game.sgf --move 60
  gke record old.gib --charset euc-kr --sgf
  gke record ended.sgf --count --dead D4,D5`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFiles(recordFiles),
	}
	charset := addCharsetFlag(cmd)
	move := cmd.Flags().Uint("move", 0, "stop after move `N` (default: the last)")
	game := cmd.Flags().Uint("game", 0, "take game `N` of a collection (default: the first that can be used)")
	count := cmd.Flags().Bool("count", false, "count the game as it stands")
	dead := cmd.Flags().StringSlice("dead", nil, "count it with the stones on these `VERTICES` as dead")
	fromJSON := cmd.Flags().Bool("from-json", false, "read the JSON that this command prints")
	asSGF := cmd.Flags().Bool("sgf", false, "print the main line as SGF")
	for _, flag := range []string{"move", "game", "charset"} {
		cmd.MarkFlagsMutuallyExclusive("from-json", flag)
	}

	read := func(r record) (recordjson.Record, error) {
		if *fromJSON {
			return readRecordJSON(r, cmd.InOrStdin())
		}
		file, err := r.read(cmd.InOrStdin(), *charset)
		if err != nil {
			return recordjson.Record{}, err
		}
		moves := sgf.End
		if cmd.Flags().Changed("move") {
			moves = int(min(*move, goban.MaxMoves+1))
		}
		object, err := recordjson.Read(file, *game, moves)
		if err != nil {
			err = fmt.Errorf("%v: %w", r, err)
		}
		return object, err
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		object, err := read(record{path: args[0]})
		if err != nil {
			return err
		}
		position, err := object.Position()
		if err == nil && (*count || len(*dead) > 0) {
			object.Count, err = recordjson.NewCount(position, *dead)
		}
		if err != nil {
			return err
		} else if !*asSGF {
			return printJSON(cmd.OutOrStdout(), object)
		}
		for _, warning := range object.Warnings {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
		}
		if object.Count != nil {
			object.Result = object.Count.Result
		}
		data, err := object.SGF()
		if err == nil {
			_, err = cmd.OutOrStdout().Write(data)
		}
		return err
	}
	return cmd
}

func readRecordJSON(r record, in io.Reader) (object recordjson.Record, err error) {
	if r.path != "-" {
		file, err := os.Open(r.path)
		if err != nil {
			return object, err
		}
		defer file.Close()
		in = file
	}
	text, err := io.ReadAll(io.LimitReader(in, sgf.MaxFileSize+1))
	if len(text) > sgf.MaxFileSize {
		err = fmt.Errorf("the record is larger than the limit of %d MiB", sgf.MaxFileSize>>20)
	} else if err == nil {
		err = json.Unmarshal(textfile.Unmark(text), &object)
	}
	if err != nil {
		return object, fmt.Errorf("%v: %w", r, err)
	}
	object.Count, object.Warnings = nil, []string{} // they were those of an earlier run
	return object, nil
}

// A charsetFlag is the value of --charset. It is a pflag.Value.
type charsetFlag sgf.Charset

func (c *charsetFlag) String() string { return string(*c) }
func (c *charsetFlag) Type() string   { return "charset" }

func (c *charsetFlag) Set(name string) error {
	*c = charsetFlag(name)
	return sgf.Charset(name).Validate()
}

func addCharsetFlag(cmd *cobra.Command) *sgf.Charset {
	charset := new(sgf.Charset)
	cmd.Flags().Var((*charsetFlag)(charset), "charset", "read a record that is not UTF-8 in the charset `NAME`, such as gbk or shift_jis")
	completeWords(cmd, "charset", "gbk", "big5", "shift_jis", "euc-jp", "euc-kr", "latin1", "windows-1251")
	return charset
}
