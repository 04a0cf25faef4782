/*
 * gke.h: the interface between a Go (baduk) engine in a library and its host.
 * This file is the specification. MIT licence, (c) The gkekit authors.
 *
 * It keeps the published rules of GoKnot's engine interface, but the names and
 * layouts are gkekit's own: GoKnot 2.0 has not loaded a library that uses them.
 *
 * A host's work, in short:
 *
 *     gke_open(&h);
 *     n = gke_start(h, &request, items, count, &job);
 *     gke_work(h, job);             on each of n threads; returns at the end
 *     gke_result(h, job, &result);
 *     gke_close(h);
 *
 * CONVENTIONS
 *
 * Calls.    __stdcall on 32-bit Windows, the platform's C convention elsewhere.
 *           Names are exported undecorated (with mingw, link with --kill-at).
 *           Every function returns 0 or more for success, or a GKE_E_* code. A
 *           call that fails changes nothing but the text of gke_error, and
 *           writes to none of its arguments. When several errors apply, any
 *           one of them may be returned. There are no callbacks.
 * Memory.   The caller owns all of it, and nothing is kept after a call. A null
 *           pointer is GKE_E_ARGUMENT, except for an array or buffer whose
 *           count or capacity is 0. So is a negative count or capacity. Array
 *           entries past the count that a call returns are left alone.
 * Structs.  All but GkeMove start with `size` and may grow at the end. The
 *           caller zeroes the struct and sets `size` to its sizeof. The library
 *           touches only the bytes that both sides know, never changes `size`,
 *           and reads a field that the caller lacks as 0. A size below 8, above
 *           GKE_MAX_STRUCT or not a multiple of 4 is GKE_E_SIZE.
 * Text.     UTF-8, ended by a NUL, also in a struct's char arrays. Input that is
 *           not UTF-8 is GKE_E_ARGUMENT; input of more than GKE_MAX_TEXT bytes
 *           is GKE_E_LIMIT. A function that writes text returns its whole length
 *           without the NUL, and writes as many whole characters as fit in
 *           `capacity` with a NUL after them; with capacity 0, nothing. What
 *           follows that NUL, within capacity, is unspecified. Numbers in text
 *           use '.', whatever the locale.
 * Numbers.  Literal: komi 0, score 0 and the point 0,0 are real. What a report
 *           knows is in its `has` bits, and a field whose bit is clear is 0.
 *           Floats are finite. A 64-bit count is a low and a high word.
 * Board.    x, y count from 0,0 at the top left; a map has the entry of a point
 *           at y * width + x. Every score, win rate and ownership value is from
 *           Black's side.
 * Growth.   An unknown kind, rule or flag in input is GKE_E_UNSUPPORTED. A host
 *           skips values and bits in output that it does not know. A later
 *           request field comes with a feature name, and a later function is an
 *           export that a host must be able to do without.
 * Threads.  The host makes sure that gke_set_option, gke_start and gke_close do
 *           not overlap on one handle. Anything else may be called from any
 *           thread at any time. Only gke_work blocks, and no other call runs
 *           engine code, though the first may wait for the library to start up.
 *           A calling thread needs 64 KiB of free stack.
 * Manners.  Every call leaves the thread's floating-point mode (the control bits
 *           of MXCSR and the x87 control word) as it found it, and works with
 *           traps on. The library writes nothing to standard output. The host
 *           may unload it, and load it again, once every handle is closed and
 *           every call has returned; a library that cannot be unloaded keeps
 *           itself in memory. Never call from DllMain at load. A library should
 *           leave the host's signal handlers on the stack that they had. Where it
 *           cannot work, as with no memory to start or in the child of a fork,
 *           it should answer GKE_E_INTERNAL.
 */
#ifndef GKE_H
#define GKE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && !defined(_WIN64)
#define GKE_CALL __stdcall
#else
#define GKE_CALL
#endif

/* An engine in C may define this first, as __declspec(dllexport) for one. */
#ifndef GKE_API
#define GKE_API
#endif

#define GKE_VERSION 3

/* Limits. */
#define GKE_MIN_BOARD 2
#define GKE_MAX_BOARD 25
#define GKE_MAX_ITEMS 65536         /* in one request */
#define GKE_MAX_HANDLES 256         /* open at once; a library may allow fewer, but at least 16 */
#define GKE_MAX_THREADS 256         /* in one job */
#define GKE_MAX_TEXT 4096           /* bytes of a name or value, without the NUL */
#define GKE_MAX_STRUCT 65536        /* a larger `size` is taken for a mistake */
#define GKE_MAX_LIST 4096           /* options, best moves, moves of a variation, labels */
#define GKE_MAX_REPORT_TEXT 1048576 /* bytes from gke_result_text */

/* Return codes. gke_code_text, at the end of this file, puts them in words. */
#define GKE_OK 0
#define GKE_E_ARGUMENT (-1)
#define GKE_E_HANDLE (-2)
#define GKE_E_JOB (-3)
#define GKE_E_SIZE (-4)
#define GKE_E_UNSUPPORTED (-5)
#define GKE_E_BUSY (-6)
#define GKE_E_POSITION (-7)
#define GKE_E_OPTION (-8)
#define GKE_E_VALUE (-9)
#define GKE_E_INDEX (-10)
#define GKE_E_STALE (-11)
#define GKE_E_LIMIT (-12)
#define GKE_E_SHUTDOWN (-13) /* any call but gke_version, while the process exits */
#define GKE_E_INTERNAL (-14) /* any call but gke_version; see gke_error with handle 0 */

/*
 * Features, for gke_supports. Every engine takes every kind of job and any
 * limits; a feature promises more. An engine may report what it did not promise.
 * These promise parts of the last report of an analyze job that ends as done:
 */
#define GKE_FEATURE_BEST_MOVES "best_moves"
#define GKE_FEATURE_VARIATIONS "variations"   /* the best move has one, given time */
#define GKE_FEATURE_SCORE "score"             /* of a score job too */
#define GKE_FEATURE_RANGE "range"             /* with best_moves: tells a finished game */
#define GKE_FEATURE_WIN_RATE "win_rate"
#define GKE_FEATURE_OWNERSHIP "ownership"
#define GKE_FEATURE_DEAD_STONES "dead_stones" /* status and territory maps of a score job; an analyze job may have them */
#define GKE_FEATURE_LABELS "labels"           /* when there is a move to explain */
#define GKE_FEATURE_EXPLANATION "explanation"
#define GKE_FEATURE_PRIOR "prior"             /* of the best move */
#define GKE_FEATURE_LCB "lcb"                 /* of the best move, given time */
#define GKE_FEATURE_SCORE_STDEV "score_stdev"
#define GKE_FEATURE_POLICY "policy"           /* GKE_MAP_POLICY, in a finished game too */
#define GKE_FEATURE_ROOT_VISITS "root_visits"
/* These promise behaviour: */
#define GKE_FEATURE_STOP "stop"               /* gke_stop and time_ms end a job promptly */
#define GKE_FEATURE_PROGRESS "progress"       /* a long analyze job reports as it goes */
#define GKE_FEATURE_NODES "nodes"             /* counts nodes, and obeys their limit: it may finish a batch, but not double a limit of some hundreds */
#define GKE_FEATURE_CLOCK "clock"             /* plans its own use of the game clock */
#define GKE_FEATURE_SEED "seed"               /* new instances give one report for one request, on one thread, with no limit but nodes */
#define GKE_FEATURE_SUPERKO "superko"         /* obeys superko; others may know only simple ko */
#define GKE_FEATURE_RECTANGULAR "rectangular" /* takes boards whose sides differ */
/* An engine without one of the next four may refuse what needs it with
 * GKE_E_UNSUPPORTED, and one of revision 1 cannot even see handicap_bonus. */
#define GKE_FEATURE_HANDICAP_BONUS "handicap_bonus" /* takes GKE_BONUS_*; for others, put the difference in komi */
#define GKE_FEATURE_CAPTURE_DEAD "capture_dead"     /* takes GKE_FLAG_CAPTURE_DEAD */
#define GKE_FEATURE_RESTRICTION "restriction"       /* takes GKE_MOVE_ALLOW and GKE_MOVE_AVOID */
#define GKE_FEATURE_MOVE_OWNERSHIP "move_ownership" /* takes GKE_FLAG_MOVE_OWNERSHIP */
#define GKE_FEATURE_FAILURE_CODE "failure_code"     /* a failed job's report has a GKE_FAILURE_* */
#define GKE_FEATURE_JUDGE "judge"                   /* the library exports gke_judge */

/* An instance of the engine. Never 0, and not soon used again once closed. */
typedef uint32_t GkeHandle;
/* A job of one instance. Never 0, and not soon used again. */
typedef uint32_t GkeJob;

/* Colours. */
#define GKE_EMPTY 0
#define GKE_BLACK 1
#define GKE_WHITE 2

/* GkeMove.kind */
#define GKE_MOVE_NONE 0   /* output only: no move is known, and all fields are 0 */
#define GKE_MOVE_PLAY 1
#define GKE_MOVE_PASS 2   /* x and y are ignored in input, and 0 in output */
#define GKE_MOVE_RESIGN 3 /* output only, as a report's move; x and y are 0 */
#define GKE_MOVE_SETUP 4  /* input only: overwrites a point, with GKE_EMPTY too, and captures nothing */
/* Input only, anywhere among the items, and no part of the position. A player
 * who has any allowed moves may make only those, and never an avoided one. One
 * who is left with no legal move passes. x and y of -1 stand for a pass. */
#define GKE_MOVE_ALLOW 5
#define GKE_MOVE_AVOID 6
#define GKE_MOVE_DEAD 7 /* for gke_judge only, anywhere among the items: the stone at x, y is dead; color is ignored */

/* A move, or an item of a position. An array element: it will never grow. */
typedef struct GkeMove {
    int32_t kind;
    int32_t color;
    int32_t x;
    int32_t y;
} GkeMove;

typedef struct GkeInfo {
    uint32_t size;
    int32_t min_board; /* the sides that the engine takes, both ends included */
    int32_t max_board;
    int32_t max_threads; /* 1 to GKE_MAX_THREADS */
    int32_t option_count;
    char name[64]; /* never empty */
    char version[64];
    char author[128];
} GkeInfo;

/* GkeOption.type */
#define GKE_OPTION_BOOL 1   /* reads "true" or "false"; an engine may take other spellings too */
#define GKE_OPTION_INT 2    /* decimal, within 32 bits */
#define GKE_OPTION_FLOAT 3
#define GKE_OPTION_CHOICE 4
#define GKE_OPTION_TEXT 5   /* any text is taken; one that proves wrong fails the next job */
#define GKE_OPTION_PATH 6   /* text that names a file or folder; it need not exist yet */

typedef struct GkeOption {
    uint32_t size;
    int32_t type;
    char name[64]; /* unique; lower-case ASCII letters, digits and '_' */
    char default_value[256];
    char min[32]; /* of an int or float, both ends included; else empty */
    char max[32];
    char choices[1024]; /* of a choice, with '\n' between them; else empty */
    char help[512];
} GkeOption;

/* GkeRequest.kind */
#define GKE_JOB_PREPARE 1 /* do slow set-up now; all other fields and the items are ignored */
#define GKE_JOB_MOVE 2    /* choose a legal move for the side to move, pass or resign */
#define GKE_JOB_ANALYZE 3 /* say all that is known of the position */
#define GKE_JOB_SCORE 4   /* take the game as over: dead stones and the score */

/* GkeRequest.scoring */
#define GKE_SCORING_TERRITORY 0 /* territory and prisoners, as in Japan: a seki has no territory */
#define GKE_SCORING_AREA 1      /* territory and stones; White gets the handicap bonus */

/* GkeRequest.handicap_bonus: what White gets under area scoring for a handicap
 * of N stones, if N is 2 or more. */
#define GKE_BONUS_N 0           /* as in Chinese rules */
#define GKE_BONUS_N_MINUS_ONE 1 /* as in AGA rules */
#define GKE_BONUS_NONE 2

/* GkeRequest.ko */
#define GKE_KO_SIMPLE 0
#define GKE_KO_POSITIONAL 1  /* no earlier board may come back */
#define GKE_KO_SITUATIONAL 2 /* nor with the same side to move */

/* GkeRequest.flags */
#define GKE_FLAG_SUICIDE 1       /* suicide of two or more stones is legal */
#define GKE_FLAG_CLOCK 2         /* the clock_* fields count */
#define GKE_FLAG_UNTIL_STOPPED 4 /* lifts the default limit; an engine with no more to do may still end */
#define GKE_FLAG_CAPTURE_DEAD 8  /* the board counts as it stands, as in Tromp-Taylor: capture before passing, and a score job has no dead stones */
#define GKE_FLAG_MOVE_OWNERSHIP 16 /* asks for the ownership after each best move that has visits */

/*
 * A job carries its whole position: there is no play or undo. The first limit
 * that is reached ends it. With no limit and no flag for one, the engine ends by
 * a default of its own.
 */
typedef struct GkeRequest {
    uint32_t size;
    int32_t kind;
    int32_t width;
    int32_t height;
    int32_t to_move; /* GKE_EMPTY: the opponent of the last to play or pass; if none has, Black, or White with a handicap of 2 or more */
    float komi;      /* -1000 to 1000 */
    int32_t handicap; /* 0 to width * height; it places nothing, the stones are items */
    int32_t scoring;
    int32_t ko;
    uint32_t flags;
    int32_t prisoners_by_black; /* captured before the items begin; 0 to GKE_MAX_ITEMS */
    int32_t prisoners_by_white;
    uint32_t seed;
    int32_t threads;  /* how many the host offers, GKE_MAX_THREADS or not; 0 counts as 1 */
    uint32_t time_ms; /* counted from gke_start; 0 is no limit */
    uint32_t nodes_lo; /* 0 in both words is no limit */
    uint32_t nodes_hi;
    /* What the side to move has left. Byo-yomi follows the main time: `stones`
     * moves (0 counts as 1) within one period. Once a period of several stones
     * has begun, these fields hold what is left of it. */
    uint32_t clock_main_ms;
    uint32_t clock_increment_ms; /* added after each move */
    uint32_t clock_period_ms;
    int32_t clock_periods; /* 0 is no byo-yomi */
    int32_t clock_stones;
    /* Since revision 2: */
    int32_t handicap_bonus;
    /* For how many moves from the position the allowed and avoided moves hold; 0
     * counts as 1. An engine must obey at the first, and should at the others. */
    int32_t restriction_depth;
} GkeRequest;

/* A job's state. It only moves forward, and ends in one of the last three. */
#define GKE_STATE_WAITING 1 /* no thread has come, even past the time limit, or the engine serves another instance */
#define GKE_STATE_RUNNING 2
#define GKE_STATE_DONE 3    /* by itself or by a limit; a move job has a move */
#define GKE_STATE_STOPPED 4 /* by gke_stop, or out of time with no answer yet; the report may be empty */
#define GKE_STATE_FAILED 5  /* the report has only a text and a failure, which say why; the instance stays usable */

/* GkeResult.failure */
#define GKE_FAILURE_OTHER 1
#define GKE_FAILURE_START 2  /* the engine could not set itself up, as when its weights are missing */
#define GKE_FAILURE_BUG 3    /* a panic, an exception or a broken assertion was caught */
#define GKE_FAILURE_MOVE 4   /* it had no move, or one off the board or of the wrong colour */
#define GKE_FAILURE_MEMORY 5 /* memory ran out */
#define GKE_FAILURE_CRASH 6  /* a program that the engine runs has died */
#define GKE_FAILURE_HANG 7   /* or did not answer */

/* What a report knows. */
#define GKE_HAS_SCORE 1
#define GKE_HAS_RANGE 2
#define GKE_HAS_WIN_RATE 4
#define GKE_HAS_BEST_MOVES 8 /* with a count of 0: no move is worth playing */
#define GKE_HAS_OWNERSHIP 16
#define GKE_HAS_STATUS 32 /* the status map and the territory map */
#define GKE_HAS_VALUE 64  /* GkeCandidate only */
#define GKE_HAS_PRIOR 128 /* GkeCandidate only */
#define GKE_HAS_LCB 256   /* GkeCandidate only */
#define GKE_HAS_SCORE_STDEV 512
#define GKE_HAS_POLICY 1024

typedef struct GkeStatus {
    uint32_t size;
    int32_t state;
    uint32_t serial; /* of the newest report: never 0, and new for each report of an instance */
    uint32_t has;    /* this and the rest are as in GkeResult */
    GkeMove move;
    float score;
    uint32_t nodes_lo;
    uint32_t nodes_hi;
} GkeStatus;

/*
 * The head of a report. A job starts with an empty one. The game is finished
 * when it has GKE_HAS_RANGE with equal ends and GKE_HAS_BEST_MOVES with none.
 */
typedef struct GkeResult {
    uint32_t size;
    int32_t state; /* of the job, as the report was latched */
    uint32_t serial;
    uint32_t has;
    GkeMove move; /* the best so far, in the colour of the side to move; only a move job must have one */
    float score;  /* the expected result by the request's rules, with komi and prisoners */
    float range_low; /* the likely results: low <= score <= high */
    float range_high;
    float win_rate; /* 0 to 1 */
    uint32_t nodes_lo; /* work done in this job, in the engine's unit; 0 if not counted */
    uint32_t nodes_hi;
    int32_t move_count; /* for gke_result_move */
    int32_t label_count; /* for gke_result_label */
    /* Since revision 2: */
    float score_stdev; /* the standard deviation of the game's final score */
    int32_t failure;   /* 0 unless the job failed */
    /* Since revision 3: the visits that the position has in all, with those that
     * earlier jobs left. At least the sum of the best moves'; 0 if not counted. */
    uint32_t root_visits_lo;
    uint32_t root_visits_hi;
} GkeResult;

typedef struct GkeCandidate {
    uint32_t size;
    uint32_t has; /* the GKE_HAS_* of the numbers below, and GKE_HAS_OWNERSHIP for its map */
    GkeMove move; /* a legal play, or a pass */
    uint32_t visits_lo;
    uint32_t visits_hi;
    float win_rate; /* after the move */
    float score;    /* after the move */
    float value;    /* the engine's own measure: more is better for the mover */
    /* Since revision 2: */
    float prior; /* the move's probability before any search, 0 to 1 */
    float lcb;   /* win_rate at the end of its confidence interval that is worse for the mover, 0 to 1 */
    float score_stdev; /* after the move */
} GkeCandidate;

typedef struct GkeLabel {
    uint32_t size;
    int32_t x;
    int32_t y;
    char text[16]; /* never empty */
} GkeLabel;

/* Maps, for gke_result_map. */
#define GKE_MAP_OWNERSHIP 1 /* float: -1 is surely White's, 1 surely Black's */
#define GKE_MAP_STATUS 2    /* int32_t: GKE_STONE_* */
/* int32_t: a colour, derived from the status map. A connected area of empty
 * points is never split: it is Black's if only black stones that are not dead
 * and dead white stones border it, White's in the mirror case, and otherwise
 * GKE_EMPTY, as is an empty board. A dead stone's point is its captor's, and any
 * other stone's point is GKE_EMPTY. This rule knows no seki, though the score does. */
#define GKE_MAP_TERRITORY 3
/* float: each move's probability before any search, with one more entry at the
 * end for the pass. An illegal move has -1, and the others add up to 1. Allowed
 * and avoided moves do not change it. */
#define GKE_MAP_POLICY 4
/* Add the index of a best move, below GKE_MAX_LIST: the ownership after that move. */
#define GKE_MAP_MOVE_OWNERSHIP 65536

#define GKE_STONE_NONE 0 /* exactly the empty points */
#define GKE_STONE_ALIVE 1
#define GKE_STONE_DEAD 2
#define GKE_STONE_SEKI 3

/* What gke_judge says of a point: the colour of its stone, if any, plus these bits. */
#define GKE_POINT_COLOR 3     /* the mask of that colour */
#define GKE_POINT_LEGAL 4     /* the side to move may play here */
#define GKE_POINT_HANDICAP 8  /* one of GTP's fixed points for the request's handicap; some boards and handicaps have none */
#define GKE_POINT_DEAD 16     /* the count takes its stone off */
#define GKE_POINT_SEKI 32     /* its stone lives in seki */
#define GKE_POINT_BLACKS 64   /* it counts as Black's territory */
#define GKE_POINT_WHITES 128

/* What gke_judge says of a position as a whole. */
typedef struct GkeJudgement {
    uint32_t size;
    int32_t to_move;
    int32_t prisoners_by_black; /* so far, with the request's and without the dead stones */
    int32_t prisoners_by_white;
    /* The count, if the game ended here. A player's points are territory and
     * prisoners, or territory and stones, without komi and handicap bonus. */
    float score;
    int32_t black_points;
    int32_t white_points;
} GkeJudgement;

/*
 * FUNCTIONS. Besides the errors named with it, each returns those of the
 * conventions above, and GKE_E_HANDLE for a handle that is not open. Handle 0
 * means the library itself where that is said, and is GKE_E_HANDLE elsewhere.
 * A job is known from its gke_start until the handle's next successful one;
 * any other id is GKE_E_JOB.
 */

/* [any thread, any time] Returns the GKE_VERSION that the library was built
 * with. It is for display: neither side refuses the other over it. */
GKE_API int32_t GKE_CALL gke_version(void);

/* [any thread, any time] Fills in `info`. Handle 0 asks the library; an instance
 * may know more once it has done a job. Returns GKE_OK. */
GKE_API int32_t GKE_CALL gke_describe(GkeHandle handle, GkeInfo *info);

/* [any thread, any time] Returns 1 if the engine has the feature, and 0 if it
 * lacks it or does not know the name. Handle 0 is as for gke_describe. */
GKE_API int32_t GKE_CALL gke_supports(GkeHandle handle, const char *feature);

/* [any thread, any time] Describes an option. Handle 0 asks the library. Returns
 * GKE_OK, or GKE_E_INDEX unless 0 <= index < option_count. */
GKE_API int32_t GKE_CALL gke_option(GkeHandle handle, int32_t index, GkeOption *option);

/* [any thread, any time] Makes an instance with default options, and writes its
 * handle. Instances are independent. Returns GKE_OK, or GKE_E_LIMIT when too
 * many are open. */
GKE_API int32_t GKE_CALL gke_open(GkeHandle *handle);

/* [serialised, any time] Stops the job, if any, and returns GKE_OK at once. The
 * handle is stale from here on. Threads in gke_work return as the job ends, and
 * the engine is released after the last has left. */
GKE_API int32_t GKE_CALL gke_close(GkeHandle handle);

/* [serialised, also during a job] Checks a value now, and uses it from the next
 * job on. Returns GKE_OK, GKE_E_OPTION for an unknown name, or GKE_E_VALUE for a
 * value that the option's type, range or choices rule out. */
GKE_API int32_t GKE_CALL gke_set_option(GkeHandle handle, const char *name, const char *value);

/* [any thread, any time] Writes an option's value as text; a number may be spelt
 * otherwise than it was set. Returns the length, or GKE_E_OPTION. */
GKE_API int32_t GKE_CALL gke_get_option(GkeHandle handle, const char *name, char *buffer, int32_t capacity);

/*
 * [serialised, between jobs] Begins a job and writes its id. Returns how many
 * threads the engine wants: at least 1, at most those offered, and 1 to prepare.
 * Nothing is computed until one of them calls gke_work.
 *
 * `items` is the game from an empty board: setup stones, plays and passes in any
 * order. It is taken as it is: colours need not alternate, a past ko violation
 * stands, and a past suicide removes its stones. A pass or setup item lifts a
 * simple ko. Superko counts the boards just before and after each play or pass.
 *
 * GKE_E_BUSY         the last job has not ended
 * GKE_E_UNSUPPORTED  an unknown job kind (0 too), scoring, ko rule, handicap
 *                    bonus or flag; an item of a kind that is not for input; a
 *                    board or a feature that this engine does not take
 * GKE_E_POSITION     a side outside GKE_MIN_BOARD to GKE_MAX_BOARD; an item off
 *                    the board or with no valid colour; a play on a stone
 * GKE_E_ARGUMENT     to_move, komi, handicap or prisoners out of range; negative
 *                    threads, clock_periods, clock_stones or restriction_depth
 * GKE_E_LIMIT        more than GKE_MAX_ITEMS items
 */
GKE_API int32_t GKE_CALL gke_start(GkeHandle handle, const GkeRequest *request, const GkeMove *items, int32_t count, GkeJob *job);

/*
 * [any thread; THE ONLY BLOCKING CALL] Lends the calling thread to the job, and
 * returns GKE_OK when the job has ended, in whichever state. The host should
 * lend as many threads as gke_start asked for, each on a CPU of its own, but the
 * job finishes with one as with all, whenever they come. A thread that comes
 * after that many others, or after the job's end, gets GKE_OK at once. One that
 * comes after the handle's next gke_start or its gke_close gets GKE_E_JOB or
 * GKE_E_HANDLE, which is harmless.
 */
GKE_API int32_t GKE_CALL gke_work(GkeHandle handle, GkeJob job);

/* [any thread, any time] Asks the job to end with its best answer so far, and
 * returns GKE_OK without waiting. A job that no thread has come to ends before
 * the call returns. One that was about to end may still end as done, and an ended
 * one stays as it is. */
GKE_API int32_t GKE_CALL gke_stop(GkeHandle handle, GkeJob job);

/* [any thread, any time] Fills in `status` and returns GKE_OK. It is cheap enough
 * for a UI timer or a tight loop. A job shows as ended only when its last report
 * is stored and all its engine code has returned, so gke_start may follow. */
GKE_API int32_t GKE_CALL gke_poll(GkeHandle handle, GkeJob job, GkeStatus *status);

/*
 * [any thread, also during the job] Latches the job's newest report, fills in
 * `result` and returns GKE_OK. An instance has one latched report, which stays
 * whole until the next gke_result, across gke_start too. The four functions
 * below read its parts, and return GKE_E_STALE for any other serial, and for all
 * before the first gke_result.
 */
GKE_API int32_t GKE_CALL gke_result(GkeHandle handle, GkeJob job, GkeResult *result);

/* [any thread] Fills in one of the best moves, 0 being the best, and writes up to
 * `capacity` moves of the play expected after it: plays and passes, each with its
 * colour, that can be made in order. No best move is listed twice. Returns the
 * whole length of the variation, or GKE_E_INDEX unless 0 <= index < move_count. */
GKE_API int32_t GKE_CALL gke_result_move(GkeHandle handle, uint32_t serial, int32_t index, GkeCandidate *candidate, GkeMove *variation, int32_t capacity);

/* [any thread] Writes up to `capacity` four-byte entries of a GKE_MAP_*. Returns
 * width * height (one more for the policy), 0 if the report lacks that map, or
 * GKE_E_UNSUPPORTED for an unknown one. */
GKE_API int32_t GKE_CALL gke_result_map(GkeHandle handle, uint32_t serial, int32_t map, void *entries, int32_t capacity);

/* [any thread] Fills in a label. Returns GKE_OK, or GKE_E_INDEX unless
 * 0 <= index < label_count. */
GKE_API int32_t GKE_CALL gke_result_label(GkeHandle handle, uint32_t serial, int32_t index, GkeLabel *label);

/* [any thread] Writes the explanation, which may refer to the labels, or why the
 * job failed. Lines end in '\n'. Returns the length, which is 0 without a text. */
GKE_API int32_t GKE_CALL gke_result_text(GkeHandle handle, uint32_t serial, char *buffer, int32_t capacity);

/* [any thread, any time] Writes why the handle's last gke_set_option or gke_start
 * was refused, which is never empty, or an empty text if it succeeded. With handle
 * 0: why the library answers GKE_E_INTERNAL, or gke_open GKE_E_LIMIT, if it does.
 * Returns the length. */
GKE_API int32_t GKE_CALL gke_error(GkeHandle handle, char *buffer, int32_t capacity);

/*
 * [any thread, any time; since revision 3, so a library may lack it] Applies the
 * rules to a position at once, with no instance and no job. Fills in `judgement`,
 * writes up to `capacity` entries of a map of GKE_POINT_*, and returns
 * width * height.
 *
 * The request and items are as for gke_start, with its errors, but the kind is
 * ignored, every board and rule is taken, and allowed and avoided moves change
 * nothing. The count takes off the stones that GKE_MOVE_DEAD items name, unless
 * GKE_FLAG_CAPTURE_DEAD is set; such an item on an empty point is ignored.
 * Libraries may differ in which sekis they find, and in whether they fill the
 * neutral points before they count.
 */
GKE_API int32_t GKE_CALL gke_judge(const GkeRequest *request, const GkeMove *items, int32_t count, GkeJudgement *judgement, int32_t *points, int32_t capacity);

/* For GetProcAddress and dlsym. GKE_FUNCTIONS(X) expands X for each name that
 * every library has, and GKE_OPTIONAL_FUNCTIONS(X) for each that one may lack. */
typedef int32_t(GKE_CALL *gke_version_fn)(void);
typedef int32_t(GKE_CALL *gke_describe_fn)(GkeHandle, GkeInfo *);
typedef int32_t(GKE_CALL *gke_supports_fn)(GkeHandle, const char *);
typedef int32_t(GKE_CALL *gke_option_fn)(GkeHandle, int32_t, GkeOption *);
typedef int32_t(GKE_CALL *gke_open_fn)(GkeHandle *);
typedef int32_t(GKE_CALL *gke_close_fn)(GkeHandle);
typedef int32_t(GKE_CALL *gke_set_option_fn)(GkeHandle, const char *, const char *);
typedef int32_t(GKE_CALL *gke_get_option_fn)(GkeHandle, const char *, char *, int32_t);
typedef int32_t(GKE_CALL *gke_start_fn)(GkeHandle, const GkeRequest *, const GkeMove *, int32_t, GkeJob *);
typedef int32_t(GKE_CALL *gke_work_fn)(GkeHandle, GkeJob);
typedef int32_t(GKE_CALL *gke_stop_fn)(GkeHandle, GkeJob);
typedef int32_t(GKE_CALL *gke_poll_fn)(GkeHandle, GkeJob, GkeStatus *);
typedef int32_t(GKE_CALL *gke_result_fn)(GkeHandle, GkeJob, GkeResult *);
typedef int32_t(GKE_CALL *gke_result_move_fn)(GkeHandle, uint32_t, int32_t, GkeCandidate *, GkeMove *, int32_t);
typedef int32_t(GKE_CALL *gke_result_map_fn)(GkeHandle, uint32_t, int32_t, void *, int32_t);
typedef int32_t(GKE_CALL *gke_result_label_fn)(GkeHandle, uint32_t, int32_t, GkeLabel *);
typedef int32_t(GKE_CALL *gke_result_text_fn)(GkeHandle, uint32_t, char *, int32_t);
typedef int32_t(GKE_CALL *gke_error_fn)(GkeHandle, char *, int32_t);
typedef int32_t(GKE_CALL *gke_judge_fn)(const GkeRequest *, const GkeMove *, int32_t, GkeJudgement *, int32_t *, int32_t);

#define GKE_FUNCTIONS(X) \
    X(gke_version) X(gke_describe) X(gke_supports) X(gke_option) X(gke_open) X(gke_close) \
    X(gke_set_option) X(gke_get_option) X(gke_start) X(gke_work) X(gke_stop) X(gke_poll) \
    X(gke_result) X(gke_result_move) X(gke_result_map) X(gke_result_label) X(gke_result_text) \
    X(gke_error)
#define GKE_OPTIONAL_FUNCTIONS(X) X(gke_judge)

/* The message of a return code. Not an export: it needs no library. */
static inline const char *gke_code_text(int32_t code)
{
    switch (code) {
    case GKE_E_ARGUMENT: return "an argument is null, out of range or not UTF-8";
    case GKE_E_HANDLE: return "the handle is not open";
    case GKE_E_JOB: return "the job is not this handle's latest";
    case GKE_E_SIZE: return "a struct's size field is not valid";
    case GKE_E_UNSUPPORTED: return "the engine does not support this";
    case GKE_E_BUSY: return "the last job has not ended";
    case GKE_E_POSITION: return "the position is impossible";
    case GKE_E_OPTION: return "there is no such option";
    case GKE_E_VALUE: return "the option does not take this value";
    case GKE_E_INDEX: return "the index is outside the list";
    case GKE_E_STALE: return "the serial is not that of the latched report";
    case GKE_E_LIMIT: return "a limit of the interface was passed";
    case GKE_E_SHUTDOWN: return "the process is exiting";
    case GKE_E_INTERNAL: return "the library is faulty";
    default: return code >= 0 ? "success" : "unknown error";
    }
}

/* One layout serves every target: a compiler that disagrees stops here. */
typedef char gke_layout_check[sizeof(GkeMove) == 16 && sizeof(GkeInfo) == 276 && sizeof(GkeOption) == 1928 &&
    sizeof(GkeRequest) == 96 && sizeof(GkeStatus) == 44 && sizeof(GkeResult) == 80 &&
    sizeof(GkeCandidate) == 56 && sizeof(GkeLabel) == 28 && sizeof(GkeJudgement) == 28 ? 1 : -1];

#ifdef __cplusplus
}
#endif

#endif
