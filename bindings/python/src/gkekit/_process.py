"""An engine in a child process, through gke query."""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
import warnings
import weakref
from typing import Any

from ._errors import Crashed, LoadError, Refused, failed
from ._game import Game
from ._gke import find_gke
from ._types import Candidate, Info, Judgement, Option, Report, Request

Message = dict[str, Any]

_children: weakref.WeakSet[subprocess.Popen[bytes]] = weakref.WeakSet()


def _let_go() -> None:
    """Keep a forked process from holding open the input of its parent's engines."""
    with open(os.devnull, "wb") as nothing:
        for child in _children:
            if child.stdin and not child.stdin.closed:
                os.dup2(nothing.fileno(), child.stdin.fileno(), inheritable=False)


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_let_go)


def _query(request: Request) -> Message:
    game, rules = request.game, request.game._rules
    extras: Message = {
        "alone": True,
        "kind": request.kind,
        "seed": request.seed or 0,
        "threads": request.threads,
        "handicap": game.handicap,
        "to_move": game.to_move,
        "until_stopped": request.until_stopped,
    }
    query: Message = {
        "boardXSize": game.width,
        "boardYSize": game.height,
        "komi": game.komi,
        "rules": {
            "scoring": "AREA" if rules.area else "TERRITORY",
            "ko": ("SIMPLE", "POSITIONAL", "SITUATIONAL")[rules.ko],
            "suicide": rules.suicide,
            "whiteHandicapBonus": ("N", "N-1", "0")[rules.bonus],
            "friendlyPassOk": not rules.capture_dead,
        },
        "moves": game._named_steps(),
        "overrideSettings": {"maxTime": request.time},
        "includeMovesOwnership": request.move_ownership,
        "gke": extras,
    }
    if request.nodes:
        query["maxVisits"] = request.nodes
    if request.options:
        extras["options"] = request.options
    if request.clock:
        extras["clock"] = dataclasses.asdict(request.clock)
    if request.allow or request.avoid:  # the protocol takes only one of the two
        moves = [move for move in request.allow if move not in request.avoid] if request.allow else request.avoid
        entries = [{"player": player, "moves": moves, "untilDepth": request.depth} for player in "BW"]
        query["allowMoves" if request.allow else "avoidMoves"] = entries
    return query


class Process:
    """A gke query, which is started again if it ends."""

    def __init__(self, engine: str, options: dict[str, str]) -> None:
        self._engine, self._options = engine, dict(options)
        self._ids, self._lock = itertools.count(), threading.Lock()
        self._server = _Server(engine, options)

    def _send(self, message: Message, game: Game | None = None) -> _Job:
        with self._lock:
            if self._server.ended:
                self._server.close()
                self._server = _Server(self._engine, self._options)
            return self._server.send(message | {"id": str(next(self._ids))}, game)

    def _ask(self, message: Message) -> Message:
        job = self._send(message)
        while not job.wait(0.02):
            pass
        return job.answer()

    def describe(self) -> Info:
        e = self._ask({"action": "gke_describe"})["engine"]
        options = tuple(
            Option(o["name"], o["type"], o["default"], o["help"], o.get("min"), o.get("max"), (*o.get("choices", ()),))
            for o in e["options"]
        )
        limits = e["min_size"], e["max_size"], e["max_threads"]
        return Info(e["name"], e["version"], e["author"], e["abi_revision"], *limits, frozenset(e["features"]), options)

    def prepare(self) -> None:
        try:
            self._ask({"action": "gke_prepare"})
        except Crashed as error:
            raise LoadError(str(error)) from None

    def set_option(self, name: str, value: str) -> None:
        self._ask({"action": "gke_set_option", "name": name, "value": value})
        self._options[name] = value

    def get_option(self, name: str) -> str:
        for option in self._ask({"action": "gke_describe"})["engine"]["options"]:
            if option["name"] == name:
                return str(option["value"])
        raise Refused(f"there is no option {name!r}")

    def judge(self, game: Game, dead: list[str]) -> Judgement:
        query = _query(Request("judge", game))
        query["gke"]["dead"] = dead
        reply = self._ask(query)["gke"]
        return Judgement(*(reply[field.name] for field in dataclasses.fields(Judgement)))

    def start(self, request: Request, live: bool) -> _Job:
        return self._send(_query(request) | ({"reportDuringSearchEvery": 0.02} if live else {}), request.game)

    def close(self) -> None:
        self._server.close()


class _Server:
    def __init__(self, engine: str, options: dict[str, str]) -> None:
        settings = [f"--option={name}={value}" for name, value in options.items()]
        # Its input ends with this process, however that ends.
        command = [find_gke(), "query", "--quit-without-waiting", "--jobs=1", *settings, "--", engine]
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        # In a group of its own, so that Ctrl-C stops the job and not the server.
        apart: dict[str, Any] = {"start_new_session": True}
        if sys.platform == "win32":
            apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
        pipe = subprocess.PIPE
        self._child: subprocess.Popen[bytes] = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=self._errors, **apart
        )
        _children.add(self._child)
        self._lock = threading.Lock()
        self._jobs: dict[str, _Job] = {}
        self.ended = ""  # why, once it has
        self._reader = threading.Thread(target=self._read, name="gkekit", daemon=True)
        self._reader.start()

    def send(self, message: Message, game: Game | None = None) -> _Job:
        job, line = _Job(self, message["id"], game), json.dumps(message).encode() + b"\n"
        if len(line) > 1 << 20:
            raise Refused("the game is too long for gke query, whose lines have up to 1 MiB")
        with self._lock:
            self._jobs[job.id] = job
            if self.ended:
                job.take({"error": self.ended, "gkeFailure": "crash"})
        assert self._child.stdin
        with contextlib.suppress(OSError, ValueError):  # the reader learns that it has ended
            self._child.stdin.write(line)
            self._child.stdin.flush()
        return job

    def _read(self) -> None:
        assert self._child.stdout
        for line in self._child.stdout:
            if not line.endswith(b"\n"):
                break  # it died while it wrote
            reply = json.loads(line)
            if (job := self._jobs.get(reply.get("id"))) and job.take(reply):
                del self._jobs[job.id]
        status = self._child.wait()
        self._errors.seek(0)
        last_words = self._errors.read()[-4000:].decode(errors="replace").strip().removeprefix("gke: ")
        with self._lock:
            self.ended = last_words or f"gke query ended with status {status}"
            for job in self._jobs.values():
                job.take({"error": self.ended, "gkeFailure": "crash"})

    def close(self) -> None:
        assert self._child.stdin and self._child.stdout
        self.send({"id": "close", "action": "terminate_all"})
        with contextlib.suppress(OSError):
            self._child.stdin.close()
        if sys.platform != "win32":
            self._child.terminate()  # a process that C code has forked may hold the pipe open
        self._reader.join(7)
        self._child.kill()
        self._reader.join()
        self._child.stdout.close()
        self._errors.close()


class _Job:
    def __init__(self, server: _Server, id: str, game: Game | None) -> None:
        self._server, self.id, self._game = server, id, game
        self._warnings: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._done = threading.Event()
        self._newest: Message | None = None
        self._seen: Message | None = None
        self._last: Message = {}

    def take(self, reply: Message) -> bool:
        """Keep a reply, and say whether it is the last."""
        if "warning" in reply:
            self._warnings.put(reply["warning"])
        elif reply.get("isDuringSearch"):
            self._newest = reply
        else:
            self._last = reply
            self._done.set()
        return self._done.is_set()

    def wait(self, seconds: float) -> bool:
        return self._done.wait(seconds)

    def stop(self) -> None:
        if not self._done.is_set():
            self._server.send({"id": "stop " + self.id, "action": "terminate", "terminateId": self.id})

    def answer(self) -> Message:
        while not self._warnings.empty():
            warnings.warn(self._warnings.get(), stacklevel=5)
        if "error" in self._last:
            plain = "gkeFailure" in self._last or self._last.get("field") in ("value", "options")
            field = "" if plain else self._last["field"] + " "
            message = field + self._last["error"].removeprefix("the job failed: ")
            raise failed(message, self._last.get("gkeFailure", "refused"))
        return self._last

    def news(self) -> Report | None:
        newest = self._newest
        if newest is None or newest is self._seen:
            return None
        self._seen = newest
        return self._convert(newest["gke"])

    def report(self) -> Report:
        return self._convert(self.answer().get("gke") or {"stopped": True})

    def _convert(self, r: Message) -> Report:
        assert self._game
        names = [field.name for field in dataclasses.fields(Candidate)]
        best = r.get("best_moves")
        return Report(
            game=self._game,
            move=r.get("move"),
            score=r.get("score"),
            win_rate=r.get("win_rate"),
            nodes=r.get("nodes", 0),
            stopped=r["stopped"],
            finished=r.get("finished", False),
            score_stdev=r.get("score_stdev"),
            range=(r["range"][0], r["range"][1]) if r.get("range") else None,
            best_moves=None if best is None else [Candidate(*(c.get(name) for name in names)) for c in best],
            ownership=r.get("ownership"),
            dead=r.get("dead"),
            seki=r.get("seki"),
            territory=r.get("territory"),
            labels=r.get("labels", {}),
            explanation=r.get("remark", ""),
            policy=r.get("policy"),
            root_visits=r.get("root_visits", 0),
        )
