using System;
using System.Collections.Generic;
using System.Globalization;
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
            lock (serial) Accept(api.SetOption(handle, Api.Bytes(name), Api.Bytes(value)));
        }

        public string GetOption(string name)
        {
            var buffer = new byte[Abi.MaxText + 1];
            int code = api.GetOption(handle, Api.Bytes(name), buffer, buffer.Length);
            if (code == Abi.EOption) throw new RefusedException($"there is no option \"{name}\"");
            Check(code);
            return Api.Text(buffer);
        }

        public async Task<Report> RunAsync(string kind, Game game, Limits limits, IProgress<Report>? progress, CancellationToken stop)
        {
            var (request, items) = (Encode(kind, game, limits), Items(game, limits));
            uint job, seen = 0;
            int wanted;
            lock (serial) wanted = Accept(api.Start(handle, ref request, items, items.Length, out job));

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

        private GkeRequest Encode(string kind, Game game, Limits limits)
        {
            var (ko, suicide, bonus) = (game.Details.Ko, game.Details.Suicide, game.Details.Bonus);
            var r = new GkeRequest
            {
                Size = SizeOf<GkeRequest>(), Kind = Array.IndexOf(Kinds, kind), Width = game.Width, Height = game.Height, ToMove = (int)game.ToMove,
                Komi = (float)game.Komi, Handicap = game.Handicap, Scoring = game.Rules == Rules.Japanese ? 0 : 1, Ko = ko,
                Flags = (uint)((suicide ? Abi.FlagSuicide : 0) | (limits.UntilStopped ? Abi.FlagUntilStopped : 0)),
                Seed = limits.Seed, Threads = limits.Threads > 0 ? limits.Threads : Environment.ProcessorCount, RestrictionDepth = limits.Depth,
                TimeMs = Milliseconds(limits.Time), NodesLo = unchecked((uint)limits.Nodes), NodesHi = (uint)(limits.Nodes >> 32),
            };
            if (limits.Clock is Clock clock)
            {
                r.Flags |= Abi.FlagClock;
                (r.ClockMainMs, r.ClockIncrementMs) = (Milliseconds(clock.Main), Milliseconds(clock.Increment));
                (r.ClockPeriodMs, r.ClockPeriods, r.ClockStones) = (Milliseconds(clock.Period), clock.Periods, clock.Stones);
            }
            if (features.Contains("handicap_bonus")) r.HandicapBonus = bonus;
            else if (game.Handicap >= 2 && bonus != Abi.BonusN) r.Komi -= bonus == Abi.BonusNone ? game.Handicap : 1; // the engine gives White all N points
            if (game.Details.CaptureDead)
            {
                if (features.Contains("capture_dead")) r.Flags |= Abi.FlagCaptureDead;
                else if (kind == "score") throw new RefusedException("the engine cannot count the board as it stands: Engine.Spawn does that for it");
                else Engine.Warn("the engine may pass before it has captured the dead stones");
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

            int[] Map(int which)
            {
                var entries = new int[game.Width * game.Height];
                Check(api.ResultMap(handle, id, which, entries, entries.Length));
                return entries;
            }
            List<string> Where(int[] entries, int value) =>
                Enumerable.Range(0, entries.Length).Where(i => entries[i] == value).Select(i => game.Vertex(i % game.Width, i / game.Width)).ToList();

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
            };
            if ((r.Has & Abi.HasRange) != 0) report.Range = (r.RangeLow, r.RangeHigh);
            if ((r.Has & Abi.HasBestMoves) != 0) report.BestMoves = Enumerable.Range(0, r.MoveCount).Select(i => ReadCandidate(id, i, game)).ToList();
            if ((r.Has & Abi.HasOwnership) != 0)
            {
                var owners = new float[game.Width * game.Height];
                Buffer.BlockCopy(Map(Abi.MapOwnership), 0, owners, 0, owners.Length * sizeof(float));
                report.Ownership = Array.ConvertAll(owners, owner => (double)owner);
            }
            if ((r.Has & Abi.HasStatus) != 0)
            {
                var (status, owners) = (Map(Abi.MapStatus), Map(Abi.MapTerritory));
                (report.Dead, report.Seki) = (Where(status, Abi.StoneDead), Where(status, Abi.StoneSeki));
                (report.BlackTerritory, report.WhiteTerritory) = (Where(owners, Abi.Black), Where(owners, Abi.White));
            }
            return report;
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
            };
        }
    }
}
