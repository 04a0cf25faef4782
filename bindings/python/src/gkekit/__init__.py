"""Use Go (baduk) engines that follow gke.

with gkekit.open("refengine.so") as engine:
    game = gkekit.Game(size=9)
    game.play("E5")
    report = engine.analyze(game, nodes=1000)
"""

from ._engine import Engine, open, spawn
from ._errors import Crashed, Error, JobFailed, LoadError, Refused
from ._game import Game
from ._types import Candidate, Clock, Info, Judgement, Option, Report

__all__ = [
    "Candidate",
    "Clock",
    "Crashed",
    "Engine",
    "Error",
    "Game",
    "Info",
    "JobFailed",
    "Judgement",
    "LoadError",
    "Option",
    "Refused",
    "Report",
    "open",
    "spawn",
]
