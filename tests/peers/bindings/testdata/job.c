/* Prints the milliseconds that a small job takes from C, its whole report read. */
#include <dlfcn.h>
#include <stdio.h>
#include <time.h>

#include "gke.h"

int main(int argc, char **argv)
{
    enum { JOBS = 2000 };
    void *library = dlopen(argv[argc - 1], RTLD_NOW);
    if (!library) return 1;
#define BIND(name) __attribute__((unused)) name##_fn name = (name##_fn)dlsym(library, #name);
    GKE_FUNCTIONS(BIND)
    GkeHandle h;
    struct timespec start, end;
    if (gke_open(&h) < 0) return 1;
    for (int i = -1; i < JOBS; i++) {
        if (i == 0) clock_gettime(CLOCK_MONOTONIC, &start);
        GkeRequest request = {.size = sizeof request, .kind = GKE_JOB_ANALYZE, .width = 9, .height = 9, .komi = 6.5, .nodes_lo = 1};
        GkeResult result = {.size = sizeof result};
        GkeCandidate candidate = {.size = sizeof candidate};
        GkeJob job;
        GkeMove moves[32];
        int32_t map[81];
        char text[1024];
        if (gke_start(h, &request, NULL, 0, &job) < 0 || gke_work(h, job) < 0 || gke_result(h, job, &result) < 0) return 1;
        for (int n = 0; n < result.move_count; n++) gke_result_move(h, result.serial, n, &candidate, moves, 32);
        for (int which = GKE_MAP_OWNERSHIP; which <= GKE_MAP_TERRITORY; which++) gke_result_map(h, result.serial, which, map, 81);
        gke_result_text(h, result.serial, text, sizeof text);
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("%f\n", ((end.tv_sec - start.tv_sec) * 1e3 + (end.tv_nsec - start.tv_nsec) / 1e6) / JOBS);
    return 0;
}
