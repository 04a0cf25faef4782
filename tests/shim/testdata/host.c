/* host LIBRARY lends a pinned thread to a job, and counts the threads that are pinned after it. */
#include "../../chost/testdata/portable.h"

#include <dirent.h>

static Library library;
static GkeHandle handle;
static GkeJob job;

static THREAD_RESULT work_pinned(void *unused)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    expect(sched_setaffinity(0, sizeof one, &one) == 0, "cannot pin the thread");
    expect(library.gke_work(handle, job) == GKE_OK, "gke_work failed");
    CPU_ZERO(&one); /* a joined thread is still listed for a moment */
    expect(sched_getaffinity(getpid(), sizeof one, &one) == 0 && sched_setaffinity(0, sizeof one, &one) == 0, "cannot unpin the thread");
    return unused;
}

static int pinned_threads(void)
{
    int count = 0;
    DIR *threads = opendir("/proc/self/task");
    for (struct dirent *thread; (thread = readdir(threads));) {
        cpu_set_t cpus;
        int id = atoi(thread->d_name);
        count += id && sched_getaffinity(id, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) < cpu_count();
    }
    closedir(threads);
    return count;
}

int main(int argc, char **argv)
{
    GkeRequest request = {.size = sizeof request, .kind = GKE_JOB_MOVE, .width = 9, .height = 9};
    library = load_library(argv[argc - 1]);
    expect(library.gke_open(&handle) == GKE_OK, "gke_open failed");
    expect(library.gke_start(handle, &request, NULL, 0, &job) == 1, "gke_start failed");
    join_thread(start_thread(work_pinned, NULL));
    say("%d pinned", pinned_threads());
    return 0;
}
