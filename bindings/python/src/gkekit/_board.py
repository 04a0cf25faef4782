"""The rules that a game knows by itself. bindings/referee.json holds them to the kit's."""

from __future__ import annotations

import copy
import random
from dataclasses import dataclass

Point = tuple[int, int]

SIMPLE_KO, POSITIONAL, SITUATIONAL = range(3)

# Zobrist keys. They are the same in each process, so that a game can be pickled.
_bits = random.Random(0).getrandbits
_KEYS = {(color, (x, y)): _bits(64) for color in "BW" for x in range(25) for y in range(25)}


@dataclass(frozen=True)
class Rules:
    """The points on which rule sets differ, with the numbers of gke.h."""

    area: bool = False
    ko: int = SIMPLE_KO
    suicide: bool = False
    bonus: int = 0
    capture_dead: bool = False


def opponent(color: str) -> str:
    """Return the other player."""
    return "W" if color == "B" else "B"


def handicap_points(width: int, height: int, stones: int) -> list[Point]:
    """Return the fixed places of handicap stones, as GTP 2 defines them."""
    side = min(width, height)
    most = 4 if side == 7 or width % 2 == 0 or height % 2 == 0 else 9
    if side < 7:
        raise ValueError(f"a {width}x{height} board has no fixed handicap")
    if not 2 <= stones <= most:
        raise ValueError(f"a fixed handicap on {width}x{height} is 2 to {most} stones, not {stones}")
    left = top = 3 if side >= 13 else 2
    center, right, middle, bottom = width // 2, width - 1 - left, height // 2, height - 1 - top
    points = [(left, bottom), (right, top), (left, top), (right, bottom)]
    points += [(left, middle), (right, middle), (center, bottom), (center, top)]
    return [*points[: stones - 1], (center, middle)] if stones >= 5 and stones % 2 else points[:stones]


class Board:
    """The stones, the prisoners, and what the ko rules need of the past."""

    def __init__(self, width: int, height: int) -> None:
        self._width, self._height = width, height
        self.stones: dict[Point, str] = {}
        self.prisoners = {"B": 0, "W": 0}
        self._hash = 0
        self._seen: set[tuple[int, str]] = set()  # each earlier board, with the player who had the move
        self._ko: tuple[str, Point] | None = None  # the recapture that simple ko forbids

    def copy(self) -> Board:
        other = copy.copy(self)
        other.stones, other.prisoners, other._seen = self.stones.copy(), self.prisoners.copy(), self._seen.copy()
        return other

    def refusal(self, color: str, point: Point, rules: Rules) -> str | None:
        """Return why the rules forbid a play, if they do."""
        if point in self.stones:
            return "occupied"
        if (color, point) == self._ko:
            return "ko"
        victim, removed = self._casualties(color, point)
        if victim == color and (not rules.suicide or len(removed) == 1):
            return "suicide"
        after = self._hash ^ _KEYS[color, point]
        for stone in removed:
            after ^= _KEYS[victim, stone]
        turns = {SIMPLE_KO: "", POSITIONAL: "BW", SITUATIONAL: opponent(color)}[rules.ko]
        return "ko" if any((after, turn) in self._seen for turn in turns) else None

    def setup(self, color: str, point: Point) -> None:
        """Overwrite a point, with "E" for empty."""
        self._ko = None
        if point in self.stones:
            self._hash ^= _KEYS[self.stones.pop(point), point]
        if color != "E":
            self.stones[point] = color
            self._hash ^= _KEYS[color, point]

    def play(self, color: str, point: Point | None) -> None:
        """Pass, or play on an empty point, whatever the rules say."""
        self._ko = None
        self._seen.add((self._hash, color))
        if point:
            victim, removed = self._casualties(color, point)
            takes_ko = len(removed) == 1 and victim != color
            takes_ko = takes_ko and all(self.stones.get(beside) == victim for beside in self._neighbors(point))
            self.setup(color, point)
            for stone in removed:
                self.setup("E", stone)
            self.prisoners[opponent(victim)] += len(removed)
            if takes_ko:
                self._ko = victim, removed.pop()
        self._seen.add((self._hash, opponent(color)))

    def chain(self, start: Point) -> set[Point]:
        """Return the stones that are connected with one."""
        return self._flood(start, self.stones[start], None)

    def _casualties(self, color: str, point: Point) -> tuple[str, set[Point]]:
        """Return the color and the points of the stones that a play would take off."""
        captured: set[Point] = set()
        for beside in self._neighbors(point):
            if self.stones.get(beside) == opponent(color) and beside not in captured:
                captured |= self._flood(beside, opponent(color), point)
        own = set() if captured else self._flood(point, color, point)
        return (color, own) if own else (opponent(color), captured)

    def _flood(self, start: Point, color: str, filled: Point | None) -> set[Point]:
        """Return a chain. Given a point that is being filled, return nothing if the chain has another liberty."""
        chain, todo = {start}, [start]
        while todo:
            for point in self._neighbors(todo.pop()):
                if filled and point != filled and point not in self.stones:
                    return set()
                if self.stones.get(point) == color and point not in chain:
                    chain.add(point)
                    todo.append(point)
        return chain

    def _neighbors(self, point: Point) -> list[Point]:
        x, y = point
        around = ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
        return [(x, y) for x, y in around if 0 <= x < self._width and 0 <= y < self._height]
