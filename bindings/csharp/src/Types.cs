using System;
using System.Collections.Generic;

namespace Gkekit
{
    /// <summary>What ends a job, and what it may use. With neither time nor nodes, the engine decides.</summary>
    public sealed class Limits
    {
        /// <summary>Zero is no limit.</summary>
        public TimeSpan Time { get; set; }
        /// <summary>Playouts or visits. Zero is no limit.</summary>
        public long Nodes { get; set; }
        /// <summary>Lifts the engine's own limit: the job goes on until it is cancelled.</summary>
        public bool UntilStopped { get; set; }
        /// <summary>What the side to move has left.</summary>
        public Clock? Clock { get; set; }
        /// <summary>How many threads to offer. Zero means one for each CPU.</summary>
        public int Threads { get; set; }
        /// <summary>The seed of the engine's random choices. Without one, each job draws its own, so that games differ.</summary>
        public uint? Seed { get; set; }
        /// <summary>Asks for the ownership after each best move.</summary>
        public bool MoveOwnership { get; set; }
        /// <summary>If there are any, the only moves that either player may make.</summary>
        public IReadOnlyCollection<string> Allow { get; set; } = Array.Empty<string>();
        /// <summary>Moves that neither player may make.</summary>
        public IReadOnlyCollection<string> Avoid { get; set; } = Array.Empty<string>();
        /// <summary>For how many moves Allow and Avoid hold.</summary>
        public int Depth { get; set; } = 1;
        /// <summary>Options of the engine, such as "strength", that hold for this job alone.</summary>
        public IDictionary<string, string> Options { get; set; } = new Dictionary<string, string>();

        internal uint DrawSeed() => Seed ?? BitConverter.ToUInt32(Guid.NewGuid().ToByteArray(), 0);
    }

    /// <summary>A player's time. Byo-yomi follows the main time.</summary>
    public sealed class Clock
    {
        /// <summary>The main time.</summary>
        public TimeSpan Main { get; set; }
        /// <summary>What is added after each move.</summary>
        public TimeSpan Increment { get; set; }
        /// <summary>The length of a period of byo-yomi.</summary>
        public TimeSpan Period { get; set; }
        /// <summary>How many periods are left.</summary>
        public int Periods { get; set; }
        /// <summary>How many moves must be made within a period.</summary>
        public int Stones { get; set; } = 1;
    }

    /// <summary>What an engine says of itself.</summary>
    public sealed class EngineInfo
    {
        /// <summary>Never empty.</summary>
        public string Name { get; internal set; } = "";
        /// <summary>The engine's own version.</summary>
        public string Version { get; internal set; } = "";
        /// <summary>Who made it.</summary>
        public string Author { get; internal set; } = "";
        /// <summary>The revision of gke that it was built with.</summary>
        public int AbiRevision { get; internal set; }
        /// <summary>The shortest side of a board that it takes.</summary>
        public int MinSize { get; internal set; }
        /// <summary>The longest.</summary>
        public int MaxSize { get; internal set; }
        /// <summary>The most threads that a job can use.</summary>
        public int MaxThreads { get; internal set; }
        /// <summary>Its features, by the names in gke.h.</summary>
        public IReadOnlyCollection<string> Features { get; internal set; } = Array.Empty<string>();
        /// <summary>Its settings.</summary>
        public IReadOnlyList<EngineOption> Options { get; internal set; } = Array.Empty<EngineOption>();
    }

    /// <summary>A setting of an engine.</summary>
    public sealed class EngineOption
    {
        /// <summary>Its name.</summary>
        public string Name { get; internal set; } = "";
        /// <summary>"bool", "int", "float", "choice", "text" or "path".</summary>
        public string Type { get; internal set; } = "";
        /// <summary>Its value in a new instance.</summary>
        public string Default { get; internal set; } = "";
        /// <summary>What it does.</summary>
        public string Help { get; internal set; } = "";
        /// <summary>The least value of a number.</summary>
        public double? Min { get; internal set; }
        /// <summary>The greatest.</summary>
        public double? Max { get; internal set; }
        /// <summary>The values of a choice.</summary>
        public IReadOnlyList<string> Choices { get; internal set; } = Array.Empty<string>();
    }

    /// <summary>What is known of a position or a move, from Black's side. What is unknown is null.</summary>
    public abstract class Estimate
    {
        /// <summary>Black's lead, with komi.</summary>
        public double? Score { get; internal set; }
        /// <summary>The standard deviation of the final score.</summary>
        public double? ScoreStdev { get; internal set; }
        /// <summary>Black's, from 0 to 1.</summary>
        public double? WinRate { get; internal set; }
    }

    /// <summary>One of the best moves.</summary>
    public sealed class Candidate : Estimate
    {
        /// <summary>A vertex, or "pass".</summary>
        public string Move { get; internal set; } = "";
        /// <summary>The nodes that were spent on it.</summary>
        public long Visits { get; internal set; }
        /// <summary>The engine's own measure: more is better for the mover.</summary>
        public double? Value { get; internal set; }
        /// <summary>Its probability before any search.</summary>
        public double? Prior { get; internal set; }
        /// <summary>The bound of the win rate that is worse for the mover.</summary>
        public double? Lcb { get; internal set; }
        /// <summary>The play that is expected after it.</summary>
        public IReadOnlyList<string> Variation { get; internal set; } = Array.Empty<string>();
        /// <summary>After the move, if Limits.MoveOwnership asked for it.</summary>
        public IReadOnlyList<double>? Ownership { get; internal set; }
    }

    /// <summary>What the rules say of a position, and its count if the game ended there.</summary>
    public sealed class Judgement
    {
        /// <summary>The player whose turn it is.</summary>
        public Stone ToMove { get; internal set; }
        /// <summary>Black's stones.</summary>
        public IReadOnlyList<string> BlackStones { get; internal set; } = Array.Empty<string>();
        /// <summary>White's.</summary>
        public IReadOnlyList<string> WhiteStones { get; internal set; } = Array.Empty<string>();
        /// <summary>What each player has captured so far.</summary>
        public (int ByBlack, int ByWhite) Prisoners { get; internal set; }
        /// <summary>Where the player to move may play.</summary>
        public IReadOnlyList<string> Legal { get; internal set; } = Array.Empty<string>();
        /// <summary>The fixed points for the game's handicap, if the board has any.</summary>
        public IReadOnlyList<string> Handicap { get; internal set; } = Array.Empty<string>();
        /// <summary>Black's lead, with komi.</summary>
        public double Score { get; internal set; }
        /// <summary>Each player's, without komi and handicap bonus.</summary>
        public (int Black, int White) Points { get; internal set; }
        /// <summary>The stones that the count takes off.</summary>
        public IReadOnlyList<string> Dead { get; internal set; } = Array.Empty<string>();
        /// <summary>The stones in seki.</summary>
        public IReadOnlyList<string> Seki { get; internal set; } = Array.Empty<string>();
        /// <summary>The points that count for Black.</summary>
        public IReadOnlyList<string> BlackTerritory { get; internal set; } = Array.Empty<string>();
        /// <summary>For White.</summary>
        public IReadOnlyList<string> WhiteTerritory { get; internal set; } = Array.Empty<string>();
    }

    /// <summary>What an engine knows of a position.</summary>
    public sealed class Report : Estimate
    {
        /// <summary>A vertex, "pass" or "resign".</summary>
        public string? Move { get; internal set; }
        /// <summary>The results that the engine thinks likely.</summary>
        public (double Low, double High)? Range { get; internal set; }
        /// <summary>The work done.</summary>
        public long Nodes { get; internal set; }
        /// <summary>All that the position has had, in earlier jobs too. Zero if they are not counted.</summary>
        public long RootVisits { get; internal set; }
        /// <summary>Each point's probability before any search, and then that of a pass. An illegal move has -1.</summary>
        public IReadOnlyList<double>? Policy { get; internal set; }
        /// <summary>The job was cut short.</summary>
        public bool Stopped { get; internal set; }
        /// <summary>The engine holds the game to be over.</summary>
        public bool Finished => Range is var (low, high) && low == high && BestMoves is { Count: 0 };
        /// <summary>The best first.</summary>
        public IReadOnlyList<Candidate>? BestMoves { get; internal set; }
        /// <summary>From -1, White's, to 1, Black's, row by row from the top left.</summary>
        public IReadOnlyList<double>? Ownership { get; internal set; }
        /// <summary>The dead stones.</summary>
        public IReadOnlyList<string>? Dead { get; internal set; }
        /// <summary>The stones in seki.</summary>
        public IReadOnlyList<string>? Seki { get; internal set; }
        /// <summary>Black's points, given the dead stones.</summary>
        public IReadOnlyList<string>? BlackTerritory { get; internal set; }
        /// <summary>White's.</summary>
        public IReadOnlyList<string>? WhiteTerritory { get; internal set; }
        /// <summary>The marks that the explanation refers to, by vertex.</summary>
        public IReadOnlyDictionary<string, string> Labels { get; internal set; } = new Dictionary<string, string>();
        /// <summary>The engine's reasons, or "".</summary>
        public string Explanation { get; internal set; } = "";
    }
}
