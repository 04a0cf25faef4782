using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Gkekit
{
    // An engine behind gke query, which is started again if it ends.
    internal sealed class Spawned : IBackend
    {
        private static readonly string[] Letters = { "E", "B", "W" };
        private static readonly string[] KoRules = { "SIMPLE", "POSITIONAL", "SITUATIONAL" };
        private static readonly string[] Bonuses = { "N", "N-1", "0" };

        private readonly string engine;
        private readonly Dictionary<string, string> options;
        private Server server;

        public Spawned(string engine, IReadOnlyDictionary<string, string> options)
        {
            (this.engine, this.options) = (engine, options.ToDictionary(option => option.Key, option => option.Value));
            server = Start();
        }

        // Returns the path or command line of a named engine, and adds its options.
        public static string LookUp(string name, Dictionary<string, string> options)
        {
            using var gke = Gke.Start("engines", "--json");
            gke.BeginErrorReadLine();
            while (gke.StandardOutput.ReadLine() is string line)
            {
                var entry = Json.Parse(line);
                if (entry.Text("name") != name) continue;
                foreach (var option in (Json)entry["options"]!) options[option.Key] = (string)option.Value!;
                return entry.Text("engine")!;
            }
            throw new LoadException($"{name}: no such file, and no engine has that name: gke engines lists them");
        }

        public void Dispose()
        {
            lock (options) server.Dispose();
        }

        public EngineInfo Prepare()
        {
            try
            {
                Ask(new Json { ["action"] = "gke_prepare" });
            }
            catch (CrashedException error)
            {
                throw new LoadException(error.Message);
            }
            var e = Describe();
            return new EngineInfo
            {
                Name = e.Text("name")!, Version = e.Text("version")!, Author = e.Text("author")!, AbiRevision = (int)e.Number("abi_revision")!,
                MinSize = (int)e.Number("min_size")!, MaxSize = (int)e.Number("max_size")!, MaxThreads = (int)e.Number("max_threads")!,
                Features = e.List<string>("features")!,
                Options = e.List<Json>("options")!.ConvertAll(o => new EngineOption
                {
                    Name = o.Text("name")!, Type = o.Text("type")!, Default = o.Text("default")!, Help = o.Text("help")!,
                    Min = o.Number("min"), Max = o.Number("max"), Choices = o.List<string>("choices") ?? new List<string>(),
                }),
            };
        }

        public void SetOption(string name, string value)
        {
            Ask(new Json { ["action"] = "gke_set_option", ["name"] = name, ["value"] = value });
            lock (options) options[name] = value;
        }

        public string GetOption(string name) =>
            Describe().List<Json>("options")!.Find(o => o.Text("name") == name)?.Text("value") ?? throw new RefusedException($"there is no option \"{name}\"");

        public async Task<Report> RunAsync(string kind, Game game, Limits limits, IProgress<Report>? progress, CancellationToken stop)
        {
            var (query, running) = (Query(kind, game, limits), Running());
            if (progress != null) query["reportDuringSearchEvery"] = 0.02;
            var last = running.Send(query, reply => progress?.Report(ToReport(reply)));
            using (stop.Register(() => running.Send(new Json { ["action"] = "terminate", ["terminateId"] = query["id"] })))
                return ToReport(Answer(await last.ConfigureAwait(false)));
        }

        public Judgement Judge(Game game, IReadOnlyList<string> dead)
        {
            var query = Query("judge", game, new Limits());
            ((Json)query["gke"]!)["dead"] = dead;
            var j = (Json)Ask(query)["gke"]!;
            var (stones, territory) = ((Json)j["stones"]!, (Json)j["territory"]!);
            (int, int) Pair(string key) => ((int)((Json)j[key]!).Number("B")!, (int)((Json)j[key]!).Number("W")!);
            return new Judgement
            {
                ToMove = (Stone)Array.IndexOf(Letters, j.Text("to_move")), BlackStones = stones.List<string>("B")!, WhiteStones = stones.List<string>("W")!,
                Prisoners = Pair("prisoners"), Legal = j.List<string>("legal")!, Handicap = j.List<string>("handicap")!,
                Score = (double)j.Number("score")!, Points = Pair("points"), Dead = j.List<string>("dead")!, Seki = j.List<string>("seki")!,
                BlackTerritory = territory.List<string>("B")!, WhiteTerritory = territory.List<string>("W")!,
            };
        }

        private static Json Query(string kind, Game game, Limits limits)
        {
            var (ko, suicide, bonus) = (game.Details.Ko, game.Details.Suicide, game.Details.Bonus);
            var extras = new Json
            {
                ["alone"] = true, ["kind"] = kind, ["seed"] = limits.DrawSeed(), ["threads"] = limits.Threads, ["handicap"] = game.Handicap,
                ["to_move"] = Letters[(int)game.ToMove], ["until_stopped"] = limits.UntilStopped,
            };
            var query = new Json
            {
                ["boardXSize"] = game.Width, ["boardYSize"] = game.Height, ["komi"] = game.Komi, ["gke"] = extras,
                ["rules"] = new Json
                {
                    ["scoring"] = game.Rules == Rules.Japanese ? "TERRITORY" : "AREA", ["ko"] = KoRules[ko], ["suicide"] = suicide,
                    ["whiteHandicapBonus"] = Bonuses[bonus], ["friendlyPassOk"] = !game.Details.CaptureDead,
                },
                ["moves"] = game.NamedSteps,
                ["overrideSettings"] = new Json { ["maxTime"] = limits.Time.TotalSeconds }, ["includeMovesOwnership"] = limits.MoveOwnership,
            };
            if (limits.Nodes > 0) query["maxVisits"] = Math.Min(limits.Nodes, 1L << 50);
            var options = new Json();
            foreach (var option in limits.Options) options[option.Key] = option.Value;
            if (options.Count > 0) extras["options"] = options;
            if (limits.Clock is Clock c)
            {
                extras["clock"] = new Json
                {
                    ["main"] = c.Main.TotalSeconds, ["increment"] = c.Increment.TotalSeconds, ["period"] = c.Period.TotalSeconds,
                    ["periods"] = c.Periods, ["stones"] = c.Stones,
                };
            }
            if (limits.Allow.Count + limits.Avoid.Count > 0) // the protocol takes only one of the two
            {
                var moves = limits.Allow.Count > 0 ? limits.Allow.Except(limits.Avoid, StringComparer.OrdinalIgnoreCase) : limits.Avoid;
                query[limits.Allow.Count > 0 ? "allowMoves" : "avoidMoves"] =
                    Letters.Skip(1).Select(player => new Json { ["player"] = player, ["moves"] = moves, ["untilDepth"] = limits.Depth });
            }
            return query;
        }

        private static Json Answer(Json reply)
        {
            if (reply.Text("error") is not string error) return reply;
            string? failure = reply.Text("gkeFailure");
            string field = failure != null || reply.Text("field") is "value" or "options" ? "" : reply.Text("field") + " ";
            throw EngineException.Of(field + error.Replace("the job failed: ", ""), failure ?? "refused");
        }

        private static Report ToReport(Json reply)
        {
            if (reply.Get("gke") is not Json r) return new Report { Stopped = true };
            var territory = r.Get("territory") as Json;
            return new Report
            {
                Move = r.Text("move"), Score = r.Number("score"), WinRate = r.Number("win_rate"), ScoreStdev = r.Number("score_stdev"),
                Range = r.List<double>("range") is { } range ? (range[0], range[1]) : null, Nodes = (long)r.Number("nodes")!, Stopped = r.Get("stopped") is true,
                BestMoves = r.List<Json>("best_moves")?.ConvertAll(c => new Candidate
                {
                    Move = c.Text("move")!, Visits = (long)c.Number("visits")!, Score = c.Number("score"), WinRate = c.Number("win_rate"),
                    Value = c.Number("value"), Prior = c.Number("prior"), Lcb = c.Number("lcb"), ScoreStdev = c.Number("score_stdev"),
                    Variation = c.List<string>("variation")!, Ownership = c.List<double>("ownership"),
                }),
                Policy = r.List<double>("policy"), RootVisits = (long)(r.Number("root_visits") ?? 0),
                Ownership = r.List<double>("ownership"), Dead = r.List<string>("dead"), Seki = r.List<string>("seki"),
                BlackTerritory = territory?.List<string>("B"), WhiteTerritory = territory?.List<string>("W"),
                Labels = ((Json)r["labels"]!).ToDictionary(label => label.Key, label => (string)label.Value!), Explanation = r.Text("remark")!,
            };
        }

        private Server Start() => new(engine, options);

        private Server Running()
        {
            lock (options)
            {
                if (!server.Ended) return server;
                server.Dispose();
                return server = Start();
            }
        }

        private Json Ask(Json message) => Answer(Running().Send(message).GetAwaiter().GetResult());

        private Json Describe() => (Json)Ask(new Json { ["action"] = "gke_describe" })["engine"]!;
    }
}
