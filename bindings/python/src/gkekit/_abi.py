"""gke.h in ctypes. The header is the specification, and a test holds the two together."""

from ctypes import Structure, c_char, c_float, c_int32, c_uint32

VERSION = 3
MAX_TEXT = 4096

E_ARGUMENT = -1
E_HANDLE = -2
E_JOB = -3
E_SIZE = -4
E_UNSUPPORTED = -5
E_BUSY = -6
E_POSITION = -7
E_OPTION = -8
E_VALUE = -9
E_INDEX = -10
E_STALE = -11
E_LIMIT = -12
E_SHUTDOWN = -13
E_INTERNAL = -14

EMPTY = 0
BLACK = 1
WHITE = 2

MOVE_NONE = 0
MOVE_PLAY = 1
MOVE_PASS = 2
MOVE_RESIGN = 3
MOVE_SETUP = 4
MOVE_ALLOW = 5
MOVE_AVOID = 6
MOVE_DEAD = 7

OPTION_BOOL = 1
OPTION_INT = 2
OPTION_FLOAT = 3
OPTION_CHOICE = 4
OPTION_TEXT = 5
OPTION_PATH = 6

JOB_PREPARE = 1
JOB_MOVE = 2
JOB_ANALYZE = 3
JOB_SCORE = 4

BONUS_N = 0
BONUS_N_MINUS_ONE = 1
BONUS_NONE = 2

FLAG_SUICIDE = 1
FLAG_CLOCK = 2
FLAG_UNTIL_STOPPED = 4
FLAG_CAPTURE_DEAD = 8
FLAG_MOVE_OWNERSHIP = 16

STATE_WAITING = 1
STATE_RUNNING = 2
STATE_DONE = 3
STATE_STOPPED = 4
STATE_FAILED = 5

FAILURE_OTHER = 1
FAILURE_START = 2
FAILURE_BUG = 3
FAILURE_MOVE = 4
FAILURE_MEMORY = 5
FAILURE_CRASH = 6
FAILURE_HANG = 7

HAS_SCORE = 1
HAS_RANGE = 2
HAS_WIN_RATE = 4
HAS_BEST_MOVES = 8
HAS_OWNERSHIP = 16
HAS_STATUS = 32
HAS_VALUE = 64
HAS_PRIOR = 128
HAS_LCB = 256
HAS_SCORE_STDEV = 512
HAS_POLICY = 1024

MAP_OWNERSHIP = 1
MAP_STATUS = 2
MAP_TERRITORY = 3
MAP_POLICY = 4
MAP_MOVE_OWNERSHIP = 65536

STONE_NONE = 0
STONE_ALIVE = 1
STONE_DEAD = 2
STONE_SEKI = 3

POINT_COLOR = 3
POINT_LEGAL = 4
POINT_HANDICAP = 8
POINT_DEAD = 16
POINT_SEKI = 32
POINT_BLACKS = 64
POINT_WHITES = 128

FEATURES = (
    "best_moves",
    "variations",
    "score",
    "range",
    "win_rate",
    "ownership",
    "dead_stones",
    "labels",
    "explanation",
    "prior",
    "lcb",
    "score_stdev",
    "policy",
    "root_visits",
    "stop",
    "progress",
    "nodes",
    "clock",
    "seed",
    "superko",
    "rectangular",
    "handicap_bonus",
    "capture_dead",
    "restriction",
    "move_ownership",
    "failure_code",
    "judge",
)

CODE_TEXTS = {
    E_ARGUMENT: "an argument is null, out of range or not UTF-8",
    E_HANDLE: "the handle is not open",
    E_JOB: "the job is not this handle's latest",
    E_SIZE: "a struct's size field is not valid",
    E_UNSUPPORTED: "the engine does not support this",
    E_BUSY: "the last job has not ended",
    E_POSITION: "the position is impossible",
    E_OPTION: "there is no such option",
    E_VALUE: "the option does not take this value",
    E_INDEX: "the index is outside the list",
    E_STALE: "the serial is not that of the latched report",
    E_LIMIT: "a limit of the interface was passed",
    E_SHUTDOWN: "the process is exiting",
    E_INTERNAL: "the library is faulty",
}


class Move(Structure):
    _fields_ = (
        ("kind", c_int32),
        ("color", c_int32),
        ("x", c_int32),
        ("y", c_int32),
    )


class Info(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("min_board", c_int32),
        ("max_board", c_int32),
        ("max_threads", c_int32),
        ("option_count", c_int32),
        ("name", c_char * 64),
        ("version", c_char * 64),
        ("author", c_char * 128),
    )


class Option(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("type", c_int32),
        ("name", c_char * 64),
        ("default_value", c_char * 256),
        ("min", c_char * 32),
        ("max", c_char * 32),
        ("choices", c_char * 1024),
        ("help", c_char * 512),
    )


class Request(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("kind", c_int32),
        ("width", c_int32),
        ("height", c_int32),
        ("to_move", c_int32),
        ("komi", c_float),
        ("handicap", c_int32),
        ("scoring", c_int32),
        ("ko", c_int32),
        ("flags", c_uint32),
        ("prisoners_by_black", c_int32),
        ("prisoners_by_white", c_int32),
        ("seed", c_uint32),
        ("threads", c_int32),
        ("time_ms", c_uint32),
        ("nodes_lo", c_uint32),
        ("nodes_hi", c_uint32),
        ("clock_main_ms", c_uint32),
        ("clock_increment_ms", c_uint32),
        ("clock_period_ms", c_uint32),
        ("clock_periods", c_int32),
        ("clock_stones", c_int32),
        ("handicap_bonus", c_int32),
        ("restriction_depth", c_int32),
    )


class Status(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("state", c_int32),
        ("serial", c_uint32),
        ("has", c_uint32),
        ("move", Move),
        ("score", c_float),
        ("nodes_lo", c_uint32),
        ("nodes_hi", c_uint32),
    )


class Result(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("state", c_int32),
        ("serial", c_uint32),
        ("has", c_uint32),
        ("move", Move),
        ("score", c_float),
        ("range_low", c_float),
        ("range_high", c_float),
        ("win_rate", c_float),
        ("nodes_lo", c_uint32),
        ("nodes_hi", c_uint32),
        ("move_count", c_int32),
        ("label_count", c_int32),
        ("score_stdev", c_float),
        ("failure", c_int32),
        ("root_visits_lo", c_uint32),
        ("root_visits_hi", c_uint32),
    )


class Candidate(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("has", c_uint32),
        ("move", Move),
        ("visits_lo", c_uint32),
        ("visits_hi", c_uint32),
        ("win_rate", c_float),
        ("score", c_float),
        ("value", c_float),
        ("prior", c_float),
        ("lcb", c_float),
        ("score_stdev", c_float),
    )


class Label(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("x", c_int32),
        ("y", c_int32),
        ("text", c_char * 16),
    )


class Judgement(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("to_move", c_int32),
        ("prisoners_by_black", c_int32),
        ("prisoners_by_white", c_int32),
        ("score", c_float),
        ("black_points", c_int32),
        ("white_points", c_int32),
    )
