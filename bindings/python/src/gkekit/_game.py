"""A game: its settings and every step."""

from __future__ import annotations

import copy
import dataclasses
import json
import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ._board import Board, Point, Rules, handicap_points, opponent
from ._errors import IllegalMove
from ._gke import ask_about, read_record, replace_file
from ._svg import draw

COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
MAX_STEPS = 65536

_RULES = {
    ("japanese", "korean", "jp", "kr", "japan"): Rules(),
    ("chinese", "cn", "china"): Rules(True, 1),
    ("aga", "bga", "french"): Rules(True, 2, False, 1),
    ("nz", "newzealand", "ing", "goe"): Rules(True, 2, True, 2),
    ("tromptaylor",): Rules(True, 1, True, 2, True),
}


def parse_rules(name: str) -> Rules:
    """Return the rule set of a name."""
    key = "".join(filter(str.isalpha, name.lower()))
    for names, rules in _RULES.items():
        if key in names:
            return rules
    raise ValueError(f"unknown rules {name!r}: want japanese, chinese, aga, nz or tromp-taylor")


def parse_color(color: str) -> str:
    """Return "B" or "W"."""
    if color.lower() not in ("b", "w", "black", "white"):
        raise ValueError(f"{color!r} is not a color: want B or W")
    return color[0].upper()


def split(moves: Iterable[str]) -> tuple[str, ...]:
    """Take moves as a list, or as one text with spaces."""
    return tuple(moves.split() if isinstance(moves, str) else moves)


def _resigns(move: str) -> bool:
    return move.strip().lower() == "resign"


class Step(NamedTuple):
    """A play, a pass (with no point), or a setup stone (whose color may be "E", for empty)."""

    color: str
    point: Point | None
    setup: bool = False


@dataclass(frozen=True)
class Terms:
    """One player's line of a count's sum. What does not count under the rules is 0."""

    territory: int
    stones: int
    prisoners: int
    """With the dead stones."""
    komi: float
    handicap: int
    """White's bonus for Black's handicap stones."""
    total: float


@dataclass(frozen=True)
class Count:
    """A game as its rules count it. Dictionaries go by "B" and "W"."""

    score: float
    """Black's lead, with komi."""
    result: str
    """As in SGF: "B+3.5", or "0" for a draw."""
    sum: str
    """A line for each player, such as "White: 14 territory + 1 prisoner + 6.5 komi = 21.5"."""
    terms: dict[str, Terms]
    dead: list[str]
    seki: list[str]
    territory: dict[str, list[str]]


class Game:
    """A game from the empty board. Points are named as in GTP: "A1" is the bottom left.

    Like a record, it may hold a suicide, a ko that was taken back at once, or two moves by one player. To keep
    a player to the rules, ask is_legal, or play with strict=True. The handicap is a count: put its stones down
    with place_handicap, or your own with setup.
    """

    def __init__(
        self, size: int | tuple[int, int] = 19, *, komi: float | None = None, rules: str = "japanese", handicap: int = 0
    ) -> None:
        self.width, self.height = (size, size) if isinstance(size, int) else size
        if not 2 <= min(self.width, self.height) <= max(self.width, self.height) <= len(COLUMNS):
            raise ValueError(f"board size {self.width}x{self.height} is out of range: each side must be 2 to 25")
        self.rules, self.handicap = rules, handicap
        self._komi, self._usual_komi = komi, 0.5 if handicap else 7.5 if self._rules.area else 6.5
        self.result: str | None = None
        """As in SGF: "W+R" or "B+3.5". A resignation or a record sets it, as you may. A move clears it."""
        self.properties: dict[str, str] = {}
        """What a record says of the game, by SGF's names: PB and PW for the players, DT for the date, and so on."""
        self.comments: dict[int, str] = {}
        """A record's comments, by the number of the move. 0 is the start."""
        self._steps: list[Step] = []
        self._board = Board(self.width, self.height)
        self._to_move: str | None = None
        self._resigned = False

    @classmethod
    def from_sgf(
        cls,
        path: str | os.PathLike[str] | None = None,
        moves: int | None = None,
        *,
        text: str | bytes | None = None,
        game: int | None = None,
        charset: str | None = None,
    ) -> Game:
        """Have gke read the main line of a file or a text, or only so many of its moves.

        game counts from 1 in a collection. What gke had to repair or guess becomes a warning.
        """
        if (path is None) == (text is None):
            raise TypeError("from_sgf takes either a path or text=")
        record = read_record(path, text, move=moves, game=game, charset=charset)
        for warning in record["warnings"]:
            warnings.warn(warning if path is None else f"{os.fspath(path)}: {warning}", stacklevel=2)
        self = cls((record["width"], record["height"]), komi=record["komi"], handicap=record["handicap"])
        self._rules_name = record["rules"].pop("name")
        self._rules = Rules(**record["rules"])
        for color, vertex, *setup in record["moves"]:
            self._add(Step(color, self.point(vertex), bool(setup)))
        if self.to_move != record["to_move"]:
            self.to_move = record["to_move"]
        self.result, self.properties = record.get("result"), record.get("properties", {})
        self.comments = {int(number): text for number, text in record.get("comments", {}).items()}
        return self

    def to_sgf(self) -> str:
        """Have gke write the game as SGF, with its result, properties and comments. Store it as UTF-8."""
        texts = {"result": self.result, "properties": self.properties, "comments": self.comments}
        return ask_about(self._record() | texts, "--sgf")

    def save_sgf(self, path: str | os.PathLike[str]) -> None:
        """Write to_sgf to a file. If that fails, an earlier file stays as it was."""
        replace_file(path, self.to_sgf().encode())

    def count(self, dead: Iterable[str] = ()) -> Count:
        """Have gke count the game as it stands, with the given stones as dead. chain gives all those of a group."""
        vertices = sorted({self.vertex(self.point(vertex)) for vertex in split(dead)})
        count = json.loads(ask_about(self._record(), "--count", "--dead=" + ",".join(vertices)))["count"]
        count["terms"] = {color: Terms(**terms) for color, terms in count["terms"].items()}
        return Count(*(count[field.name] for field in dataclasses.fields(Count)))

    def _record(self) -> dict[str, Any]:
        if not abs(self.komi) <= 1000:
            raise ValueError(f"komi must be from -1000 to 1000, not {self.komi}")
        settings = {name: getattr(self, name) for name in ("width", "height", "komi", "handicap", "to_move")}
        return settings | {"version": 1, "rules": dataclasses.asdict(self._rules), "moves": self._named_steps()}

    def _named_steps(self) -> list[list[str]]:
        return [[color, self.vertex(point), *["setup"][:setup]] for color, point, setup in self._steps]

    @property
    def komi(self) -> float:
        """White's compensation: by default 6.5, 7.5 under area scoring, or 0.5 with a handicap."""
        return self._usual_komi if self._komi is None else self._komi

    @komi.setter
    def komi(self, points: float) -> None:
        self._komi = points

    @property
    def rules(self) -> str:
        """The name of the rule set. A record's may be in KataGo's notation."""
        return self._rules_name

    @rules.setter
    def rules(self, name: str) -> None:
        self._rules, self._rules_name = parse_rules(name), name

    @property
    def to_move(self) -> str:
        """Whose turn it is: "B" or "W". Setting it holds until the next move."""
        if self._to_move:
            return self._to_move
        last = next((step for step in reversed(self._steps) if not step.setup), None)
        return opponent(last.color) if last else "W" if self.handicap >= 2 else "B"

    @to_move.setter
    def to_move(self, color: str) -> None:
        self._to_move = parse_color(color)

    @property
    def moves(self) -> list[tuple[str, str]]:
        """The plays and passes, as in ("B", "E5")."""
        return [(step.color, self.vertex(step.point)) for step in self._steps if not step.setup]

    @property
    def stones(self) -> dict[str, str]:
        """The color of each stone on the board, by its vertex."""
        return {self.vertex(point): color for point, color in self._board.stones.items()}

    @property
    def prisoners(self) -> dict[str, int]:
        """How many stones "B" and "W" have each captured."""
        return self._board.prisoners.copy()

    @property
    def over(self) -> bool:
        """Whether the game ends in two passes, or resign was called. The result of a record does not end it."""
        return self._resigned or [step.point for step in self._steps[-2:]] == [None, None]

    def point(self, vertex: str) -> Point | None:
        """Return x and y from the top left, or None for "pass"."""
        name = vertex.strip().upper()
        if name == "PASS":
            return None
        x, row = COLUMNS.find(name[:1]), name[1:]
        is_number = row.isascii() and row.isdigit() and len(row) <= 4
        if not (0 <= x < self.width and is_number and 1 <= int(row) <= self.height):
            raise ValueError(f"{vertex!r} is no vertex of the {self.width}x{self.height} board")
        return x, self.height - int(row)

    def vertex(self, point: Point | None) -> str:
        """Name a point, or None as "pass"."""
        return f"{COLUMNS[point[0]]}{self.height - point[1]}" if point else "pass"

    def chain(self, vertex: str) -> list[str]:
        """Return the stones that are connected with the one on a vertex, or none if it is empty."""
        point = self.point(vertex)
        chain = self._board.chain(point) if point and point in self._board.stones else ()
        return [self.vertex(stone) for stone in sorted(chain, key=lambda stone: stone[::-1])]

    def is_legal(self, move: str, color: str | None = None) -> bool:
        """Say whether the rules allow a move, by default for the side to move. What names no move is not legal."""
        color = self._player(color)
        try:
            point = None if _resigns(move) else self.point(move)
        except ValueError:
            return False
        return not (point and self._board.refusal(color, point, self._rules))

    def legal_moves(self, color: str | None = None) -> list[str]:
        """Return the vertices where a player may play, row by row from the top left. A pass is always legal."""
        color, points = self._player(color), [(x, y) for y in range(self.height) for x in range(self.width)]
        return [self.vertex(point) for point in points if not self._board.refusal(color, point, self._rules)]

    def play(self, move: str, color: str | None = None, *, strict: bool = False) -> None:
        """Make a move such as "E5", "pass" or "resign", by default for the side to move.

        A play on a stone raises IllegalMove. With strict, so does one that the rules of ko and suicide forbid.
        """
        if _resigns(move):
            return self.resign(color)
        color, point = self._player(color), self.point(move)
        checked = strict or point in self._board.stones
        if point and checked and (why := self._board.refusal(color, point, self._rules)):
            raise IllegalMove(self.vertex(point), why)
        self._add(Step(color, point))

    def resign(self, color: str | None = None) -> None:
        """End the game, by default as a loss for the side to move. A later move resumes it."""
        self.result, self._resigned = opponent(self._player(color)) + "+R", True

    def place_handicap(self, stones: int | None = None) -> None:
        """Put so many black stones, by default the game's handicap, on GTP's fixed points. White is then to move."""
        stones = self.handicap if stones is None else stones
        if self._steps:
            raise ValueError("handicap stones must be placed before any other stone or move")
        if stones:
            self.setup("B", *map(self.vertex, handicap_points(self.width, self.height, stones)))
            self._usual_komi, self._to_move = 0.5, None
        self.handicap = stones

    def setup(self, color: str | None, *vertices: str) -> None:
        """Put stones down without capturing, or with None take them off."""
        points = [self.point(vertex) for vertex in vertices]
        if None in points:
            raise ValueError("a stone cannot be set up on a pass")
        for point in points:
            self._add(Step(parse_color(color) if color else "E", point, True))

    def undo(self) -> None:
        """Take back a resignation, or else the last play or pass."""
        if self._resigned:
            self.result, self._resigned = None, False
            return
        if not self._steps or self._steps[-1].setup:
            raise ValueError("there is no move to undo")
        self.comments.pop(sum(not step.setup for step in self._steps), None)
        *earlier, last = self._steps
        self._steps, self._board = [], Board(self.width, self.height)
        for step in earlier:
            self._add(step)
        self._to_move, self.result = last.color, None

    def copy(self) -> Game:
        """Return a game that changes independently of this one."""
        other = copy.copy(self)
        other._steps, other._board = self._steps.copy(), self._board.copy()
        other.properties, other.comments = self.properties.copy(), self.comments.copy()
        return other

    def _player(self, color: str | None) -> str:
        return parse_color(color) if color else self.to_move

    def _add(self, step: Step) -> None:
        color, point, setup = step
        if len(self._steps) >= MAX_STEPS:
            raise ValueError(f"the game has reached the limit of {MAX_STEPS} moves")
        self._steps.append(step)
        self.result, self._resigned = None, False
        if point and setup:
            self._board.setup(color, point)
        else:
            self._board.play(color, point)
            self._to_move = None

    def __str__(self) -> str:
        signs, stones = {"B": "X", "W": "O", None: "."}, self._board.stones
        lines = ["   " + " ".join(COLUMNS[: self.width])]
        for y in range(self.height):
            lines.append(f"{self.height - y:2} " + " ".join(signs[stones.get((x, y))] for x in range(self.width)))
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<Game {self.width}x{self.height}, {len(self.moves)} moves, {self.to_move} to move>"

    def _repr_svg_(self) -> str:
        return draw(self, None)
