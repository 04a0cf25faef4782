/* gke_judge: the rules, for a host that has none. It knows no seki. */
#include "engine.h"

#include <string.h>

static void mark_handicap(const Board *b, int stones, int32_t *points)
{
    int side = b->width < b->height ? b->width : b->height, edge = side >= 13 ? 3 : 2;
    bool has_middle = side > 7 && b->width % 2 && b->height % 2;
    if (side < 7 || stones < 2 || stones > (has_middle ? 9 : 4)) return;
    /* Columns and rows: 0 is the near edge's line, 1 the middle and 2 the far one. */
    static const int order[][2] = {{0, 2}, {2, 0}, {0, 0}, {2, 2}, {0, 1}, {2, 1}, {1, 2}, {1, 0}, {1, 1}};
    int x[] = {edge, b->width / 2, b->width - 1 - edge}, y[] = {edge, b->height / 2, b->height - 1 - edge};
    for (int i = 0; i < stones; i++) {
        bool center = i == stones - 1 && i >= 4 && i % 2 == 0 && !defect("no-center-stone");
        const int *at = order[center ? 8 : i];
        points[y[at[1]] * b->width + x[at[0]]] |= GKE_POINT_HANDICAP;
    }
}

static void count_game(const Search *s, const int32_t *status, GkeJudgement *j, int32_t *points)
{
    const Board *b = &s->board;
    int32_t territory[MAX_AREA], won[3] = {0};
    bool by_area = s->request.scoring == GKE_SCORING_AREA;
    board_territory(b, status, territory);
    for (int p = 0; p < b->area; p++) {
        bool dead = status[p] == GKE_STONE_DEAD;
        points[p] |= territory[p] * GKE_POINT_BLACKS | (dead ? GKE_POINT_DEAD : 0);
        won[territory[p]] += dead && !by_area ? 2 : 1;
        if (by_area && !dead) won[(int)b->at[p]]++;
    }
    j->black_points = won[GKE_BLACK] + (by_area ? 0 : b->prisoners[GKE_BLACK]);
    j->white_points = won[GKE_WHITE] + (by_area ? 0 : b->prisoners[GKE_WHITE]);
    j->score = board_score(b, status, &s->request);
}

#ifndef NO_JUDGE_DEFECT
int32_t GKE_CALL gke_judge(const GkeRequest *request, const GkeMove *items, int32_t count, GkeJudgement *judgement, int32_t *points, int32_t capacity)
#else
int32_t misnamed(const GkeRequest *request, const GkeMove *items, int32_t count, GkeJudgement *judgement, int32_t *points, int32_t capacity)
#endif
{
    ENTER;
    static Search s; /* the lock guards these, which are too large for the stack */
    static GkeMove steps[GKE_MAX_ITEMS];
    int32_t code;
    if ((code = check_struct(request)) < 0 || (code = check_struct(judgement)) < 0 || (code = check_array(points, capacity)) < 0) return code;
    GkeRequest r = {0};
    memcpy(&r, request, request->size < sizeof r ? request->size : sizeof r);
    r.kind = GKE_JOB_SCORE;
    if ((code = check_request(&r, items, count, true)) < 0) return code;

    int32_t status[MAX_AREA] = {0}, map[MAX_AREA], step_count = 0;
    for (const GkeMove *m = items; m < items + count; m++) {
        if (m->kind != GKE_MOVE_DEAD) steps[step_count++] = *m;
        else if (m->x < 0 || m->x >= r.width || m->y < 0 || m->y >= r.height) return GKE_E_POSITION;
        else if (!(r.flags & GKE_FLAG_CAPTURE_DEAD) && !defect("judge-ignores-dead")) status[m->y * r.width + m->x] = GKE_STONE_DEAD;
    }
    if ((code = search_set_up(&s, &r, steps, step_count)) < 0) return code;
    const Board *b = &s.board;
    for (int p = 0; p < b->area; p++) {
        if (b->at[p] == GKE_EMPTY) status[p] = GKE_STONE_NONE;
        map[p] = b->at[p] | ((defect("judge-allows-all") ? b->at[p] == GKE_EMPTY : s.legal[p]) ? GKE_POINT_LEGAL : 0);
    }
    GkeJudgement ours = {.to_move = s.request.to_move, .prisoners_by_black = b->prisoners[GKE_BLACK], .prisoners_by_white = b->prisoners[GKE_WHITE]};
    mark_handicap(b, r.handicap, map);
    count_game(&s, status, &ours, map);
    put_struct(judgement, &ours, sizeof ours);
    return put_array(points, capacity + (capacity == 3 && defect("judge-overruns-map")), map, b->area, sizeof *map);
}
