using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using Gkekit.Native;

namespace Gkekit
{
    // An engine in this process.
    internal sealed class Loaded : IBackend
    {
        private static readonly string[] Kinds = { "", "prepare", "move", "analyze", "score" };
        private static readonly string[] Types = { "", "bool", "int", "float", "choice", "text", "path" };
        private static readonly string[] Failures = { "other", "other", "start", "bug", "move", "memory", "crash", "hang" };
        private static readonly char[] LineEnd = { '\n' };

        private readonly Api api;
        private readonly uint handle;
        private readonly object serial = new(); // over the calls that gke.h wants kept apart
        private HashSet<string> features = new();

        public Loaded(string path)
        {
            api = new Api(path);
            int code = api.Open(out handle);
            if (code < 0) throw new LoadException($"{path}: {Why(code)}");
        }

        public void Dispose()
        {
            lock (serial) _ = api.Close(handle);
        }

        public EngineInfo Prepare()
        {
            RunAsync("prepare", new Game(2), new Limits(), null, default).GetAwaiter().GetResult();
            return Describe();
        }

        private EngineInfo Describe()
        {
            var info = new GkeInfo { Size = SizeOf<GkeInfo>() };
            Check(api.Describe(handle, ref info));
            features = new HashSet<string>(Abi.Features.Where(feature => Check(api.Supports(handle, Api.Bytes(feature))) > 0));
            return new EngineInfo
            {
                Name = Api.Text(info.Name), Version = Api.Text(info.Version), Author = Api.Text(info.Author), AbiRevision = api.Version(),
                MinSize = info.MinBoard, MaxSize = info.MaxBoard, MaxThreads = info.MaxThreads, Features = features,
                Options = Enumerable.Range(0, info.OptionCount).Select(ReadOption).Where(option => option.Type.Length > 0).ToList(),
            };
        }

        public void SetOption(string name, string value)
        {
            // As with gke, a file in the current folder comes before one beside the library.
            bool here = (File.Exists(value) || Directory.Exists(value)) && Describe().Options.Any(o => o.Name == name && o.Type == "path");
            Set(name, here ? Path.GetFullPath(value) : value);
        }

        private void Set(string name, string value)
        {
            lock (serial) Accept(api.SetOption(handle, Api.Bytes(name), Api.Bytes(value)));
        }

        public string GetOption(string name)
        {
            var buffer = new byte[Abi.MaxText + 1];
            int code;
            lock (serial) code = api.GetOption(handle, Api.Bytes(name), buffer, buffer.Length);
            if (code == Abi.EOption) throw new RefusedException($"there is no option \"{name}\"");
            Check(code);
            return Api.Text(buffer);
        }

        public async Task<Report> RunAsync(string kind, Game game, Limits limits, IProgress<Report>? progress, CancellationToken stop)
        {
            var (request, items) = (Simplify(kind, game, limits), Items(game, limits));
            uint job, seen = 0;
            int wanted;
            lock (serial)
            {
                var usual = limits.Options.Keys.ToDictionary(name => name, GetOption);
                try
                {
                    foreach (var option in limits.Options) SetOption(option.Key, option.Value);
                    wanted = Accept(api.Start(handle, ref request, items, items.Length, out job));
                }
                finally
                {
                    foreach (var option in usual) Set(option.Key, option.Value); // a job keeps the values that it starts with
                }
            }

            // Threads of their own, since the pool's are not meant to block.
            var ended = new TaskCompletionSource<int>(TaskCreationOptions.RunContinuationsAsynchronously);
            for (int i = 0; i < wanted; i++) new Thread(() => ended.TrySetResult(api.Work(handle, job))) { IsBackground = true, Name = "gkekit" }.Start();
            using (stop.Register(() => api.Stop(handle, job)))
            {
                try
                {
                    while (progress != null && await Task.WhenAny(ended.Task, Task.Delay(20, CancellationToken.None)).ConfigureAwait(false) != ended.Task)
                    {
                        var status = new GkeStatus { Size = SizeOf<GkeStatus>() };
                        Check(api.Poll(handle, job, ref status));
                        if (status.State == Abi.StateRunning && status.Serial != seen && (status.Has != 0 || status.Move.Kind != Abi.MoveNone))
                            progress.Report(Read(job, game, out seen));
                    }
                }
                catch
                {
                    _ = api.Stop(handle, job);
                    throw;
                }
                finally
                {
                    await ended.Task.ConfigureAwait(false);
                }
            }
            return Read(job, game, out _);
        }

        public Judgement Judge(Game game, IReadOnlyList<string> dead)
        {
            if (api.Judge == null) throw new RefusedException("the engine's library cannot judge: Engine.Spawn does that for it");
            var request = Encode("score", game, new Limits());
            var items = game.Steps.Concat(dead.Select(vertex => game.Point(vertex)!.Value).Select(p => new GkeMove { Kind = Abi.MoveDead, X = p.Item1, Y = p.Item2 })).ToArray();
            var (j, points) = (new GkeJudgement { Size = SizeOf<GkeJudgement>() }, new int[game.Width * game.Height]);
            int code = api.Judge(ref request, items, items.Length, ref j, points, points.Length);
            if (code < 0) throw new RefusedException(Abi.CodeText(code));
            List<string> Having(int bit) => Where(game, points, bit, bit);
            return new Judgement
            {
                ToMove = (Stone)j.ToMove, BlackStones = Having(Abi.Black), WhiteStones = Having(Abi.White), Prisoners = (j.PrisonersByBlack, j.PrisonersByWhite),
                Legal = Having(Abi.PointLegal), Handicap = Having(Abi.PointHandicap), Score = j.Score, Points = (j.BlackPoints, j.WhitePoints),
                Dead = Having(Abi.PointDead), Seki = Having(Abi.PointSeki), BlackTerritory = Having(Abi.PointBlacks), WhiteTerritory = Having(Abi.PointWhites),
            };
        }

        private static List<string> Where(Game game, int[] entries, int value, int mask = -1) =>
            Enumerable.Range(0, entries.Length).Where(i => (entries[i] & mask) == value).Select(i => game.Vertex(i % game.Width, i / game.Width)).ToList();

        private static uint SizeOf<T>() => (uint)Marshal.SizeOf<T>();

        private static uint Milliseconds(TimeSpan time) => (uint)Math.Ceiling(Math.Max(Math.Min(time.TotalMilliseconds, uint.MaxValue), 0));

        private static double? Known(uint has, int bit, float value) => (has & bit) != 0 ? value : null;

        private static GkeMove[] Items(Game game, Limits limits)
        {
            var items = new List<GkeMove>(game.Steps);
            foreach (var (kind, vertices) in new[] { (Abi.MoveAllow, limits.Allow), (Abi.MoveAvoid, limits.Avoid) })
                foreach (var (x, y) in vertices.Select(vertex => game.Point(vertex) ?? (-1, -1)))
                    for (int color = Abi.Black; color <= Abi.White; color++)
                        items.Add(new GkeMove { Kind = kind, Color = color, X = x, Y = y });
            return items.ToArray();
        }

        private string Why(int code)
        {
            var buffer = new byte[Abi.MaxText + 1];
            return api.Error(code == Abi.EInternal ? 0 : handle, buffer, buffer.Length) > 0 ? Api.Text(buffer) : Abi.CodeText(code);
        }

        private int Check(int code) => code >= 0 ? code : throw new EngineException(code == Abi.EInternal ? Why(code) : Abi.CodeText(code));

        private int Accept(int code) => code >= 0 || code == Abi.EInternal ? Check(code) : throw new RefusedException(Why(code));

        private EngineOption ReadOption(int index)
        {
            var o = new GkeOption { Size = SizeOf<GkeOption>() };
            Check(api.Option(handle, index, ref o));
            static double? End(byte[] field) => field[0] == 0 ? null : double.Parse(Api.Text(field), CultureInfo.InvariantCulture);
            return new EngineOption
            {
                Name = Api.Text(o.Name), Type = Types.ElementAtOrDefault(o.Type) ?? "", Default = Api.Text(o.DefaultValue), Help = Api.Text(o.Help),
                Min = End(o.Min), Max = End(o.Max), Choices = Api.Text(o.Choices).Split(LineEnd, StringSplitOptions.RemoveEmptyEntries),
            };
        }

        private static GkeRequest Encode(string kind, Game game, Limits limits)
        {
            var (ko, suicide, bonus) = (game.Details.Ko, game.Details.Suicide, game.Details.Bonus);
            var r = new GkeRequest
            {
                Size = SizeOf<GkeRequest>(), Kind = Array.IndexOf(Kinds, kind), Width = game.Width, Height = game.Height, ToMove = (int)game.ToMove,
                Komi = (float)game.Komi, Handicap = game.Handicap, Scoring = game.Rules == Rules.Japanese ? 0 : 1, Ko = ko,
                Flags = (uint)((suicide ? Abi.FlagSuicide : 0) | (limits.UntilStopped ? Abi.FlagUntilStopped : 0) |
                    (game.Details.CaptureDead ? Abi.FlagCaptureDead : 0) | (limits.MoveOwnership ? Abi.FlagMoveOwnership : 0)),
                HandicapBonus = bonus, Seed = limits.DrawSeed(), Threads = limits.Threads > 0 ? limits.Threads : Environment.ProcessorCount, RestrictionDepth = limits.Depth,
                TimeMs = Milliseconds(limits.Time), NodesLo = unchecked((uint)limits.Nodes), NodesHi = (uint)(limits.Nodes >> 32),
            };
            if (limits.Clock is Clock clock)
            {
                r.Flags |= Abi.FlagClock;
                (r.ClockMainMs, r.ClockIncrementMs) = (Milliseconds(clock.Main), Milliseconds(clock.Increment));
                (r.ClockPeriodMs, r.ClockPeriods, r.ClockStones) = (Milliseconds(clock.Period), clock.Periods, clock.Stones);
            }
            return r;
        }

        // Returns the nearest request that the engine takes.
        private GkeRequest Simplify(string kind, Game game, Limits limits)
        {
            var r = Encode(kind, game, limits);
            if (!features.Contains("move_ownership")) r.Flags &= ~(uint)Abi.FlagMoveOwnership;
            if (!features.Contains("handicap_bonus") && r.HandicapBonus != Abi.BonusN)
            {
                if (game.Handicap >= 2) r.Komi -= r.HandicapBonus == Abi.BonusNone ? game.Handicap : 1; // the engine gives White all N points
                r.HandicapBonus = Abi.BonusN;
            }
            if (game.Details.CaptureDead && !features.Contains("capture_dead"))
            {
                if (kind == "score") throw new RefusedException("the engine cannot count the board as it stands: Engine.Spawn does that for it");
                r.Flags &= ~(uint)Abi.FlagCaptureDead;
                Engine.Warn("the engine may pass before it has captured the dead stones");
            }
            if (limits.Allow.Count + limits.Avoid.Count > 0 && !features.Contains("restriction"))
                throw new RefusedException("the engine cannot be kept to some moves: Engine.Spawn filters its answer");
            return r;
        }

        private Report Read(uint job, Game game, out uint serialNumber)
        {
            var r = new GkeResult { Size = SizeOf<GkeResult>() };
            Check(api.Result(handle, job, ref r));
            uint id = serialNumber = r.Serial;
            var text = new byte[Check(api.ResultText(handle, id, Array.Empty<byte>(), 0)) + 1];
            Check(api.ResultText(handle, id, text, text.Length));
            if (r.State == Abi.StateFailed) throw EngineException.Of(Api.Text(text), Failures.ElementAtOrDefault(r.Failure) ?? "other");

            var labels = new Dictionary<string, string>();
            for (int i = 0; i < r.LabelCount; i++)
            {
                var label = new GkeLabel { Size = SizeOf<GkeLabel>() };
                Check(api.ResultLabel(handle, id, i, ref label));
                if (game.Contains(label.X, label.Y)) labels[game.Vertex(label.X, label.Y)] = Api.Text(label.Text);
            }
            var report = new Report
            {
                Move = game.Name(r.Move), Nodes = (long)r.NodesHi << 32 | r.NodesLo, Stopped = r.State == Abi.StateStopped,
                Score = Known(r.Has, Abi.HasScore, r.Score), WinRate = Known(r.Has, Abi.HasWinRate, r.WinRate),
                ScoreStdev = Known(r.Has, Abi.HasScoreStdev, r.ScoreStdev), Labels = labels, Explanation = Api.Text(text),
                RootVisits = (long)r.RootVisitsHi << 32 | r.RootVisitsLo,
            };
            if ((r.Has & Abi.HasRange) != 0) report.Range = (r.RangeLow, r.RangeHigh);
            if ((r.Has & Abi.HasBestMoves) != 0) report.BestMoves = Enumerable.Range(0, r.MoveCount).Select(i => ReadCandidate(id, i, game)).ToList();
            if ((r.Has & Abi.HasOwnership) != 0) report.Ownership = FloatMap(id, Abi.MapOwnership, game);
            if ((r.Has & Abi.HasPolicy) != 0) report.Policy = FloatMap(id, Abi.MapPolicy, game);
            if ((r.Has & Abi.HasStatus) != 0)
            {
                var (status, owners) = (Map(id, Abi.MapStatus, game), Map(id, Abi.MapTerritory, game));
                (report.Dead, report.Seki) = (Where(game, status, Abi.StoneDead), Where(game, status, Abi.StoneSeki));
                (report.BlackTerritory, report.WhiteTerritory) = (Where(game, owners, Abi.Black), Where(game, owners, Abi.White));
            }
            return report;
        }

        private int[] Map(uint id, int which, Game game)
        {
            var entries = new int[game.Width * game.Height + (which == Abi.MapPolicy ? 1 : 0)];
            Check(api.ResultMap(handle, id, which, entries, entries.Length));
            return entries;
        }

        private double[] FloatMap(uint id, int which, Game game)
        {
            int[] entries = Map(id, which, game);
            var floats = new float[entries.Length];
            Buffer.BlockCopy(entries, 0, floats, 0, entries.Length * sizeof(float));
            return Array.ConvertAll(floats, x => (double)x);
        }

        private Candidate ReadCandidate(uint id, int index, Game game)
        {
            var c = new GkeCandidate { Size = SizeOf<GkeCandidate>() };
            var moves = new GkeMove[Check(api.ResultMove(handle, id, index, ref c, Array.Empty<GkeMove>(), 0))];
            Check(api.ResultMove(handle, id, index, ref c, moves, moves.Length));
            return new Candidate
            {
                Move = game.Name(c.Move) ?? "pass", Visits = (long)c.VisitsHi << 32 | c.VisitsLo,
                Score = Known(c.Has, Abi.HasScore, c.Score), WinRate = Known(c.Has, Abi.HasWinRate, c.WinRate),
                Value = Known(c.Has, Abi.HasValue, c.Value), Prior = Known(c.Has, Abi.HasPrior, c.Prior),
                Lcb = Known(c.Has, Abi.HasLcb, c.Lcb), ScoreStdev = Known(c.Has, Abi.HasScoreStdev, c.ScoreStdev),
                Variation = Array.ConvertAll(moves, move => game.Name(move) ?? "pass"),
                Ownership = (c.Has & Abi.HasOwnership) != 0 ? FloatMap(id, Abi.MapMoveOwnership + index, game) : null,
            };
        }
    }
}
