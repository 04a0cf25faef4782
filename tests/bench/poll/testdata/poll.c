/*
 * poll gke|plain LIBRARY, or on Linux poll gtp GNUGO, times one way to ask an
 * engine how it is doing. For each load it prints a name, then the median and
 * the 99th percentile in nanoseconds.
 */
#include "portable.h"

#include <x86intrin.h>

enum { MAX_SAMPLES = 100000 };

#ifdef _WIN32
static double seconds(void)
{
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / frequency.QuadPart;
}
#else
#include <time.h>

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}
#endif

/* The system's clocks are too coarse for one call. The cost of reading this one
 * stays in the figures. */
static uint64_t ticks(void)
{
    __asm__ volatile("lfence" ::: "memory");
    return __rdtsc();
}

static int by_value(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* Calls for three seconds at most, with a pause between calls if asked. */
static void measure(const char *load, void (*call)(void), int pause_ms)
{
    static uint64_t samples[MAX_SAMPLES];
    int count = 0;
    call();
    double begun = seconds();
    uint64_t first = ticks();
    while (count < MAX_SAMPLES && seconds() - begun < 3) {
        if (pause_ms)
            sleep_ms(pause_ms);
        uint64_t before = ticks();
        call();
        samples[count++] = ticks() - before;
    }
    double ns = (seconds() - begun) * 1e9 / (ticks() - first);
    qsort(samples, count, sizeof *samples, by_value);
    say("%s %.0f %.0f", load, samples[count / 2] * ns, samples[count * 99 / 100] * ns);
}

/* A timer's calls come a millisecond apart here, and find the caches cold. */
static void measure_searching(void (*call)(void), THREAD_RESULT (*search)(void *), void (*stop)(void))
{
    Thread threads[GKE_MAX_THREADS];
    int count = cpu_count();
    for (int i = 0; i < count; i++)
        threads[i] = start_thread(search, NULL);
    sleep_ms(200);
    measure("searching", call, 1);
    stop();
    for (int i = 0; i < count; i++)
        join_thread(threads[i]);
}

static Library library;
static GkeHandle handle;
static GkeJob job;
static GkeStatus status = {.size = sizeof status};

static void poll_gke(void) { expect(library.gke_poll(handle, job, &status) == GKE_OK, "gke_poll failed"); }

static THREAD_RESULT search_gke(void *unused)
{
    (void)unused;
    library.gke_work(handle, job);
    return 0;
}

static void stop_gke(void)
{
    expect(status.state == GKE_STATE_RUNNING && status.nodes_lo > 0, "the engine was not searching");
    library.gke_stop(handle, job);
}

static void measure_gke(void)
{
    GkeRequest request = {.size = sizeof request, .kind = GKE_JOB_ANALYZE, .width = 19, .height = 19,
                          .flags = GKE_FLAG_UNTIL_STOPPED, .threads = cpu_count()};
    expect(library.gke_open(&handle) == GKE_OK, "gke_open failed");
    expect(library.gke_start(handle, &request, NULL, 0, &job) == cpu_count(), "the engine does not take every CPU");
    measure("idle", poll_gke, 0);
    measure_searching(poll_gke, search_gke, stop_gke);
}

static void set_searching(int on) { ((void (*)(int))symbol(library.module, "plain_set_searching"))(on); }
static void stop_plain(void) { set_searching(0); }

static THREAD_RESULT search_plain(void *unused)
{
    (void)unused;
    symbol(library.module, "plain_search")();
    return 0;
}

static void measure_plain(void)
{
    Function poll_plain = symbol(library.module, "plain_poll");
    measure("idle", poll_plain, 0);
    set_searching(1);
    measure_searching(poll_plain, search_plain, stop_plain);
}

#ifndef _WIN32
static int commands[2], replies[2];

static void ask_gtp(void)
{
    char reply[64];
    ssize_t length = 0;
    expect(write(commands[1], "name\n", 5) == 5, "cannot write to GNU Go");
    while (length < 2 || memcmp(reply + length - 2, "\n\n", 2) != 0) {
        ssize_t more = read(replies[0], reply + length, sizeof reply - length);
        expect(more > 0, "GNU Go did not reply");
        length += more;
    }
}

static void measure_gtp(const char *gnugo)
{
    expect(pipe(commands) == 0 && pipe(replies) == 0, "cannot make pipes");
    if (fork() == 0) {
        dup2(commands[0], 0);
        dup2(replies[1], 1);
        close(commands[1]);
        execl(gnugo, gnugo, "--mode", "gtp", (char *)NULL);
        leave(1);
    }
    close(replies[1]);
    measure("idle", ask_gtp, 0);
}
#endif

int main(int argc, char **argv)
{
    expect(argc == 3, "usage: poll gke|plain|gtp FILE");
#ifndef _WIN32
    if (strcmp(argv[1], "gtp") == 0) {
        measure_gtp(argv[2]);
        return 0;
    }
#endif
    library = load_library(argv[2]);
    if (strcmp(argv[1], "gke") == 0)
        measure_gke();
    else
        measure_plain();
    return 0;
}
