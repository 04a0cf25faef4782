// A .NET host whose threads run jobs and make garbage by turns, while another
// collects it. To do so .NET stops them with a signal.
using System;
using System.Runtime.InteropServices;
using System.Threading;

static unsafe class Host
{
    static int jobs;
    static volatile bool done;
    static object garbage;

    static void Check(int code)
    {
        if (code < 0) throw new InvalidOperationException($"error {code}");
    }

    static void Play(IntPtr library)
    {
        var open = (delegate* unmanaged<uint*, int>)NativeLibrary.GetExport(library, "gke_open");
        var start = (delegate* unmanaged<uint, int*, void*, int, uint*, int>)NativeLibrary.GetExport(library, "gke_start");
        var work = (delegate* unmanaged<uint, uint, int>)NativeLibrary.GetExport(library, "gke_work");
        const int words = 22, move = 2, nodes = 15;
        int* request = stackalloc int[words];
        request[0] = 4 * words;
        request[1] = move;
        request[2] = request[3] = 9;
        request[nodes] = 5;
        uint handle, job;
        Check(open(&handle));
        while (!done)
        {
            Check(start(handle, request, null, 0, &job));
            Check(work(handle, job));
            Interlocked.Increment(ref jobs);
            for (int i = 0; i < 20000; i++) garbage = new int[8];
        }
    }

    static void Main(string[] args)
    {
        IntPtr library = NativeLibrary.Load(args[0]);
        var threads = new Thread[4];
        for (int i = 0; i < threads.Length; i++) (threads[i] = new Thread(() => Play(library))).Start();
        for (int collections = 0; collections < 500 || Volatile.Read(ref jobs) < 1000; collections++)
        {
            GC.Collect();
            Thread.Sleep(1);
        }
        done = true;
        foreach (Thread thread in threads) thread.Join();
        Console.WriteLine("the host lives");
    }
}
