/* A board that knows captures and simple ko, and plays at random. */
#include <stdlib.h>
#include <string.h>

#include "util.h"

static int seen[19][19], before[19][19];
static const int dx[] = {1, -1, 0, 0}, dy[] = {0, 0, 1, -1};

static int inside(int x, int y) { return x >= 0 && y >= 0 && x < size && y < size; }

static int breathes(int x, int y, int color) {
    if (!inside(x, y) || seen[x][y] || stones[x][y] != color)
        return inside(x, y) && !stones[x][y];
    int found = 0;
    seen[x][y] = 1;
    for (int d = 0; d < 4; d++)
        found |= breathes(x + dx[d], y + dy[d], color);
    return found;
}

static int capture(int x, int y, int color) {
    memset(seen, 0, sizeof seen);
    if (!inside(x, y) || stones[x][y] != color || breathes(x, y, color))
        return 0;
    for (int i = 0; i < 19 * 19; i++)
        stones[i / 19][i % 19] *= !seen[i / 19][i % 19];
    return 1;
}

void clear_board(void) { memset(stones, 0, sizeof stones), memset(before, 0, sizeof before); }

/* Returns 0 for a suicide, which it plays too. */
int play(int color, int x, int y) {
    memcpy(before, stones, sizeof stones);
    if (!inside(x, y))
        return 1;
    stones[x][y] = color;
    for (int d = 0; d < 4; d++)
        capture(x + dx[d], y + dy[d], 3 - color);
    return !capture(x, y, color);
}

int choose(int color, int *x, int *y) {
    int now[19][19], earlier[19][19], start = rand();
    memcpy(now, stones, sizeof now), memcpy(earlier, before, sizeof now);
    for (int i = 0; i < size * size; i++) {
        int open = 0, point = (start % (size * size) + i) % (size * size);
        *x = point / size, *y = point % size;
        for (int d = 0; d < 4; d++)
            open |= inside(*x + dx[d], *y + dy[d]) && stones[*x + dx[d]][*y + dy[d]] != color;
        if (open && !stones[*x][*y] && play(color, *x, *y) && memcmp(stones, earlier, sizeof now))
            return 1;
        memcpy(stones, now, sizeof now);
    }
    return 0;
}
