#include "hazards.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#ifdef __aarch64__
#define PC(context) ((uintptr_t)((ucontext_t *)context)->uc_mcontext.pc)
#else
#define PC(context) ((uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP])
#endif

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

/* Like .NET, the host has an alternate stack that suits only its SIGSEGV handler. */
static volatile int signals_taken, inner_signals;

static void use_small_alternate_stack(void)
{
    char *guarded = mmap(NULL, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    stack_t small = {.ss_sp = guarded + (63 << 14), .ss_size = 1 << 14};
    mprotect(small.ss_sp, small.ss_size, PROT_READ | PROT_WRITE);
    sigaltstack(&small, NULL);
}

static void on_inner_signal(int number)
{
    volatile char frame[4000];
    memset((char *)frame, number, sizeof frame);
    inner_signals++;
}

static void on_signal_with_large_frame(int number, siginfo_t *info, void *context)
{
    volatile char frame[100 << 10];
    uintptr_t interrupted = PC(context);
    for (int i = sizeof frame; i--;)
        frame[i] = (char)number;
    raise(SIGUSR2);
    expect(info->si_signo == number && PC(context) == interrupted, "a second signal overwrote the first");
    signals_taken++;
}

static void take_signals(void)
{
    use_small_alternate_stack();
    signal(SIGUSR2, on_inner_signal);
    sigaction(SIGRTMIN, &(struct sigaction){.sa_sigaction = on_signal_with_large_frame, .sa_flags = SA_SIGINFO}, NULL);
}

static void signal_thread(Thread thread)
{
    for (int i = 0; i < 300; i++) {
        int before = signals_taken;
        pthread_kill(thread, SIGRTMIN);
        while (signals_taken == before)
            usleep(50);
    }
    expect(inner_signals == signals_taken, "a signal was lost");
}

static void signal_self(void) { signal_thread(pthread_self()); }

static void signal_goroutines(void)
{
    while_in_go("freeze", signal_thread);
    while_in_go("spin", signal_thread);
    work(&library, "collect");
}

static void take_signals_late(void)
{
    take_signals();
    signal_goroutines();
}

/* The relay of one library must spare the goroutines of another. */
static void signal_second_library(void)
{
    library = load_library(getenv("COPY"));
    signal_goroutines();
}

static void call_after_fork(void)
{
    int status;
    announce();
    pid_t child = fork();
    if (child == 0) {
        GkeHandle handle;
        char reason[256] = "";
        alarm(20);
        if (library.plain_do)
            library.plain_do("collect");
        expect(library.gke_open(&handle) == GKE_E_INTERNAL && library.gke_poll(1, 1, NULL) == GKE_E_INTERNAL, "a call worked");
        library.gke_error(0, reason, sizeof reason);
        expect(strstr(reason, "forked"), "the reason is: %s", reason);
        leave(0);
    }
    expect(waitpid(child, &status, 0) == child && status == 0, "the child ended with status %#x", status);
    work(&library, "");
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
    {"signal-stack", take_signals, signal_self},
    {"signal-in-go", take_signals, signal_goroutines},
    {"signal-late", NULL, take_signals_late},
    {"signal-two-runtimes", take_signals, signal_second_library},
    {"fork", NULL, call_after_fork},
    {"file-limit", limit_files, check_file_limit},
    {"pinned", NULL, lend_pinned_thread},
    {0},
};
