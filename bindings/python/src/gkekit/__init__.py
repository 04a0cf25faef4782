"""Use Go (baduk) engines that follow gke.

with gkekit.open("refengine.so") as engine:
    game = gkekit.Game(size=9)
    game.play("E5")
    report = engine.analyze(game, nodes=1000)
"""

from ._engine import Engine, open, spawn
from ._errors import Crashed, Error, IllegalMove, JobFailed, LoadError, Refused
from ._game import Count, Game, Terms
from ._types import Candidate, Clock, Info, Judgement, Option, Report

__all__ = [
    "Candidate",
    "Clock",
    "Count",
    "Crashed",
    "Engine",
    "Error",
    "Game",
    "IllegalMove",
    "Info",
    "JobFailed",
    "Judgement",
    "LoadError",
    "Option",
    "Refused",
    "Report",
    "Terms",
    "open",
    "spawn",
]
