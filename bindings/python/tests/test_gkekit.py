"""tests/peers/bindings runs these, and says in variables where the engines are."""

import multiprocessing
import os
import pickle
import signal
import tempfile
import threading
import unittest
import xml.dom.minidom

import gkekit


def opening():
    game = gkekit.Game(size=9, komi=0.5)
    game.play("E5")
    return game


def move_of(start):
    try:
        with start("refengine") as engine:
            return engine.move(opening(), nodes=20)
    except gkekit.Error as error:
        return str(error)


class Games(unittest.TestCase):
    def test_captures_and_undo(self):
        game = gkekit.Game((3, 2))
        for move in ("b1", "a1", "a2"):
            game.play(move)
        self.assertEqual((game.stones, game.to_move), ({"B1": "B", "A2": "B"}, "W"))
        copy = game.copy()
        game.undo()
        self.assertEqual((game.stones, game.to_move, len(copy.moves)), ({"B1": "B", "A1": "W"}, "B", 3))

    def test_mistakes_are_named(self):
        for words, mistake in {
            "is on a stone": lambda: opening().play("e5"),
            "no vertex of the 9x9 board": lambda: opening().play("I5"),
            "out of range": lambda: gkekit.Game(26),
            "unknown rules": lambda: gkekit.Game(rules="chess"),
            "no move 9: the game has 2": lambda: gkekit.Game.from_sgf(os.environ["SEKI"], 9),
            "null: the file is empty": lambda: gkekit.Game.from_sgf(os.devnull),
        }.items():
            self.assertRaisesRegex(ValueError, words, mistake)

    def test_records_are_read_by_gke(self):
        read = gkekit.Game.from_sgf
        game = read(text="(;CA[gbk]SZ[9]PB[é]KO[6.5]RU[koSITUATIONALscoreAREAtaxNONEsui1whbN];B[ee];W[cc])", moves=1)
        self.assertEqual((game.komi, game.moves, game.to_move), (6.5, [("B", "E5")], "W"))
        self.assertEqual(game.copy()._rules, gkekit._game.Rules(area=True, ko=2, suicide=True))
        with self.assertWarnsRegex(UserWarning, "taking the fixed points"):
            self.assertEqual(read(text="(;HA[2];W[aa])").stones, {"D4": "B", "Q16": "B", "A19": "W"})
        with self.assertWarnsRegex(UserWarning, "stopping after move 1"):
            self.assertEqual(read(text="(;GM[2])(;B[aa];W[aa])", game=2).moves, [("B", "A19")])
        legacy = "(;PB[能];B[aa])".encode("shift_jis")
        with self.assertWarnsRegex(UserWarning, "--charset"):
            self.assertEqual(read(text=legacy).moves, read(text=legacy, charset="shift_jis").moves)
        self.assertRaises(FileNotFoundError, read, "absent.sgf")


class Paths(unittest.TestCase):
    def test_a_file_in_the_current_folder_comes_first(self):
        with tempfile.NamedTemporaryFile(dir=".") as file, gkekit.open("refengine") as engine:
            name = os.path.basename(file.name)
            engine.set_option("log_file", name)
            self.assertEqual(engine.get_option("log_file"), os.path.abspath(name))


class Open(unittest.TestCase):
    start = staticmethod(gkekit.open)

    def setUp(self):
        self.engine = self.start("refengine", memory=7, reuse_tree=False)
        self.addCleanup(self.engine.close)

    def test_info_and_options(self):
        info = self.engine.info
        self.assertEqual((info.name, info.max_size, "prior" in info.features), ("refengine", 25, True))
        self.assertIn(("resign", "float", 0.5), [(o.name, o.type, o.max) for o in info.options])
        self.assertEqual([self.engine.get_option(name) for name in ("memory", "reuse_tree")], ["7", "false"])
        self.assertRaisesRegex(gkekit.Refused, "a whole number", self.engine.set_option, "memory", "much")
        self.assertRaisesRegex(gkekit.Refused, "no option", self.engine.get_option, "memroy")

    def test_options_for_one_job(self):
        for ask in (
            self.engine.move,
            self.engine.analyze,
            self.engine.count,
            lambda *a, **k: [*self.engine.watch(*a, **k)],
        ):
            with self.assertRaisesRegex(gkekit.JobFailed, "^option log_file"):
                ask(opening(), nodes=20, options={"log_file": "/dev/null/log"})
            ask(opening(), nodes=20)
        with self.assertRaisesRegex(gkekit.Refused, "^option memory takes a whole number"):
            self.engine.move(opening(), options={"reuse_tree": True, "memory": "much"})
        self.assertEqual(self.engine.get_option("reuse_tree"), "false")

    def test_a_report_has_every_part(self):
        r = self.engine.analyze(opening(), nodes=300, threads=2, allow="A1 B1 C1", avoid=["a1"])
        self.assertEqual({c.move for c in r.best_moves} - {"B1", "C1"}, set())
        self.assertEqual((len(r.ownership), r.labels[r.move], r.stopped, r.finished), (81, "A", False, False))
        self.assertTrue(r.range[0] < r.score < r.range[1] and r.score > 0 and r.best_moves[0].prior > 0)
        self.assertEqual(len(xml.dom.minidom.parseString(r._repr_svg_()).getElementsByTagName("svg")), 1)

    def test_both_ways_say_the_same(self):
        with gkekit.spawn("refengine") as other:
            ours, theirs = (e.analyze(opening(), nodes=200, threads=1, seed=3) for e in (self.engine, other))
        self.assertEqual(ours.explanation, theirs.explanation)
        self.assertEqual(ours.best_moves[0].variation, theirs.best_moves[0].variation)
        self.assertAlmostEqual(ours.ownership[10], theirs.ownership[10], 3)

    def test_the_root_in_full(self):
        r = self.engine.analyze(opening(), nodes=100, threads=1, allow="A1 B1", move_ownership=True)
        self.assertEqual((len(r.policy), r.policy[40], len(r.best_moves[0].ownership)), (82, -1, 81))
        self.assertLess(r.policy[72], r.policy[38])
        self.assertEqual(r.root_visits, sum(c.visits for c in r.best_moves))
        self.assertIsNone(self.engine.analyze(opening(), nodes=20).best_moves[0].ownership)

    def test_judge(self):
        game = gkekit.Game(9, komi=0.5, handicap=2)
        for move in ("A1", "A2", "J9", "B1"):
            game.play(move)
        j = self.engine.judge(game, dead="j9")
        self.assertEqual((j.to_move, j.stones), ("W", {"B": ["A2", "B1"], "W": ["J9"]}))
        self.assertEqual((j.prisoners, j.handicap, j.dead), ({"B": 1, "W": 0}, ["G7", "C3"], ["J9"]))
        self.assertEqual((len(j.legal), "A1" in j.legal, j.points, j.score), (77, False, {"B": 81, "W": 0}, 80.5))

    def test_games_differ_without_a_seed(self):
        def scores(**seed):
            return {self.engine.analyze(opening(), nodes=50, threads=1, **seed).score for _ in range(6)}

        self.assertGreater(len(scores()), 1)
        self.assertEqual(len(scores(seed=0)), 1)

    def test_count(self):
        r = self.engine.count(gkekit.Game.from_sgf(os.environ["SEKI"]), nodes=500, threads=1)
        self.assertEqual((r.score, r.finished, "D9" in r.seki, r.dead), (-9.5, True, True, []))

    def test_watch_goes_on_until_the_loop_is_left(self):
        nodes = []
        for report in self.engine.watch(opening()):
            nodes.append(report.nodes)
            if len(nodes) == 3:
                self.assertRaisesRegex(gkekit.Error, "still being read", self.engine.move, opening())
                break
        self.assertEqual(nodes, sorted(nodes))
        self.assertEqual(len(self.engine.move(opening(), clock=gkekit.Clock(main=1))), 2)

    def test_ctrl_c_and_stop(self):
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        self.assertRaises(KeyboardInterrupt, self.engine.analyze, opening(), time=3600)
        threading.Timer(0.3, self.engine.stop).start()
        self.assertTrue(self.engine.analyze(opening(), time=3600).stopped)

    def test_failures_have_messages(self):
        self.assertRaisesRegex(gkekit.LoadError, "no engine has that name", self.start, "nobody")
        self.assertRaisesRegex(gkekit.LoadError, "(?i)no such file", self.start, "./absent.so")
        self.assertRaisesRegex(gkekit.Refused, "nodes must be", self.engine.move, opening(), nodes=-1)
        self.engine.set_option("log_file", "/dev/null/log")
        self.assertRaisesRegex(gkekit.JobFailed, "^option log_file", self.engine.move, opening())
        self.engine.close()
        self.assertRaisesRegex(gkekit.Error, "closed", self.engine.move, opening())

    def test_pools(self):
        self.assertRaisesRegex(gkekit.Error, "in each worker", pickle.dumps, self.engine)
        for method in ("spawn", "fork"):
            with multiprocessing.get_context(method).Pool(1) as pool:
                says_why_not = method == "fork" and self.start is gkekit.open
                self.assertRegex(pool.apply(move_of, (self.start,)), "was forked" if says_why_not else r"^\w\d$")


class Spawn(Open):
    start = staticmethod(gkekit.spawn)

    def test_a_crash_fails_one_job(self):
        with gkekit.spawn(os.environ["FRAGILE"]) as engine:
            self.assertRaisesRegex(gkekit.Crashed, "crashed", engine.move, gkekit.Game(13))
            self.assertEqual(engine.move(gkekit.Game(9)), "pass")

    def test_a_killed_server_is_started_again(self):
        self.engine.set_option("memory", 9)
        threading.Timer(0.1, self.engine._backend._server._child.kill).start()
        self.assertRaises(gkekit.Crashed, self.engine.analyze, opening(), time=3600)
        self.assertEqual(self.engine.get_option("memory"), "9")

    def test_a_dll(self):
        with gkekit.spawn(os.environ["DLL"]) as engine:
            self.assertEqual(len(engine.move(opening(), nodes=20)), 2)
        self.assertRaisesRegex(gkekit.LoadError, "gkekit.spawn takes", gkekit.open, os.environ["DLL"])
