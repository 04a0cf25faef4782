/* A host with 64 KiB of stack: cramped LIBRARY JOBS. It gives gnulink a mix of
 * jobs that finish, run out of time and break an assertion, and prints one line. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gke.h"

#ifdef _WIN32
#include <windows.h>
#include <psapi.h>
#define load(path) LoadLibraryA(path)
#define find(library, name) (void (*)(void)) GetProcAddress(library, name)
#else
#include <dlfcn.h>
#include <pthread.h>
#define load(path) dlopen(path, RTLD_NOW)
#define find(library, name) dlsym(library, name)
#endif

enum { STACK = 64 << 10, TRIP = 0xdead };

#define DECLARE(name) static name##_fn name##_p;
GKE_FUNCTIONS(DECLARE)

static int jobs, failed;
static long grown;

static long resident_kib(void) {
#ifdef _WIN32
    PROCESS_MEMORY_COUNTERS counters = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    long kib = (long)(counters.WorkingSetSize >> 10);
#else
    long kib = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || fscanf(file, "%*d %ld", &kib) != 1)
        exit(5);
    fclose(file);
    kib *= 4;
#endif
    if (kib == 0)
        exit(5);
    return kib;
}

static __attribute__((noinline)) void work(void) {
    static const GkeMove ladder[] = {
        {GKE_MOVE_PLAY, GKE_BLACK, 1, 2}, {GKE_MOVE_PLAY, GKE_WHITE, 2, 2},
        {GKE_MOVE_PLAY, GKE_BLACK, 2, 1}, {GKE_MOVE_PLAY, GKE_BLACK, 3, 1},
    };
    GkeHandle handle;
    long warm = 0;
    if (gke_open_p(&handle) < 0 || gke_set_option_p(handle, "level", "1") < 0)
        exit(3);
    for (int i = 0; i < jobs; i++) {
        GkeRequest request = {.size = sizeof request, .kind = GKE_JOB_MOVE};
        request.width = request.height = i == 0 ? 19 : 5;
        request.seed = i % 4 == 1 ? TRIP : 0;
        request.time_ms = i % 4 == 3 ? 3 : 0;
        GkeJob job;
        GkeStatus status = {.size = sizeof status};
        if (gke_start_p(handle, &request, ladder, 4, &job) < 0 || gke_work_p(handle, job) < 0 ||
            gke_poll_p(handle, job, &status) < 0)
            exit(3);
        if (status.state == GKE_STATE_FAILED)
            failed++;
        else if (status.move.kind == GKE_MOVE_NONE)
            exit(4);
        if (i == jobs / 4)
            warm = resident_kib();
    }
    grown = resident_kib() - warm;
    gke_close_p(handle);
}

#ifdef _WIN32
/* Wine gives no thread less than 1 MiB, so the excess is used up. */
static DWORD WINAPI thread(void *unused) {
    MEMORY_BASIC_INFORMATION stack = {0};
    VirtualQuery(&stack, &stack, sizeof stack);
    const size_t guard_pages = 4 << 12;
    size_t room = (size_t)((char *)&stack - (char *)stack.AllocationBase) - guard_pages;
    volatile char *ballast = __builtin_alloca(room - STACK);
    ballast[0] = unused != NULL;
    work();
    return ballast[0];
}
#else
static void *thread(void *unused) {
    work();
    return unused;
}
#endif

int main(int argc, char **argv) {
    void *library = argc == 3 ? load(argv[1]) : NULL;
    if (!library)
        return 2;
    jobs = atoi(argv[2]);
#define BIND(name) name##_p = (name##_fn)find(library, #name);
    GKE_FUNCTIONS(BIND)
#ifdef _WIN32
    WaitForSingleObject(CreateThread(NULL, 1 << 20, thread, NULL, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL), INFINITE);
#else
    pthread_t id;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, STACK) ||
        pthread_create(&id, &attributes, thread, NULL) || pthread_join(id, NULL))
        return 2;
#endif
    printf("%d failed, grew by %ld KiB\n", failed, grown);
    return 0;
}
