//go:build linux || windows

/* Runs a function on a stack of its own. To leave early is to switch back to
 * the caller's stack and throw this one away, so nothing has to be unwound. */
#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#include <ucontext.h>
#endif
#include <stdio.h>
#include <stdlib.h>

#include "call.h"
#include "guard.h"

#define NORETURN __attribute__((noreturn))

typedef struct {
    guard_call *call;
    void (*function)(void *);
    void *argument;
#ifdef _WIN32
    void *caller;
#else
    ucontext_t caller;
#endif
} frame;

/* The call that this thread is in, or null. */
#ifdef _WIN32
/* mingw's __thread would need libgcc's DLL beside ours. */
static DWORD slot = FLS_OUT_OF_INDEXES;
__attribute__((constructor)) static void claim_slot(void) { slot = FlsAlloc(NULL); }
#define current ((frame *)FlsGetValue(slot))
#else
static __thread frame *current;
#endif

static NORETURN void leave(int outcome) {
    current->call->outcome = outcome;
#ifdef _WIN32
    SwitchToFiber(current->caller);
#else
    setcontext(&current->caller);
#endif
    __builtin_trap();
}

static NORETURN void enter(void) {
#ifdef GKE_CXX
    gke_guard_catch(current->function, current->argument);
#else
    current->function(current->argument);
#endif
    leave(GUARD_RETURNED);
}

#ifdef _WIN32
/* 32-bit Windows aligns a stack to 4 bytes, and code for SSE may count on 16. */
__attribute__((force_align_arg_pointer)) static void WINAPI enter_fiber(void *f) {
    if (FlsSetValue(slot, f))
        enter();
    SwitchToFiber(((frame *)f)->caller);
}

static void switch_stack(frame *f, size_t size) {
    int was_fiber = IsThreadAFiber();
    f->caller = was_fiber ? GetCurrentFiber() : ConvertThreadToFiberEx(NULL, FIBER_FLAG_FLOAT_SWITCH);
    if (!f->caller)
        return;
    void *fiber = CreateFiberEx(0, size, FIBER_FLAG_FLOAT_SWITCH, enter_fiber, f);
    if (fiber) {
        SwitchToFiber(fiber);
        DeleteFiber(fiber);
    }
    if (!was_fiber)
        ConvertFiberToThread();
}
#else
static void switch_stack(frame *f, size_t size) {
    /* An overflow must fault in the moat, not write on the host's memory. */
    const size_t moat = 1 << 20;
    char *memory = mmap(NULL, moat + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED)
        return;
    ucontext_t callee;
    if (mprotect(memory + moat, size, PROT_READ | PROT_WRITE) == 0 && getcontext(&callee) == 0) {
        callee.uc_stack.ss_sp = memory + moat;
        callee.uc_stack.ss_size = size;
        callee.uc_link = NULL;
        makecontext(&callee, enter, 0);
        current = f;
        swapcontext(&f->caller, &callee);
        current = NULL;
    }
    munmap(memory, moat + size);
}
#endif

void gke_guard_run(guard_call *call, void *function, void *argument, size_t stack_size) {
    frame f = {.call = call, .function = (void (*)(void *))function, .argument = argument};
    call->outcome = GUARD_NO_STACK;
    switch_stack(&f, stack_size);
}

void gke_guard_poll(void) {
    const frame *f = current;
    if (f && __atomic_load_n(&f->call->stop, __ATOMIC_RELAXED))
        leave(GUARD_STOPPED);
}

/* The linker's --wrap sends this library's calls of the functions below to us.
 * Outside a guarded call they do what they always did. */

NORETURN void __real_abort(void);

void gke_guard_fail(const char *message) {
    if (!current) {
        fprintf(stderr, "%s\n", message);
        __real_abort();
    }
    snprintf(current->call->message, sizeof current->call->message, "%s", message);
    leave(GUARD_FAILED);
}

NORETURN void __wrap_abort(void) {
    if (!current)
        __real_abort();
    gke_guard_fail("the engine called abort()");
}

#define WRAP_EXIT(name)                                                                \
    NORETURN void __real_##name(int status);                                           \
    NORETURN void __wrap_##name(int status) {                                          \
        char message[64];                                                              \
        if (!current)                                                                  \
            __real_##name(status);                                                     \
        snprintf(message, sizeof message, "the engine called " #name "(%d)", status); \
        gke_guard_fail(message);                                                       \
    }
WRAP_EXIT(exit)
WRAP_EXIT(_exit)
WRAP_EXIT(_Exit)

/* A failed assert() aborts inside the C library, out of the linker's reach, so
 * the function that reports it is replaced as well. */
#ifdef _WIN32
#define ASSERT_FAILED(name, text, format)                             \
    NORETURN void name(const text *test, const text *file, unsigned line) { \
        char message[512];                                            \
        snprintf(message, sizeof message, format, file, line, test);  \
        gke_guard_fail(message);                                      \
    }                                                                 \
    /* Some versions of <assert.h> call it through the import table. */ \
    void (*__MINGW_IMP_SYMBOL(name))(const text *, const text *, unsigned) = name;
ASSERT_FAILED(_assert, char, "%s:%u: assertion failed: %s")
ASSERT_FAILED(_wassert, wchar_t, "%ls:%u: assertion failed: %ls")
#else
NORETURN void __wrap___assert_fail(const char *test, const char *file, unsigned line, const char *function) {
    char message[512];
    (void)function;
    snprintf(message, sizeof message, "%s:%u: assertion failed: %s", file, line, test);
    gke_guard_fail(message);
}
#endif
