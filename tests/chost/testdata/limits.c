/*
 * limits LIBRARY TRIAL [NUMBER] is a host that is short of memory or threads, and
 * prints what came of it. The library is the reference engine.
 */
#include "portable.h"

#ifdef _WIN32
#include <psapi.h>
#include <tlhelp32.h>

static int thread_count(void)
{
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 entry = {.dwSize = sizeof entry};
    int count = 0;
    for (BOOL more = Thread32First(snapshot, &entry); more; more = Thread32Next(snapshot, &entry))
        count += entry.th32OwnerProcessID == GetCurrentProcessId();
    return count;
}

static int resident_mib(void)
{
    PROCESS_MEMORY_COUNTERS counters;
    K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return counters.WorkingSetSize >> 20;
}

static void *blocks[4096];

static int take_all_addresses(void)
{
    int count = 0;
    while ((blocks[count] = VirtualAlloc(NULL, 1 << 20, MEM_RESERVE, PAGE_READWRITE)))
        count++;
    return count;
}

static void leave_free(int mib)
{
    for (int count = take_all_addresses(); mib-- > 0 && count > 0;)
        VirtualFree(blocks[--count], 0, MEM_RELEASE);
}

static int free_mib(void)
{
    int count = take_all_addresses();
    for (int i = 0; i < count; i++)
        VirtualFree(blocks[i], 0, MEM_RELEASE);
    return count;
}
#else
#include <sys/resource.h>

static int status_field(const char *name)
{
    char line[256];
    int value = 0;
    FILE *file = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, file))
        if (strncmp(line, name, strlen(name)) == 0)
            value = atoi(line + strlen(name));
    fclose(file);
    return value;
}

static int thread_count(void) { return status_field("Threads:"); }
static int resident_mib(void) { return status_field("VmRSS:") >> 10; }

static void leave_free(int mib)
{
    rlim_t limit = ((rlim_t)status_field("VmSize:") << 10) + ((rlim_t)mib << 20);
    setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit});
}

static int free_mib(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    return (limit.rlim_cur >> 20) - (status_field("VmSize:") >> 10);
}
#endif

static Library library;

typedef struct Job {
    GkeHandle handle;
    GkeJob id;
} Job;

/* On a small board a tree grows by about 1 MiB for each 3,000 nodes. */
static Job start(int threads, uint32_t nodes)
{
    GkeRequest request = {.size = sizeof request, .kind = GKE_JOB_ANALYZE, .width = 4, .height = 4, .komi = 0.5f, .threads = threads, .nodes_lo = nodes};
    Job job;
    expect(library.gke_open(&job.handle) == GKE_OK && library.gke_set_option(job.handle, "memory", "512") == GKE_OK, "cannot open");
    expect(library.gke_start(job.handle, &request, NULL, 0, &job.id) == threads, "gke_start failed");
    return job;
}

static THREAD_RESULT lend(void *argument)
{
    Job *job = argument;
    expect(library.gke_work(job->handle, job->id) == GKE_OK, "gke_work failed");
    return 0;
}

static int may_run_out;

static void finish(Job job)
{
    GkeResult result = {.size = sizeof result};
    char text[512] = "";
    lend(&job);
    library.gke_result(job.handle, job.id, &result);
    library.gke_result_text(job.handle, result.serial, text, sizeof text);
    expect(result.state == GKE_STATE_DONE || (may_run_out && strstr(text, "out of memory")), "the job ended in state %d: %s", result.state, text);
}

static void offer_many_threads(void)
{
    Job jobs[GKE_MAX_HANDLES];
    Thread threads[64];
    for (int i = 0; i < GKE_MAX_HANDLES; i++)
        jobs[i] = start(64, i == 0 ? 20000 : 50);
    for (int i = 0; i < 64; i++)
        threads[i] = start_thread(lend, &jobs[0]);
    for (int i = 0; i < 64; i++)
        join_thread(threads[i]);
    for (int i = 0; i < GKE_MAX_HANDLES; i++) {
        finish(jobs[i]);
        library.gke_close(jobs[i].handle);
    }
    say("%d", thread_count());
}

static void fill_memory(void)
{
    for (int i = 0; i < 5; i++, may_run_out = 1)
        finish(start(1, 80000));
    say("%d", free_mib());
}

static void give_back(void)
{
    Job job = start(1, 250000);
    finish(job);
    int before = resident_mib();
    library.gke_close(job.handle);
    for (int i = 0; i < 200 && resident_mib() > before - 30; i++)
        sleep_ms(100);
    say("%d", before - resident_mib());
}

static void fail_to_open(void)
{
    GkeHandle handle;
    char reason[256] = "";
    expect(library.gke_open(&handle) == GKE_E_INTERNAL, "gke_open did not give GKE_E_INTERNAL");
    library.gke_error(0, reason, sizeof reason);
    say("%s", reason);
}

int main(int argc, char **argv)
{
    const char *trial = argv[2];
    int mib = argc > 3 ? atoi(argv[3]) : 0;
    if (strcmp(trial, "no-room") == 0 || (strcmp(trial, "fill") == 0 && sizeof(void *) == 4))
        leave_free(mib);
    library = load_library(argv[1]);
    if (strcmp(trial, "no-room") == 0) {
        fail_to_open();
        return 0;
    }
    Job first = start(1, 10);
    finish(first);
    library.gke_close(first.handle);
    if (strcmp(trial, "threads") == 0)
        offer_many_threads();
    if (strcmp(trial, "footprint") == 0)
        say("%d", free_mib());
    if (strcmp(trial, "give-back") == 0)
        give_back();
    if (strcmp(trial, "fill") == 0) {
        if (sizeof(void *) == 8)
            leave_free(mib);
        fill_memory();
    }
    return 0;
}
