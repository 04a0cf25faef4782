// Plays a game with nothing but the NuGet package, and prints its record.
using System;
using Gkekit;

using Engine black = Engine.Open("neural"), white = Engine.Spawn("refengine");
Limits weak = new() { Nodes = 4, Threads = 1, Options = { ["strength"] = "6" } }, quick = new() { Nodes = 50, Threads = 1 };
var game = new Game(7);
game.PlaceHandicap(2);
while (!game.Over)
    game.Play(await (game.ToMove == Stone.Black ? black.MoveAsync(game, weak) : white.MoveAsync(game, quick)), strict: true);
game.Result ??= game.Count((await white.CountAsync(game, quick)).Dead).Result;
game.Properties["PB"] = black.Info.Name;
Console.Write(game.ToSgf());
