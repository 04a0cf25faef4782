//go:build cgo

#include "oldtimer.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define POINTS (19 * 19)
#define MAX_MOVES 2000

static int size, moves;
static char board[POINTS], history[MAX_MOVES][POINTS], seen[POINTS];

/* Returns the point next to `point` in one of four directions, or -1. */
static int neighbor(int point, int direction) {
    int x = point % size + (direction == 0) - (direction == 1);
    int y = point / size + (direction == 2) - (direction == 3);
    return x < 0 || x >= size || y < 0 || y >= size ? -1 : y * size + x;
}

static int count_liberties(int point, int color) {
    if (point < 0 || seen[point] || board[point] == 3 - color)
        return 0;
    seen[point] = 1;
    if (!board[point])
        return 1;
    int count = 0;
    for (int d = 0; d < 4; d++)
        count += count_liberties(neighbor(point, d), color);
    return count;
}

static int liberties(int point) {
    memset(seen, 0, sizeof seen);
    return count_liberties(point, board[point]);
}

static void capture_if_dead(int point) {
    if (liberties(point) == 0)
        for (int p = 0; p < size * size; p++)
            if (seen[p])
                board[p] = 0;
}

void new_game(int new_size) {
    size = new_size;
    moves = 0;
    memset(board, 0, sizeof board);
}

void put_stone(int color, int point) { board[point] = (char)color; }

void play(int color, int point) {
    if (moves == MAX_MOVES)
        exit(3);
    memcpy(history[moves++], board, sizeof board);
    if (point == PASS)
        return;
    assert(!board[point]);
    board[point] = (char)color;
    for (int d = 0; d < 4; d++) {
        int p = neighbor(point, d);
        if (p >= 0 && board[p] == 3 - color)
            capture_if_dead(p);
    }
    capture_if_dead(point);
}

void undo(void) {
    assert(moves > 0);
    memcpy(board, history[--moves], sizeof board);
}

/* Tries a move. It likes captures and liberties, and gives 0 to a move that
 * fills an eye, is suicide, or brings an earlier board back. */
static int merit(int color, int point) {
    int eye = 1, value = 0;
    for (int d = 0; d < 4; d++)
        eye &= neighbor(point, d) < 0 || board[neighbor(point, d)] == color;
    play(color, point);
    if (!eye && board[point]) {
        value = liberties(point) < 4 ? liberties(point) : 4;
        for (int p = 0; p < size * size; p++)
            value += 5 * (history[moves - 1][p] && !board[p]);
    }
    for (int i = 0; value && i < moves; i++)
        if (memcmp(history[i], board, sizeof board) == 0)
            value = 0;
    undo();
    return value;
}

int genmove(int color) {
    int best = PASS, most = 0;
    for (int point = 0; point < size * size; point++) {
        int value = board[point] ? 0 : merit(color, point);
        if (value > most) {
            best = point;
            most = value;
        }
    }
    return best;
}
