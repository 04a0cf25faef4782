//go:build cgo && !gke_program

/* Notes in the log a fault outside Go during a job, and leaves the fault to whoever
 * would have had it. Nothing here is installed until a log is opened. */
#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>

#include "shim.h"

uintptr_t shim_crash_log;
int shim_working;

static uintptr_t go_start, go_end;

static const char *find_module(uintptr_t pc, uintptr_t *base);

static void note_fault(const char *what, uintptr_t pc, uintptr_t address)
{
    enum { MOST_NOTES = 64, NULL_PAGES = 1 << 16 };
    static int notes;
    static char line[512]; /* there may be no stack to spare */
    uintptr_t base = 0;
    if (!shim_working || (go_start <= pc && pc < go_end))
        return;
    /* Code in no module is that of a host like .NET or Java, which fault by design. */
    const char *module = find_module(pc, &base);
    if ((!module && pc >= NULL_PAGES) || __atomic_fetch_add(&notes, 1, __ATOMIC_RELAXED) >= MOST_NOTES)
        return;
    int length = snprintf(line, sizeof line, "fault in C code: %s, address %#llx, at %.300s+%#llx\n", what,
                          (unsigned long long)address, module ? module : "null", (unsigned long long)(pc - base));
    shim_write_crash_log(line, length);
}

#ifdef _WIN32
#include <windows.h>

static const char *find_module(uintptr_t pc, uintptr_t *base)
{
    static char name[MAX_PATH];
    MEMORY_BASIC_INFORMATION region;
    if (!VirtualQuery((void *)pc, &region, sizeof region) || region.Type != MEM_IMAGE)
        return NULL;
    *base = (uintptr_t)region.AllocationBase;
    GetModuleFileNameA(region.AllocationBase, name, sizeof name - 1);
    return strrchr(name, '\\') ? strrchr(name, '\\') + 1 : name;
}

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception)
{
    const EXCEPTION_RECORD *e = exception->ExceptionRecord;
    const char *what = e->ExceptionCode == EXCEPTION_ACCESS_VIOLATION      ? "access violation"
                       : e->ExceptionCode == EXCEPTION_STACK_OVERFLOW      ? "stack overflow"
                       : e->ExceptionCode == EXCEPTION_ILLEGAL_INSTRUCTION ? "illegal instruction"
                       : e->ExceptionCode == EXCEPTION_INT_DIVIDE_BY_ZERO  ? "division by zero"
                                                                           : NULL;
    if (what)
        note_fault(what, (uintptr_t)e->ExceptionAddress, e->NumberParameters > 1 ? e->ExceptionInformation[1] : 0);
    return EXCEPTION_CONTINUE_SEARCH;
}

static void watch(void) { AddVectoredExceptionHandler(0, on_exception); }
#else
#include <dlfcn.h>
#include <signal.h>
#include <ucontext.h>
#include <unistd.h>

static const char *const signal_names[] = {
    [SIGSEGV] = "SIGSEGV, segmentation violation", [SIGBUS] = "SIGBUS, bus error", [SIGFPE] = "SIGFPE, division by zero",
    [SIGILL] = "SIGILL, illegal instruction", [SIGABRT] = "SIGABRT, abort",
};
enum { SIGNALS = sizeof signal_names / sizeof *signal_names };
static struct sigaction previous[SIGNALS];

static const char *find_module(uintptr_t pc, uintptr_t *base)
{
    Dl_info module;
    if (!dladdr((void *)pc, &module))
        return NULL;
    *base = (uintptr_t)module.dli_fbase;
    return basename(module.dli_fname);
}

void shim_write_crash_log(const void *text, int length)
{
    if (write(shim_crash_log, text, length) < 0)
        return; /* there is nowhere else to tell */
}

static void on_signal(int number, siginfo_t *info, void *context)
{
#ifdef __aarch64__
    uintptr_t pc = ((ucontext_t *)context)->uc_mcontext.pc;
#else
    uintptr_t pc = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
#endif
    note_fault(signal_names[number], pc, info->si_code > 0 ? (uintptr_t)info->si_addr : 0);
    if (previous[number].sa_handler != SIG_DFL) {
        previous[number].sa_sigaction(number, info, context);
    } else {
        sigaction(number, &previous[number], NULL);
        raise(number);
    }
}

static void watch(void)
{
    for (int number = 1; number < SIGNALS; number++) {
        if (!signal_names[number] || sigaction(number, NULL, &previous[number]) != 0 || previous[number].sa_handler == SIG_IGN)
            continue;
        struct sigaction ours = previous[number];
        ours.sa_sigaction = on_signal;
        ours.sa_flags |= SA_SIGINFO | SA_ONSTACK;
        sigaction(number, &ours, NULL);
    }
}
#endif

void shim_watch_faults(uintptr_t start, uintptr_t end)
{
    go_start = start, go_end = end;
    watch();
}
