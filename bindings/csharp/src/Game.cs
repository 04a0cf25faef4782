using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Gkekit.Native;

namespace Gkekit
{
    /// <summary>A player, or what stands on a point.</summary>
    public enum Stone
    {
        /// <summary>No stone.</summary>
        Empty = Abi.Empty,
        /// <summary>Black.</summary>
        Black = Abi.Black,
        /// <summary>White.</summary>
        White = Abi.White,
    }

    /// <summary>A rule set.</summary>
    public enum Rules
    {
        /// <summary>Also Korean.</summary>
        Japanese,
        /// <summary>With positional superko.</summary>
        Chinese,
        /// <summary>Also British and French.</summary>
        Aga,
        /// <summary>Also Ing.</summary>
        NewZealand,
        /// <summary>The board counts as it stands.</summary>
        TrompTaylor,
    }

    /// <summary>
    /// A game from the empty board. Points are named as in GTP: "A1" is the bottom left. Like a record, it may hold a
    /// suicide, a ko taken back at once, or two moves by one player. To keep a player to the rules, ask
    /// <see cref="IsLegal"/>, or play with strict set.
    /// </summary>
    public sealed class Game
    {
        private const string Columns = "ABCDEFGHJKLMNOPQRSTUVWXYZ";
        private const int MaxSteps = 65536;

        private Board board;
        private double? komi;
        private double usualKomi;
        private bool resigned;
        private Stone? toMove;
        private Rules rules;

        /// <summary>Starts a game on a square board, with the rules' usual komi.</summary>
        public Game(int size = 19, Rules rules = Rules.Japanese) : this(size, size, rules) { }

        /// <summary>Starts a game, with the rules' usual komi.</summary>
        public Game(int width, int height, Rules rules = Rules.Japanese)
        {
            if (Math.Min(width, height) < 2 || Math.Max(width, height) > Columns.Length)
                throw new ArgumentException($"board size {width}x{height} is out of range: each side must be 2 to 25");
            (Width, Height, Rules, usualKomi) = (width, height, rules, rules == Rules.Japanese ? 6.5 : 7.5);
            board = new Board(width, height);
        }

        /// <summary>The number of columns.</summary>
        public int Width { get; }
        /// <summary>The number of rows.</summary>
        public int Height { get; }
        /// <summary>How the game is played and counted. A record's own rules hold until this is set, and read as the nearest.</summary>
        public Rules Rules
        {
            get => rules;
            set => (rules, Details) = (value, value switch
            {
                Rules.Chinese => new RuleDetails(true, 1, false, Abi.BonusN, false),
                Rules.Aga => new RuleDetails(true, 2, false, Abi.BonusNMinusOne, false),
                Rules.NewZealand => new RuleDetails(true, 2, true, Abi.BonusNone, false),
                Rules.TrompTaylor => new RuleDetails(true, 1, true, Abi.BonusNone, true),
                _ => new RuleDetails(false, 0, false, Abi.BonusN, false),
            });
        }
        /// <summary>White's compensation.</summary>
        public double Komi { get => komi ?? usualKomi; set => komi = value; }
        /// <summary>A count that places nothing: put the stones down with <see cref="PlaceHandicap"/>, or your own with <see cref="Setup"/>.</summary>
        public int Handicap { get; set; }
        /// <summary>As in SGF: "W+R" or "B+3.5". A resignation or a record sets it, as you may. A move clears it.</summary>
        public string? Result { get; set; }
        /// <summary>What a record says of the game, by SGF's names: PB and PW for the players, DT for the date, and so on.</summary>
        public IDictionary<string, string> Properties { get; private set; } = new Dictionary<string, string>();
        /// <summary>A record's comments, by the number of the move. 0 is the start.</summary>
        public IDictionary<int, string> Comments { get; private set; } = new Dictionary<int, string>();
        /// <summary>How many stones each player has captured.</summary>
        public (int ByBlack, int ByWhite) Prisoners => board.Prisoners;

        internal List<GkeMove> Steps { get; private set; } = new();

        /// <summary>Whose turn it is. Setting it holds until the next move.</summary>
        public Stone ToMove
        {
            get
            {
                int last = Steps.FindLastIndex(step => step.Kind != Abi.MoveSetup);
                return toMove ?? (last >= 0 ? Board.Opponent((Stone)Steps[last].Color) : Handicap >= 2 ? Stone.White : Stone.Black);
            }
            set => toMove = Player(value);
        }

        /// <summary>The plays and passes.</summary>
        public IReadOnlyList<(Stone Color, string Move)> Moves =>
            Steps.Where(step => step.Kind != Abi.MoveSetup).Select(step => ((Stone)step.Color, Name(step)!)).ToList();

        /// <summary>Whether the game ends in two passes, or <see cref="Resign"/> was called. The result of a record does not end it.</summary>
        public bool Over => resigned || Steps.Count >= 2 && Steps[Steps.Count - 1].Kind == Abi.MovePass && Steps[Steps.Count - 2].Kind == Abi.MovePass;

        /// <summary>What stands at x and y, counted from the top left.</summary>
        public Stone this[int x, int y] => Contains(x, y) ? board[y * Width + x] : throw new ArgumentOutOfRangeException(nameof(x));

        /// <summary>Has gke read the main line of a file, or only so many of its moves. Games count from 1.</summary>
        public static Game FromSgf(string path, int? moves = null, int? game = null, string? charset = null) =>
            File.Exists(path) ? Record.Read(Path.GetFullPath(path), null, moves, game, charset) : throw new FileNotFoundException($"{path}: no such file", path);

        /// <summary>Is <see cref="FromSgf"/> for a record in memory.</summary>
        public static Game FromSgfText(string text, int? moves = null, int? game = null) => Record.Read("-", text, moves, game, null);

        /// <summary>Has gke write the game as SGF, with its result, properties and comments. Store it as UTF-8.</summary>
        public string ToSgf() => Record.Write(this);

        /// <summary>Writes <see cref="ToSgf"/> to a file. If that fails, an earlier file stays as it was.</summary>
        public void SaveSgf(string path) => Record.Save(path, ToSgf());

        /// <summary>Has gke count the game as it stands, with the given stones as dead. <see cref="Chain"/> gives all those of a group.</summary>
        public Count Count(IEnumerable<string>? dead = null) =>
            Record.Count(this, (dead ?? Array.Empty<string>()).Select(vertex => Index(vertex) is int point ? NameOf(point) : vertex).Distinct());

        /// <summary>Names the point at x and y.</summary>
        public string Vertex(int x, int y) => Columns[x] + (Height - y).ToString(CultureInfo.InvariantCulture);

        /// <summary>Returns x and y of a vertex, or null for "pass".</summary>
        public (int X, int Y)? Point(string vertex)
        {
            string name = vertex.Trim().ToUpperInvariant();
            if (name == "PASS") return null;
            if (name.Length >= 2 && int.TryParse(name.Substring(1), NumberStyles.None, CultureInfo.InvariantCulture, out int row) &&
                Contains(Columns.IndexOf(name[0]), Height - row))
                return (Columns.IndexOf(name[0]), Height - row);
            throw new ArgumentException($"\"{vertex}\" is no vertex of the {Width}x{Height} board");
        }

        /// <summary>Returns the stones that are connected with the one on a vertex, or none if it is empty.</summary>
        public IReadOnlyList<string> Chain(string vertex) =>
            Index(vertex) is int point && board[point] != Stone.Empty ? board.Chain(point).OrderBy(i => i).Select(NameOf).ToList() : new List<string>();

        /// <summary>Says whether the rules allow a move, by default for the side to move. What names no move is not legal.</summary>
        public bool IsLegal(string move, Stone? color = null)
        {
            var player = Player(color ?? ToMove);
            try
            {
                return Resigns(move) || Index(move) is not int point || board.Refusal(player, point, Details) == null;
            }
            catch (ArgumentException)
            {
                return false;
            }
        }

        /// <summary>Returns the vertices where a player may play, row by row from the top left. A pass is always legal.</summary>
        public IReadOnlyList<string> LegalMoves(Stone? color = null)
        {
            var player = Player(color ?? ToMove);
            return Enumerable.Range(0, Width * Height).Where(point => board.Refusal(player, point, Details) == null).Select(NameOf).ToList();
        }

        /// <summary>
        /// Makes a move such as "E5", "pass" or "resign", by default for the side to move. A play on a stone throws
        /// <see cref="IllegalMoveException"/>. With strict, so does one that the rules of ko and suicide forbid.
        /// </summary>
        public void Play(string move, Stone? color = null, bool strict = false)
        {
            var player = Player(color ?? ToMove);
            if (Resigns(move)) Resign(player);
            else if (Index(move) is not int point) Add(Abi.MovePass, player, 0);
            else if ((strict || board[point] != Stone.Empty) && board.Refusal(player, point, Details) is string why) throw new IllegalMoveException(NameOf(point), why);
            else Add(Abi.MovePlay, player, point);
        }

        /// <summary>Ends the game, by default as a loss for the side to move. A later move resumes it.</summary>
        public void Resign(Stone? color = null) => (Result, resigned) = (Letter(Board.Opponent(Player(color ?? ToMove))) + "+R", true);

        /// <summary>
        /// Puts so many black stones, by default the game's handicap, on GTP's fixed points. White is then to move, and
        /// komi is 0.5 unless it was set.
        /// </summary>
        public void PlaceHandicap(int? stones = null)
        {
            if (Steps.Count > 0) throw new InvalidOperationException("handicap stones must be placed before any other stone or move");
            int count = stones ?? Handicap;
            if (count != 0)
            {
                foreach (var (x, y) in Board.HandicapPoints(Width, Height, count)) Add(Abi.MoveSetup, Stone.Black, y * Width + x);
                (usualKomi, toMove) = (0.5, null);
            }
            Handicap = count;
        }

        /// <summary>Puts stones down without capturing, or takes them off.</summary>
        public void Setup(Stone color, params string[] vertices)
        {
            foreach (int point in vertices.Select(v => Index(v) ?? throw new ArgumentException("a stone cannot be set up on a pass")).ToList())
                Add(Abi.MoveSetup, color == Stone.Empty ? color : Player(color), point);
        }

        /// <summary>Takes back a resignation, or else the last play or pass.</summary>
        public void Undo()
        {
            if (!resigned)
            {
                if (Steps.Count == 0 || Steps[Steps.Count - 1].Kind == Abi.MoveSetup) throw new InvalidOperationException("there is no move to undo");
                Comments.Remove(Moves.Count);
                var earlier = Steps.ToArray();
                Steps.Clear();
                board = new Board(Width, Height);
                foreach (var step in earlier.Take(earlier.Length - 1)) Add(step.Kind, (Stone)step.Color, step.Y * Width + step.X);
                toMove = (Stone)earlier[earlier.Length - 1].Color;
            }
            (Result, resigned) = (null, false);
        }

        /// <summary>Returns a game that changes independently of this one.</summary>
        public Game Copy()
        {
            var other = (Game)MemberwiseClone();
            (other.Steps, other.board) = (new List<GkeMove>(Steps), new Board(board));
            (other.Properties, other.Comments) = (new Dictionary<string, string>(Properties), new Dictionary<int, string>(Comments));
            return other;
        }

        internal bool Contains(int x, int y) => 0 <= x && x < Width && 0 <= y && y < Height;

        internal string? Name(GkeMove move) => move.Kind switch
        {
            Abi.MovePlay or Abi.MoveSetup when Contains(move.X, move.Y) => Vertex(move.X, move.Y),
            Abi.MovePass => "pass",
            Abi.MoveResign => "resign",
            _ => null,
        };

        // The steps as gke takes them in JSON.
        internal IEnumerable<IEnumerable<string?>> NamedSteps =>
            Steps.Select(step => new[] { Letter((Stone)step.Color), Name(step), "setup" }.Take(step.Kind == Abi.MoveSetup ? 3 : 2));

        internal static string Letter(Stone color) => color.ToString().Substring(0, 1);

        internal RuleDetails Details { get; private set; }

        internal void SetRules(RuleDetails exact) => (rules, Details) = (
            !exact.Area ? Rules.Japanese : exact.CaptureDead ? Rules.TrompTaylor : exact.Suicide ? Rules.NewZealand :
            exact.Bonus == Abi.BonusNMinusOne ? Rules.Aga : Rules.Chinese, exact);

        private static bool Resigns(string move) => move.Trim().Equals("resign", StringComparison.OrdinalIgnoreCase);

        private static Stone Player(Stone color) =>
            color is Stone.Black or Stone.White ? color : throw new ArgumentException("a player is Black or White");

        private int? Index(string vertex) => Point(vertex) is var (x, y) ? y * Width + x : null;

        private string NameOf(int point) => Vertex(point % Width, point / Width);

        private void Add(int kind, Stone color, int point)
        {
            if (Steps.Count >= MaxSteps) throw new InvalidOperationException($"the game has reached the limit of {MaxSteps} moves");
            Steps.Add(new GkeMove { Kind = kind, Color = (int)color, X = point % Width, Y = point / Width });
            (Result, resigned) = (null, false);
            if (kind == Abi.MoveSetup)
            {
                board.Setup(color, point);
                return;
            }
            board.Play(color, kind == Abi.MovePlay ? point : null);
            toMove = null;
        }
    }
}
