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
    /// A game from the empty board. Points are named as in GTP: "A1" is the bottom left. It refuses only what
    /// cannot be done, so like a record it may hold a suicide, a ko taken back at once, or two moves by one player.
    /// </summary>
    public sealed class Game
    {
        private const string Columns = "ABCDEFGHJKLMNOPQRSTUVWXYZ";
        private const int MaxSteps = 65536;

        private readonly Stone[] board;
        private Stone? toMove;
        private Rules rules;

        /// <summary>Starts a game on a square board, with the rules' usual komi.</summary>
        public Game(int size = 19, Rules rules = Rules.Japanese) : this(size, size, rules) { }

        /// <summary>Starts a game, with the rules' usual komi.</summary>
        public Game(int width, int height, Rules rules = Rules.Japanese)
        {
            if (Math.Min(width, height) < 2 || Math.Max(width, height) > Columns.Length)
                throw new ArgumentException($"board size {width}x{height} is out of range: each side must be 2 to 25");
            (Width, Height, Rules, Komi) = (width, height, rules, rules == Rules.Japanese ? 6.5 : 7.5);
            board = new Stone[width * height];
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
        public double Komi { get; set; }
        /// <summary>A count that places nothing: put the stones down with <see cref="Setup"/>.</summary>
        public int Handicap { get; set; }

        internal List<GkeMove> Steps { get; } = new();

        /// <summary>Whose turn it is. Setting it holds until the next move.</summary>
        public Stone ToMove
        {
            get
            {
                int last = Steps.FindLastIndex(step => step.Kind != Abi.MoveSetup);
                return toMove ?? (last >= 0 ? Opponent((Stone)Steps[last].Color) : Handicap >= 2 ? Stone.White : Stone.Black);
            }
            set => toMove = Player(value);
        }

        /// <summary>The plays and passes.</summary>
        public IReadOnlyList<(Stone Color, string Move)> Moves =>
            Steps.Where(step => step.Kind != Abi.MoveSetup).Select(step => ((Stone)step.Color, Name(step)!)).ToList();

        /// <summary>Whether the game ends in two passes.</summary>
        public bool Over => Steps.Count >= 2 && Steps[Steps.Count - 1].Kind == Abi.MovePass && Steps[Steps.Count - 2].Kind == Abi.MovePass;

        /// <summary>What stands at x and y, counted from the top left.</summary>
        public Stone this[int x, int y] => Contains(x, y) ? board[y * Width + x] : throw new ArgumentOutOfRangeException(nameof(x));

        /// <summary>Has gke read the main line of a file, or only so many of its moves. Games count from 1.</summary>
        public static Game FromSgf(string path, int? moves = null, int? game = null, string? charset = null) =>
            File.Exists(path) ? Record.Read(Path.GetFullPath(path), null, moves, game, charset) : throw new FileNotFoundException($"{path}: no such file", path);

        /// <summary>Is <see cref="FromSgf"/> for a record in memory.</summary>
        public static Game FromSgfText(string text, int? moves = null, int? game = null) => Record.Read("-", text, moves, game, null);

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

        /// <summary>Makes a move such as "E5" or "pass", by default for the side to move.</summary>
        public void Play(string move, Stone? color = null) => Add(Abi.MovePlay, Player(color ?? ToMove), Point(move));

        /// <summary>Puts stones down without capturing, or takes them off.</summary>
        public void Setup(Stone color, params string[] vertices)
        {
            foreach (var point in vertices.Select(v => Point(v) ?? throw new ArgumentException("a stone cannot be set up on a pass")).ToList())
                Add(Abi.MoveSetup, color, point);
        }

        /// <summary>Takes back the last play or pass.</summary>
        public void Undo()
        {
            if (Steps.Count == 0 || Steps[Steps.Count - 1].Kind == Abi.MoveSetup) throw new InvalidOperationException("there is no move to undo");
            var earlier = Steps.ToArray();
            Steps.Clear();
            Array.Clear(board, 0, board.Length);
            foreach (var step in earlier.Take(earlier.Length - 1))
                Add(step.Kind, (Stone)step.Color, step.Kind == Abi.MovePass ? null : (step.X, step.Y));
            toMove = (Stone)earlier[earlier.Length - 1].Color;
        }

        /// <summary>Returns a game that changes independently of this one.</summary>
        public Game Copy()
        {
            var other = new Game(Width, Height, Rules) { Komi = Komi, Handicap = Handicap, toMove = toMove, Details = Details };
            other.Steps.AddRange(Steps);
            board.CopyTo(other.board, 0);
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

        internal RuleDetails Details { get; private set; }

        internal void SetRules(RuleDetails exact) => (rules, Details) = (
            !exact.Area ? Rules.Japanese : exact.CaptureDead ? Rules.TrompTaylor : exact.Suicide ? Rules.NewZealand :
            exact.Bonus == Abi.BonusNMinusOne ? Rules.Aga : Rules.Chinese, exact);

        internal void Add(int kind, Stone color, (int X, int Y)? point)
        {
            if (Steps.Count >= MaxSteps) throw new InvalidOperationException($"the game has reached the limit of {MaxSteps} moves");
            var (x, y) = point ?? (0, 0);
            if (point == null) kind = Abi.MovePass;
            if (kind == Abi.MovePlay && this[x, y] != Stone.Empty) throw new ArgumentException($"{Vertex(x, y)} is on a stone");
            Steps.Add(new GkeMove { Kind = kind, Color = (int)color, X = x, Y = y });
            if (kind != Abi.MoveSetup) toMove = null;
            if (kind != Abi.MovePass) board[y * Width + x] = color;
            if (kind != Abi.MovePlay) return;
            foreach (int neighbor in Neighbors(y * Width + x).Where(i => board[i] == Opponent(color))) Capture(neighbor);
            Capture(y * Width + x);
        }

        private static Stone Opponent(Stone color) => color == Stone.Black ? Stone.White : Stone.Black;

        private static Stone Player(Stone color) =>
            color is Stone.Black or Stone.White ? color : throw new ArgumentException("a player is Black or White");

        private IEnumerable<int> Neighbors(int index)
        {
            if (index % Width > 0) yield return index - 1;
            if (index % Width < Width - 1) yield return index + 1;
            if (index >= Width) yield return index - Width;
            if (index + Width < board.Length) yield return index + Width;
        }

        // Takes a chain off if it has no liberty.
        private void Capture(int start)
        {
            var chain = new HashSet<int> { start };
            for (var todo = new Stack<int>(chain); todo.Count > 0;)
            {
                foreach (int i in Neighbors(todo.Pop()))
                {
                    if (board[i] == Stone.Empty) return;
                    if (board[i] == board[start] && chain.Add(i)) todo.Push(i);
                }
            }
            foreach (int i in chain) board[i] = Stone.Empty;
        }
    }
}
