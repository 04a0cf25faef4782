using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Gkekit
{
    internal interface IBackend : IDisposable
    {
        EngineInfo Prepare();
        void SetOption(string name, string value);
        string GetOption(string name);
        Judgement Judge(Game game, IReadOnlyList<string> dead);
        Task<Report> RunAsync(string kind, Game game, Limits limits, IProgress<Report>? progress, CancellationToken stop);
    }

    /// <summary>
    /// An instance of a gke engine. Any thread may call it, and jobs take turns. Cancelling a job that has begun
    /// stops it: the task then gives the best answer so far, and is cancelled only if there is none.
    /// </summary>
    public sealed class Engine : IDisposable
    {
        private readonly IBackend backend;
        private readonly SemaphoreSlim turn = new(1);
        private int disposed;

        private Engine(IBackend backend, IEnumerable<KeyValuePair<string, string>> options)
        {
            this.backend = backend;
            try
            {
                foreach (var option in options) backend.SetOption(option.Key, option.Value);
                Info = backend.Prepare();
            }
            catch
            {
                backend.Dispose();
                throw;
            }
        }

        /// <summary>What the engine says of itself.</summary>
        public EngineInfo Info { get; }

        /// <summary>
        /// Loads a library, by its path or name, into this process. It must be built for this process. If it
        /// crashes, so does the process.
        /// </summary>
        public static Engine Open(string engine, IReadOnlyDictionary<string, string>? options = null)
        {
            var all = new Dictionary<string, string>();
            string path = engine;
            if (!File.Exists(engine) && engine.IndexOfAny(PathSigns) < 0 && Path.GetExtension(engine).ToUpperInvariant() is not (".SO" or ".DLL"))
                path = Spawned.LookUp(engine, all);
            if (path.StartsWith("gtp:", StringComparison.Ordinal)) throw new LoadException($"{engine} is a GTP program, and no library: use Engine.Spawn");
            return new Engine(new Loaded(path), all.Concat(options ?? None));
        }

        /// <summary>
        /// Runs an engine in a child process, through the gke command. It takes a name, a library of any target or
        /// "gtp:COMMAND LINE". A crash fails one job.
        /// </summary>
        public static Engine Spawn(string engine, IReadOnlyDictionary<string, string>? options = null) => new(new Spawned(engine, options ?? None), None);

        /// <summary>Sets an option, from the next job on.</summary>
        public void SetOption(string name, string value) => Backend.SetOption(name, value);

        /// <summary>Returns an option's value.</summary>
        public string GetOption(string name) => Backend.GetOption(name);

        /// <summary>Gives all that the engine can say of a position, and tells progress of reports as they come.</summary>
        public Task<Report> AnalyzeAsync(Game game, Limits? limits = null, IProgress<Report>? progress = null, CancellationToken cancellationToken = default) =>
            RunAsync("analyze", game, limits, progress, cancellationToken);

        /// <summary>Gives the engine's move, without playing it: a vertex, "pass" or "resign".</summary>
        public async Task<string> MoveAsync(Game game, Limits? limits = null, CancellationToken cancellationToken = default) =>
            (await RunAsync("move", game, limits, null, cancellationToken).ConfigureAwait(false)).Move ??
            throw new EngineException("the engine was stopped before it had a move");

        /// <summary>Takes the game as over, and gives its score and dead stones.</summary>
        public Task<Report> CountAsync(Game game, Limits? limits = null, CancellationToken cancellationToken = default) =>
            RunAsync("score", game, limits, null, cancellationToken);

        /// <summary>Applies the rules at once, also during a job, and counts the game with the given stones as dead.</summary>
        public Judgement Judge(Game game, IEnumerable<string>? dead = null) =>
            Backend.Judge(game, (dead ?? Array.Empty<string>()).Where(vertex => game.Point(vertex) != null).ToList());

        /// <summary>Stops any job, and releases the engine.</summary>
        public void Dispose()
        {
            if (Interlocked.Exchange(ref disposed, 1) == 0) backend.Dispose();
        }

        internal static void Warn(string message) => Trace.TraceWarning("gkekit: " + message);

        private static readonly char[] PathSigns = { '/', '\\', ':' };
        private static readonly IReadOnlyDictionary<string, string> None = new Dictionary<string, string>();

        private IBackend Backend => Volatile.Read(ref disposed) == 0 ? backend : throw new ObjectDisposedException(nameof(Engine));

        private async Task<Report> RunAsync(string kind, Game game, Limits? limits, IProgress<Report>? progress, CancellationToken stop)
        {
            (game, limits) = (game.Copy(), limits ?? new Limits());
            if (limits.Time < TimeSpan.Zero || limits.Nodes < 0 || limits.Threads < 0 || limits.Depth < 1)
                throw new RefusedException("time, nodes and threads cannot be negative, and the depth is at least 1");
            if (!(Math.Abs(game.Komi) <= 1000)) throw new RefusedException("komi must be from -1000 to 1000");
            await turn.WaitAsync(stop).ConfigureAwait(false);
            try
            {
                var report = await Backend.RunAsync(kind, game, limits, progress, stop).ConfigureAwait(false);
                if (report.Move == null && report.Score == null) stop.ThrowIfCancellationRequested();
                return report;
            }
            catch (EngineException) when (Volatile.Read(ref disposed) != 0)
            {
                throw new ObjectDisposedException(nameof(Engine));
            }
            finally
            {
                turn.Release();
            }
        }
    }
}
