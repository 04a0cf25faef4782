using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;

namespace Gkekit.Tests
{
    // tests/peers/bindings runs each command, and says in variables where the engines are.
    internal static partial class Program
    {
        private static readonly Dictionary<string, Func<string, IReadOnlyDictionary<string, string>?, Engine>> Ways =
            new() { ["open"] = Engine.Open, ["spawn"] = Engine.Spawn };

        private static readonly Limits Quick = new() { Nodes = 20, Threads = 1 };

        private static async Task Main(string[] args)
        {
            CultureInfo.CurrentCulture = new CultureInfo("") { NumberFormat = { NumberDecimalSeparator = "," } };
            switch (args[0])
            {
                case "layout": PrintLayout(); break;
                case "sgf": Array.ForEach(args.Skip(1).ToArray(), PrintRecord); break;
                case "game": await PlayGame(args[1], args[2], args[3], args[4]); break;
                case "bench": await Bench(args[1], args[2]); break;
                case "ponder": await Ponder(); break;
                case "nest": await Nest(args[1], args[2]); break;
                case "example":
                    var done = new TaskCompletionSource<bool>();
                    Example(done);
                    await done.Task;
                    break;
                default:
                    Games();
                    Referee();
                    foreach (var start in Ways.Values) await Jobs(start);
                    foreach (var start in Ways.Values) await TheRootAndTheRules(start);
                    await Crashes();
                    Console.WriteLine("ok");
                    break;
            }
        }

        private static async Task TheRootAndTheRules(Func<string, IReadOnlyDictionary<string, string>?, Engine> start)
        {
            using var engine = start("refengine", null);
            var game = new Game(9) { Komi = 0.5, Handicap = 2 };
            foreach (string move in "A1 A2 J9 B1".Split(' ')) game.Play(move);
            var j = engine.Judge(game, "j9".Split(' '));
            Check(j.ToMove == Stone.White && j.Prisoners == (1, 0) && j.Points == (81, 0) && j.Score == 80.5 && j.Legal.Count == 77);
            Check(string.Join(" ", j.BlackStones.Concat(j.Handicap).Concat(j.Dead)) == "A2 B1 G7 C3 J9");

            var r = await engine.AnalyzeAsync(game, new Limits { Nodes = 100, Threads = 1, MoveOwnership = true });
            Check(r.Policy!.Count == 82 && r.Policy[72] == -1 && r.BestMoves![0].Ownership!.Count == 81 && r.RootVisits >= r.BestMoves.Sum(c => c.Visits));
            foreach (uint? seed in new uint?[] { null, 0 })
            {
                var scores = new HashSet<double?>();
                for (int i = 0; i < 6; i++) scores.Add((await engine.AnalyzeAsync(game, new Limits { Nodes = 50, Threads = 1, Seed = seed })).Score);
                Check(scores.Count > 1 == (seed == null));
            }
        }

        private static async Task Ponder()
        {
            using var engine = Engine.Spawn("refengine");
            var search = engine.AnalyzeAsync(new Game(19), new Limits { Time = TimeSpan.FromSeconds(60), Threads = 1 });
            await Task.Delay(300);
            Console.WriteLine("searching");
            await search;
        }

        // On Windows, uses up the low TLS slots, and has one engine call another.
        private static async Task Nest(string outerPath, string innerPath)
        {
            var game = new Game(9);
            while (TlsAlloc() < 64) continue;
            using Engine outer = Engine.Open(outerPath), inner = Engine.Open(innerPath);
            inner.SetOption("chore", "idle");
            ThreadStart call = () => Console.WriteLine("inner: " + inner.GetOption("chore"));
            outer.SetOption("chore", "call " + Marshal.GetFunctionPointerForDelegate(call));
            Console.WriteLine("outer: " + await outer.MoveAsync(game, new Limits { Threads = 1 }));
            GC.KeepAlive(call);
        }

        [DllImport("kernel32")]
        private static extern uint TlsAlloc();

        // The manual's example, which tests/peers/bindings puts in.
        static partial void Example(TaskCompletionSource<bool> done);

        private static string Given(string name) => Environment.GetEnvironmentVariable(name) ?? throw new InvalidOperationException(name + " is not set");

        private static void Check(bool holds, [CallerLineNumber] int line = 0)
        {
            if (!holds) throw new InvalidOperationException($"the check in line {line} failed");
        }

        private static async Task<T> Throws<T>(string words, Func<Task> action) where T : Exception
        {
            try
            {
                await action();
            }
            catch (T error) when (error.Message.Contains(words))
            {
                return error;
            }
            throw new InvalidOperationException($"no {typeof(T).Name} with \"{words}\"");
        }

        private static Task<T> Throws<T>(string words, Action action) where T : Exception => Throws<T>(words, () => Task.Run(action));

        private static void PrintLayout()
        {
            foreach (var type in typeof(Engine).Assembly.GetTypes().Where(type => type.Namespace == "Gkekit.Native"))
            {
                foreach (var field in type.GetFields(BindingFlags.Public | BindingFlags.Static).Where(field => field.IsLiteral))
                    Console.WriteLine($"constant {field.Name} {field.GetValue(null)}");
                if (type.GetField("Features")?.GetValue(null) is string[] features) Console.WriteLine("features " + string.Join(" ", features));
                if (!type.IsValueType || !type.Name.StartsWith("Gke", StringComparison.Ordinal)) continue;
                Console.WriteLine($"struct {type.Name} {Marshal.SizeOf(type)}");
                foreach (var field in type.GetFields())
                    Console.WriteLine($"field {type.Name} {field.Name} {Marshal.OffsetOf(type, field.Name)} {field.FieldType.Name}");
            }
        }

        private static void PrintRecord(string path)
        {
            var game = Game.FromSgf(path);
            var stones = Enumerable.Range(0, game.Width * game.Height).Select(i => ".XO"[(int)game[i % game.Width, i / game.Width]]);
            Console.WriteLine(FormattableString.Invariant(
                $"{game.Width}x{game.Height} {game.Komi} {game.Handicap} {game.Rules != Rules.Japanese} {game.Moves.Count} {game.ToMove.ToString()[0]} {string.Concat(stones)}").ToUpperInvariant());
        }

        private static async Task PlayGame(string way, string path, string option, string value)
        {
            using var engine = Ways[way](path, new Dictionary<string, string> { [option] = value });
            var game = new Game(5, Rules.Aga) { Handicap = 2 };
            game.Setup(Stone.Black, "B2", "D4");
            while (!game.Over && game.Moves.Count < 150 && await engine.MoveAsync(game, Quick) is var move and not "resign") game.Play(move);
            var count = await engine.CountAsync(game, Quick);
            Console.WriteLine(string.Join(" ", game.Moves.Select(move => move.Move)));
            Console.WriteLine(count.Score!.Value.ToString(CultureInfo.InvariantCulture) + " " + string.Join(" ", count.Dead!));
        }

        private static async Task Bench(string way, string path)
        {
            const int Jobs = 2000;
            using var engine = Ways[way](path, null);
            var (game, limits, watch) = (new Game(9), new Limits { Nodes = 1, Threads = 1 }, new Stopwatch());
            for (int i = -Jobs; i < Jobs; i++)
            {
                if (i == 0) watch.Start();
                await engine.AnalyzeAsync(game, limits);
            }
            Console.WriteLine((watch.Elapsed.TotalMilliseconds / Jobs).ToString(CultureInfo.InvariantCulture));
        }

        private static void Games()
        {
            var game = new Game(3, 2);
            foreach (string move in "b1 a1 a2".Split(' ')) game.Play(move);
            Check(game[0, 1] == Stone.Empty && game.ToMove == Stone.White);
            var copy = game.Copy();
            game.Undo();
            Check(game[0, 1] == Stone.White && game.ToMove == Stone.Black && copy.Moves.Count == 3);
            Throws<ArgumentException>("is on a stone", () => game.Play("A1")).Wait();
            Throws<ArgumentException>("no vertex of the 3x2 board", () => game.Play("A3")).Wait();
        }

        private static async Task Jobs(Func<string, IReadOnlyDictionary<string, string>?, Engine> start)
        {
            await Throws<LoadException>("no engine has that name", () => start("nobody", null));
            await Throws<LoadException>("no such file", () => start("./absent.so", null));
            var engine = start("refengine", new Dictionary<string, string> { ["log_file"] = Path.Combine(Given("SCRATCH"), "é \"q\" \\") });
            Check(engine.GetOption("log_file").EndsWith("é \"q\" \\", StringComparison.Ordinal));
            Check(engine.Info is { Name: "refengine", MaxSize: 25 } && engine.Info.Features.Contains("prior"));
            Check(engine.Info.Options.Single(option => option.Name == "resign") is { Type: "float", Max: 0.5 });
            engine.SetOption("memory", "7");
            Check(engine.GetOption("memory") == "7");
            await Throws<RefusedException>("a whole number", () => engine.SetOption("memory", "much"));
            await Throws<RefusedException>("no option", () => engine.GetOption("memroy"));

            var game = new Game(9) { Komi = 0.5 };
            await Throws<JobFailedException>("option log_file", () => engine.MoveAsync(game, new Limits { Options = { ["log_file"] = "/dev/null/log" } }));
            await Throws<RefusedException>("a whole number", () => engine.MoveAsync(game, new Limits { Options = { ["resign"] = "0.25", ["memory"] = "much" } }));
            Check(engine.GetOption("resign") != "0.25");
            game.Play("E5");
            var report = await engine.AnalyzeAsync(game, new Limits { Nodes = 300, Threads = 2, Allow = "A1 B1 C1".Split(' '), Avoid = "a1".Split(' ') });
            Check(report is { Move: "B1" or "C1", Score: > 0, Ownership.Count: 81, BestMoves.Count: <= 2, Stopped: false, Finished: false });
            Check(report.BestMoves![0] is { Prior: > 0, Visits: > 0 } && report.Labels[report.Move!] == "A" && report.Explanation.Contains("\n"));
            var read = Game.FromSgfText("(;GM[2])(;CA[gbk]SZ[9]PB[é]KO[6.5]HA[2]RU[koSITUATIONALscoreAREAtaxNONEsui1whbN];W[ee];B[ee])");
            Check(read is { Komi: 6.5, Handicap: 2, Rules: Rules.NewZealand, ToMove: Stone.Black } && read.Moves.Count == 1 && read[2, 6] == Stone.Black);

            var seki = await engine.CountAsync(Game.FromSgf(Given("SEKI")), new Limits { Nodes = 500, Threads = 1 });
            Check(seki is { Score: -9.5, Finished: true } && seki.Seki!.Contains("D9"));

            using (var stop = new CancellationTokenSource())
            {
                int reports = 0;
                var progress = new Immediate(_ => { if (++reports == 3) stop.Cancel(); });
                Check(await engine.AnalyzeAsync(game, new Limits { UntilStopped = true }, progress, stop.Token) is { Stopped: true, Move: not null });
                await Throws<OperationCanceledException>("", () => engine.MoveAsync(game, Quick, stop.Token));
            }
            await Throws<FormatException>("mine", () => engine.AnalyzeAsync(game, new Limits { UntilStopped = true }, new Immediate(_ => throw new FormatException("mine"))));
            Check((await Task.WhenAll(Enumerable.Range(0, 4).Select(_ => engine.MoveAsync(game, Quick)))).All(move => move.Length == 2));

            engine.SetOption("log_file", "/dev/null/log");
            Check((await Throws<JobFailedException>("option log_file", () => engine.MoveAsync(game, Quick))).Failure == "other");
            engine.Dispose();
            await Throws<ObjectDisposedException>("", () => engine.MoveAsync(game, Quick));
        }

        private static async Task Crashes()
        {
            using var engine = Engine.Spawn(Given("FRAGILE"));
            await Throws<CrashedException>("crashed", () => engine.MoveAsync(new Game(13)));
            Check(await engine.MoveAsync(new Game(9)) == "pass");
            using var dll = Engine.Spawn(Given("DLL"));
            Check((await dll.MoveAsync(new Game(9), Quick)).Length == 2);
            await Throws<LoadException>("Engine.Spawn takes", () => Engine.Open(Given("DLL")));
        }

        private sealed class Immediate : IProgress<Report>
        {
            private readonly Action<Report> action;

            public Immediate(Action<Report> action) => this.action = action;

            public void Report(Report value) => action(value);
        }
    }
}
