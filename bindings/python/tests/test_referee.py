"""Holds Game to the answers of the kit's own rules, which are in the file that REFEREE names."""

import dataclasses
import json
import os
import pathlib
import pickle
import tempfile
import unittest
import warnings

import gkekit

CASES = json.loads(pathlib.Path(os.environ["REFEREE"]).read_bytes())


def vertices(game):
    return [game.vertex((x, y)) for y in range(game.height) for x in range(game.width)]


def board(game):
    stones = game.stones
    return "".join({"B": "X", "W": "O", None: "."}[stones.get(vertex)] for vertex in vertices(game))


class Cases(unittest.TestCase):
    def forbidden(self, game):
        plays, stones = [], game.stones
        for color in "BW":
            legal = game.legal_moves(color)
            self.assertEqual(legal, [vertex for vertex in vertices(game) if game.is_legal(vertex, color)])
            for vertex in (vertex for vertex in vertices(game) if vertex not in legal):
                with self.assertRaises(gkekit.IllegalMove) as refusal:
                    game.play(vertex, color, strict=True)
                self.assertEqual(refusal.exception.reason == "occupied", vertex in stones)
                if vertex not in stones:
                    plays.append(f"{color} {vertex} {refusal.exception.reason}")
        return ", ".join(plays)

    def check(self, case):
        size = case["width"], case["height"]
        game = gkekit.Game(size, komi=case["komi"], rules=case["rules"], handicap=case["handicap"])
        for (color, move, *setup), forbidden in zip(case["steps"], case["forbidden"], strict=True):
            if setup:
                game.setup(None if color == "E" else color, move)
            else:
                game.play(move, color)
            self.assertEqual(self.forbidden(game), forbidden)
        if case["steps"]:
            other = pickle.loads(pickle.dumps(game.copy()))
            other.play((other.legal_moves() or ["pass"])[0], strict=True)
            other.undo()
            self.assertEqual((self.forbidden(other), other.prisoners), (case["forbidden"][-1], case["prisoners"]))
        if "resigns" in case:
            game.resign(case["resigns"])
        self.assertEqual(
            (board(game), game.prisoners, game.to_move, game.over, game.result),
            (case["board"], case["prisoners"], case["to_move"], case["over"], case.get("result")),
        )
        if "count" in case:
            self.assertEqual(dataclasses.asdict(game.count(case.get("dead", ()))), case["count"])
        if "sgf" in case:
            game.properties = case.get("properties", {})
            game.comments = {int(number): text for number, text in case.get("comments", {}).items()}
            self.assertEqual(game.to_sgf(), case["sgf"])
            back = gkekit.Game.from_sgf(text=case["sgf"])
            for name in ("stones", "moves", "komi", "handicap", "to_move", "result", "properties", "comments"):
                self.assertEqual(getattr(back, name), getattr(game, name))
            self.assertEqual(back.to_sgf(), case["sgf"])

    def test_games(self):
        self.assertGreater(len(CASES["games"]), 40)
        for case in CASES["games"]:
            with self.subTest(case["name"], rules=case["rules"]), warnings.catch_warnings():
                warnings.simplefilter("error")
                self.check(case)

    def test_handicaps(self):
        for case in CASES["handicaps"]:
            for stones in range(1, 11):
                game = gkekit.Game((case["width"], case["height"]))
                if not 0 <= stones - 2 < len(case["points"]):
                    self.assertRaisesRegex(ValueError, "fixed handicap", game.place_handicap, stones)
                    self.assertEqual((game.stones, game.handicap, game.komi), ({}, 0, 6.5))
                    continue
                game.place_handicap(stones)
                self.assertEqual(game.stones, dict.fromkeys(case["points"][stones - 2].split(), "B"))
                self.assertEqual((game.handicap, game.to_move, game.komi), (stones, "W", 0.5))


class Manners(unittest.TestCase):
    def test_handicap(self):
        game = gkekit.Game(9, handicap=2, komi=3)
        self.assertEqual(game.stones, {})
        game.place_handicap()
        self.assertEqual((game.stones, game.komi), ({"C3": "B", "G7": "B"}, 3))
        self.assertRaisesRegex(ValueError, "before any other", game.place_handicap, 3)

    def test_resignation(self):
        game = gkekit.Game(9)
        for move in ("E5", "Resign"):
            game.play(move, strict=True)
        self.assertEqual((game.over, game.result, game.moves), (True, "B+R", [("B", "E5")]))
        read = gkekit.Game.from_sgf(text=game.to_sgf())
        self.assertEqual((read.over, read.result), (False, "B+R"))
        self.assertIsNone(gkekit.Game.from_sgf(text=game.to_sgf(), moves=0).result)
        read.comments[1] = "gone with its move"
        read.undo()
        self.assertEqual((read.moves, read.result, read.comments), ([], None, {}))
        game.undo()
        self.assertEqual((game.over, game.result, game.moves), (False, None, [("B", "E5")]))

    def test_what_is_no_point(self):
        legal = [gkekit.Game(9).is_legal(move) for move in ("pass", "resign", "K1", "I5", "", "E00019")]
        self.assertEqual(legal, [True, True, False, False, False, False])

    def test_dead_stones(self):
        game = gkekit.Game(5)
        game.setup("W", "A1", "A2", "B3")
        self.assertEqual((game.chain("a1"), game.chain("E5")), (["A2", "A1"], []))
        self.assertEqual(game.count("a1 A2").dead, game.chain("A1"))
        self.assertRaisesRegex(ValueError, "E5 cannot be dead", game.count, ["E5"])

    def test_a_failed_save_leaves_the_file(self):
        with tempfile.TemporaryDirectory() as folder:
            game, path = gkekit.Game(9), pathlib.Path(folder, "é.sgf")
            path.touch(0o600)
            game.properties["PB"] = "Zoë"
            game.save_sgf(path)
            game.properties["SZ"] = "13"
            self.assertRaisesRegex(ValueError, 'no property "SZ"', game.save_sgf, path)
            self.assertEqual(gkekit.Game.from_sgf(path).properties, {"PB": "Zoë"})
            self.assertEqual((os.listdir(folder), path.stat().st_mode & 0o777), (["é.sgf"], 0o600))
