/*
 * A small, complete gke engine, written from gke.h alone: flat Monte Carlo on
 * all lent threads. It exists to prove the verifier. Wherever the code asks
 * defect("name"), setting CENGINE_DEFECT=name makes it break one rule; without
 * those branches it is a sound engine.
 */
#ifndef ENGINE_H
#define ENGINE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef CDECL_DEFECT /* spoils GKE_CALL */
#undef __stdcall
#define __stdcall
#endif

#ifdef _WIN32
#define GKE_API __declspec(dllexport)
#else
#define GKE_API __attribute__((visibility("default")))
#endif
#include "gke.h"

enum { SMALLEST = 3, LARGEST = 21, MOST_THREADS = 4, MOST_HANDLES = 32 };
enum { MAX_AREA = GKE_MAX_BOARD * GKE_MAX_BOARD, PASS = -1, BEST_MOVES = 4, VARIATION = 3 };

static inline int opponent(int color) { return GKE_BLACK + GKE_WHITE - color; }
static inline int sign(int color) { return (color == GKE_BLACK) - (color == GKE_WHITE); }

/* system.c. One lock guards all instances. */

bool defect(const char *name);
void lock(void);
void unlock(void);
void await_change(void);
void announce_change(void);
void nap(int ms);
uint64_t now_ms(void);
void misbehave(void);

typedef struct {
    uint32_t sse;
    uint16_t x87;
} FloatMode;
FloatMode enter(void);
void leave(FloatMode *host);
/* Holds the lock, with floating-point traps off, until the function returns. */
#define ENTER FloatMode host_mode __attribute__((cleanup(leave))) = enter()

/* board.c */

typedef struct {
    int width, height, area;
    signed char at[MAX_AREA];
    int ko, ko_color; /* the recapture that simple ko forbids */
    int prisoners[3]; /* by the colour that took them */
} Board;

void board_play(Board *b, int color, int point);
bool board_legal(const Board *b, int color, int point, bool suicide);
bool board_eye(const Board *b, int color, int point);
uint64_t board_hash(const Board *b);
void board_territory(const Board *b, const int32_t *status, int32_t *territory);
float board_score(const Board *b, const int32_t *status, const GkeRequest *terms);

/* search.c */

typedef struct {
    int point;
    uint32_t visits, wins;
    double scores;
    GkeMove variation[VARIATION];
} Choice;

typedef struct {
    GkeRequest request; /* to_move is filled in */
    Board board;
    bool any_allowed, allowed[MAX_AREA + 1], avoided[MAX_AREA + 1]; /* of the side to move, by point + 1 */
    bool legal[MAX_AREA];
    Choice choices[MAX_AREA + 1];
    int choice_count;
    uint64_t begun, finished; /* playouts */
    double ownership[MAX_AREA];
    int32_t (*move_ownership)[MAX_AREA]; /* by choice, if the request asks; the instance owns it */
} Search;

typedef struct {
    Board end;
    int choice;
    GkeMove variation[VARIATION];
} Playout;

typedef struct {
    GkeResult head;
    int area;
    GkeCandidate moves[BEST_MOVES];
    GkeMove variations[BEST_MOVES][VARIATION];
    float ownership[MAX_AREA], policy[MAX_AREA + 1], move_ownership[BEST_MOVES][MAX_AREA];
    int32_t status[MAX_AREA], territory[MAX_AREA];
    GkeLabel label;
    char text[96];
} Report;

int32_t search_set_up(Search *s, const GkeRequest *request, const GkeMove *items, int32_t count);
void search_play_out(const Search *s, uint64_t number, Playout *out);
void search_record(Search *s, const Playout *playout);
void search_report(const Search *s, Report *out);

/* instance.c */

enum { OPTION_COUNT = 6 };

typedef struct {
    GkeHandle handle; /* 0 once closed */
    int visitors;     /* threads in gke_work, which keep the slot taken */
    char values[OPTION_COUNT][GKE_MAX_TEXT + 1];
    const char *error;

    GkeJob job;
    int state, wanted, arrived, searching;
    bool stopping, lacks_book, has_failed;
    uint64_t deadline, node_limit;
    const GkeRequest *kept_request; /* for a defect */
    Search search;
    uint32_t serial;
    Report newest, latched;
} Instance;

Instance *find_instance(GkeHandle handle);
int32_t refuse(Instance *in, int32_t code);
int32_t check_struct(const void *s);
int32_t check_array(const void *array, int32_t count);
int32_t check_text(const char *text);
int32_t put_struct(void *to, const void *from, uint32_t known);
int32_t put_text(char *buffer, int32_t capacity, const char *text);

/* result.c */

int32_t put_array(void *to, int32_t capacity, const void *from, int32_t count, size_t size);

/* options.c */

void reset_options(Instance *in);
int default_playouts(const Instance *in);
bool book_is_missing(const Instance *in);

/* job.c */

int32_t check_request(const GkeRequest *r, const GkeMove *items, int32_t count, bool any_board);
int32_t find_job(GkeHandle handle, GkeJob job, Instance **in);
void stop_job(Instance *in);
static inline bool in_progress(const Instance *in)
{
    return in->state == GKE_STATE_WAITING || in->state == GKE_STATE_RUNNING;
}

#endif
