"""The engine as a user sees it, wherever it runs."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import secrets
import threading
import weakref
from collections.abc import Generator, Iterable, Mapping
from typing import Protocol

from ._errors import Error, LoadError, Refused
from ._game import Game, split
from ._gke import look_up
from ._library import Library
from ._process import Process
from ._types import Clock, Info, Judgement, Report, Request

Value = str | int | float | bool | os.PathLike[str]

_TICK = 0.02  # seconds between looks at a job, and at Ctrl-C on Windows


class _Job(Protocol):
    def wait(self, seconds: float) -> bool: ...
    def stop(self) -> None: ...
    def news(self) -> Report | None: ...
    def report(self) -> Report: ...


class _Backend(Protocol):
    def describe(self) -> Info: ...
    def prepare(self) -> None: ...
    def set_option(self, name: str, value: str) -> None: ...
    def get_option(self, name: str) -> str: ...
    def start(self, request: Request, live: bool) -> _Job: ...
    def judge(self, game: Game, dead: list[str]) -> Judgement: ...
    def close(self) -> None: ...


def _spell(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _spell_all(options: Mapping[str, Value] | None) -> dict[str, str]:
    return {name: _spell(value) for name, value in (options or {}).items()}


def _close(backend: _Backend, process: int) -> None:
    if os.getpid() == process:  # a child of a fork leaves its parent's engine alone
        backend.close()


def _checked(request: Request) -> Request:
    """Return a request whose numbers fit the ABI, with a seed and a game of its own."""
    if request.seed is None:  # not from random, whose state a fork copies
        request = dataclasses.replace(request, seed=secrets.randbits(32))
    game, clock = request.game.copy(), request.clock or Clock()
    numbers = {name: getattr(request, name) for name in ("time", "nodes", "threads", "seed", "depth")}
    numbers |= dataclasses.asdict(clock) if request.clock else {}
    for name, value in (numbers | {"handicap": game.handicap}).items():
        if (
            not 0
            <= value
            <= (limit := {"nodes": 1 << 50, "seed": (1 << 32) - 1, "threads": 1 << 16}.get(name, 1 << 30))
        ):
            raise Refused(f"{name} must be from 0 to {limit}, not {value}")
    if not abs(game.komi) <= 1000:
        raise Refused(f"komi must be from -1000 to 1000, not {game.komi}")
    allow, avoid = (tuple({game.vertex(game.point(v)): 0 for v in moves}) for moves in (request.allow, request.avoid))
    return dataclasses.replace(request, game=game, allow=allow, avoid=avoid, depth=max(request.depth, 1))


class Engine:
    """An instance of an engine. Make one with open or spawn, and close it, or use it in a with statement.

    A job ends at the first limit that it reaches: time, in seconds, or nodes. With neither, the engine decides.
    threads is how many to offer, by default one for each CPU. allow and avoid keep both players to some moves,
    or from them, for depth moves. Without a seed, each job draws one, so that games differ. move_ownership asks
    for the ownership after each best move. options, such as {"strength": 3}, hold for that job alone.
    Any thread may call an engine, and jobs take turns.
    """

    def __init__(self, backend: _Backend, options: dict[str, str]) -> None:
        self._backend, self._process = backend, os.getpid()
        self._finalize = weakref.finalize(self, _close, backend, self._process)
        self._turn, self._owner = threading.Lock(), 0
        self._job: _Job | None = None
        try:
            for name, value in options.items():
                backend.set_option(name, value)
            backend.prepare()
            self.info: Info = backend.describe()
            """What the engine says of itself."""
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Stop any job, and release the engine. Closing again does nothing."""
        self._finalize()

    def __enter__(self) -> Engine:  # noqa: PYI034 - Self needs Python 3.11
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise Error("an engine cannot be sent to another process: call gkekit.spawn or gkekit.open in each worker")

    def _usable(self) -> _Backend:
        if os.getpid() != self._process:
            raise Error("this engine belongs to the process before the fork: call gkekit.spawn in each worker")
        if not self._finalize.alive:
            raise Error("the engine is closed")
        return self._backend

    def set_option(self, name: str, value: Value) -> None:
        """Set an option, from the next job on."""
        self._usable().set_option(name, _spell(value))

    def get_option(self, name: str) -> str:
        """Return an option's value."""
        return self._usable().get_option(name)

    def judge(self, game: Game, dead: Iterable[str] = ()) -> Judgement:
        """Apply the rules at once, also during a job, and count the game with the given stones as dead."""
        game = _checked(Request("score", game)).game
        return self._usable().judge(game, [game.vertex(point) for v in split(dead) if (point := game.point(v))])

    def stop(self) -> None:
        """End the job that another thread waits for. It then returns its best answer so far."""
        if job := self._job:
            job.stop()

    def _run(self, request: Request, live: bool) -> Generator[Report, None, None]:
        backend, request = self._usable(), _checked(request)
        if self._owner == threading.get_ident():
            raise Error("the reports of watch are still being read: finish or close that iterator first")
        with self._turn:
            while self._job and not self._job.wait(_TICK):  # one that was interrupted may still be ending
                pass
            job = self._job = backend.start(request, live)
            try:
                self._owner = threading.get_ident()
                while not job.wait(_TICK):
                    if live and (report := job.news()):
                        yield report
                self._usable()
                last = job.report()
            finally:
                self._owner = 0
                job.stop()
        yield last

    def _ask(self, request: Request) -> Report:
        with contextlib.closing(self._run(request, live=False)) as reports:
            return next(reports)

    def analyze(
        self,
        game: Game,
        *,
        time: float = 0,
        nodes: int = 0,
        threads: int = 0,
        seed: int | None = None,
        allow: Iterable[str] = (),
        avoid: Iterable[str] = (),
        depth: int = 1,
        move_ownership: bool = False,
        options: Mapping[str, Value] | None = None,
    ) -> Report:
        """Return all that the engine can say of a position."""
        limits = time, nodes, threads, seed, None, False
        extras = split(allow), split(avoid), depth, move_ownership, _spell_all(options)
        return self._ask(Request("analyze", game, *limits, *extras))

    def watch(
        self,
        game: Game,
        *,
        time: float = 0,
        nodes: int = 0,
        threads: int = 0,
        seed: int | None = None,
        allow: Iterable[str] = (),
        avoid: Iterable[str] = (),
        depth: int = 1,
        move_ownership: bool = False,
        options: Mapping[str, Value] | None = None,
    ) -> Generator[Report, None, None]:
        """Analyze, and yield reports as they come. With no limit, it goes on until you leave the loop."""
        limits = time, nodes, threads, seed, None, not (time or nodes)
        extras = split(allow), split(avoid), depth, move_ownership, _spell_all(options)
        return self._run(Request("analyze", game, *limits, *extras), live=True)

    def move(
        self,
        game: Game,
        *,
        time: float = 0,
        nodes: int = 0,
        threads: int = 0,
        seed: int | None = None,
        clock: Clock | None = None,
        options: Mapping[str, Value] | None = None,
    ) -> str:
        """Return the engine's move, without playing it: a vertex, "pass" or "resign"."""
        move = self._ask(Request("move", game, time, nodes, threads, seed, clock, options=_spell_all(options))).move
        if move is None:
            raise Error("the engine was stopped before it had a move")
        return move

    def count(
        self,
        game: Game,
        *,
        time: float = 0,
        nodes: int = 0,
        threads: int = 0,
        seed: int | None = None,
        options: Mapping[str, Value] | None = None,
    ) -> Report:
        """Take the game as over, and return its score and dead stones."""
        return self._ask(Request("score", game, time, nodes, threads, seed, options=_spell_all(options)))


def open(engine: str | os.PathLike[str], **options: Value) -> Engine:
    """Load a library, by its path or name, into this process, and set options.

    It must be built for this process. If it crashes, so does Python.
    """
    path, stored = os.fspath(engine), dict[str, str]()
    is_path = os.path.isfile(path) or os.path.dirname(path) or path.lower().endswith((".so", ".dll"))
    if not is_path and not path.startswith("gtp:"):
        path, stored = look_up(path)
    if path.startswith("gtp:"):
        raise LoadError(f"{engine} is a GTP program, and no library: use gkekit.spawn")
    return Engine(Library(path), stored | _spell_all(options))


def spawn(engine: str | os.PathLike[str], **options: Value) -> Engine:
    """Run an engine in a child process, through the gke command, and set options.

    It takes a name, a library of any target or "gtp:COMMAND LINE". A crash fails one job.
    """
    return Engine(Process(os.fspath(engine), _spell_all(options)), {})
