// gke.h in C#. The header is the specification, and a test holds the two together.

using System.Runtime.InteropServices;

namespace Gkekit.Native
{
    internal static class Abi
    {
        public const int Version = 3;
        public const int MaxText = 4096;

        public const int EArgument = -1;
        public const int EHandle = -2;
        public const int EJob = -3;
        public const int ESize = -4;
        public const int EUnsupported = -5;
        public const int EBusy = -6;
        public const int EPosition = -7;
        public const int EOption = -8;
        public const int EValue = -9;
        public const int EIndex = -10;
        public const int EStale = -11;
        public const int ELimit = -12;
        public const int EShutdown = -13;
        public const int EInternal = -14;

        public const int Empty = 0;
        public const int Black = 1;
        public const int White = 2;

        public const int MoveNone = 0;
        public const int MovePlay = 1;
        public const int MovePass = 2;
        public const int MoveResign = 3;
        public const int MoveSetup = 4;
        public const int MoveAllow = 5;
        public const int MoveAvoid = 6;
        public const int MoveDead = 7;

        public const int OptionBool = 1;
        public const int OptionInt = 2;
        public const int OptionFloat = 3;
        public const int OptionChoice = 4;
        public const int OptionText = 5;
        public const int OptionPath = 6;

        public const int JobPrepare = 1;
        public const int JobMove = 2;
        public const int JobAnalyze = 3;
        public const int JobScore = 4;

        public const int BonusN = 0;
        public const int BonusNMinusOne = 1;
        public const int BonusNone = 2;

        public const int FlagSuicide = 1;
        public const int FlagClock = 2;
        public const int FlagUntilStopped = 4;
        public const int FlagCaptureDead = 8;
        public const int FlagMoveOwnership = 16;

        public const int StateWaiting = 1;
        public const int StateRunning = 2;
        public const int StateDone = 3;
        public const int StateStopped = 4;
        public const int StateFailed = 5;

        public const int FailureOther = 1;
        public const int FailureStart = 2;
        public const int FailureBug = 3;
        public const int FailureMove = 4;
        public const int FailureMemory = 5;
        public const int FailureCrash = 6;
        public const int FailureHang = 7;

        public const int HasScore = 1;
        public const int HasRange = 2;
        public const int HasWinRate = 4;
        public const int HasBestMoves = 8;
        public const int HasOwnership = 16;
        public const int HasStatus = 32;
        public const int HasValue = 64;
        public const int HasPrior = 128;
        public const int HasLcb = 256;
        public const int HasScoreStdev = 512;
        public const int HasPolicy = 1024;

        public const int MapOwnership = 1;
        public const int MapStatus = 2;
        public const int MapTerritory = 3;
        public const int MapPolicy = 4;
        public const int MapMoveOwnership = 65536;

        public const int StoneNone = 0;
        public const int StoneAlive = 1;
        public const int StoneDead = 2;
        public const int StoneSeki = 3;

        public const int PointColor = 3;
        public const int PointLegal = 4;
        public const int PointHandicap = 8;
        public const int PointDead = 16;
        public const int PointSeki = 32;
        public const int PointBlacks = 64;
        public const int PointWhites = 128;

        public static readonly string[] Features =
        {
            "best_moves", "variations", "score", "range", "win_rate", "ownership", "dead_stones",
            "labels", "explanation", "prior", "lcb", "score_stdev", "policy", "root_visits", "stop", "progress",
            "nodes", "clock", "seed", "superko", "rectangular", "handicap_bonus", "capture_dead",
            "restriction", "move_ownership", "failure_code", "judge",
        };

        public static string CodeText(int code) => code switch
        {
            EArgument => "an argument is null, out of range or not UTF-8",
            EHandle => "the handle is not open",
            EJob => "the job is not this handle's latest",
            ESize => "a struct's size field is not valid",
            EUnsupported => "the engine does not support this",
            EBusy => "the last job has not ended",
            EPosition => "the position is impossible",
            EOption => "there is no such option",
            EValue => "the option does not take this value",
            EIndex => "the index is outside the list",
            EStale => "the serial is not that of the latched report",
            ELimit => "a limit of the interface was passed",
            EShutdown => "the process is exiting",
            EInternal => "the library is faulty",
            _ => "unknown error",
        };
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct GkeMove
    {
        public int Kind;
        public int Color;
        public int X;
        public int Y;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct GkeInfo
    {
        public uint Size;
        public int MinBoard;
        public int MaxBoard;
        public int MaxThreads;
        public int OptionCount;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 64)] public byte[] Name;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 64)] public byte[] Version;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 128)] public byte[] Author;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct GkeOption
    {
        public uint Size;
        public int Type;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 64)] public byte[] Name;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 256)] public byte[] DefaultValue;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 32)] public byte[] Min;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 32)] public byte[] Max;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 1024)] public byte[] Choices;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 512)] public byte[] Help;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct GkeRequest
    {
        public uint Size;
        public int Kind;
        public int Width;
        public int Height;
        public int ToMove;
        public float Komi;
        public int Handicap;
        public int Scoring;
        public int Ko;
        public uint Flags;
        public int PrisonersByBlack;
        public int PrisonersByWhite;
        public uint Seed;
        public int Threads;
        public uint TimeMs;
        public uint NodesLo;
        public uint NodesHi;
        public uint ClockMainMs;
        public uint ClockIncrementMs;
        public uint ClockPeriodMs;
        public int ClockPeriods;
        public int ClockStones;
        public int HandicapBonus;
        public int RestrictionDepth;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct GkeStatus
    {
        public uint Size;
        public int State;
        public uint Serial;
        public uint Has;
        public GkeMove Move;
        public float Score;
        public uint NodesLo;
        public uint NodesHi;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct GkeResult
    {
        public uint Size;
        public int State;
        public uint Serial;
        public uint Has;
        public GkeMove Move;
        public float Score;
        public float RangeLow;
        public float RangeHigh;
        public float WinRate;
        public uint NodesLo;
        public uint NodesHi;
        public int MoveCount;
        public int LabelCount;
        public float ScoreStdev;
        public int Failure;
        public uint RootVisitsLo;
        public uint RootVisitsHi;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct GkeCandidate
    {
        public uint Size;
        public uint Has;
        public GkeMove Move;
        public uint VisitsLo;
        public uint VisitsHi;
        public float WinRate;
        public float Score;
        public float Value;
        public float Prior;
        public float Lcb;
        public float ScoreStdev;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct GkeLabel
    {
        public uint Size;
        public int X;
        public int Y;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 16)] public byte[] Text;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct GkeJudgement
    {
        public uint Size;
        public int ToMove;
        public int PrisonersByBlack;
        public int PrisonersByWhite;
        public float Score;
        public int BlackPoints;
        public int WhitePoints;
    }

    // Winapi is stdcall on 32-bit Windows, and the platform's C convention elsewhere.
    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int VersionFunction();

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int DescribeFunction(uint handle, ref GkeInfo info);

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int SupportsFunction(uint handle, byte[] feature);

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int OptionFunction(uint handle, int index, ref GkeOption option);

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int OpenFunction(out uint handle);

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int CloseFunction(uint handle);

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int SetOptionFunction(uint handle, byte[] name, byte[] value);

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int GetOptionFunction(uint handle, byte[] name, [Out] byte[] buffer, int capacity);

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int StartFunction(uint handle, ref GkeRequest request, GkeMove[] items, int count, out uint job);

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int JobFunction(uint handle, uint job);

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int PollFunction(uint handle, uint job, ref GkeStatus status);

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int ResultFunction(uint handle, uint job, ref GkeResult result);

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int ResultMoveFunction(uint handle, uint serial, int index, ref GkeCandidate candidate, [Out] GkeMove[] variation, int capacity);

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int ResultMapFunction(uint handle, uint serial, int map, [Out] int[] entries, int capacity);

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int ResultLabelFunction(uint handle, uint serial, int index, ref GkeLabel label);

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int ResultTextFunction(uint handle, uint serial, [Out] byte[] buffer, int capacity);

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int ErrorFunction(uint handle, [Out] byte[] buffer, int capacity);

    [UnmanagedFunctionPointer(CallingConvention.Winapi)]
    internal delegate int JudgeFunction(ref GkeRequest request, GkeMove[] items, int count, ref GkeJudgement judgement, [Out] int[] points, int capacity);
}
