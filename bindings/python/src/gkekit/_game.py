"""A game: its settings and every step."""

from __future__ import annotations

import copy
import os
import warnings
from dataclasses import dataclass
from typing import NamedTuple

from ._gke import read_record
from ._svg import draw

COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
MAX_STEPS = 65536

Point = tuple[int, int]


@dataclass(frozen=True)
class Rules:
    """The points on which rule sets differ, with the numbers of gke.h."""

    area: bool = False
    ko: int = 0
    suicide: bool = False
    bonus: int = 0
    capture_dead: bool = False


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


def opponent(color: str) -> str:
    """Return the other player."""
    return "W" if color == "B" else "B"


class Step(NamedTuple):
    """A play, a pass (with no point), or a setup stone (whose color may be "E", for empty)."""

    color: str
    point: Point | None
    setup: bool = False


class Game:
    """A game from the empty board. Points are named as in GTP: "A1" is the bottom left.

    It refuses only what cannot be done. Like a record, it may hold a suicide, a ko that was taken back at
    once, or two moves by one player. The handicap is a count: put its stones down with setup.
    """

    def __init__(
        self, size: int | tuple[int, int] = 19, *, komi: float | None = None, rules: str = "japanese", handicap: int = 0
    ) -> None:
        self.width, self.height = (size, size) if isinstance(size, int) else size
        if not 2 <= min(self.width, self.height) <= max(self.width, self.height) <= len(COLUMNS):
            raise ValueError(f"board size {self.width}x{self.height} is out of range: each side must be 2 to 25")
        self.rules, self.handicap = rules, handicap
        self.komi = komi if komi is not None else 0.5 if handicap else 7.5 if self._rules.area else 6.5
        self._steps: list[Step] = []
        self._stones: dict[Point, str] = {}
        self._to_move: str | None = None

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
        return self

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
        return {self.vertex(point): color for point, color in self._stones.items()}

    @property
    def over(self) -> bool:
        """Whether the game ends in two passes."""
        return len(self._steps) >= 2 and self._steps[-1].point is None and self._steps[-2].point is None

    def point(self, vertex: str) -> Point | None:
        """Return x and y from the top left, or None for "pass"."""
        name = vertex.strip().upper()
        if name == "PASS":
            return None
        x, row = COLUMNS.find(name[:1]), name[1:]
        if not (0 <= x < self.width and row.isascii() and row.isdigit() and 1 <= int(row[:4]) <= self.height):
            raise ValueError(f"{vertex!r} is no vertex of the {self.width}x{self.height} board")
        return x, self.height - int(row)

    def vertex(self, point: Point | None) -> str:
        """Name a point, or None as "pass"."""
        return f"{COLUMNS[point[0]]}{self.height - point[1]}" if point else "pass"

    def play(self, move: str, color: str | None = None) -> None:
        """Make a move such as "E5" or "pass", by default for the side to move."""
        self._add(Step(parse_color(color) if color else self.to_move, self.point(move)))

    def setup(self, color: str | None, *vertices: str) -> None:
        """Put stones down without capturing, or with None take them off."""
        points = [self.point(vertex) for vertex in vertices]
        if None in points:
            raise ValueError("a stone cannot be set up on a pass")
        for point in points:
            self._add(Step(parse_color(color) if color else "E", point, True))

    def undo(self) -> None:
        """Take back the last play or pass."""
        if not self._steps or self._steps[-1].setup:
            raise ValueError("there is no move to undo")
        *earlier, last = self._steps
        self._steps, self._stones = [], {}
        for step in earlier:
            self._add(step)
        self._to_move = last.color

    def copy(self) -> Game:
        """Return a game that changes independently of this one."""
        other = copy.copy(self)
        other._steps, other._stones = self._steps.copy(), self._stones.copy()
        return other

    def _add(self, step: Step) -> None:
        color, point, setup = step
        if len(self._steps) >= MAX_STEPS:
            raise ValueError(f"the game has reached the limit of {MAX_STEPS} moves")
        if not setup and point in self._stones:
            raise ValueError(f"{self.vertex(point)} is on a stone")
        self._steps.append(step)
        if not setup:
            self._to_move = None
        if point is None:
            return
        self._stones[point] = color
        if color == "E":
            del self._stones[point]
        if not setup:
            for neighbor in self._neighbors(point):
                if self._stones.get(neighbor) == opponent(color):
                    self._capture(neighbor)
            self._capture(point)

    def _neighbors(self, point: Point) -> list[Point]:
        x, y = point
        around = ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
        return [(x, y) for x, y in around if 0 <= x < self.width and 0 <= y < self.height]

    def _capture(self, start: Point) -> None:
        """Take a chain off if it has no liberty."""
        chain, todo = {start}, [start]
        while todo:
            for point in self._neighbors(todo.pop()):
                if point not in self._stones:
                    return
                if self._stones[point] == self._stones[start] and point not in chain:
                    chain.add(point)
                    todo.append(point)
        for point in chain:
            del self._stones[point]

    def __str__(self) -> str:
        signs = {"B": "X", "W": "O", None: "."}
        lines = ["   " + " ".join(COLUMNS[: self.width])]
        for y in range(self.height):
            lines.append(f"{self.height - y:2} " + " ".join(signs[self._stones.get((x, y))] for x in range(self.width)))
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<Game {self.width}x{self.height}, {len(self.moves)} moves, {self.to_move} to move>"

    def _repr_svg_(self) -> str:
        return draw(self, None)
