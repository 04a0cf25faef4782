/* Flat Monte Carlo: each move gets its share of random games. */
#include "engine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An earlier board, for superko. */
typedef struct {
    uint64_t hash;
    int to_move;
} Past;

static GkeMove make_move(const Board *b, int color, int point)
{
    if (point == PASS) return (GkeMove){GKE_MOVE_PASS, color, 0, 0};
    return (GkeMove){GKE_MOVE_PLAY, color, point % b->width, point / b->width};
}

static bool restricts(GkeMove m) { return m.kind == GKE_MOVE_ALLOW || m.kind == GKE_MOVE_AVOID; }

static int32_t restrict_moves(Search *s, GkeMove m)
{
    bool pass = m.x == -1 && m.y == -1, on_board = m.x >= 0 && m.x < s->board.width && m.y >= 0 && m.y < s->board.height;
    if ((m.color != GKE_BLACK && m.color != GKE_WHITE) || !(pass || on_board)) return GKE_E_POSITION;
    if (m.color != s->request.to_move || (m.kind == GKE_MOVE_AVOID && defect("ignores-avoided-moves"))) return GKE_OK;
    s->any_allowed |= m.kind == GKE_MOVE_ALLOW;
    (m.kind == GKE_MOVE_ALLOW ? s->allowed : s->avoided)[(pass ? PASS : m.y * s->board.width + m.x) + 1] = true;
    return GKE_OK;
}

static bool permitted(const Search *s, int point) { return !s->avoided[point + 1] && (!s->any_allowed || s->allowed[point + 1]); }

static int32_t apply(Board *b, GkeMove m)
{
    bool setup = m.kind == GKE_MOVE_SETUP;
    if (!setup && m.kind != GKE_MOVE_PLAY && m.kind != GKE_MOVE_PASS) return GKE_E_UNSUPPORTED;
    if (m.color != GKE_BLACK && m.color != GKE_WHITE && !(setup && m.color == GKE_EMPTY)) return GKE_E_POSITION;
    int point = PASS;
    if (m.kind != GKE_MOVE_PASS) {
        if (m.x < 0 || m.x >= b->width || m.y < 0 || m.y >= b->height) return GKE_E_POSITION;
        point = m.y * b->width + m.x;
        if (!setup && b->at[point] != GKE_EMPTY && !defect("takes-play-on-stone")) return GKE_E_POSITION;
        if (!setup && defect("referees-the-past") && !board_legal(b, m.color, point, false)) return GKE_E_POSITION;
    }
    board_play(b, m.color, setup ? PASS : point);
    if (setup) b->at[point] = m.color;
    return GKE_OK;
}

static bool repeats(const Search *s, int point, const Past *past, int count)
{
    if (s->request.ko == GKE_KO_SIMPLE || defect("forgets-superko")) return false;
    Board after = s->board;
    board_play(&after, s->request.to_move, point);
    uint64_t hash = board_hash(&after);
    for (int i = 0; i < count; i++)
        if (past[i].hash == hash && (s->request.ko == GKE_KO_POSITIONAL || past[i].to_move != s->request.to_move))
            return true;
    return false;
}

static void list_choices(Search *s, const Past *past, int count)
{
    int color = s->request.to_move;
    for (int p = 0; p < s->board.area; p++) {
        bool legal = board_legal(&s->board, color, p, s->request.flags & GKE_FLAG_SUICIDE);
        if (defect("plays-suicide")) legal = s->board.at[p] == GKE_EMPTY;
        s->legal[p] = legal && !repeats(s, p, past, count);
        if (s->legal[p] && s->request.kind != GKE_JOB_SCORE && permitted(s, p) && (!board_eye(&s->board, color, p) || !permitted(s, PASS)))
            s->choices[s->choice_count++].point = p;
    }
    if (s->choice_count == 0) s->choices[s->choice_count++].point = PASS;
}

int32_t search_set_up(Search *s, const GkeRequest *request, const GkeMove *items, int32_t count)
{
    memset(s, 0, sizeof *s);
    s->request = *request;
    Board *b = &s->board;
    b->width = defect("squares-the-board") ? request->height : request->width;
    b->height = request->height;
    b->area = b->width * b->height;
    b->prisoners[GKE_BLACK] = request->prisoners_by_black;
    b->prisoners[GKE_WHITE] = request->prisoners_by_white;

    Past *past = malloc((2 * count + 1) * sizeof *past);
    if (!past) return GKE_E_LIMIT;
    int seen = 0, next = request->handicap >= 2 && !defect("ignores-handicap") ? GKE_WHITE : GKE_BLACK;
    int32_t code = GKE_OK;
    for (int i = 0; i < count && code == GKE_OK; i++) {
        if (restricts(items[i])) continue;
        bool turn = items[i].kind != GKE_MOVE_SETUP;
        if (turn) past[seen++] = (Past){board_hash(b), items[i].color};
        code = apply(b, items[i]);
        if (turn && code == GKE_OK) past[seen++] = (Past){board_hash(b), next = opponent(items[i].color)};
    }
    if (request->to_move == GKE_EMPTY || defect("ignores-to-move")) s->request.to_move = next;
    for (int i = 0; i < count && code == GKE_OK; i++)
        if (restricts(items[i])) code = restrict_moves(s, items[i]);
    if (code == GKE_OK) list_choices(s, past, seen);
    free(past);
    return code;
}

static uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state >> 33;
}

static int random_point(const Board *b, int color, uint64_t *random)
{
    int first = next_random(random) % b->area;
    for (int i = 0; i < b->area; i++) {
        int p = (first + i) % b->area;
        if (board_legal(b, color, p, false) && !board_eye(b, color, p)) return p;
    }
    return PASS;
}

/* Reads only what search_set_up wrote, so it needs no lock. */
void search_play_out(const Search *s, uint64_t number, Playout *out)
{
    uint64_t random = ((uint64_t)s->request.seed << 32) + number * 0x9e3779b97f4a7c15;
    if (defect("other-random-numbers")) random++;
    Board *b = &out->end;
    *b = s->board;
    out->choice = number % s->choice_count;
    int color = s->request.to_move;
    board_play(b, color, s->choices[out->choice].point);
    for (int i = 0, passes = 0; i < VARIATION || (passes < 2 && i < 3 * b->area); i++) {
        color = opponent(color);
        int point = random_point(b, color, &random);
        passes = point == PASS ? passes + 1 : 0;
        board_play(b, color, point);
        if (i < VARIATION) out->variation[i] = make_move(b, color, point);
    }
}

void search_record(Search *s, const Playout *playout)
{
    static const int32_t none_dead[MAX_AREA];
    int32_t territory[MAX_AREA];
    board_territory(&playout->end, none_dead, territory);
    for (int p = 0; p < s->board.area; p++) {
        int owner = sign(territory[p]) + sign(playout->end.at[p]);
        s->ownership[p] += owner;
        if (s->move_ownership) s->move_ownership[playout->choice][p] += owner;
    }
    float score = board_score(&playout->end, none_dead, &s->request);
    Choice *c = &s->choices[playout->choice];
    c->visits++;
    c->wins += score > 0;
    c->scores += score;
    memcpy(c->variation, playout->variation, sizeof c->variation);
    s->finished++;
}

static void report_maps(const Search *s, Report *r)
{
    const Board *b = &s->board;
    for (int p = 0; p < b->area; p++) {
        int shown = defect("upside-down-map") ? (b->height - 1 - p / b->width) * b->width + p % b->width : p;
        double owner = s->ownership[p] / s->finished;
        bool dead = owner * sign(b->at[p]) < -0.5 && !defect("nothing-dies");
        if ((s->request.flags & GKE_FLAG_CAPTURE_DEAD) && !defect("agrees-on-dead-stones")) dead = false;
        r->ownership[shown] = owner;
        r->status[p] = dead ? GKE_STONE_DEAD : b->at[p] ? GKE_STONE_ALIVE : GKE_STONE_NONE;
        if (defect("dead-empty-points") && !b->at[p]) r->status[p] = GKE_STONE_DEAD;
    }
    board_territory(b, r->status, r->territory);
}

/* Every legal move is as likely as any other. */
static void report_policy(const Search *s, Report *r)
{
    int moves = 1, area = s->board.area;
    for (int p = 0; p < area; p++) {
        r->policy[p] = !s->legal[p] ? -1 : permitted(s, p) || !defect("restricts-policy");
        moves += r->policy[p] > 0;
    }
    r->policy[area] = 1;
    for (int p = 0; p <= area; p++)
        if (r->policy[p] > 0) r->policy[p] /= moves;
}

static void report_move_ownership(const Search *s, const Choice *c, GkeCandidate *candidate, float *map)
{
    if (!s->move_ownership || defect("no-move-ownership")) return;
    int side = defect("move-ownership-for-mover") ? sign(s->request.to_move) : 1;
    candidate->has |= GKE_HAS_OWNERSHIP;
    for (int p = 0; p < s->board.area; p++) map[p] = (double)(side * s->move_ownership[c - s->choices][p]) / c->visits;
}

static void report_moves(const Search *s, Report *r)
{
    bool listed[MAX_AREA + 1] = {0};
    int color = s->request.to_move;
    for (int *n = &r->head.move_count; *n < BEST_MOVES; ++*n) {
        const Choice *best = NULL;
        for (const Choice *c = s->choices; c < s->choices + s->choice_count; c++)
            if (c->visits && !listed[c - s->choices] &&
                (!best || sign(color) * (c->scores / c->visits - best->scores / best->visits) > 0))
                best = c;
        if (!best) return;
        listed[best - s->choices] = !defect("repeats-best-move");
        /* Three more games, all lost by the mover, stand in for an interval. */
        double doubted = (best->wins + 3.0 * (color == GKE_WHITE && !defect("lcb-for-black"))) / (best->visits + 3);
        r->moves[*n] = (GkeCandidate){
            .has = GKE_HAS_SCORE | GKE_HAS_WIN_RATE | (defect("no-prior") ? 0 : GKE_HAS_PRIOR) | (defect("no-lcb") ? 0 : GKE_HAS_LCB),
            .prior = 1.0 / s->choice_count,
            .lcb = doubted,
            .move = make_move(&s->board, color, best->point),
            .visits_lo = best->visits,
            .win_rate = (double)best->wins / best->visits,
            .score = best->scores / best->visits,
        };
        report_move_ownership(s, best, &r->moves[*n], r->move_ownership[*n]);
        memcpy(r->variations[*n], best->variation, sizeof best->variation);
        if (defect("variation-includes-move")) r->variations[*n][0] = r->moves[*n].move;
    }
}

static void explain(Report *r)
{
    GkeMove move = r->head.move;
    if (move.kind != GKE_MOVE_PLAY) return;
    r->label = (GkeLabel){.x = defect("label-off-board") ? -1 : move.x, .y = move.y, .text = "A"};
    r->head.label_count = !defect("no-labels");
    if (!defect("no-explanation"))
        snprintf(r->text, sizeof r->text, "A \xe2\x86\x92 best in %u games.\n", (unsigned)r->head.nodes_lo);
    if (defect("latin-1-explanation")) strcpy(r->text, "A, d\xe9j\xe0 vu.\n");
}

static void spoil(const Search *s, Report *r)
{
    GkeResult *h = &r->head;
    if (defect("score-for-mover")) h->score *= sign(s->request.to_move);
    if (defect("win-rate-for-mover") && s->request.to_move == GKE_WHITE) h->win_rate = 1 - h->win_rate;
    if (defect("win-rate-in-percent")) h->win_rate *= 100;
    if (defect("score-without-bit")) h->has &= ~GKE_HAS_SCORE;
    if (defect("no-best-moves")) h->has &= ~GKE_HAS_BEST_MOVES, h->move_count = 0;
    if (defect("no-score")) h->has &= ~GKE_HAS_SCORE, h->score = 0;
    if (defect("no-range")) h->has &= ~GKE_HAS_RANGE, h->range_low = h->range_high = 0;
    if (defect("no-win-rate")) h->has &= ~GKE_HAS_WIN_RATE, h->win_rate = 0;
    if (defect("no-ownership")) h->has &= ~GKE_HAS_OWNERSHIP;
    if (defect("no-score-stdev")) h->has &= ~GKE_HAS_SCORE_STDEV, h->score_stdev = 0;
    if (defect("no-policy") || (defect("no-policy-when-finished") && h->move_count == 0)) h->has &= ~GKE_HAS_POLICY;
    if (defect("no-root-visits")) h->root_visits_lo = 0;
    if (defect("few-root-visits")) h->root_visits_lo = 1;
    if (defect("no-status")) h->has &= ~GKE_HAS_STATUS;
    if (defect("counts-from-one")) h->move.x++, h->move.y++;
    if (defect("assumes-seven-lines") && s->board.width < 7) h->move.x += 6;
}

void search_report(const Search *s, Report *r)
{
    *r = (Report){.area = s->board.area};
    GkeResult *h = &r->head;
    h->has = GKE_HAS_SCORE | GKE_HAS_RANGE | GKE_HAS_WIN_RATE | GKE_HAS_BEST_MOVES | GKE_HAS_OWNERSHIP | GKE_HAS_STATUS |
             GKE_HAS_SCORE_STDEV | GKE_HAS_POLICY;
    h->nodes_lo = h->root_visits_lo = s->finished;
    h->nodes_hi = h->root_visits_hi = s->finished >> 32;
    report_maps(s, r);
    report_policy(s, r);
    report_moves(s, r);
    h->move = r->moves[0].move;
    h->win_rate = r->moves[0].win_rate;
    if ((h->move.kind == GKE_MOVE_PASS && !defect("never-finishes")) || defect("always-finished")) {
        h->move_count = 0;
        h->range_low = h->range_high = h->score = board_score(&s->board, r->status, &s->request);
    } else {
        h->score = r->moves[0].score;
        h->range_low = h->score - s->choice_count;
        h->range_high = h->score + s->choice_count;
    }
    h->score_stdev = (h->range_high - h->range_low) / 2;
    explain(r);
    spoil(s, r);
}
