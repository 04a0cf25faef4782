/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Puts a question to GNU Go, and writes down its answer. */
#include "gnugo.h"

#include "cache.h"
#include "gg_utils.h"
#include "liberty.h"
#include "move_reasons.h"
#include "patterns.h"

#include "link.h"

void gke_guard_poll(void);
void gke_guard_fail(const char *message) __attribute__((noreturn));

/* The experimental Monte Carlo player is left out, and its tables with it. */
struct mc_pattern_database mc_pattern_databases[] = {{NULL, NULL}};

static gnulink_job *job;

static int pos_of(int point) {
    return point == GNULINK_NOWHERE ? PASS_MOVE : POS(point / board_size, point % board_size);
}

static int color_of(int color) { return color == GNULINK_BLACK ? BLACK : WHITE; }

static float sign_of(int color) { return color == BLACK ? 1 : -1; }

void gnulink_poll(void) {
    if (job->question.trip && stackp > 0)
        play_move(PASS_MOVE, BLACK); /* which asserts that no search is going on */
    gke_guard_poll();
}

void gnulink_assertion(const char *file, int line, const char *test, int pos) {
    char message[400], where[16] = "";
    if (pos != NO_MOVE && ON_BOARD1(pos))
        gg_snprintf(where, sizeof where, " near %s", location_to_string(pos));
    gg_snprintf(message, sizeof message, "GNU Go " VERSION " stepped on a bug: assertion failure: %s:%d - %s%s",
                file, line, test, where);
    gke_guard_fail(message);
}

/* Called once the groups have been read, and before the choice of a move makes
 * GNU Go pretend that some dead ones might live. Only the first call counts:
 * any later one is about a game that is being played out. */
void gnulink_examined(int color) {
    gnulink_answer *a = &job->answer;
    if (a->examined)
        return;
    int any_stones = stones_on_board(BLACK | WHITE) > 0;
    for (int point = 0; any_stones && point < board_size * board_size; point++) {
        int pos = pos_of(point);
        if (board[pos] == EMPTY) {
            float territory = influence_territory(INITIAL_INFLUENCE(color), pos, BLACK);
            a->ownership[point] = gg_max(-1, gg_min(territory, 1));
        } else if (dragon[pos].status == DEAD) {
            a->status[point] = GNULINK_DEAD;
            a->ownership[point] = -sign_of(board[pos]);
        } else {
            a->status[point] = DRAGON2(pos).safety == ALIVE_IN_SEKI ? GNULINK_SEKI : GNULINK_ALIVE;
            a->ownership[point] = dragon[pos].status == CRITICAL ? 0 : sign_of(board[pos]);
        }
    }
    a->low = -gg_max(white_score, black_score);
    a->high = -gg_min(white_score, black_score);
    a->examined = 1;
}

static void start_engine(const gnulink_question *q) {
    if (q->resume) {
        gnulink_resume();
    } else {
        gnulink_reset();
        init_gnugo(0.001f, q->seed); /* with a token table, replaced below */
    }
    ttable.num_entries = q->cache_megabytes ? ((unsigned)q->cache_megabytes << 20) / sizeof(Hashentry)
                                            : DEFAULT_NUMBER_OF_CACHE_ENTRIES;
    ttable.entries = gnulink_cache(TT_BYTES(ttable.num_entries));
    ttable.is_clean = 0;
    set_random_seed(q->seed);
    set_level(q->level);
    reset_trymove_counter();
    /* Nothing of the last move may pass for a finding about this one. */
    clear_move_reasons();
    memset(worm, 0, sizeof worm);
    for (int d = 0; d < number_of_dragons; d++)
        dragon2[d].owl_status = UNCHECKED;
}

static void set_position(const gnulink_question *q) {
    gnugo_clear_board(q->size);
    komi = q->komi;
    handicap = q->handicap;
    chinese_rules = q->area_scoring;
    capture_all_dead = q->capture_dead && q->task != GNULINK_SETTLE;
    suicide_rule = q->suicide ? ALLOWED : FORBIDDEN;
    ko_rule = q->ko == GNULINK_POSITIONAL ? PSK : q->ko == GNULINK_SITUATIONAL ? SSK : SIMPLE;
    white_captured = initial_white_captured = q->taken_by_black;
    black_captured = initial_black_captured = q->taken_by_white;
    movenum = q->earlier_moves;
    for (int point = 0; point < q->size * q->size; point++)
        if (q->stones[point] != GNULINK_EMPTY)
            add_stone(pos_of(point), color_of(q->stones[point]));
    for (int i = 0; i < q->move_count; i++) {
        gke_guard_poll();
        play_move(pos_of(q->moves[i].point), color_of(q->moves[i].color));
    }
}

static void add_candidate(int pos, float value, const char *otherwise) {
    gnulink_answer *a = &job->answer;
    for (int i = 0; i < a->candidate_count; i++)
        if (a->candidates[i].point == point_of(pos))
            return;
    if (a->candidate_count == GNULINK_MAX_CANDIDATES)
        return;
    gnulink_candidate *c = &a->candidates[a->candidate_count++];
    c->point = point_of(pos);
    c->value = value;
    gnulink_explain(pos, c, otherwise);
}

static int choose_restricted(int color, float *value) {
    int allowed[BOARDMAX] = {0};
    for (int point = 0; point < board_size * board_size; point++)
        allowed[pos_of(point)] = job->question.allowed[point];
    int pos = genmove_restricted(color, allowed);
    *value = gg_max(move[pos].value, 1);
    return pos;
}

static void choose_move(int task, int color) {
    float value;
    int pos = job->question.restricted ? choose_restricted(color, &value)
            : task == GNULINK_PLAY     ? genmove(color, &value, &job->answer.resign)
                                       : genmove_conservative(color, &value);
    if (pos == PASS_MOVE)
        return;
    const char *otherwise = "fills a neutral point or tidies up";
    add_candidate(pos, value, otherwise);
    for (int i = 0; i < GNULINK_MAX_CANDIDATES; i++)
        if (best_move_values[i] > 0)
            add_candidate(best_moves[i], gg_min(best_move_values[i], value), otherwise);
}

/* Plays the game out and sees which stones are left standing, as GNU Go does
 * for a final score. That would take minutes for a game that is far from over,
 * and tell of another game than this one: then the first judgement stands. */
static void settle(int color) {
    Intersection before[BOARDSIZE];
    memcpy(before, board, sizeof before);
    doing_scoring = 1;
    for (int passes = 0, moves = 0; passes < 2; color = OTHER_COLOR(color)) {
        int pos = genmove_conservative(color, NULL);
        if (pos != PASS_MOVE && (game_status(color) < 0.8 || ++moves > 10 + board_size * board_size / 6))
            return;
        play_move(pos, color);
        passes = pos == PASS_MOVE ? passes + 1 : 0;
    }
    for (int point = 0; point < board_size * board_size; point++) {
        int pos = pos_of(point);
        if (before[pos] == EMPTY)
            continue;
        int fate = aftermath_final_status(color, pos);
        int owner = fate == BLACK_TERRITORY ? BLACK
                  : fate == WHITE_TERRITORY ? WHITE
                  : fate == ALIVE           ? board[pos]
                  : fate == DEAD            ? OTHER_COLOR(board[pos])
                                            : EMPTY;
        job->answer.status[point] = owner == EMPTY ? GNULINK_SEKI : owner == before[pos] ? GNULINK_ALIVE : GNULINK_DEAD;
    }
}

void gnulink_think(void *argument) {
    const gnulink_question *q = &((gnulink_job *)argument)->question;
    start_engine(q);
    job = argument; /* only now, as this variable is part of the state too */
    set_position(q);
    if (q->task == GNULINK_SETTLE)
        settle(color_of(q->to_move));
    else
        choose_move(q->task, color_of(q->to_move));
    job->answer.nodes = (unsigned)get_trymove_counter();
}

static void raise_to(float *value, float least) { *value = gg_max(*value, least); }

/* The board is in the middle of a variation, so this reads only findings: the
 * moves that have been valued, and the groups that hang on one move. */
void gnulink_salvage(void *argument) {
    job = argument;
    job->answer.nodes = (unsigned)get_trymove_counter();
    int color = color_of(job->question.to_move);
    float values[BOARDMAX] = {0};
    for (int pos = BOARDMIN; pos < BOARDMAX; pos++) {
        const struct worm_data *w = &worm[pos];
        if (IS_STONE(w->color) && w->attack_codes[0] && w->defense_codes[0])
            raise_to(&values[w->color == color ? w->defense_points[0] : w->attack_points[0]], 2.0f * w->size);
        raise_to(&values[pos], move[pos].min_value);
    }
    for (int d = 0; d < number_of_dragons; d++) {
        const struct dragon_data2 *g = &dragon2[d];
        if (g->owl_status == CRITICAL)
            raise_to(&values[DRAGON(d).color == color ? g->owl_defense_point : g->owl_attack_point],
                     2 * DRAGON(d).effective_size);
    }
    for (int pos = BOARDMIN; pos < BOARDMAX; pos++)
        if (move[pos].value != 0)
            values[pos] = move[pos].value;

    for (int i = 0; i < GNULINK_MAX_CANDIDATES; i++) {
        int best = BOARDMIN;
        for (int pos = BOARDMIN; pos < BOARDMAX; pos++)
            if (ON_BOARD(pos) && values[pos] > values[best])
                best = pos;
        if (values[best] > 0)
            add_candidate(best, values[best], "is urgent for a group that hangs on one move");
        values[best] = 0;
    }
}
