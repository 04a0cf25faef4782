"""What an engine says. Scores, win rates and ownership are from Black's side, and what is unknown is None."""

from __future__ import annotations

from dataclasses import dataclass, field

from ._game import Game
from ._svg import Findings, draw


@dataclass(frozen=True)
class Option:
    """A setting of an engine. Its type is "bool", "int", "float", "choice", "text" or "path"."""

    name: str
    type: str
    default: str
    help: str
    min: float | None = None
    max: float | None = None
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Info:
    """What an engine says of itself."""

    name: str
    version: str
    author: str
    abi_revision: int
    min_size: int
    max_size: int
    max_threads: int
    features: frozenset[str]
    options: tuple[Option, ...]


@dataclass(frozen=True)
class Clock:
    """The seconds that the side to move has left. In byo-yomi, so many stones must be played within a period."""

    main: float = 0
    increment: float = 0
    period: float = 0
    periods: int = 0
    stones: int = 1


@dataclass(frozen=True)
class Request:
    """A question to an engine."""

    kind: str
    game: Game
    time: float = 0
    nodes: int = 0
    threads: int = 0
    seed: int | None = None
    clock: Clock | None = None
    until_stopped: bool = False
    allow: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    depth: int = 1
    move_ownership: bool = False
    options: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Candidate:
    """One of the best moves. The variation is the play that is expected after it."""

    move: str
    visits: int
    score: float | None
    win_rate: float | None
    value: float | None
    prior: float | None
    lcb: float | None
    score_stdev: float | None
    variation: list[str]
    ownership: list[float] | None = field(default=None, repr=False)
    """After the move, if move_ownership asked for it."""


@dataclass(frozen=True)
class Judgement:
    """What the rules say of a position, and its count if the game ended there. Dictionaries go by "B" and "W"."""

    to_move: str
    stones: dict[str, list[str]]
    prisoners: dict[str, int]
    """What each player has captured so far."""
    legal: list[str]
    handicap: list[str]
    """The fixed points for the game's handicap, if the board has any."""
    score: float
    points: dict[str, int]
    """Each player's, without komi and handicap bonus."""
    dead: list[str]
    seki: list[str]
    territory: dict[str, list[str]]


@dataclass(frozen=True)
class Report:
    """What an engine knows of a position. In a notebook it draws its board."""

    game: Game
    move: str | None
    """A vertex, "pass" or "resign"."""
    score: float | None
    win_rate: float | None
    nodes: int
    stopped: bool
    finished: bool
    """The engine holds the game to be over."""
    score_stdev: float | None = field(repr=False)
    range: tuple[float, float] | None = field(repr=False)
    best_moves: list[Candidate] | None = field(repr=False)
    ownership: list[float] | None = field(repr=False)
    """From -1, White's, to 1, Black's, row by row from the top left."""
    dead: list[str] | None = field(repr=False)
    seki: list[str] | None = field(repr=False)
    territory: dict[str, list[str]] | None = field(repr=False)
    labels: dict[str, str] = field(repr=False)
    explanation: str = field(repr=False)
    policy: list[float] | None = field(repr=False)
    """Each point's probability before any search, and then that of a pass. An illegal move has -1."""
    root_visits: int = field(repr=False)
    """All that the position has had, in earlier jobs too. 0 if they are not counted."""

    def _repr_svg_(self) -> str:
        best = [candidate.move for candidate in self.best_moves or []]
        return draw(self.game, Findings(self.score, self.win_rate, best, self.ownership, self.dead))
