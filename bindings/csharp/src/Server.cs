using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

namespace Gkekit
{
    // One run of gke query. A lost one answers everything with a crash.
    internal sealed class Server : IDisposable
    {
        private const int MaxLine = 1 << 20;

        private readonly Process child;
        private readonly Thread reader;
        private readonly object writing = new();
        private readonly Dictionary<string, (TaskCompletionSource<Json> Last, Action<Json>? News)> waiting = new();
        private Json? end;
        private long lastId;

        public Server(string engine, Dictionary<string, string> options)
        {
            var settings = options.Select(option => $"--option={option.Key}={option.Value}");
            // Its input ends with this process, however that ends.
            child = Gke.Start(settings.Prepend("--jobs=1").Prepend("--quit-without-waiting").Prepend("query").Append("--").Append(engine).ToArray());
            reader = new Thread(Read) { IsBackground = true, Name = "gkekit" };
            reader.Start();
        }

        public bool Ended => Volatile.Read(ref end) != null;

        // Gives the message an id, and returns its last reply.
        public Task<Json> Send(Json message, Action<Json>? news = null)
        {
            string id = Interlocked.Increment(ref lastId).ToString(CultureInfo.InvariantCulture);
            message["id"] = id;
            byte[] line = Encoding.ASCII.GetBytes(message + "\n");
            if (line.Length > MaxLine) throw new RefusedException("the game is too long for gke query, whose lines have up to 1 MiB");
            var last = new TaskCompletionSource<Json>(TaskCreationOptions.RunContinuationsAsynchronously);
            lock (waiting)
            {
                if (end != null) return Task.FromResult(end);
                waiting[id] = (last, news);
            }
            try
            {
                lock (writing)
                {
                    child.StandardInput.BaseStream.Write(line, 0, line.Length);
                    child.StandardInput.BaseStream.Flush();
                }
            }
            catch (Exception error) when (error is IOException or ObjectDisposedException or NullReferenceException)
            {
                // The reader learns that it has ended.
            }
            return last.Task;
        }

        public void Dispose()
        {
            Send(new Json { ["action"] = "terminate_all" });
            try
            {
                lock (writing) child.StandardInput.Close();
                if (Thread.CurrentThread != reader && !reader.Join(7000)) child.Kill();
            }
            catch (Exception error) when (error is IOException or InvalidOperationException or Win32Exception)
            {
                // It has gone already.
            }
        }

        private void Read()
        {
            var errors = child.StandardError.ReadToEndAsync();
            while (child.StandardOutput.ReadLine() is string line)
            {
                try
                {
                    Take(Json.Parse(line));
                }
                catch (Exception error) when (error is IndexOutOfRangeException or ArgumentOutOfRangeException)
                {
                    // A line that was cut short as the process died.
                }
            }
            child.WaitForExit();
            string why = errors.Wait(1000) ? Regex.Replace(errors.Result.Trim(), "^gke: ", "") : "";
            lock (waiting)
            {
                end = new Json { ["error"] = why.Length > 0 ? why : $"gke query ended with status {child.ExitCode}", ["gkeFailure"] = "crash" };
                foreach (var (last, _) in waiting.Values) last.TrySetResult(end);
            }
        }

        private void Take(Json reply)
        {
            (TaskCompletionSource<Json> Last, Action<Json>? News) job;
            bool more = reply.ContainsKey("warning") || reply.Get("isDuringSearch") is true;
            lock (waiting)
            {
                if (reply.Text("id") is not string id || !waiting.TryGetValue(id, out job)) return;
                if (!more) waiting.Remove(id);
            }
            if (reply.Text("warning") is string warning) Engine.Warn(warning);
            else if (!more) job.Last.TrySetResult(reply);
            else if (!job.Last.Task.IsCompleted) Tell(job.Last, job.News, reply);
        }

        // An exception of the caller's IProgress belongs in its task, not on this thread.
        private void Tell(TaskCompletionSource<Json> last, Action<Json>? news, Json reply)
        {
            try
            {
                news?.Invoke(reply);
            }
            catch (Exception error)
            {
                Send(new Json { ["action"] = "terminate", ["terminateId"] = reply["id"] });
                last.TrySetException(error);
            }
        }
    }
}
