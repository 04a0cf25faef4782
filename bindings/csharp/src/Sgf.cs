using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using Gkekit.Native;
using Node = System.Collections.Generic.Dictionary<string, System.Collections.Generic.List<string>>;

namespace Gkekit
{
    // Reads the main line of a game record. Its text is of no use to an engine, and is skipped.
    internal static class Sgf
    {
        private const int MaxFileSize = 32 << 20;

        private static readonly Regex Token = new(@"\[((?>[^\\\]]+|\\.)*)(\]?)|[A-Za-z]+|[;)]", RegexOptions.Singleline);
        private static readonly string[] SetupNames = { "AE", "AB", "AW" };
        private static readonly string[] MoveNames = { "", "B", "W" };

        public static Game Read(string path, int? moves)
        {
            try
            {
                if (new FileInfo(path).Length > MaxFileSize) throw new FormatException($"it is larger than the limit of {MaxFileSize >> 20} MiB");
                var nodes = MainLine(Decode(File.ReadAllBytes(path)));
                var game = Settings(nodes);
                Replay(game, nodes, moves);
                return game;
            }
            catch (Exception error) when (error is FormatException or ArgumentException or InvalidOperationException)
            {
                throw new FormatException($"{path}: {error.Message}", error);
            }
        }

        private static string Decode(byte[] data)
        {
            if (data.Length >= 4 && (data[1] == 0 || data[0] == 0xff && data[1] == 0xfe)) return Encoding.Unicode.GetString(data);
            if (data.Length >= 4 && (data[0] == 0 || data[0] == 0xfe && data[1] == 0xff)) return Encoding.BigEndianUnicode.GetString(data);
            try
            {
                return new UTF8Encoding(false, true).GetString(data);
            }
            catch (DecoderFallbackException)
            {
                // In East Asian charsets, the second byte of a character can look like a bracket or a backslash.
                string text = new(Array.ConvertAll(data, b => (char)b));
                string charset = Regex.Match(text, @"CA\s*\[([\w-]+)\]").Groups[1].Value.ToUpperInvariant();
                if (Regex.IsMatch(charset, "JIS|932")) return Regex.Replace(text, "[\x81-\x9f\xe0-\xfc].", "?");
                return Regex.IsMatch(charset, "GB|BIG5|936|950") ? Regex.Replace(text, "[\x81-\xfe].", "?") : text;
            }
        }

        // The main line takes the first branch each time, so it ends at the first ")".
        private static List<Node> MainLine(string text)
        {
            var start = Regex.Match(text, @"\(\s*(;|[A-Z]{1,2}\s*\[)");
            if (!start.Success) throw new FormatException("it holds no SGF game");
            var nodes = new List<Node> { new() };
            string name = "";
            for (var token = Token.Match(text, start.Index); token.Success && token.Value != ")"; token = token.NextMatch())
            {
                var node = nodes[nodes.Count - 1];
                if (token.Value == ";" || token.Value is "B" or "W" && (node.ContainsKey("B") || node.ContainsKey("W"))) nodes.Add(new Node());
                if (!token.Groups[1].Success) name = new string(token.Value.Where(char.IsUpper).ToArray());
                else if (token.Groups[2].Length == 0) throw new FormatException($"the value of {name} has no closing \"]\": the file may be cut short");
                else if (node.TryGetValue(name, out var values)) values.Add(token.Groups[1].Value.Trim());
                else node[name] = new List<string> { token.Groups[1].Value.Trim() };
            }
            return nodes;
        }

        private static IEnumerable<string> Values(Node node, string name) => node.TryGetValue(name, out var values) ? values : Enumerable.Empty<string>();

        private static int Number(string digits) => int.Parse(digits, CultureInfo.InvariantCulture);

        private static Game Settings(List<Node> nodes)
        {
            string First(string name) => nodes.SelectMany(node => Values(node, name)).FirstOrDefault() ?? "";
            if (First("GM") is not ("" or "1")) throw new FormatException("it is a game other than Go");
            var sides = Regex.Match(First("SZ").Length > 0 ? First("SZ") : "19", @"^([0-9]{1,3})(?:\s*[:xX]\s*([0-9]{1,3}))?$");
            if (!sides.Success) throw new FormatException($"\"{First("SZ")}\" is not a board size");
            var game = new Game(Number(sides.Groups[1].Value), Number(sides.Groups[sides.Groups[2].Success ? 2 : 1].Value));

            var komi = Regex.Match(First("KM").Length > 0 ? First("KM") : "0", @"^[-+]?([0-9]{1,6}([.,][0-9]+)?|[.,][0-9]+)");
            if (!komi.Success) throw new FormatException($"komi \"{First("KM")}\" is not a number");
            game.Komi = double.Parse(komi.Value.Replace(',', '.'), CultureInfo.InvariantCulture);
            if (Math.Abs(game.Komi) >= 25 && nodes.SelectMany(node => Values(node, "AP")).Any(name => name.StartsWith("foxwq", StringComparison.Ordinal)))
                game.Komi /= Math.Abs(game.Komi) is >= 250 and <= 400 ? 50 : 100; // Fox counts hundredths of a stone or a point

            string[] names = { "^$", "^(CHIN|CN)", "^(AGA|BGA|FRENCH)", "^(NZ|NEW.?ZEALAND|ING|GOE)", "^TROMP" };
            game.Rules = (Rules)Math.Max(Array.FindIndex(names, name => Regex.IsMatch(First("RU").ToUpperInvariant(), name)), 0);

            string turns = string.Concat(nodes.Select(node => SetupNames.Any(node.ContainsKey) ? "S" : node.ContainsKey("B") ? "B" : node.ContainsKey("W") ? "W" : ""));
            int stones = Regex.IsMatch(First("HA"), "^[0-9]{1,3}$") ? Number(First("HA")) : turns.Length - turns.TrimStart('B').Length;
            game.Handicap = stones >= 2 && turns.FirstOrDefault() != 'W' ? stones : 0;
            return game;
        }

        private static (int X, int Y)? Point(Game game, string value)
        {
            value = Regex.Replace(value, @"\s", "");
            if (value is "" or "pass" || value == "tt" && Math.Max(game.Width, game.Height) <= 19) return null;
            if (value.Length == 2 && game.Contains(value[0] - 'a', value[1] - 'a')) return (value[0] - 'a', value[1] - 'a');
            throw new FormatException($"[{value}] is no point of the {game.Width}x{game.Height} board");
        }

        private static void Replay(Game game, List<Node> nodes, int? moves)
        {
            int played = 0;
            foreach (var node in nodes)
            {
                for (var color = Stone.Empty; color <= Stone.White; color++)
                    foreach (string[] corners in Values(node, SetupNames[(int)color]).Select(value => value.Split(':')))
                        if (Point(game, corners[0]) is var (left, top) && Point(game, corners[corners.Length - 1]) is var (right, bottom))
                            for (int y = Math.Min(top, bottom); y <= Math.Max(top, bottom); y++)
                                for (int x = Math.Min(left, right); x <= Math.Max(left, right); x++)
                                    game.Add(Abi.MoveSetup, color, (x, y));
                for (var color = Stone.Black; color <= Stone.White; color++)
                {
                    if (Values(node, MoveNames[(int)color]).FirstOrDefault() is not string move) continue;
                    if (played++ == moves)
                    {
                        game.ToMove = color;
                        return;
                    }
                    game.Add(Abi.MovePlay, color, Point(game, move));
                }
                if (Values(node, "PL").FirstOrDefault()?.ToUpperInvariant() is string turn and ("B" or "1" or "W" or "2"))
                    game.ToMove = turn is "B" or "1" ? Stone.Black : Stone.White;
            }
            if (moves != null && moves != played) throw new FormatException($"there is no move {moves}: the game has {played}");
        }
    }
}
