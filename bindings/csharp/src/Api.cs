using System;
using System.ComponentModel;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;

namespace Gkekit.Native
{
    // The functions of one library, which stays loaded.
    internal sealed class Api
    {
        public readonly VersionFunction Version;
        public readonly DescribeFunction Describe;
        public readonly SupportsFunction Supports;
        public readonly OptionFunction Option;
        public readonly OpenFunction Open;
        public readonly CloseFunction Close;
        public readonly SetOptionFunction SetOption;
        public readonly GetOptionFunction GetOption;
        public readonly StartFunction Start;
        public readonly JobFunction Work, Stop;
        public readonly PollFunction Poll;
        public readonly ResultFunction Result;
        public readonly ResultMoveFunction ResultMove;
        public readonly ResultMapFunction ResultMap;
        public readonly ResultLabelFunction ResultLabel;
        public readonly ResultTextFunction ResultText;
        public readonly ErrorFunction Error;
        public readonly JudgeFunction? Judge; // since revision 3

        public static readonly bool OnWindows = RuntimeInformation.IsOSPlatform(OSPlatform.Windows);

        public Api(string path)
        {
            using var room = new TlsSlots();
            IntPtr library = Load(Path.GetFullPath(path));
            IntPtr Find(string name) => OnWindows ? GetProcAddress(library, Bytes(name)) : dlsym(library, Bytes(name));
            void Bind<T>(out T function, string name)
            {
                IntPtr address = Find(name);
                if (address == IntPtr.Zero) throw new LoadException($"{path} is not a gke engine, since it lacks {name}");
                function = Marshal.GetDelegateForFunctionPointer<T>(address);
            }
            Bind(out Version, "gke_version");
            Bind(out Describe, "gke_describe");
            Bind(out Supports, "gke_supports");
            Bind(out Option, "gke_option");
            Bind(out Open, "gke_open");
            Bind(out Close, "gke_close");
            Bind(out SetOption, "gke_set_option");
            Bind(out GetOption, "gke_get_option");
            Bind(out Start, "gke_start");
            Bind(out Work, "gke_work");
            Bind(out Stop, "gke_stop");
            Bind(out Poll, "gke_poll");
            Bind(out Result, "gke_result");
            Bind(out ResultMove, "gke_result_move");
            Bind(out ResultMap, "gke_result_map");
            Bind(out ResultLabel, "gke_result_label");
            Bind(out ResultText, "gke_result_text");
            Bind(out Error, "gke_error");
            if (Find("gke_judge") != IntPtr.Zero) Bind(out Judge, "gke_judge");
            _ = Error(0, new byte[1], 1); // returns once the library has started up, and has its slot
        }

        public static byte[] Bytes(string text) =>
            text.IndexOf('\0') < 0 ? Encoding.UTF8.GetBytes(text + "\0") : throw new RefusedException("a name or value holds a NUL");

        public static string Text(byte[] field)
        {
            int end = Array.IndexOf(field, (byte)0);
            return Encoding.UTF8.GetString(field, 0, end < 0 ? field.Length : end);
        }

        private static IntPtr Load(string path)
        {
            const int AlteredSearchPath = 8, Now = 2; // the first finds the engine's own DLLs beside it
            if (!File.Exists(path)) throw new LoadException($"{path}: no such file");
            if (!OnWindows) _ = dlerror(); // binding it later would clear the message
            IntPtr library = OnWindows ? LoadLibraryExW(path, IntPtr.Zero, AlteredSearchPath) : dlopen(Bytes(path), Now);
            if (library != IntPtr.Zero) return library;
            string why = OnWindows ? $"{path}: {new Win32Exception(Marshal.GetLastWin32Error()).Message}" : Marshal.PtrToStringAnsi(dlerror());
            throw new LoadException($"{why}: Engine.Spawn takes a library of any target");
        }

        [DllImport("kernel32", CharSet = CharSet.Unicode, SetLastError = true)]
        private static extern IntPtr LoadLibraryExW(string path, IntPtr reserved, int flags);
        [DllImport("kernel32")]
        private static extern IntPtr GetProcAddress(IntPtr library, byte[] name);
        [DllImport("libdl.so.2")]
        private static extern IntPtr dlopen(byte[] path, int flags);
        [DllImport("libdl.so.2")]
        private static extern IntPtr dlsym(IntPtr library, byte[] name);
        [DllImport("libdl.so.2")]
        private static extern IntPtr dlerror();
    }
}
