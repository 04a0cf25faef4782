/*
 * A referee for a 9x9 game that knows no rules of Go: gke_judge has them. It
 * places the handicap, plays the moves that are legal, and counts the game.
 *
 *     cc -I include examples/chost/referee.c -o referee -ldl
 *     ./referee dist/linux-amd64/refengine.so HANDICAP [MOVE ...] [dead STONE ...]
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gke.h"

#ifdef _WIN32
#include <windows.h>
#define load(path) LoadLibraryExA(_fullpath(NULL, path, 0), NULL, LOAD_WITH_ALTERED_SEARCH_PATH)
#define symbol(library, name) (void (*)(void)) GetProcAddress(library, name)
#else
#include <dlfcn.h>
#define load(path) dlopen(path, RTLD_NOW | RTLD_LOCAL)
#define symbol(library, name) dlsym(library, name)
#endif

enum { BOARD = 9, AREA = BOARD * BOARD, MAX_ITEMS = 1000 };
static const char columns[] = "ABCDEFGHJ";

static gke_judge_fn judge;
static GkeRequest request = {.size = sizeof request, .width = BOARD, .height = BOARD};
static GkeMove items[MAX_ITEMS];
static int32_t count;

/* What the rules say of the items so far. */
static GkeJudgement judgement = {.size = sizeof judgement};
static int32_t points[AREA];

static void die(const char *what, const char *why)
{
    fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

static void ask(void)
{
    int32_t code = judge(&request, items, count, &judgement, points, AREA);
    if (code < 0)
        die("gke_judge", gke_code_text(code));
}

static void add(int32_t kind, int32_t color, int point)
{
    if (count == MAX_ITEMS)
        die("the game", "it is too long");
    items[count++] = (GkeMove){kind, color, point % BOARD, point / BOARD};
    ask();
}

static int parse_point(const char *name)
{
    const char *column = strchr(columns, toupper((unsigned char)name[0]));
    if (strlen(name) != 2 || !column || name[1] < '1' || name[1] > '9')
        die(name, "it is no point of the board");
    return ('9' - name[1]) * BOARD + (int)(column - columns);
}

static void play(const char *move)
{
    if (strcmp(move, "pass") == 0)
        add(GKE_MOVE_PASS, judgement.to_move, 0);
    else if (points[parse_point(move)] & GKE_POINT_LEGAL)
        add(GKE_MOVE_PLAY, judgement.to_move, parse_point(move));
    else
        printf("%s is illegal\n", move);
}

static void print_count(void)
{
    for (int i = 0; i < AREA; i++) {
        /* x and o are dead stones, and b and w territory. */
        char sign = (points[i] & GKE_POINT_DEAD ? ".xo" : ".XO")[points[i] & GKE_POINT_COLOR];
        if (sign == '.' && points[i] & (GKE_POINT_BLACKS | GKE_POINT_WHITES))
            sign = points[i] & GKE_POINT_BLACKS ? 'b' : 'w';
        printf(i % BOARD == BOARD - 1 ? "%c\n" : "%c", sign);
    }
    printf("Captured: %d by Black, %d by White\n", (int)judgement.prisoners_by_black, (int)judgement.prisoners_by_white);
    printf("Black %d, White %d and komi: %+.1f\n", (int)judgement.black_points, (int)judgement.white_points, judgement.score);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        die("usage", "referee LIBRARY HANDICAP [MOVE ...] [dead STONE ...]");
    void *library = load(argv[1]);
    if (!library)
        die(argv[1], "cannot load it");
    if (!(judge = (gke_judge_fn)symbol(library, "gke_judge"))) /* it is optional */
        die(argv[1], "it lacks gke_judge");

    request.handicap = atoi(argv[2]);
    request.komi = request.handicap ? 0.5f : 6.5f;
    ask();
    for (int i = 0; i < AREA; i++)
        if (points[i] & GKE_POINT_HANDICAP)
            add(GKE_MOVE_SETUP, GKE_BLACK, i);
    if (count != request.handicap)
        die(argv[2], "a fixed handicap is 0, or 2 to 9 stones");

    int arg = 3;
    for (; arg < argc && strcmp(argv[arg], "dead") != 0; arg++)
        play(argv[arg]);
    while (++arg < argc)
        add(GKE_MOVE_DEAD, GKE_EMPTY, parse_point(argv[arg]));
    print_count();
    return 0;
}
