//go:build cgo && !gke_program

/* Undoes what the Go runtime would do to a Linux host. Go starts in a
 * constructor, which runs between the two below. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "shim.h"

static ShimFloatMode hosts_float_mode;
static const int go_signals[] = {SIGURG, SIGSEGV, SIGBUS, SIGFPE, SIGPIPE};
static struct sigaction hosts_actions[NSIG], gos_sigurg;
static struct rlimit hosts_file_limit;
static char *path;

#define EACH_GO_SIGNAL(number) for (const int *number = go_signals; number < (&go_signals)[1]; number++)

static void after_fork(void)
{
    shim_unusable = "this process was forked from the one that loaded the engine, whose threads did not come along: "
                    "load it after the fork, or start a new process";
}

/* glibc reserves 64 MiB for each thread that allocates, as all of Go's do. Under
 * ulimit -v that leaves none for the next stack, and Go would end the process. */
static void share_malloc_arenas(void)
{
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur != RLIM_INFINITY && !getenv("MALLOC_ARENA_MAX"))
        mallopt(M_ARENA_MAX, 1);
}

void shim_adapt(void)
{
    shim_relay_signals();
    share_malloc_arenas();
}

__attribute__((constructor(101))) static void before_go(void)
{
    hosts_float_mode = shim_mask_float_traps(); /* Go's threads inherit the mode */
    shim_adapt();
    EACH_GO_SIGNAL(number)
        sigaction(*number, NULL, &hosts_actions[*number]);
    pthread_atfork(NULL, NULL, after_fork);
    getrlimit(RLIMIT_NOFILE, &hosts_file_limit);

    Dl_info self;
    if (dladdr(&path, &self))
        path = realpath(self.dli_fname, NULL); /* now, before the host changes folder */
}

/* Go reserves over a gigabyte of addresses as it starts, which ulimit -v may forbid. */
const char *shim_obstacle(void)
{
    const size_t needed = (size_t)1600 << 20;
    void *trial = mmap(NULL, needed, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (trial == MAP_FAILED)
        return "out of memory: the engine needs 1600 MiB of address space to start";
    munmap(trial, needed);
    return NULL;
}

/* Go preempts goroutines with SIGURG and passes it on to nobody, so a Go host,
 * or a second engine, would lose its own preemption. */
static void share_sigurg(int number, siginfo_t *info, void *context)
{
    gos_sigurg.sa_sigaction(number, info, context);
    if (hosts_actions[SIGURG].sa_flags & SA_SIGINFO)
        hosts_actions[SIGURG].sa_sigaction(number, info, context);
    else
        hosts_actions[SIGURG].sa_handler(number);
}

__attribute__((constructor)) static void after_go(void)
{
    shim_set_float_mode(hosts_float_mode);
    if (shim_unusable) {
        EACH_GO_SIGNAL(number)
            sigaction(*number, &hosts_actions[*number], NULL);
        return;
    }

    sigaction(SIGURG, NULL, &gos_sigurg);
    void (*hosts)(int) = hosts_actions[SIGURG].sa_handler;
    if (hosts != SIG_DFL && hosts != SIG_IGN && hosts != gos_sigurg.sa_handler) {
        struct sigaction both = gos_sigurg;
        both.sa_sigaction = share_sigurg;
        sigaction(SIGURG, &both, NULL);
    }
}

/* Intercepts Go's thread creation at link time. A new thread inherits its creator's
 * CPUs for good, and Go may create one from a lent thread that the host has pinned,
 * whenever that is preempted. So the creator borrows the CPUs of Go's first thread. */
void __real__cgo_sys_thread_start(void *start);

SHIM_PRIVATE void __wrap__cgo_sys_thread_start(void *start)
{
    static pid_t first; /* it starts the second, before any other runs */
    if (!first)
        first = (pid_t)syscall(SYS_gettid);
    cpu_set_t own, gos;
    int borrowed = sched_getaffinity(0, sizeof own, &own) == 0 && sched_getaffinity(first, sizeof gos, &gos) == 0 &&
                   !CPU_EQUAL(&own, &gos) && sched_setaffinity(0, sizeof gos, &gos) == 0;
    __real__cgo_sys_thread_start(start);
    if (borrowed)
        sched_setaffinity(0, sizeof own, &own);
}

/* Go raises the limit on open files, which breaks a host that uses select. */
void shim_started(void)
{
    struct rlimit now;
    if (getrlimit(RLIMIT_NOFILE, &now) == 0 && now.rlim_max == hosts_file_limit.rlim_max && now.rlim_cur + 1 == now.rlim_max)
        setrlimit(RLIMIT_NOFILE, &hosts_file_limit);
}

const char *shim_path(void)
{
    return path;
}

/* Go's threads run until the very end. The linker has also marked the library
 * as one that dlclose leaves in place. */
int shim_exiting(void)
{
    return 0;
}
