/*
 * hazards LIBRARY HAZARD... is a host that does to a library what real hosts do,
 * and prints "ok HAZARD" for each that did no harm. The environment may name a
 * COPY of the library, the COMPANION DLL, and an OPTION with its VALUE.
 */
#include "hazards.h"

const char *library_path;
Library library;

typedef struct Job {
    const Library *in;
    const char *chore;
    GkeHandle handle;
    GkeJob id;
} Job;

static Job start_job(const Library *in, const char *chore, int threads)
{
    static const GkeMove game[] = {{GKE_MOVE_PLAY, GKE_BLACK, 4, 4}, {GKE_MOVE_PLAY, GKE_WHITE, 3, 4}, {GKE_MOVE_PLAY, GKE_BLACK, 3, 3}};
    GkeRequest request = {.size = sizeof request, .kind = GKE_JOB_MOVE, .width = 9, .height = 9, .nodes_lo = 100, .threads = threads};
    Job job = {.in = in, .chore = chore};
    if (in->plain_do)
        return job;
    expect(in->gke_open(&job.handle) == GKE_OK, "gke_open failed");
    if (getenv("OPTION"))
        expect(in->gke_set_option(job.handle, getenv("OPTION"), getenv("VALUE")) == GKE_OK, "the option was refused");
    in->gke_set_option(job.handle, "chore", chore); /* only the probe has it */
    expect(in->gke_start(job.handle, &request, game, 3, &job.id) == threads, "gke_start failed");
    return job;
}

static THREAD_RESULT lend(void *argument)
{
    Job *job = argument;
    if (job->in->plain_do)
        job->in->plain_do(job->chore);
    else
        expect(job->in->gke_work(job->handle, job->id) == GKE_OK, "gke_work failed");
    return 0;
}

static void end_job(Job *job)
{
    GkeResult result = {.size = sizeof result};
    char text[512] = "";
    if (job->in->plain_do)
        return;
    job->in->gke_result(job->handle, job->id, &result);
    job->in->gke_result_text(job->handle, result.serial, text, sizeof text);
    expect(result.state == GKE_STATE_DONE && result.move.kind != GKE_MOVE_NONE, "the job ended in state %d: %s", result.state, text);
    job->in->gke_close(job->handle);
}

void work(const Library *in, const char *chore)
{
    Job job = start_job(in, chore, 1);
    lend(&job);
    end_job(&job);
}

/* A chore whose argument is an address. The text lasts until the next call. */
static const char *chore_at(const char *verb, uintptr_t address)
{
    static char text[64];
    snprintf(text, sizeof text, "%s %llu", verb, (unsigned long long)address);
    return text;
}

/* The control: without a hazard, the plain library does every chore. */
static void chores(void)
{
    work(&library, "divide");
    work(&library, "fault");
    work(&library, "deep");
}

#ifdef __aarch64__

/* Few Arm processors can trap, so this host rounds down and flushes to zero. */
enum { HOSTS_FPCR = 3 << 23 };

static void turn_traps_on(void)
{
    __builtin_aarch64_set_fpcr(HOSTS_FPCR);
}

static void divide_with_traps_on(void)
{
    work(&library, "divide");
    expect(__builtin_aarch64_get_fpcr() == HOSTS_FPCR, "FPCR became %#x", __builtin_aarch64_get_fpcr());
}

#else

/* Floating-point traps, as Delphi and Free Pascal set them. */
enum { PASCAL_MXCSR = 0x1900, PASCAL_X87 = 0x1332, MXCSR_FLAGS = 0x3f };

static void turn_traps_on(void)
{
    uint16_t x87 = PASCAL_X87;
    uint32_t mxcsr = PASCAL_MXCSR;
    __asm__ volatile("fnclex; fldcw %0; ldmxcsr %1" : : "m"(x87), "m"(mxcsr));
}

static void divide_with_traps_on(void)
{
    uint16_t x87;
    uint32_t mxcsr;
    volatile long double one = 1;
    work(&library, "divide");
    __asm__ volatile("fnstcw %0; stmxcsr %1" : "=m"(x87), "=m"(mxcsr));
    expect((mxcsr & ~MXCSR_FLAGS) == PASCAL_MXCSR, "MXCSR became %#x", mxcsr);
    expect((x87 | 0x40) == (PASCAL_X87 | 0x40), "the x87 control word became %#x", x87);
    one = one + one; /* would raise an x87 exception that was left pending */
}

#endif

/* A cdecl function would leave its arguments on the stack. */
static void call_as_stdcall(void)
{
#ifdef __i386__
    int32_t left;
    __asm__ volatile("mov %%esp, %%esi; push %[feature]; push $0; call *%[fn]; mov %%esi, %%eax; sub %%esp, %%eax; mov %%esi, %%esp"
                     : "=&a"(left)
                     : [fn] "b"(library.gke_supports), [feature] "D"("score")
                     : "esi", "ecx", "edx", "memory", "cc");
    expect(left == 0, "%d bytes were left on the stack", left);
#endif
#define FOUND(name) expect(library.name, "no export is named " #name);
    GKE_FUNCTIONS(FOUND)
}

/* Makes a call while `count` lent threads hold on to their share of Go. */
static void call_while_frozen(const char *verb, int count, void (*call)(Job *))
{
    volatile int32_t flags[2] = {0, 0};
    Thread threads[GKE_MAX_THREADS];
    Job job = start_job(&library, chore_at(verb, (uintptr_t)flags), count);
    for (int i = 0; i < count; i++)
        threads[i] = start_thread(lend, &job);
    while (flags[0] < count)
        sleep_ms(1);
    announce();
    if (library.plain_do)
        library.plain_do("");
    else
        call(&job);
    flags[1] = 1;
    for (int i = 0; i < count; i++)
        join_thread(threads[i]);
    end_job(&job);
}

static void poll_job(Job *job)
{
    GkeStatus status = {.size = sizeof status};
    library.gke_poll(job->handle, job->id, &status);
    expect(status.state == GKE_STATE_RUNNING, "gke_poll gave state %d", status.state);
}

static void read_result(Job *job)
{
    GkeResult result = {.size = sizeof result};
    expect(library.gke_result(job->handle, job->id, &result) == GKE_OK, "gke_result failed");
}

static void poll_without_go(void) { call_while_frozen("freeze-runtime", 1, poll_job); }
static void call_with_every_cpu_lent(void) { call_while_frozen("freeze", cpu_count(), read_result); }

/* Wine rounds a stack up to 1 MiB, so the excess is used up by hand. */
static THREAD_RESULT work_in_64k(void *chore)
{
    size_t excess = (char *)__builtin_frame_address(0) - stack_end() - (64 << 10);
    volatile char *used = __builtin_alloca(excess);
    used[0] = 1;
    work(&library, chore);
    used[0] = 0;
    return 0;
}

static void small_stack(void)
{
    join_thread(start_thread(work_in_64k, library.plain_do ? "deep" : "fault"));
}

static void exit_goroutine(void)
{
    GkeStatus status = {.size = sizeof status};
    Job job = start_job(&library, "goexit", 2);
    Thread helper = start_thread(lend, &job);
    lend(&job);
    join_thread(helper);
    if (!library.plain_do)
        expect(library.gke_poll(job.handle, job.id, &status) == GKE_OK && status.state == GKE_STATE_FAILED, "the job did not fail");
    work(&library, "fault");
}

void while_in_go(const char *verb, void (*call)(Thread))
{
    volatile int32_t flags[2] = {0, 0};
    Job job = start_job(&library, chore_at(verb, (uintptr_t)flags), 1);
    Thread thread = start_thread(lend, &job);
    while (!flags[0])
        sleep_ms(1);
    call(thread);
    flags[1] = 1;
    join_thread(thread);
    end_job(&job);
}

static Library copy;
static void enter_copy(void) { work(&copy, "collect"); }

void nest(void)
{
    copy = load_library(getenv("COPY"));
    expect(copy.module != library.module, "the copy is the same module");
    work(&copy, "");
    announce();
    work(&library, chore_at("call", (uintptr_t)enter_copy));
    work(&copy, "fault");
}

static const Hazard hazards[] = {
    {"chores", NULL, chores},
    {"traps", turn_traps_on, divide_with_traps_on},
    {"stdcall", NULL, call_as_stdcall},
    {"poll", NULL, poll_without_go},
    {"busy", NULL, call_with_every_cpu_lent},
    {"stack", NULL, small_stack},
    {"goexit", NULL, exit_goroutine},
    {"two-runtimes", NULL, nest},
    {0},
};

static const Hazard *find(const char *name)
{
    const Hazard *lists[] = {hazards, system_hazards};
    for (int i = 0; i < 2; i++)
        for (const Hazard *hazard = lists[i]; hazard->name; hazard++)
            if (strcmp(hazard->name, name) == 0)
                return hazard;
    expect(0, "no hazard is named %s", name);
    return NULL;
}

int main(int argc, char **argv)
{
    library_path = argv[1];
    for (int i = 2; i < argc; i++)
        if (find(argv[i])->before)
            find(argv[i])->before();
    library = load_library(library_path);
    say("loaded");
    work(&library, "");
    for (int i = 2; i < argc; i++) {
        if (find(argv[i])->after)
            find(argv[i])->after();
        say("ok %s", argv[i]);
    }
    return 0;
}
