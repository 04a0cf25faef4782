/*
 * A small gke host for Windows and Linux. It analyses a 9x9 opening, and
 * shows the engine's progress as a user interface would.
 *
 *     cc -I include examples/chost/host.c -o host -pthread -ldl
 *     ./host dist/linux-amd64/refengine.so [OPTION VALUE ...]
 */
#include <stdio.h>
#include <stdlib.h>

#include "gke.h"

#ifdef _WIN32
#include <windows.h>
typedef HANDLE Thread;
#define THREAD_RESULT DWORD WINAPI
/* With a full path, this flag finds the DLLs that lie beside the engine. */
#define load(path) LoadLibraryExA(_fullpath(NULL, path, 0), NULL, LOAD_WITH_ALTERED_SEARCH_PATH)
#define symbol(library, name) (void (*)(void)) GetProcAddress(library, name)
#define start_thread(thread, fn) ((*(thread) = CreateThread(NULL, 0, fn, NULL, 0, NULL)) != NULL)
#define join_thread(thread) (WaitForSingleObject(thread, INFINITE), CloseHandle(thread))
#define sleep_ms(ms) Sleep(ms)
#define cpu_count() GetActiveProcessorCount(ALL_PROCESSOR_GROUPS)
#else
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>
typedef pthread_t Thread;
#define THREAD_RESULT void *
#define load(path) dlopen(path, RTLD_NOW | RTLD_LOCAL)
#define symbol(library, name) dlsym(library, name)
#define start_thread(thread, fn) (pthread_create(thread, NULL, fn, NULL) == 0)
#define join_thread(thread) pthread_join(thread, NULL)
#define sleep_ms(ms) usleep((ms) * 1000)
#define cpu_count() sysconf(_SC_NPROCESSORS_ONLN)
#endif

enum { BOARD = 9 };

#define FIELD(name) name##_fn name;
static struct { GKE_FUNCTIONS(FIELD) } api;
static GkeHandle engine;
static GkeJob job;

static void die(const char *what, const char *why)
{
    fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

static int32_t check(const char *what, int32_t code)
{
    char why[256];
    if (code < 0)
        die(what, api.gke_error(engine, why, sizeof why) > 0 ? why : gke_code_text(code));
    return code;
}

static void load_engine(const char *path)
{
    void *library = load(path);
    if (!library)
        die(path, "cannot load it");
#define BIND(name) \
    if (!(api.name = (name##_fn)symbol(library, #name))) \
        die(path, "it lacks " #name);
    GKE_FUNCTIONS(BIND)
}

static THREAD_RESULT lend(void *unused)
{
    (void)unused;
    api.gke_work(engine, job);
    return 0;
}

static void print_move(const char *title, GkeMove move)
{
    if (move.kind == GKE_MOVE_PLAY)
        printf("%s %c%d\n", title, "ABCDEFGHJ"[move.x], BOARD - move.y);
    else if (move.kind == GKE_MOVE_PASS)
        printf("%s pass\n", title);
}

/* What a timer would do: gke_poll never waits for the engine. */
static void watch(void)
{
    GkeStatus status = {.size = sizeof status};
    uint32_t seen = 0;
    do {
        sleep_ms(50);
        check("poll", api.gke_poll(engine, job, &status));
        if (status.serial != seen)
            print_move("So far:", status.move);
        seen = status.serial;
    } while (status.state == GKE_STATE_WAITING || status.state == GKE_STATE_RUNNING);
}

static void print_report(void)
{
    GkeResult result = {.size = sizeof result};
    char text[1024];
    check("result", api.gke_result(engine, job, &result));
    check("text", api.gke_result_text(engine, result.serial, text, sizeof text));
    if (result.state == GKE_STATE_FAILED)
        die("the job failed", text);
    print_move("Best move:", result.move);
    if (result.has & GKE_HAS_SCORE)
        printf("Score for Black: %+.1f\n", result.score);
    puts(text);
}

int main(int argc, char **argv)
{
    static const GkeMove game[] = {{GKE_MOVE_PLAY, GKE_BLACK, 4, 4}, {GKE_MOVE_PLAY, GKE_WHITE, 2, 6}};
    GkeRequest request = {.size = sizeof request, .kind = GKE_JOB_ANALYZE, .width = BOARD, .height = BOARD,
                          .komi = 6.5f, .nodes_lo = 10000, .threads = cpu_count()};
    Thread threads[GKE_MAX_THREADS];

    if (argc % 2 != 0)
        die("usage", "host LIBRARY [OPTION VALUE ...]");
    load_engine(argv[1]);
    check("open", api.gke_open(&engine));
    for (int i = 2; i < argc; i += 2)
        check(argv[i], api.gke_set_option(engine, argv[i], argv[i + 1]));

    int wanted = check("start", api.gke_start(engine, &request, game, 2, &job));
    int lent = 0;
    while (lent < wanted && start_thread(&threads[lent], lend))
        lent++;
    if (lent == 0) /* any other number will do */
        die("start", "cannot create a thread");
    watch();
    while (lent > 0)
        join_thread(threads[--lent]);

    print_report();
    check("close", api.gke_close(engine));
    return 0;
}
