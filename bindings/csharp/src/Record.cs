using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

namespace Gkekit
{
    // Has gke read, write and count game records.
    internal static class Record
    {
        // The path is - where there is a text.
        public static Game Read(string path, string? text, int? moves, int? game, string? charset)
        {
            var flags = new (string Name, object? Value)[] { ("move", moves), ("game", game), ("charset", charset) }
                .Where(flag => flag.Value != null).Select(flag => FormattableString.Invariant($"--{flag.Name}={flag.Value}"));
            // The byte-order mark outranks a CA that no longer holds.
            return ToGame(Json.Parse(Run(flags.Append(path), text == null ? "" : '\uFEFF' + text, why => new FormatException(why))));
        }

        public static string Write(Game game)
        {
            var (record, properties, comments) = (ToJson(game), new Json(), new Json());
            foreach (var property in game.Properties) properties[property.Key] = property.Value ?? "";
            foreach (var comment in game.Comments) comments[comment.Key.ToString(CultureInfo.InvariantCulture)] = comment.Value ?? "";
            (record["result"], record["properties"], record["comments"]) = (game.Result ?? "", properties, comments);
            return Ask(record, "--sgf");
        }

        public static Count Count(Game game, IEnumerable<string> dead) =>
            new((Json)Json.Parse(Ask(ToJson(game), "--count", "--dead=" + string.Join(",", dead)))["count"]!);

        // Writes a file whole or not at all.
        public static void Save(string path, string text)
        {
            string draft = $"{path}.{Guid.NewGuid():N}.tmp";
            bool exists = File.Exists(path);
            try
            {
                if (exists) File.Copy(path, draft); // for its permissions
                using (var file = new FileStream(draft, FileMode.Create))
                {
                    byte[] data = Encoding.UTF8.GetBytes(text);
                    file.Write(data, 0, data.Length);
                    file.Flush(flushToDisk: true);
                }
                if (exists) File.Replace(draft, path, null);
                else File.Move(draft, path);
            }
            finally
            {
                if (File.Exists(draft)) File.Delete(draft);
            }
        }

        private static string Ask(Json record, params string[] flags) =>
            Run(flags.Append("--from-json").Append("-"), record.ToString(), why => new ArgumentException(why));

        private static string Run(IEnumerable<string> arguments, string input, Func<string, Exception> failure)
        {
            using var gke = Gke.Start(arguments.Prepend("record").ToArray());
            var errors = gke.StandardError.ReadToEndAsync();
            try
            {
                byte[] data = Encoding.UTF8.GetBytes(input);
                gke.StandardInput.BaseStream.Write(data, 0, data.Length);
                gke.StandardInput.Close();
            }
            catch (IOException)
            {
                // It has ended, and says why.
            }
            string output = gke.StandardOutput.ReadToEnd();
            gke.WaitForExit();
            return gke.ExitCode == 0 ? output : throw failure(Regex.Replace(errors.Result.Split('\n')[0], "^gke: ", ""));
        }

        private static Json ToJson(Game game)
        {
            if (!(Math.Abs(game.Komi) <= 1000)) throw new ArgumentException("komi must be from -1000 to 1000");
            var rules = game.Details;
            return new Json
            {
                ["version"] = 1, ["width"] = game.Width, ["height"] = game.Height, ["komi"] = game.Komi, ["handicap"] = game.Handicap,
                ["rules"] = new Json { ["area"] = rules.Area, ["ko"] = rules.Ko, ["suicide"] = rules.Suicide, ["bonus"] = rules.Bonus, ["capture_dead"] = rules.CaptureDead },
                ["moves"] = game.NamedSteps, ["to_move"] = Game.Letter(game.ToMove),
            };
        }

        private static Game ToGame(Json record)
        {
            static int Whole(Json json, string key) => (int)json.Number(key)!.Value;
            static Stone Color(object? letter) => letter switch { "B" => Stone.Black, "W" => Stone.White, _ => Stone.Empty };

            record.List<string>("warnings")!.ForEach(Engine.Warn);
            var rules = (Json)record["rules"]!;
            var game = new Game(Whole(record, "width"), Whole(record, "height")) { Komi = record.Number("komi")!.Value, Handicap = Whole(record, "handicap") };
            game.SetRules(new RuleDetails(rules["area"] is true, Whole(rules, "ko"), rules["suicide"] is true, Whole(rules, "bonus"), rules["capture_dead"] is true));
            foreach (var step in record.List<List<object?>>("moves")!)
            {
                if (step.Count > 2) game.Setup(Color(step[0]), (string)step[1]!);
                else game.Play((string)step[1]!, Color(step[0]));
            }
            if (game.ToMove != Color(record["to_move"])) game.ToMove = Color(record["to_move"]);
            game.Result = record.Text("result");
            foreach (var property in record.Get("properties") as Json ?? new Json()) game.Properties[property.Key] = (string)property.Value!;
            foreach (var comment in record.Get("comments") as Json ?? new Json()) game.Comments[int.Parse(comment.Key, CultureInfo.InvariantCulture)] = (string)comment.Value!;
            return game;
        }
    }

    // The points on which rule sets differ, with the numbers of gke.h.
    internal readonly struct RuleDetails
    {
        public readonly bool Area, Suicide, CaptureDead;
        public readonly int Ko, Bonus;

        public RuleDetails(bool area, int ko, bool suicide, int bonus, bool captureDead) =>
            (Area, Ko, Suicide, Bonus, CaptureDead) = (area, ko, suicide, bonus, captureDead);
    }
}
