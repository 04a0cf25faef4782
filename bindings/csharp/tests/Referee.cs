using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;

namespace Gkekit.Tests
{
    // Holds Game to the answers of the kit's own rules, which are in the file that REFEREE names.
    internal static partial class Program
    {
        private static readonly string[] RuleNames = { "japanese", "chinese", "aga", "nz", "tromp-taylor" };

        private static void Referee()
        {
            var cases = Json.Parse(File.ReadAllText(Given("REFEREE")).Replace("\n", ""));
            Check(cases.List<Json>("games")!.Count > 40);
            foreach (var c in cases.List<Json>("games")!)
            {
                try
                {
                    CheckGame(c);
                }
                catch (InvalidOperationException error)
                {
                    throw new InvalidOperationException($"{c["name"]}, {c["rules"]}", error);
                }
            }
            cases.List<Json>("handicaps")!.ForEach(CheckHandicaps);
            Manners();
        }

        private static Stone Color(object? letter) => (Stone)"EBW".IndexOf((string)letter!, StringComparison.Ordinal);

        private static IEnumerable<(string Vertex, Stone Stone)> Points(Game game) =>
            Enumerable.Range(0, game.Width * game.Height).Select(i => (game.Vertex(i % game.Width, i / game.Width), game[i % game.Width, i / game.Width]));

        private static string Forbidden(Game game)
        {
            var plays = new List<string>();
            foreach (var color in new[] { Stone.Black, Stone.White })
            {
                var legal = game.LegalMoves(color);
                Check(legal.SequenceEqual(Points(game).Select(p => p.Vertex).Where(vertex => game.IsLegal(vertex, color))));
                foreach (var (vertex, _) in Points(game).Where(p => p.Stone == Stone.Empty && !legal.Contains(p.Vertex)))
                {
                    try
                    {
                        game.Play(vertex, color, strict: true);
                    }
                    catch (IllegalMoveException refusal)
                    {
                        plays.Add($"{color.ToString()[0]} {refusal.Move} {refusal.Reason}");
                    }
                }
                Check(!Points(game).Any(p => p.Stone != Stone.Empty && legal.Contains(p.Vertex)));
            }
            return string.Join(", ", plays);
        }

        private static void CheckGame(Json c)
        {
            var game = new Game((int)c.Number("width")!, (int)c.Number("height")!, (Rules)Array.IndexOf(RuleNames, c["rules"]))
            {
                Komi = (double)c.Number("komi")!, Handicap = (int)c.Number("handicap")!,
            };
            foreach (var (step, forbidden) in c.List<List<object?>>("steps")!.Zip(c.List<string>("forbidden")!, (a, b) => (a, b)))
            {
                if (step.Count > 2) game.Setup(Color(step[0]), (string)step[1]!);
                else game.Play((string)step[1]!, Color(step[0]));
                Check(Forbidden(game) == forbidden);
            }
            var other = game.Copy();
            other.Play(other.LegalMoves().DefaultIfEmpty("pass").First(), strict: true);
            other.Undo();
            Check(Forbidden(other) == Forbidden(game) && other.Prisoners == game.Prisoners);

            if (c.Text("resigns") is string loser) game.Resign(Color(loser));
            var prisoners = (Json)c["prisoners"]!;
            Check(string.Concat(Points(game).Select(p => ".XO"[(int)p.Stone])) == c.Text("board"));
            Check(game.Prisoners == (prisoners.Number("B"), prisoners.Number("W")));
            Check(game.ToMove == Color(c["to_move"]) && game.Over == c["over"] is true && game.Result == c.Text("result"));
            if (c.Get("count") is Json count) Check(Describe(game.Count(c.List<string>("dead"))).ToString() == count.ToString());
            if (c.Text("sgf") is not string sgf) return;

            foreach (var property in c.Get("properties") as Json ?? new Json()) game.Properties[property.Key] = (string)property.Value!;
            foreach (var comment in c.Get("comments") as Json ?? new Json()) game.Comments[int.Parse(comment.Key, CultureInfo.InvariantCulture)] = (string)comment.Value!;
            var back = Game.FromSgfText(sgf);
            Check(game.ToSgf() == sgf && back.ToSgf() == sgf && back.Result == game.Result && Points(back).SequenceEqual(Points(game)));
            Check(!game.Properties.Except(back.Properties).Any() && !game.Comments.Except(back.Comments).Any());
        }

        private static Json Describe(Count c)
        {
            static Json Line(Terms t) => new()
            {
                ["territory"] = t.Territory, ["stones"] = t.Stones, ["prisoners"] = t.Prisoners, ["komi"] = t.Komi, ["handicap"] = t.Handicap, ["total"] = t.Total,
            };
            return new Json
            {
                ["score"] = c.Score, ["result"] = c.Result, ["sum"] = c.Sum, ["terms"] = new Json { ["B"] = Line(c.Black), ["W"] = Line(c.White) },
                ["dead"] = c.Dead, ["seki"] = c.Seki, ["territory"] = new Json { ["B"] = c.BlackTerritory, ["W"] = c.WhiteTerritory },
            };
        }

        private static void CheckHandicaps(Json c)
        {
            for (int stones = 1; stones <= 10; stones++)
            {
                var game = new Game((int)c.Number("width")!, (int)c.Number("height")!);
                if (c.List<string>("points")!.ElementAtOrDefault(stones - 2) is not string points)
                {
                    Throws<ArgumentException>("fixed handicap", () => game.PlaceHandicap(stones)).Wait();
                    continue;
                }
                game.PlaceHandicap(stones);
                Check(new HashSet<string>(points.Split(' ')).SetEquals(Points(game).Where(p => p.Stone == Stone.Black).Select(p => p.Vertex)));
                Check(game is { ToMove: Stone.White, Komi: 0.5 } && game.Handicap == stones);
            }
        }

        private static void Manners()
        {
            var game = new Game(9) { Handicap = 2, Komi = 3 };
            game.PlaceHandicap();
            Throws<InvalidOperationException>("before any other", () => game.PlaceHandicap(3)).Wait();
            game.Play("C4", Stone.Black);
            game.Play("Resign");
            Check(game is { Komi: 3, Over: true, Result: "B+R", Moves.Count: 1 } && game.IsLegal("pass") && !game.IsLegal("K1"));
            Check(string.Join(" ", game.Chain("c3")) == "C4 C3" && game.Chain("A1").Count == 0);
            Throws<ArgumentException>("E5 cannot be dead", () => game.Count(game.Chain("C3").Append("e5"))).Wait();

            string path = Path.Combine(Given("SCRATCH"), Guid.NewGuid() + ".sgf");
            game.SaveSgf(path);
            game.Properties["PB"] = "Zoë";
            game.SaveSgf(path);
            game.Properties["SZ"] = "13";
            Throws<ArgumentException>("no property \"SZ\"", () => game.SaveSgf(path)).Wait();
            Check(Game.FromSgf(path) is { Result: "B+R", Over: false } read && read.Properties["PB"] == "Zoë");
            game.Undo();
            Check(game is { Over: false, Result: null, Moves.Count: 1 });
        }
    }
}
