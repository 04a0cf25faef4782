"""Prints what tests/peers/bindings compares with gke.h and with the kit's own game."""

import ctypes
import os
import signal
import sys
import threading
import time

import gkekit
from gkekit import _abi


def layout():
    kinds = {ctypes.c_int32: "Int32", ctypes.c_uint32: "UInt32", ctypes.c_float: "Single", _abi.Move: "GkeMove"}
    print("features", *_abi.FEATURES)
    for name, value in vars(_abi).items():
        if isinstance(value, int):
            print("constant", name, value)
        elif hasattr(value, "_fields_"):
            print("struct", "Gke" + name, ctypes.sizeof(value))
            for field, kind in value._fields_:
                print("field", "Gke" + name, field, getattr(value, field).offset, kinds.get(kind, "Byte[]"))


def sgf(*paths):
    for game in map(gkekit.Game.from_sgf, paths):
        stones = "".join("".join(row.split()[1:]) for row in str(game).splitlines()[1:])
        settings = f"{game.width}x{game.height} {game.komi:g} {game.handicap} {game._rules.area}"
        print(f"{settings} {len(game.moves)} {game.to_move} {stones}".upper())


def game(way, path, option, value):
    with getattr(gkekit, way)(path, **{option: value}) as engine:
        game = gkekit.Game(5, rules="aga", komi=7.5, handicap=2)
        game.setup("B", "B2", "D4")
        while not game.over and len(game.moves) < 150 and (move := engine.move(game, nodes=20, threads=1)) != "resign":
            game.play(move)
        count = engine.count(game, nodes=20, threads=1)
    print(*(move for _, move in game.moves))
    print(count.score, *count.dead)


def bench(way, path, jobs=2000):
    with getattr(gkekit, way)(path) as engine:
        game, start = gkekit.Game(9), time.perf_counter()
        for _ in range(jobs):
            engine.analyze(game, nodes=1, threads=1)
        print((time.perf_counter() - start) * 1000 / jobs)


def interrupt(way, path):
    """The longest of 20 times from Ctrl-C until the engine has answered another job, in milliseconds."""
    longest, sent = 0, []
    with getattr(gkekit, way)(path) as engine:
        for _ in range(20):
            threading.Timer(
                0.1, lambda: (sent.append(time.perf_counter()), os.kill(os.getpid(), signal.SIGINT))
            ).start()
            try:
                engine.analyze(gkekit.Game(), time=60)
            except KeyboardInterrupt:
                engine.analyze(gkekit.Game(9), nodes=1)
                longest = max(longest, time.perf_counter() - sent[-1])
    print(longest * 1000)


def ponder():
    """Search for long, beside a forked process that outlives this one."""
    engine = gkekit.spawn("refengine")
    if os.fork() == 0:
        sys.stdin.read()
        os._exit(0)
    threading.Timer(0.3, print, ["searching"], {"flush": True}).start()
    engine.analyze(gkekit.Game(), time=60, threads=1)


def nest(outer_path, inner_path):
    """On Windows, use up the low TLS slots, and have one engine call another."""
    while ctypes.WinDLL("kernel32").TlsAlloc() < 64:
        pass
    with gkekit.open(outer_path) as outer, gkekit.open(inner_path, chore="idle") as inner:
        call = ctypes.CFUNCTYPE(None)(lambda: print("inner:", inner.get_option("chore")))
        outer.set_option("chore", f"call {ctypes.cast(call, ctypes.c_void_p).value}")
        print("outer:", outer.move(gkekit.Game(9), threads=1))


globals()[sys.argv[1]](*sys.argv[2:])
