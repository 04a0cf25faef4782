"""Draws a board for a notebook."""

from __future__ import annotations

from html import escape
from typing import NamedTuple, Protocol

_STEP = 28
_FILL = {"B": "#15171a", "W": "#fff"}


class Board(Protocol):
    """What a picture needs of a game."""

    width: int
    height: int

    @property
    def to_move(self) -> str: ...

    @property
    def stones(self) -> dict[str, str]: ...

    def vertex(self, point: tuple[int, int]) -> str: ...


class Findings(NamedTuple):
    """What a picture shows of a report."""

    score: float | None
    win_rate: float | None
    best: list[str]
    ownership: list[float] | None
    dead: list[str] | None


def _text(x: float, y: float, words: str, fill: str, size: int = 11) -> str:
    words = escape("".join(filter(str.isprintable, words)))
    return f'<text x="{x}" y="{y + size * 0.35}" font-size="{size}" fill="{fill}" text-anchor="middle">{words}</text>'


def _caption(game: Board, report: Findings | None) -> str:
    parts = [("Black" if game.to_move == "B" else "White") + " to move"]
    if report and report.score is not None:
        parts.append(f"{'B' if report.score > 0 else 'W'}+{abs(report.score):.1f}" if report.score else "even")
    if report and report.win_rate is not None:
        parts.append(f"Black wins {report.win_rate:.0%}")
    return ", ".join(parts)


def draw(game: Board, report: Findings | None) -> str:
    """Return a picture with the stones and, from a report, ownership, dead stones and the best moves."""
    wood, height = (game.width + 2) * _STEP, (game.height + 3) * _STEP
    width = max(wood, 260)
    out = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif">',
        f'<rect width="{width}" height="{height}" rx="8" fill="#e3b866"/>',
        _text(width / 2, height - _STEP * 0.8, _caption(game, report), "#15171a", 13),
    ]

    def at(index: int) -> float:
        return (index + 1.5) * _STEP

    for x in range(game.width):
        out += [f'<path d="M{at(x)} {at(0)}V{at(game.height - 1)}" stroke="#5d421b"/>']
        out += [_text(at(x), at(-1), game.vertex((x, 0))[0], "#5d421b")]
    for y in range(game.height):
        out += [f'<path d="M{at(0)} {at(y)}H{at(game.width - 1)}" stroke="#5d421b"/>']
        out += [_text(at(-1), at(y), str(game.height - y), "#5d421b")]
    stones = game.stones
    best = report.best[:5] if report else []
    for index in range(game.width * game.height):
        y, x = divmod(index, game.width)
        vertex, center = game.vertex((x, y)), f'cx="{at(x)}" cy="{at(y)}"'
        owner = report.ownership[index] if report and report.ownership else 0
        if vertex in stones:
            opacity = 0.4 if report and vertex in (report.dead or ()) else 1
            out += [f'<circle {center} r="13" fill="{_FILL[stones[vertex]]}" stroke="#0006" opacity="{opacity}"/>']
        elif vertex in best:
            out += [f'<circle {center} r="11" fill="{"#1f7a4d" if vertex == best[0] else "#3d6fb0"}"/>']
            out += [_text(at(x), at(y), str(best.index(vertex) + 1), "#fff", 13)]
        elif abs(owner) >= 0.15:
            side, fill = round(14 * abs(owner) ** 0.5, 1), _FILL["B" if owner > 0 else "W"]
            corner = f'x="{at(x) - side / 2}" y="{at(y) - side / 2}"'
            out += [f'<rect {corner} width="{side}" height="{side}" fill="{fill}" opacity=".7"/>']
    return "\n".join([*out, "</svg>"])
