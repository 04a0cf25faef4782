using System;
using System.Collections.Generic;
using System.Linq;

namespace Gkekit
{
    // The rules that a game knows by itself. bindings/referee.json holds them to the kit's. A point is y * width + x.
    internal sealed class Board
    {
        private const int PositionalSuperko = 1, SituationalSuperko = 2;

        private readonly int width;
        private readonly Stone[] stones;
        private readonly HashSet<(ulong Hash, Stone ToMove)> seen = new(); // each earlier board
        private ulong hash;
        private (Stone Color, int Point) ko; // the recapture that simple ko forbids

        public Board(int width, int height) => (this.width, stones) = (width, new Stone[width * height]);

        public Board(Board other)
        {
            (width, stones, seen) = (other.width, (Stone[])other.stones.Clone(), new(other.seen));
            (hash, ko, Prisoners) = (other.hash, other.ko, other.Prisoners);
        }

        public (int ByBlack, int ByWhite) Prisoners { get; private set; }

        public Stone this[int point] => stones[point];

        public static Stone Opponent(Stone color) => color == Stone.Black ? Stone.White : Stone.Black;

        // Returns the fixed places of handicap stones, as GTP 2 defines them.
        public static IEnumerable<(int X, int Y)> HandicapPoints(int width, int height, int stones)
        {
            int side = Math.Min(width, height), most = side == 7 || width % 2 == 0 || height % 2 == 0 ? 4 : 9;
            if (side < 7) throw new ArgumentException($"a {width}x{height} board has no fixed handicap");
            if (stones < 2 || stones > most) throw new ArgumentException($"a fixed handicap on {width}x{height} is 2 to {most} stones, not {stones}");
            int left = side >= 13 ? 3 : 2, center = width / 2, right = width - 1 - left, top = left, middle = height / 2, bottom = height - 1 - top;
            var points = new[] { (left, bottom), (right, top), (left, top), (right, bottom), (left, middle), (right, middle), (center, bottom), (center, top) };
            return stones >= 5 && stones % 2 == 1 ? points.Take(stones - 1).Append((center, middle)) : points.Take(stones);
        }

        // Returns why the rules forbid a play, if they do.
        public string? Refusal(Stone color, int point, RuleDetails rules)
        {
            if (stones[point] != Stone.Empty) return "occupied";
            if (ko == (color, point)) return "ko";
            var (victim, removed) = Casualties(color, point);
            if (victim == color && (!rules.Suicide || removed.Count == 1)) return "suicide";
            ulong after = removed.Aggregate(hash ^ Key(color, point), (sum, stone) => sum ^ Key(victim, stone));
            bool repeats = rules.Ko switch
            {
                PositionalSuperko => seen.Contains((after, Stone.Black)) || seen.Contains((after, Stone.White)),
                SituationalSuperko => seen.Contains((after, Opponent(color))),
                _ => false,
            };
            return repeats ? "ko" : null;
        }

        public void Setup(Stone color, int point)
        {
            hash ^= Key(stones[point], point) ^ Key(color, point);
            (stones[point], ko) = (color, default);
        }

        // Passes, or plays on an empty point, whatever the rules say.
        public void Play(Stone color, int? move)
        {
            ko = default;
            seen.Add((hash, color));
            if (move is int point)
            {
                var (victim, removed) = Casualties(color, point);
                bool takesKo = removed.Count == 1 && victim != color && Neighbors(point).All(beside => stones[beside] == victim);
                Setup(color, point);
                foreach (int stone in removed) Setup(Stone.Empty, stone);
                var (byBlack, byWhite) = Prisoners;
                Prisoners = victim == Stone.White ? (byBlack + removed.Count, byWhite) : (byBlack, byWhite + removed.Count);
                if (takesKo) ko = (victim, removed.Single());
            }
            seen.Add((hash, Opponent(color)));
        }

        // Returns the stones that are connected with one.
        public HashSet<int> Chain(int start) => Flood(start, stones[start], null);

        // A Zobrist key, from the mixer of SplitMix64.
        private static ulong Key(Stone color, int point)
        {
            if (color == Stone.Empty) return 0;
            unchecked
            {
                ulong key = (ulong)(point * 2 + (int)color) * 0x9e3779b97f4a7c15;
                key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9;
                key = (key ^ key >> 27) * 0x94d049bb133111eb;
                return key ^ key >> 31;
            }
        }

        // Returns the color and the points of the stones that a play would take off.
        private (Stone Victim, HashSet<int> Removed) Casualties(Stone color, int point)
        {
            var captured = new HashSet<int>(Neighbors(point).Where(i => stones[i] == Opponent(color)).SelectMany(i => Flood(i, Opponent(color), point)));
            return captured.Count == 0 && Flood(point, color, point) is { Count: > 0 } own ? (color, own) : (Opponent(color), captured);
        }

        // Returns a chain. Given a point that is being filled, it returns nothing if the chain has another liberty.
        private HashSet<int> Flood(int start, Stone color, int? filled)
        {
            var chain = new HashSet<int> { start };
            for (var todo = new Stack<int>(chain); todo.Count > 0;)
            {
                foreach (int i in Neighbors(todo.Pop()))
                {
                    if (filled != null && i != filled && stones[i] == Stone.Empty) return new HashSet<int>();
                    if (stones[i] == color && chain.Add(i)) todo.Push(i);
                }
            }
            return chain;
        }

        private IEnumerable<int> Neighbors(int point)
        {
            if (point % width > 0) yield return point - 1;
            if (point % width < width - 1) yield return point + 1;
            if (point >= width) yield return point - width;
            if (point + width < stones.Length) yield return point + width;
        }
    }
}
