"""Reads the main line of a game record. Its text is of no use to an engine, and is skipped."""

from __future__ import annotations

import codecs
import os
import re
import warnings
from collections.abc import Iterator

from ._game import Game, Point, Step, parse_rules

MAX_FILE_SIZE = 32 << 20

_TOKEN = re.compile(r"\[((?:[^\\\]]+|\\.)*)(\]?)|([A-Za-z]+|[;)])", re.DOTALL)
_SETUP = {"AE": "E", "AB": "B", "AW": "W"}

Node = dict[str, list[str]]


def _decode(data: bytes) -> str:
    if data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return data.decode("utf-16", "replace")
    if b"\0" in data[:4]:
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    # In East Asian charsets, half of a character can look like a bracket or a backslash.
    named = re.search(rb"CA\s*\[([\w-]+)\]", data)
    for charset in ("utf-8", named.group(1).decode() if named else "utf-8", "gb18030", "cp932", "cp949", "big5"):
        try:
            return data.decode(charset)
        except (LookupError, ValueError):
            continue
    return data.decode("latin-1")


def _main_line(text: str) -> Iterator[Node]:
    """The main line takes the first branch each time, so it ends at the first ")"."""
    start = re.search(r"\(\s*(;|[A-Z]{1,2}\s*\[)", text)
    if not start:
        raise ValueError("it holds no SGF game")
    node: Node = {}
    name = ""
    for token in _TOKEN.finditer(text, start.start()):
        value, closed, word = token.groups()
        if word == ")":
            break
        if word == ";" or (word in ("B", "W") and ("B" in node or "W" in node)):
            yield node
            node = {}
        if word:
            name = "".join(filter(str.isupper, word))
        elif not closed:
            raise ValueError(f'the value of {name} has no closing "]": the file may be cut short')
        else:
            node.setdefault(name, []).append(value.strip())
    yield node


def _point(game: Game, value: str) -> Point | None:
    if value.lower() in ("", "pass") or (value == "tt" and max(game.width, game.height) <= 19):
        return None
    x, y = (ord(letter) - ord("a") for letter in value.ljust(2)[:2])
    if len(value) != 2 or not (0 <= x < game.width and 0 <= y < game.height):
        raise ValueError(f"[{value[:20]}] is no point of the {game.width}x{game.height} board")
    return x, y


def _settings(nodes: list[Node]) -> Game:
    def first(name: str) -> str:
        return next((node[name][0] for node in nodes if name in node), "")

    if first("GM") not in ("", "1"):
        raise ValueError("it is a game other than Go")
    sides = re.fullmatch(r"(\d{1,3})(?:\s*[:xX]\s*(\d{1,3}))?", first("SZ") or "19")
    if not sides:
        raise ValueError(f"{first('SZ')[:20]!r} is not a board size")
    game = Game((int(sides[1]), int(sides[2] or sides[1])), komi=0)
    if number := re.match(r"[-+]?\d{1,6}(?:[.,]\d+)?|[-+]?[.,]\d+", first("KM")):
        game.komi = float(number[0].replace(",", "."))
    elif first("KM"):
        warnings.warn(f"komi {first('KM')[:20]!r} is not a number: taking 0", stacklevel=4)
    if abs(game.komi) >= 25 and any(name.startswith("foxwq") for node in nodes for name in node.get("AP", [])):
        game.komi /= 50 if 250 <= abs(game.komi) <= 400 else 100  # Fox counts hundredths of a stone or a point
    for name in (first("RU"), re.split(r"[ _(,-]", first("RU"))[0], ""):
        try:
            parse_rules(name)
        except ValueError:
            continue
        game.rules = name
        break
    else:
        if first("RU"):
            warnings.warn(f"unknown rules {first('RU')[:40]!r}: taking Japanese", stacklevel=4)
    turns = "".join(
        name[-1] if len(name) == 1 else "S" for node in nodes for name in node if name in ("B", "W", *_SETUP)
    )
    stones = int(first("HA")[:3]) if first("HA").isdecimal() else len(turns) - len(turns.lstrip("B"))
    game.handicap = stones if stones >= 2 and not turns.startswith("W") else 0
    return game


def _replay(game: Game, nodes: list[Node], moves: int | None) -> None:
    played = 0
    for node in nodes:
        for name, color in _SETUP.items():
            for value in node.get(name, []):
                a, b = (_point(game, corner) for corner in (value.partition(":")[0], value.rpartition(":")[2]))
                if a and b:
                    for y in range(min(a[1], b[1]), max(a[1], b[1]) + 1):
                        for x in range(min(a[0], b[0]), max(a[0], b[0]) + 1):
                            game._add(Step(color, (x, y), True))
        for color in [name for name in "BW" if name in node]:
            if played == moves:
                game.to_move = color
                return
            played += 1
            try:
                game._add(Step(color, _point(game, "".join(node[color][0].split()))))
            except ValueError as error:
                raise ValueError(f"move {played}: {error}") from None
        if turn := {"B": "B", "1": "B", "W": "W", "2": "W"}.get(node.get("PL", [""])[0][:1].upper()):
            game.to_move = turn
    if moves not in (None, played):
        raise ValueError(f"there is no move {moves}: the game has {played}")


def read(path: str | os.PathLike[str], moves: int | None) -> Game:
    """Return the game in a file. Errors name the file."""
    with open(path, "rb") as file:
        data = file.read(MAX_FILE_SIZE + 1)
    try:
        if len(data) > MAX_FILE_SIZE:
            raise ValueError(f"it is larger than the limit of {MAX_FILE_SIZE >> 20} MiB")
        nodes = list(_main_line(_decode(data)))
        game = _settings(nodes)
        _replay(game, nodes, moves)
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None
    return game
