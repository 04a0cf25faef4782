using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Gkekit.Native
{
    // On Windows a Go runtime needs one of the first 64 slots of thread-local storage. Those that get none
    // share one word, and corrupt each other. So some slots are set aside when this assembly is first
    // used, and an instance of this class hands them over while a library loads.
    internal sealed class TlsSlots : IDisposable
    {
        private const int Low = 64, Spare = 16;
        private static readonly Stack<uint> Reserved = new();

        public TlsSlots()
        {
            Monitor.Enter(Reserved);
            for (int i = 0; i < 2 && Reserved.Count > 0; i++) _ = TlsFree(Reserved.Pop()); // its C runtime may take one first
        }

        public void Dispose()
        {
            Reserve();
            Monitor.Exit(Reserved);
        }

        [ModuleInitializer]
        [SuppressMessage("Usage", "CA2255", Justification = "Later, the host may have taken them all.")]
        internal static void Reserve()
        {
            while (Api.OnWindows && Reserved.Count < Spare)
            {
                uint slot = TlsAlloc();
                if (slot >= Low)
                {
                    _ = TlsFree(slot);
                    return;
                }
                Reserved.Push(slot);
            }
        }

        [DllImport("kernel32")]
        private static extern uint TlsAlloc();
        [DllImport("kernel32")]
        private static extern bool TlsFree(uint slot);
    }
}

namespace System.Runtime.CompilerServices
{
    // The compiler knows it by its name, and .NET Standard 2.0 lacks it.
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class ModuleInitializerAttribute : Attribute
    {
    }
}
