"""An engine in this process, through ctypes."""

from __future__ import annotations

import contextlib
import ctypes
import math
import os
import queue
import sys
import threading
import warnings
from collections.abc import Callable
from ctypes import byref, c_char_p, c_uint32
from typing import Any, TypeVar

from . import _abi as abi
from . import _tls
from ._errors import Error, LoadError, Refused, failed
from ._game import Game
from ._types import Candidate, Info, Judgement, Option, Report, Request

_KINDS = {"prepare": abi.JOB_PREPARE, "move": abi.JOB_MOVE, "analyze": abi.JOB_ANALYZE, "score": abi.JOB_SCORE}
_COLORS = {"E": abi.EMPTY, "B": abi.BLACK, "W": abi.WHITE}
_TYPES = dict(enumerate(("bool", "int", "float", "choice", "text", "path"), abi.OPTION_BOOL))
_FAILURES = dict(enumerate(("other", "start", "bug", "move", "memory", "crash", "hang"), abi.FAILURE_OTHER))

_S = TypeVar("_S", bound=ctypes.Structure)

# The process in which each library was loaded. Its threads are not in a child of that.
_loaded_in: dict[str, int] = {}


def _sized(struct: type[_S]) -> _S:
    return struct(size=ctypes.sizeof(struct))


def _text(field: bytes) -> str:
    return field.decode(errors="replace")


def _c_text(text: str) -> c_char_p:
    if "\0" in text:
        raise Refused(f"{text[:60]!r} holds a NUL")
    return c_char_p(text.encode())


def _milliseconds(seconds: float) -> int:
    return math.ceil(min(seconds * 1000, 0xFFFFFFFF))


def _items(game: Game, more: list[int]) -> ctypes.Array[ctypes.c_int32]:
    """Return the numbers of a game's items, and then more."""
    numbers = []
    for color, point, setup in game._steps:
        kind = abi.MOVE_SETUP if setup else abi.MOVE_PLAY if point else abi.MOVE_PASS
        numbers += [kind, _COLORS[color], *(point or (0, 0))]
    return (ctypes.c_int32 * (len(numbers) + len(more)))(*numbers, *more)


def _where(game: Game, entries: list[int], value: int, mask: int = -1) -> list[str]:
    return [game.vertex((i % game.width, i // game.width)) for i, entry in enumerate(entries) if entry & mask == value]


def _load(path: str) -> ctypes.CDLL:
    if _loaded_in.setdefault(path, os.getpid()) != os.getpid():
        raise LoadError(
            f"{path} was loaded before this process was forked, and cannot run here: use gkekit.spawn, "
            'or a pool from multiprocessing.get_context("spawn"), or open it only in the workers'
        )
    try:
        if sys.platform == "win32":
            with _tls.room_for_runtime():
                library: ctypes.CDLL = ctypes.WinDLL(path)
                library.gke_error(0, None, 0)  # returns once the library has started up, and has its slot
        else:
            library = ctypes.CDLL(path, os.RTLD_LOCAL)
        library.gke_start  # noqa: B018
    except OSError as error:
        del _loaded_in[path]
        hint = ": gkekit.spawn takes a library of any target" if os.path.exists(path) else ""
        raise LoadError(f"{error}{hint}") from None
    except AttributeError:
        raise LoadError(f"{path} is not a gke engine") from None
    return library


class Library:
    """One instance of a library."""

    def __init__(self, path: str) -> None:
        self._c, self._handle = _load(os.path.realpath(path)), c_uint32()
        self._lock = threading.RLock()  # over the calls that gke.h wants kept apart
        self._features: frozenset[str] = frozenset()
        self._orders: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._threads = 0
        if (code := self._c.gke_open(byref(self._handle))) < 0:
            raise LoadError(f"{path}: {self._why(code)}")

    def _why(self, code: int) -> str:
        handle = c_uint32() if code == abi.E_INTERNAL else self._handle
        buffer = ctypes.create_string_buffer(abi.MAX_TEXT + 1)
        self._c.gke_error(handle, buffer, len(buffer))
        return _text(buffer.value) or abi.CODE_TEXTS.get(code, "unknown error")

    def _call(self, function: Callable[..., int], *arguments: object) -> int:
        if (code := function(self._handle, *arguments)) < 0:
            raise Error(self._why(code) if code == abi.E_INTERNAL else abi.CODE_TEXTS.get(code, "unknown error"))
        return code

    def _read_text(self, function: Callable[..., int], key: object) -> str:
        buffer = ctypes.create_string_buffer(self._call(function, key, None, 0) + 1)
        self._call(function, key, buffer, len(buffer))
        return _text(buffer.value)

    def describe(self) -> Info:
        info, options = _sized(abi.Info), []
        self._call(self._c.gke_describe, byref(info))
        for index in range(info.option_count):
            o = _sized(abi.Option)
            self._call(self._c.gke_option, index, byref(o))
            if o.type in _TYPES:
                low, high = (float(end) if end else None for end in (o.min, o.max))
                choices = tuple(_text(o.choices).splitlines())
                name, default, help = map(_text, (o.name, o.default_value, o.help))
                options.append(Option(name, _TYPES[o.type], default, help, low, high, choices))
        self._features = frozenset(f for f in abi.FEATURES if self._call(self._c.gke_supports, _c_text(f)))
        name, version, author = map(_text, (info.name, info.version, info.author))
        limits = info.min_board, info.max_board, info.max_threads
        return Info(name, version, author, self._c.gke_version(), *limits, self._features, tuple(options))

    def prepare(self) -> None:
        job = self.start(Request("prepare", Game(2)), live=False)
        try:
            while not job.wait(0.02):
                pass
            job.report()
        finally:
            job.stop()

    def set_option(self, name: str, value: str) -> None:
        # As with gke, a file in the current folder comes before one beside the library.
        if os.path.exists(value) and any(o.name == name and o.type == "path" for o in self.describe().options):
            value = os.path.abspath(value)
        self._set(name, value)

    def _set(self, name: str, value: str) -> None:
        with self._lock:
            if (code := self._c.gke_set_option(self._handle, _c_text(name), _c_text(value))) < 0:
                raise Refused(self._why(code))

    def get_option(self, name: str) -> str:
        with self._lock:
            if self._c.gke_get_option(self._handle, _c_text(name), None, 0) == abi.E_OPTION:
                raise Refused(f"there is no option {name!r}")
            return self._read_text(self._c.gke_get_option, _c_text(name))

    def _encode(self, request: Request) -> abi.Request:
        game, rules = request.game, request.game._rules
        r = _sized(abi.Request)
        r.kind, r.width, r.height, r.to_move = _KINDS[request.kind], game.width, game.height, _COLORS[game.to_move]
        r.komi, r.handicap, r.scoring, r.ko = game.komi, game.handicap, rules.area, rules.ko
        r.seed, r.threads = request.seed or 0, request.threads or os.cpu_count() or 1
        r.restriction_depth = request.depth
        r.time_ms, r.nodes_lo, r.nodes_hi = _milliseconds(request.time), request.nodes, request.nodes >> 32
        r.flags = rules.suicide * abi.FLAG_SUICIDE | request.until_stopped * abi.FLAG_UNTIL_STOPPED
        if clock := request.clock:
            r.flags |= abi.FLAG_CLOCK
            r.clock_main_ms, r.clock_increment_ms = _milliseconds(clock.main), _milliseconds(clock.increment)
            r.clock_period_ms, r.clock_periods = _milliseconds(clock.period), clock.periods
            r.clock_stones = clock.stones
        r.flags |= rules.capture_dead * abi.FLAG_CAPTURE_DEAD | request.move_ownership * abi.FLAG_MOVE_OWNERSHIP
        r.handicap_bonus = rules.bonus
        return r

    def _simplify(self, request: Request) -> abi.Request:
        """Return the nearest request that the engine takes."""
        r, game, rules = self._encode(request), request.game, request.game._rules
        if "move_ownership" not in self._features:
            r.flags &= ~abi.FLAG_MOVE_OWNERSHIP
        if "handicap_bonus" not in self._features:
            r.handicap_bonus = abi.BONUS_N
        if "handicap_bonus" not in self._features and game.handicap >= 2:  # the engine gives White all N points
            r.komi -= {abi.BONUS_N: 0, abi.BONUS_N_MINUS_ONE: 1, abi.BONUS_NONE: game.handicap}[rules.bonus]
        if rules.capture_dead and "capture_dead" not in self._features:
            if request.kind == "score":
                raise Refused("the engine cannot count the board as it stands: gkekit.spawn does that for it")
            r.flags &= ~abi.FLAG_CAPTURE_DEAD
            warnings.warn("the engine may pass before it has captured the dead stones", stacklevel=5)
        if (request.allow or request.avoid) and "restriction" not in self._features:
            raise Refused("the engine cannot be kept to some moves: gkekit.spawn filters its answer")
        return r

    def start(self, request: Request, live: bool) -> _Job:
        game, numbers = request.game, []
        for kind, vertices in ((abi.MOVE_ALLOW, request.allow), (abi.MOVE_AVOID, request.avoid)):
            for vertex in vertices:
                for player in (abi.BLACK, abi.WHITE):
                    numbers += [kind, player, *(game.point(vertex) or (-1, -1))]
        items, job = _items(game, numbers), _Job(self, game)
        with self._lock, contextlib.ExitStack() as restore:
            for name, value in request.options.items():  # a job keeps the values that it starts with
                restore.callback(self._set, name, self.get_option(name))
                self.set_option(name, value)
            wanted = self._c.gke_start(
                self._handle, byref(self._simplify(request)), items, len(items) // 4, byref(job.id)
            )
            if wanted < 0:
                raise (Error if wanted == abi.E_INTERNAL else Refused)(self._why(wanted))
        # The caller's thread is never lent, since Python must get back to it for Ctrl-C.
        while self._threads < wanted:
            self._threads += 1
            threading.Thread(target=self._lend, name="gkekit", daemon=True).start()
        for _ in range(wanted):
            self._orders.put(job)
        return job

    def judge(self, game: Game, dead: list[str]) -> Judgement:
        if "judge" not in self._features:
            raise Refused("the engine's library cannot judge: gkekit.spawn does that for it")
        items = _items(game, [n for vertex in dead for n in (abi.MOVE_DEAD, abi.EMPTY, *(game.point(vertex) or ()))])
        request, j = self._encode(Request("score", game)), _sized(abi.Judgement)
        points = (ctypes.c_int32 * (game.width * game.height))()
        if (code := self._c.gke_judge(byref(request), items, len(items) // 4, byref(j), points, len(points))) < 0:
            raise Refused(abi.CODE_TEXTS.get(code, "unknown error"))

        def having(bit: int) -> list[str]:
            return _where(game, points[:], bit, bit)

        return Judgement(
            to_move="B" if j.to_move == abi.BLACK else "W",
            stones={"B": having(abi.BLACK), "W": having(abi.WHITE)},
            prisoners={"B": j.prisoners_by_black, "W": j.prisoners_by_white},
            legal=having(abi.POINT_LEGAL),
            handicap=having(abi.POINT_HANDICAP),
            score=j.score,
            points={"B": j.black_points, "W": j.white_points},
            dead=having(abi.POINT_DEAD),
            seki=having(abi.POINT_SEKI),
            territory={"B": having(abi.POINT_BLACKS), "W": having(abi.POINT_WHITES)},
        )

    def _lend(self) -> None:
        while job := self._orders.get():
            self._c.gke_work(self._handle, job.id)
            job.returned.set()

    def close(self) -> None:
        with self._lock:
            self._c.gke_close(self._handle)
        for _ in range(self._threads):
            self._orders.put(None)


class _Job:
    def __init__(self, library: Library, game: Game) -> None:
        self._library, self._c, self._game = library, library._c, game
        self.id, self.returned, self._serial = c_uint32(), threading.Event(), 0

    def _poll(self) -> abi.Status:
        status = _sized(abi.Status)
        self._library._call(self._c.gke_poll, self.id, byref(status))
        return status

    def wait(self, seconds: float) -> bool:
        return self.returned.wait(seconds)

    def stop(self) -> None:
        self._c.gke_stop(self._library._handle, self.id)

    def news(self) -> Report | None:
        status = self._poll()
        if status.state != abi.STATE_RUNNING or status.serial == self._serial or not (status.has or status.move.kind):
            return None
        return self.report()

    def _name(self, move: abi.Move) -> str | None:
        if move.kind == abi.MOVE_PLAY and 0 <= move.x < self._game.width and 0 <= move.y < self._game.height:
            return self._game.vertex((move.x, move.y))
        return {abi.MOVE_PASS: "pass", abi.MOVE_RESIGN: "resign"}.get(move.kind)

    def _map(self, which: int, entry: Any) -> list[Any]:
        entries = (entry * (self._game.width * self._game.height + (which == abi.MAP_POLICY)))()
        self._library._call(self._c.gke_result_map, c_uint32(self._serial), which, entries, len(entries))
        return list(entries[:])

    def _candidate(self, index: int) -> Candidate:
        c, arguments = _sized(abi.Candidate), (self._c.gke_result_move, c_uint32(self._serial), index)
        moves = (abi.Move * self._library._call(*arguments, byref(c), None, 0))()
        self._library._call(*arguments, byref(c), moves, len(moves))
        numbers = (
            (abi.HAS_SCORE, c.score),
            (abi.HAS_WIN_RATE, c.win_rate),
            (abi.HAS_VALUE, c.value),
            (abi.HAS_PRIOR, c.prior),
            (abi.HAS_LCB, c.lcb),
            (abi.HAS_SCORE_STDEV, c.score_stdev),
        )
        score, win_rate, value, prior, lcb, stdev = (number if c.has & bit else None for bit, number in numbers)
        variation = [self._name(move) or "pass" for move in moves]
        visits = c.visits_hi << 32 | c.visits_lo
        owners = self._map(abi.MAP_MOVE_OWNERSHIP + index, ctypes.c_float) if c.has & abi.HAS_OWNERSHIP else None
        move = self._name(c.move) or "pass"
        return Candidate(move, visits, score, win_rate, value, prior, lcb, stdev, variation, owners)

    def report(self) -> Report:
        r = _sized(abi.Result)
        self._library._call(self._c.gke_result, self.id, byref(r))
        self._serial, serial = r.serial, c_uint32(r.serial)
        text = self._library._read_text(self._c.gke_result_text, serial)
        if r.state == abi.STATE_FAILED:
            raise failed(text, _FAILURES.get(r.failure, "other"))
        labels = {}
        for index in range(r.label_count):
            label = _sized(abi.Label)
            self._library._call(self._c.gke_result_label, serial, index, byref(label))
            if vertex := self._name(abi.Move(abi.MOVE_PLAY, abi.EMPTY, label.x, label.y)):
                labels[vertex] = _text(label.text)
        dead = seki = territory = None
        if r.has & abi.HAS_STATUS:
            status, owners = self._map(abi.MAP_STATUS, ctypes.c_int32), self._map(abi.MAP_TERRITORY, ctypes.c_int32)
            dead, seki = _where(self._game, status, abi.STONE_DEAD), _where(self._game, status, abi.STONE_SEKI)
            territory = {"B": _where(self._game, owners, abi.BLACK), "W": _where(self._game, owners, abi.WHITE)}
        best = [self._candidate(index) for index in range(r.move_count)] if r.has & abi.HAS_BEST_MOVES else None
        return Report(
            game=self._game,
            move=self._name(r.move),
            score=r.score if r.has & abi.HAS_SCORE else None,
            win_rate=r.win_rate if r.has & abi.HAS_WIN_RATE else None,
            nodes=r.nodes_hi << 32 | r.nodes_lo,
            stopped=r.state == abi.STATE_STOPPED,
            finished=bool(r.has & abi.HAS_RANGE) and r.range_low == r.range_high and best == [],
            score_stdev=r.score_stdev if r.has & abi.HAS_SCORE_STDEV else None,
            range=(r.range_low, r.range_high) if r.has & abi.HAS_RANGE else None,
            best_moves=best,
            ownership=self._map(abi.MAP_OWNERSHIP, ctypes.c_float) if r.has & abi.HAS_OWNERSHIP else None,
            dead=dead,
            seki=seki,
            territory=territory,
            labels=labels,
            explanation=text,
            policy=self._map(abi.MAP_POLICY, ctypes.c_float) if r.has & abi.HAS_POLICY else None,
            root_visits=r.root_visits_hi << 32 | r.root_visits_lo,
        )
