"""Plays a game with nothing but an installed wheel, and prints its record."""

import sys

import gkekit

with gkekit.open("neural") as black, gkekit.spawn("refengine") as white:
    game = gkekit.Game(7)
    game.place_handicap(2)
    while not game.over:
        if game.to_move == "B":
            game.play(black.move(game, nodes=4, threads=1, options={"strength": 6}), strict=True)
        else:
            game.play(white.move(game, nodes=50, threads=1), strict=True)
    game.result = game.result or game.count(white.count(game, nodes=50, threads=1).dead).result
    game.properties["PB"] = black.info.name
    sys.stdout.write(game.to_sgf())
