using System.Collections.Generic;

namespace Gkekit
{
    /// <summary>A game as its rules count it.</summary>
    public sealed class Count
    {
        internal Count(Json count)
        {
            var (terms, territory) = ((Json)count["terms"]!, (Json)count["territory"]!);
            (Score, Result, Sum) = (count.Number("score")!.Value, count.Text("result")!, count.Text("sum")!);
            (Black, White) = (new Terms((Json)terms["B"]!), new Terms((Json)terms["W"]!));
            (Dead, Seki) = (count.List<string>("dead")!, count.List<string>("seki")!);
            (BlackTerritory, WhiteTerritory) = (territory.List<string>("B")!, territory.List<string>("W")!);
        }

        /// <summary>Black's lead, with komi.</summary>
        public double Score { get; }
        /// <summary>As in SGF: "B+3.5", or "0" for a draw.</summary>
        public string Result { get; }
        /// <summary>A line for each player, such as "White: 14 territory + 1 prisoner + 6.5 komi = 21.5".</summary>
        public string Sum { get; }
        /// <summary>The numbers of Black's line.</summary>
        public Terms Black { get; }
        /// <summary>Those of White's.</summary>
        public Terms White { get; }
        /// <summary>The stones that the count takes off.</summary>
        public IReadOnlyList<string> Dead { get; }
        /// <summary>The stones in seki.</summary>
        public IReadOnlyList<string> Seki { get; }
        /// <summary>The points that count for Black.</summary>
        public IReadOnlyList<string> BlackTerritory { get; }
        /// <summary>For White.</summary>
        public IReadOnlyList<string> WhiteTerritory { get; }
    }

    /// <summary>One player's line of a count's sum. What does not count under the rules is zero.</summary>
    public sealed class Terms
    {
        internal Terms(Json terms)
        {
            (Territory, Stones, Prisoners) = ((int)terms.Number("territory")!, (int)terms.Number("stones")!, (int)terms.Number("prisoners")!);
            (Komi, Handicap, Total) = ((double)terms.Number("komi")!, (int)terms.Number("handicap")!, (double)terms.Number("total")!);
        }

        /// <summary>The points that the player surrounds.</summary>
        public int Territory { get; }
        /// <summary>The living stones.</summary>
        public int Stones { get; }
        /// <summary>With the dead stones.</summary>
        public int Prisoners { get; }
        /// <summary>Only White has any.</summary>
        public double Komi { get; }
        /// <summary>White's bonus for Black's handicap stones.</summary>
        public int Handicap { get; }
        /// <summary>All of these together.</summary>
        public double Total { get; }
    }
}
