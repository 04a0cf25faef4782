/*
 * landlord QUIRK CHATTER loads both wrapped engines, lets them fail again and again,
 * and checks that what belongs to its process is as it was. It exits in mid-thought.
 */
#include "portable.h"

#include <getopt.h>
#include <signal.h>
#include <unistd.h>
#ifndef _WIN32
#include <dirent.h>
#endif

typedef struct {
    Library in;
    GkeHandle handle;
    GkeJob job;
} Engine;

static void begin(Engine *e, int komi)
{
    GkeRequest request = {.size = sizeof request, .kind = GKE_JOB_MOVE, .width = 9, .height = 9, .komi = (float)komi, .threads = 1};
    expect(e->in.gke_start(e->handle, &request, NULL, 0, &e->job) == 1, "gke_start failed");
}

static THREAD_RESULT lend(void *argument)
{
    Engine *e = argument;
    e->in.gke_work(e->handle, e->job);
    return 0;
}

static void ask(Engine *e, int komi, int state)
{
    GkeStatus status = {.size = sizeof status};
    begin(e, komi);
    lend(e);
    e->in.gke_poll(e->handle, e->job, &status);
    expect(status.state == state, "komi %d gave state %d", komi, status.state);
}

static Engine open_engine(const char *path)
{
    Engine e = {.in = load_library(path)};
    expect(e.in.gke_open(&e.handle) == GKE_OK, "gke_open failed");
    return e;
}

typedef struct {
    long megabytes, threads, files;
} Use;

#ifdef _WIN32
static Use measure(void)
{
    Use use = {0};
    MEMORY_BASIC_INFORMATION region;
    uint64_t bytes = 0;
    DWORD flags;
    for (char *at = NULL; VirtualQuery(at, &region, sizeof region) && at + region.RegionSize > at; at += region.RegionSize)
        bytes += region.State == MEM_COMMIT ? region.RegionSize : 0;
    use.megabytes = (long)(bytes >> 20);
    for (uintptr_t handle = 4; handle < 8000; handle += 4) /* threads have handles too */
        use.files += GetHandleInformation((HANDLE)handle, &flags);
    return use;
}
#else
static long entries(const char *path)
{
    long count = 0;
    DIR *folder = opendir(path);
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static Use measure(void)
{
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    expect(fscanf(file, "%*d %ld", &pages) == 1, "statm is unreadable");
    fclose(file);
    return (Use){pages >> 8, entries("/proc/self/task"), entries("/proc/self/fd")};
}
#endif

static void on_signal(int number) { expect(0, "the host got signal %d", number); }

int main(int argc, char **argv)
{
    enum { ROUNDS = 16 };
    char folder[2][4096], words[] = "one two", line[16];
    expect(argc == 3 && getcwd(folder[0], sizeof *folder), "usage: landlord QUIRK CHATTER");
    Engine quirk = open_engine(argv[1]), chatter = open_engine(argv[2]);
    ask(&quirk, 0, GKE_STATE_DONE);
    ask(&chatter, 0, GKE_STATE_DONE);

    srand(1);
    int first = rand();
    srand(1);
    strtok(words, " ");
    optind = 5;
    signal(SIGINT, on_signal);
#ifdef _WIN32
    ask(&quirk, 103, GKE_STATE_FAILED);
#else
    /* A handler that comes late, and passes nothing on, must not see an engine end. */
    struct sigaction before;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK}, &before);
    signal(SIGALRM, on_signal);
    ask(&quirk, 103, GKE_STATE_FAILED);
    sigaction(SIGSEGV, &before, NULL);
#endif
    ask(&quirk, 107, GKE_STATE_DONE);

    Use start = {0};
    for (int i = -2; i < ROUNDS; i++) {
        start = i ? start : measure();
        ask(&quirk, 103, GKE_STATE_FAILED);
        ask(&chatter, 102, GKE_STATE_FAILED);
        ask(&quirk, 0, GKE_STATE_DONE);
        ask(&chatter, 0, GKE_STATE_DONE);
    }
    Use end = measure();
    /* A round that leaked would leave 32 MB, six threads and a file. Go adds a few of its own. */
    expect(end.megabytes - start.megabytes < ROUNDS * 8, "memory grew from %ld to %ld MB", start.megabytes, end.megabytes);
    expect(end.threads - start.threads < ROUNDS, "threads grew from %ld to %ld", start.threads, end.threads);
    expect(end.files - start.files < ROUNDS, "files grew from %ld to %ld", start.files, end.files);

    fflush(NULL); /* while both engines wait in a read */
    expect(rand() == first, "rand has moved on");
    expect(strcmp(strtok(NULL, " "), "two") == 0, "strtok has lost its place");
    expect(optind == 5, "optind became %d", optind);
    expect(!getenv("QUIRK"), "the environment has changed");
    expect(signal(SIGINT, SIG_DFL) != SIG_IGN, "SIGINT is ignored");
    expect(getcwd(folder[1], sizeof *folder) && strcmp(folder[0], folder[1]) == 0, "the folder became %s", folder[1]);
    expect(fgets(line, sizeof line, stdin) && strcmp(line, "the host's\n") == 0, "the input was taken");

    begin(&quirk, 106);
    begin(&chatter, 106);
    start_thread(lend, &quirk);
    start_thread(lend, &chatter);
    sleep_ms(100);
    quirk.in.gke_close(quirk.handle);
    say("all is as it was");
    return 0;
}
