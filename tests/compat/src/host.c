/* A host of one revision. It prints a line of what it learns from each library. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "revision.h"

#ifdef _WIN32
#include <windows.h>
#define load(path) (void *)LoadLibraryA(path)
#define find(library, name) (void *)GetProcAddress(library, name)
#else
#include <dlfcn.h>
#define load(path) dlopen(path, RTLD_NOW)
#define find(library, name) dlsym(library, name)
#endif

#define MUST(condition) ((condition) ? (void)0 : (printf("failed: %s\n", #condition), exit(1)))

enum { RUBBISH = 0xa5 };

/* Leaves rubbish after the bytes that this revision knows. */
static void set_up(void *s, uint32_t known, size_t whole)
{
    memset(s, RUBBISH, whole);
    memset(s, 0, known);
    *(uint32_t *)s = known;
}

static int is_intact(const void *s, uint32_t known, size_t whole)
{
    for (size_t i = known; i < whole; i++)
        if (((const unsigned char *)s)[i] != RUBBISH) return 0;
    return *(const uint32_t *)s == known;
}

static void use(void *library)
{
#define BIND(name) \
    name##_fn name = find(library, #name); \
    MUST(name);
    GKE_FUNCTIONS(BIND)

    GkeHandle h;
    Info info;
    set_up(&info, INFO_SIZE, sizeof info);
    MUST(gke_open(&h) == GKE_OK && gke_describe(h, &info.base) == GKE_OK);
    MUST(is_intact(&info, INFO_SIZE, sizeof info));

    Request request;
    set_up(&request, REQUEST_SIZE, sizeof request);
    request.base.width = request.base.height = 5;
    request.base.nodes_lo = 100;
    GkeJob job;
    int future_job = 0;
    if (REVISION == 2) { /* tries its new kind of job, and does without if it must */
        request.question = 6;
        request.base.kind = FUTURE_JOB;
        int32_t code = gke_start(h, &request.base, NULL, 0, &job);
        MUST(code == 1 || code == GKE_E_UNSUPPORTED);
        future_job = code == 1;
    }
    request.base.kind = GKE_JOB_ANALYZE;
    MUST(future_job || gke_start(h, &request.base, NULL, 0, &job) == 1);

    Result result;
    set_up(&result, RESULT_SIZE, sizeof result);
    MUST(gke_work(h, job) == GKE_OK && gke_result(h, job, &result.base) == GKE_OK);
    MUST(is_intact(&result, RESULT_SIZE, sizeof result));
    MUST(result.base.state == GKE_STATE_DONE && result.base.move.kind == GKE_MOVE_PLAY && result.base.move.color == GKE_BLACK);

    printf("revision=%d", gke_version());
    if (REVISION >= 1) printf(" author=%d labels=%d", info.base.author[0] != 0, result.base.label_count > 0);
    if (REVISION >= 2) {
        gke_version_fn gke_future = find(library, "gke_future");
        printf(" rank=%d answer=%d feature=%d export=%d job=%d map=%d", info.rank, result.answer, gke_supports(h, FUTURE_FEATURE),
               gke_future ? gke_future() : 0, future_job, gke_result_map(h, result.base.serial, FUTURE_MAP, NULL, 0));
    }
    printf("\n");
    MUST(gke_close(h) == GKE_OK);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        void *library = load(argv[i]);
        MUST(library);
        use(library);
    }
    return 0;
}
