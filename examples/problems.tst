# Problems for gke regress. docs/regress.md describes the format.

# White's stones in the corner have three points in a row. The middle one decides.
boardsize 9
clear_board
komi 6.5
play black A3
play black B3
play black C3
play black D3
play black E3
play black E2
play black E1
play white A2
play white B2
play white C2
play white D2
play white D1
1 restricted_genmove black A1 B1 C1
#? [B1]
2 restricted_genmove white A1 B1 C1
#? [B1]

# A record sets up the position before a move. Any answer will do but these.
loadsgf game.sgf 10
3 reg_genmove white
#? [!PASS|[A-T](1|19)]

# A command of GNU Go's own, which is left out for other engines.
4 countlib R16
#? [4]
