/* The rules of Go. A point is its index in a map. */
#include "engine.h"

#include <string.h>

static int neighbors(const Board *b, int p, int out[4])
{
    int n = 0;
    if (p % b->width > 0) out[n++] = p - 1;
    if (p % b->width < b->width - 1) out[n++] = p + 1;
    if (p >= b->width) out[n++] = p - b->width;
    if (p + b->width < b->area) out[n++] = p + b->width;
    return n;
}

/* Lists the connected points of p's colour. For stones it gives up, and returns
 * 0, at the first liberty. */
static int enclosed(const Board *b, int p, short points[MAX_AREA])
{
    bool seen[MAX_AREA] = {0};
    int count = 0, near[4];
    points[count++] = p;
    seen[p] = true;
    for (int i = 0; i < count; i++)
        for (int n = neighbors(b, points[i], near); n--;) {
            int q = near[n];
            if (b->at[q] == GKE_EMPTY && b->at[p] != GKE_EMPTY) return 0;
            if (b->at[q] == b->at[p] && !seen[q]) seen[points[count++] = q] = true;
        }
    return count;
}

static int capture(Board *b, int p)
{
    short stones[MAX_AREA];
    int count = enclosed(b, p, stones);
    b->prisoners[opponent(b->at[p])] += count;
    for (int i = 0; i < count; i++) b->at[stones[i]] = GKE_EMPTY;
    return count;
}

void board_play(Board *b, int color, int point)
{
    b->ko_color = GKE_EMPTY;
    if (point == PASS) return;
    int near[4], taken = 0;
    bool surrounded = true;
    b->at[point] = color;
    for (int n = neighbors(b, point, near); n--;) surrounded &= b->at[near[n]] == opponent(color);
    for (int n = neighbors(b, point, near); n--;) {
        int count = b->at[near[n]] == opponent(color) ? capture(b, near[n]) : 0;
        if (count) b->ko = near[n];
        taken += count;
    }
    if (taken == 1 && surrounded && !defect("forgets-ko")) b->ko_color = opponent(color);
    capture(b, point);
}

bool board_legal(const Board *b, int color, int point, bool suicide)
{
    if (b->at[point] != GKE_EMPTY || (color == b->ko_color && point == b->ko)) return false;
    int near[4];
    for (int n = neighbors(b, point, near); n--;)
        if (b->at[near[n]] == GKE_EMPTY) return true;
    Board after = *b;
    board_play(&after, color, point);
    int lost = after.prisoners[opponent(color)] - b->prisoners[opponent(color)];
    return lost == 0 || (suicide && lost > 1);
}

/* An eye is a point whose neighbours are all the player's, and none in atari. */
bool board_eye(const Board *b, int color, int point)
{
    int near[4];
    for (int n = neighbors(b, point, near); n--;)
        if (b->at[near[n]] != color) return false;
    Board after = *b;
    board_play(&after, opponent(color), point);
    return after.at[point] == GKE_EMPTY;
}

uint64_t board_hash(const Board *b)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (int p = 0; p < b->area; p++) hash = (hash ^ b->at[p]) * 0x100000001b3;
    return hash;
}

void board_territory(const Board *b, const int32_t *status, int32_t *territory)
{
    bool done[MAX_AREA] = {0};
    for (int p = 0; p < b->area; p++) {
        if (b->at[p] != GKE_EMPTY) territory[p] = status[p] == GKE_STONE_DEAD ? opponent(b->at[p]) : GKE_EMPTY;
        if (b->at[p] != GKE_EMPTY || done[p]) continue;
        short area[MAX_AREA];
        int count = enclosed(b, p, area), claims = 0, near[4];
        for (int i = 0; i < count; i++)
            for (int n = neighbors(b, area[i], near); n--;)
                claims |= status[near[n]] == GKE_STONE_DEAD ? opponent(b->at[near[n]]) : b->at[near[n]];
        if (claims == (GKE_BLACK | GKE_WHITE)) claims = defect("claims-neutral-points") ? GKE_BLACK : GKE_EMPTY;
        for (int i = 0; i < count; i++) {
            territory[area[i]] = claims;
            done[area[i]] = true;
        }
    }
}

float board_score(const Board *b, const int32_t *status, const GkeRequest *terms)
{
    int32_t territory[MAX_AREA];
    board_territory(b, status, territory);
    bool by_area = terms->scoring == GKE_SCORING_AREA;
    int score = 0;
    for (int p = 0; p < b->area; p++) {
        score += sign(territory[p]);
        if (by_area && status[p] != GKE_STONE_DEAD) score += sign(b->at[p]);
        if (!by_area && status[p] == GKE_STONE_DEAD) score -= sign(b->at[p]);
    }
    if (!by_area && !defect("forgets-prisoners")) score += b->prisoners[GKE_BLACK] - b->prisoners[GKE_WHITE];
    int bonus = defect("ignores-bonus") ? GKE_BONUS_N : terms->handicap_bonus;
    if (by_area && terms->handicap >= 2 && bonus != GKE_BONUS_NONE) score -= terms->handicap - (bonus == GKE_BONUS_N_MINUS_ONE);
    return defect("forgets-komi") ? score : score - terms->komi;
}
