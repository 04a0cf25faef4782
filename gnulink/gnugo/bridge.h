/* SPDX-License-Identifier: GPL-3.0-or-later */

/* All that passes between Go and GNU Go. It needs none of GNU Go's headers, so
 * the Go code can be checked without them. A point is y * size + x. */
#include <stddef.h>

enum {
    GNULINK_MAX_SIZE = 19,
    GNULINK_POINTS = GNULINK_MAX_SIZE * GNULINK_MAX_SIZE,
    GNULINK_MAX_MOVES = 1000, /* twice what GNU Go remembers */
    GNULINK_MAX_CANDIDATES = 10,
    GNULINK_MAX_REASONS = 12,
    GNULINK_NOWHERE = -1 /* also a pass */
};

/* These three follow goban.Color, gkeabi.Status and goban.KoRule. */
enum { GNULINK_EMPTY, GNULINK_BLACK, GNULINK_WHITE };
enum { GNULINK_NO_STONE, GNULINK_ALIVE, GNULINK_DEAD, GNULINK_SEKI };
enum { GNULINK_SIMPLE_KO, GNULINK_POSITIONAL, GNULINK_SITUATIONAL };

enum {
    GNULINK_PLAY,    /* GTP's genmove */
    GNULINK_ANALYZE, /* GTP's reg_genmove: no idle threats, no resigning */
    GNULINK_SETTLE   /* GTP's final_status_list */
};

typedef struct {
    int color, point;
} gnulink_move;

typedef struct {
    int task, level, cache_megabytes;
    unsigned seed;
    int resume; /* start from what gnulink_keep kept, not from a new GNU Go */
    int trip;   /* for tests: break one of GNU Go's assertions while it reads */

    int size, handicap, area_scoring, ko, suicide, to_move;
    float komi;
    int capture_dead;
    int restricted; /* to the points that are allowed */
    unsigned char allowed[GNULINK_POINTS];
    /* A diagram, and the moves that follow it. */
    unsigned char stones[GNULINK_POINTS];
    int taken_by_black, taken_by_white, earlier_moves;
    int move_count;
    gnulink_move moves[GNULINK_MAX_MOVES];
} gnulink_question;

typedef struct {
    char text[96]; /* $1 and $2 stand for the stones at these points */
    int points[2];
} gnulink_reason;

typedef struct {
    int point;
    float value;
    int reason_count;
    gnulink_reason reasons[GNULINK_MAX_REASONS];
} gnulink_candidate;

/* Filled in as GNU Go goes, so a stopped search leaves part of it. */
typedef struct {
    int examined; /* whether the next three lines are known */
    float low, high;
    unsigned char status[GNULINK_POINTS];
    float ownership[GNULINK_POINTS];

    int resign;
    int candidate_count; /* the first is the move to play; none is a pass */
    gnulink_candidate candidates[GNULINK_MAX_CANDIDATES];
    unsigned nodes;
} gnulink_answer;

typedef struct {
    gnulink_question question;
    gnulink_answer answer;
} gnulink_job;

/* csrc/bridge.c. Both take a gnulink_job, and run under the guard. */
void gnulink_think(void *job);
void gnulink_salvage(void *job); /* collects what a stopped think had found */

/* state.c */
void gnulink_keep(void *unused);
void gnulink_resume(void);
void gnulink_reset(void);
void *gnulink_cache(size_t bytes);
