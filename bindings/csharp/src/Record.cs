using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

namespace Gkekit
{
    // Has gke read a game record.
    internal static class Record
    {
        // The path is - where there is a text.
        public static Game Read(string path, string? text, int? moves, int? game, string? charset)
        {
            var flags = new (string Name, object? Value)[] { ("move", moves), ("game", game), ("charset", charset) }
                .Where(flag => flag.Value != null).Select(flag => FormattableString.Invariant($"--{flag.Name}={flag.Value}"));
            using var gke = Server.StartGke(flags.Prepend("record").Append(path).ToArray());
            var errors = gke.StandardError.ReadToEndAsync();
            try
            {
                // The byte-order mark outranks a CA that no longer holds.
                byte[] data = text == null ? Array.Empty<byte>() : Encoding.UTF8.GetBytes('\uFEFF' + text);
                gke.StandardInput.BaseStream.Write(data, 0, data.Length);
                gke.StandardInput.Close();
            }
            catch (IOException)
            {
                // It has ended, and says why.
            }
            string output = gke.StandardOutput.ReadToEnd();
            gke.WaitForExit();
            if (gke.ExitCode != 0) throw new FormatException(Regex.Replace(errors.Result.Split('\n')[0], "^gke: ", ""));
            return ToGame(Json.Parse(output));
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
