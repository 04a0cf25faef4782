#include "hazards.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/resource.h>

char *stack_end(void)
{
    pthread_attr_t attributes;
    void *end;
    size_t size;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &end, &size);
    pthread_attr_destroy(&attributes);
    return end;
}

static void unload(void)
{
    dlclose(library.module);
    expect(dlopen(library_path, RTLD_NOW | RTLD_NOLOAD), "the library was unloaded");
    work(&library, "fault");
}

static void on_exit_of_host(void)
{
    work(&library, "divide");
    say("returned at exit");
}

static void call_at_exit(void) { atexit(on_exit_of_host); }

static struct sigaction install(int number, void (*handler)(int, siginfo_t *, void *))
{
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK}, previous;
    sigaction(number, &action, &previous);
    return previous;
}

/* The host's handler for its own faults, which it tells by their address. */
#define HOST_FAULT ((int *)0x10000)
static sigjmp_buf recovery;
static struct sigaction next_handler;

static void on_fault(int number, siginfo_t *info, void *context)
{
    if (info->si_addr == HOST_FAULT)
        siglongjmp(recovery, 1);
    expect(next_handler.sa_sigaction, "the host's handler took a fault of Go's");
    next_handler.sa_sigaction(number, info, context);
}

static void fault_on_both_sides(void)
{
    int *volatile nowhere = HOST_FAULT;
    work(&library, "fault");
    if (sigsetjmp(recovery, 1) == 0) {
        *nowhere = 1;
        expect(0, "the host did not fault");
    }
    work(&library, "fault");
}

static void take_faults(void) { install(SIGSEGV, on_fault); }

static void take_faults_late(void)
{
    take_faults();
    fault_on_both_sides();
}

static void chain_faults_late(void)
{
    next_handler = install(SIGSEGV, on_fault);
    fault_on_both_sides();
}

/* A host in Go preempts its own goroutines with SIGURG. */
static _Thread_local volatile sig_atomic_t urgent;

static void on_urgent(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    urgent = 1;
}

static void take_urgent(void) { install(SIGURG, on_urgent); }

static void raise_urgent(void)
{
    urgent = 0;
    raise(SIGURG);
    expect(urgent, "the library swallowed SIGURG");
}

/* select breaks on a descriptor above 1023, so a host may rely on this limit. */
static void limit_files(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = 512;
    expect(setrlimit(RLIMIT_NOFILE, &limit) == 0, "cannot set the limit");
}

static void check_file_limit(void) { expect(sysconf(_SC_OPEN_MAX) == 512, "the limit on files became %ld", sysconf(_SC_OPEN_MAX)); }

static THREAD_RESULT work_pinned(void *unused)
{
    char chore[4096];
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    expect(sched_setaffinity(0, sizeof one, &one) == 0, "cannot pin the thread");
    snprintf(chore, sizeof chore, "shell %s", getenv("VALUE"));
    work(&library, chore);
    return unused;
}

static void lend_pinned_thread(void) { join_thread(start_thread(work_pinned, NULL)); }

const Hazard system_hazards[] = {
    {"unload", NULL, unload},
    {"exit", NULL, call_at_exit},
    {"sigsegv-before", take_faults, fault_on_both_sides},
    {"sigsegv-after", NULL, take_faults_late},
    {"sigsegv-chained", NULL, chain_faults_late},
    {"sigurg", take_urgent, raise_urgent},
    {"file-limit", limit_files, check_file_limit},
    {"pinned", NULL, lend_pinned_thread},
    {0},
};
