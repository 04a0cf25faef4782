using System;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.RegularExpressions;
using Gkekit.Native;

namespace Gkekit
{
    // The gke command: the one that GKE names, the NuGet package's own, or the one on the PATH.
    internal static class Gke
    {
        private static readonly Lazy<string?> Packed = new(FindPacked);

        public static Process Start(params string[] arguments)
        {
            // Windows' rules for a command line, which .NET follows everywhere.
            static string Quote(string word) => "\"" + Regex.Replace(word, "(\\\\*)(\"|\\z)", m => m.Groups[1].Value + m.Groups[1].Value + m.Groups[2].Value.Replace("\"", "\\\"")) + "\"";
            string gke = Environment.GetEnvironmentVariable("GKE") is { Length: > 0 } named ? named : Packed.Value ?? "gke";
            try
            {
                return Process.Start(new ProcessStartInfo(gke, string.Join(" ", arguments.Select(Quote)))
                {
                    UseShellExecute = false, CreateNoWindow = true, RedirectStandardInput = true, RedirectStandardOutput = true, RedirectStandardError = true,
                    StandardOutputEncoding = Encoding.UTF8, StandardErrorEncoding = Encoding.UTF8,
                });
            }
            catch (Win32Exception error)
            {
                throw new LoadException(File.Exists(gke) ? $"{gke} cannot be started: {error.Message}" :
                    "the gke command is missing: put it on the PATH, or its path in the variable GKE");
            }
        }

        // Gkekit.targets puts a folder for each platform beside the program.
        private static string? FindPacked()
        {
            string? target = RuntimeInformation.ProcessArchitecture switch
            {
                Architecture.X86 when Api.OnWindows => "windows-386",
                Architecture.X64 when Api.OnWindows => "windows-amd64",
                Architecture.X64 when RuntimeInformation.IsOSPlatform(OSPlatform.Linux) => "linux-amd64",
                _ => null,
            };
            if (target == null) return null;
            string assembly = typeof(Gke).Assembly.Location; // empty in a program of one file, and elsewhere in a plug-in
            string? gke = new[] { assembly.Length > 0 ? Path.GetDirectoryName(assembly) : null, AppContext.BaseDirectory }.OfType<string>()
                .Select(folder => Path.Combine(folder, "gkekit", target, Api.OnWindows ? "gke.exe" : "gke")).FirstOrDefault(File.Exists);
            if (gke != null && !Api.OnWindows)
            {
                // A program that was published on Windows arrives with no executable bits.
                foreach (string program in new[] { gke, Path.Combine(Path.GetDirectoryName(gke), "runners", target, "gkerun") })
                    if (access(Api.Bytes(program), 1) != 0) _ = chmod(Api.Bytes(program), 0b111_101_101);
            }
            return gke;
        }

        [DllImport("libc")]
        private static extern int access(byte[] path, int mode);

        [DllImport("libc")]
        private static extern int chmod(byte[] path, uint mode);
    }
}
