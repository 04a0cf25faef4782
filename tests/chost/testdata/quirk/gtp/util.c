/* Quirk is a GTP engine with all the habits of a C program that owns its process. A komi
 * from 100 up makes its next genmove misbehave, in the way that habits.c lists. */
#include <assert.h>
#include <getopt.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <poll.h>
#include <sys/select.h>
#endif

#include "../board/util.h"

void misbehave(int how);

static const char columns[] = "ABCDEFGHJKLMNOPQRST";
static int starts, limit = 3;
static char version[32];
static FILE *replies;

/* Names that the C library, Go's runtime and the kit have too. */
int run, lock, index_of, x_cgo_init;

__attribute__((constructor)) static void count_start(void) { starts++; }
static void farewell(void) { fputs("farewell\n", stderr); }

static void await_input(void) {
#ifdef _WIN32
    DWORD waiting = 0;
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    while (PeekNamedPipe(input, NULL, 0, NULL, &waiting, NULL) && !waiting)
        WaitForSingleObject(input, 1);
#else
    fd_set set;
    FD_ZERO(&set);
    FD_SET(0, &set);
    if (select(1, &set, NULL, NULL, NULL) != 1 || poll(&(struct pollfd){0, POLLIN, 0}, 1, 0) != 1)
        abort();
#endif
}

static int read_line(char *line, int room) {
    await_input();
    for (int i = 0; i < room - 1 && read(0, &line[i], 1) == 1; i++)
        if (line[i] == '\n')
            return line[i] = 0, 1;
    return 0;
}

static void set_up(int argc, char **argv) {
    const struct option options[] = {{"seed", required_argument, NULL, 's'}, {0}};
    int gtp = 0;
    for (int c; (c = getopt_long(argc, argv, "gs:", options, NULL)) != -1;)
        c == 's' ? srand((unsigned)atoi(optarg)) : (void)(gtp = c == 'g');
    if (!gtp || optind != argc - 1 || chdir(argv[optind]))
        exit(puts("usage: quirk -g [--seed N] FOLDER"));
    FILE *file = fopen("../version.txt", "r");
    assert(file && fscanf(file, "%31s", version) == 1); /* and it is never closed */
    assert(starts == 1 && limit++ == 3 && !getenv("QUIRK") && !isatty(0));
    putenv("QUIRK=1");
    setlocale(LC_ALL, "");
    signal(SIGINT, SIG_IGN);
    atexit(farewell);
    /* Whatever else is printed goes with the errors. */
    replies = fdopen(dup(1), "w");
    dup2(2, 1);
    setvbuf(replies, NULL, _IONBF, 0);
    printf("Quirk is ready\n");
    fflush(NULL);
}

int main(int argc, char **argv) {
    char line[4096], move[8] = "";
    double komi = 0;
    set_up(argc, argv);
    while (read_line(line, sizeof line)) {
        const char *command = strtok(line, " "), *first = strtok(NULL, " "), *second = strtok(NULL, " "), *answer = "";
        int color = first && (*first | 32) == 'w' ? 2 : 1, x = -1, y = -1;
        if (!command) {
            continue;
        } else if (!strcmp(command, "quit")) {
            return fputs("=\n\n", replies) < 0;
        } else if (!strcmp(command, "version")) {
            answer = version;
        } else if (!strcmp(command, "list_commands")) {
            answer = "boardsize\nclear_board\nkomi\nplay\ngenmove";
        } else if (!strcmp(command, "boardsize") && atoi(first) >= 2 && atoi(first) <= 19) {
            size = atoi(first);
        } else if (!strcmp(command, "clear_board")) {
            clear_board();
        } else if (!strcmp(command, "komi")) {
            komi = atof(first);
        } else if (!strcmp(command, "play")) {
            play(color, (int)(strchr(columns, *second & ~32) - columns), atoi(second + 1) - 1);
        } else if (!strcmp(command, "genmove")) {
            misbehave((int)komi);
            answer = choose(color, &x, &y) ? sprintf(move, "%c%d", columns[x], y % 19 + 1), move : "pass";
        } else {
            answer = NULL;
        }
        fprintf(replies, "%c %s\n\n", answer ? '=' : '?', answer ? answer : "unknown command");
    }
    return 0;
}
