//go:build cgo && !gke_program

/*
 * Keeps a host's signal handlers on the stack that they were written for.
 *
 * A goroutine's stack has no room for a signal, so Go adds SA_ONSTACK to every
 * handler that it finds. That moves them to the thread's alternate stack, which
 * may be too small: .NET sizes its own for SIGSEGV alone, and dies. Without the
 * flag a signal would overrun a goroutine's stack, and blocking signals during a
 * job would stall a collector that stops threads with them.
 *
 * So a relay takes the place of each such handler. It arrives on the alternate
 * stack, and runs the handler on the interrupted stack if that is the thread's
 * own, and otherwise on a new one.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "shim.h"

typedef void (*Handler)(int, siginfo_t *, void *);

/* Each processor has the code of a relay, the place of a context in the kernel's
 * signal frame, and a way to enter a handler with that frame moved by shift. */
#ifdef __aarch64__

#define RELAY_CODE "hint 34\nmov w3, #number\nmov x4, sp\nb shim_relay" /* the hint is a branch target's mark */
#define INTERRUPTED_SP(context) ((context)->uc_mcontext.sp)
enum { CONTEXT_OFFSET = sizeof(siginfo_t), RELAY_FLAGS = SA_SIGINFO }; /* or the kernel passes no context */

static void shift_pointers(ucontext_t *context, intptr_t shift)
{
    for (struct _aarch64_ctx *record = (void *)context->uc_mcontext.__reserved; record->magic; record = (void *)((char *)record + record->size))
        if (record->magic == EXTRA_MAGIC)
            ((struct extra_context *)record)->datap += shift;
}

static void enter(Handler handler, int number, void *info, void *context, void *frame, void *sigreturn)
{
    register long x0 __asm__("x0") = number;
    register void *x1 __asm__("x1") = info, *x2 __asm__("x2") = context, *x3 __asm__("x3") = frame, *x4 __asm__("x4") = sigreturn;
    register Handler x16 __asm__("x16") = handler;
    __asm__ volatile("mov sp, x3; mov x29, xzr; mov x30, x4; br x16" : : "r"(x0), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x16) : "memory");
    __builtin_unreachable();
}

#else

#define RELAY_CODE "mov $number, %ecx\nmov %rsp, %r8\njmp shim_relay"
#define INTERRUPTED_SP(context) ((context)->uc_mcontext.gregs[REG_RSP])
enum { CONTEXT_OFFSET = sizeof(void *), RELAY_FLAGS = 0 };

static void shift_pointers(ucontext_t *context, intptr_t shift)
{
    if (context->uc_mcontext.fpregs)
        context->uc_mcontext.fpregs = (fpregset_t)((char *)context->uc_mcontext.fpregs + shift);
}

static void enter(Handler handler, int number, void *info, void *context, void *frame, void *sigreturn)
{
    (void)sigreturn; /* it is the frame's first word */
    __asm__ volatile("mov %0, %%rsp; jmp *%1" : : "c"(frame), "a"(handler), "D"(number), "S"(info), "d"(context) : "memory");
    __builtin_unreachable();
}

#endif

/* A relay stands for one handler for good, since a host may keep its address, to
 * chain to it or to put it back. Each is 16 bytes of code that add its number. */
enum { RELAYS = 128, RELAY_SIZE = 16 };
static Handler handlers[RELAYS];
SHIM_PRIVATE extern const char shim_relays[];
__asm__(".pushsection .text\n.balign 16\n.hidden shim_relays\nshim_relays:\n.set number, 0\n"
        ".rept 128\n" RELAY_CODE "\n.balign 16\n.set number, number + 1\n.endr\n.popsection");

extern void *__libc_stack_end;

/* glibc puts a thread's descriptor at the top of its stack, but for the main
 * thread's. Go's heap, which holds the goroutines' stacks, lies far from both. */
static int is_threads_stack(uintptr_t sp)
{
    const uintptr_t reach = 1 << 30;
    return (uintptr_t)pthread_self() - sp < reach || (uintptr_t)__libc_stack_end + 4096 - sp < reach;
}

/* Delivers the signal as the kernel would have without SA_ONSTACK: its frame
 * moves below the interrupted code, and the handler returns through that. */
static void run_on_interrupted_stack(Handler handler, int number, siginfo_t *info, ucontext_t *context, void *sigreturn)
{
    enum { RED_ZONE = 128, XSAVE_ALIGNMENT = 64 };
    char *frame = (char *)context - CONTEXT_OFFSET, *end = (char *)context->uc_stack.ss_sp + context->uc_stack.ss_size;
    intptr_t shift = (INTERRUPTED_SP(context) - RED_ZONE - (intptr_t)end) & -XSAVE_ALIGNMENT;
    shift_pointers(context, shift);
    memcpy(frame + shift, frame, end - frame);
    enter(handler, number, (char *)info + shift, (char *)context + shift, frame + shift, sigreturn);
}

typedef struct Detour {
    char guard[4096], stack[1 << 20], alternate[64 << 10];
    ucontext_t there, back;
    sigset_t mask;
    Handler handler;
    int number;
    siginfo_t *info;
    void *context;
} Detour;

static void take_detour(Detour *d)
{
    /* The thread's alternate stack looks idle from here, and a second signal
     * would overwrite the first one's frame. The return from that restores it. */
    sigaltstack(&(stack_t){.ss_sp = d->alternate, .ss_size = sizeof d->alternate}, NULL);
    pthread_sigmask(SIG_SETMASK, &d->mask, NULL);
    d->handler(d->number, d->info, d->context);
}

static void run_on_new_stack(Handler handler, int number, siginfo_t *info, void *context)
{
    int hosts_errno = errno;
    Detour *d = mmap(NULL, sizeof *d, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    errno = hosts_errno;
    if (d == MAP_FAILED) {
        handler(number, info, context);
        return;
    }
    mprotect(d->guard, sizeof d->guard, PROT_NONE);
    d->handler = handler, d->number = number, d->info = info, d->context = context;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &d->mask); /* until the signal's own return */
    getcontext(&d->there);
    /* With no gap, an empty stack's pointer would seem to lie on the alternate stack. */
    d->there.uc_stack = (stack_t){.ss_sp = d->stack, .ss_size = sizeof d->stack - 16};
    d->there.uc_link = &d->back;
    makecontext(&d->there, (void (*)(void))take_detour, 1, d);
    swapcontext(&d->back, &d->there);
    munmap(d, sizeof *d);
}

static int on_alternate_stack(const ucontext_t *context, uintptr_t address)
{
    return address - (uintptr_t)context->uc_stack.ss_sp < context->uc_stack.ss_size;
}

SHIM_PRIVATE __attribute__((used)) void shim_relay(int number, siginfo_t *info, ucontext_t *context, int relay, uintptr_t entry_sp)
{
    Handler handler = handlers[relay];
    int from_kernel = entry_sp + CONTEXT_OFFSET == (uintptr_t)context; /* not from a handler that chains */
    if (!from_kernel || !on_alternate_stack(context, entry_sp) || on_alternate_stack(context, INTERRUPTED_SP(context)))
        handler(number, info, context);
    else if (is_threads_stack(INTERRUPTED_SP(context)))
        run_on_interrupted_stack(handler, number, info, context, __builtin_return_address(0));
    else
        run_on_new_stack(handler, number, info, context);
}

/* With no relay left, the handler itself goes on the alternate stack. */
static Handler relay_for(Handler handler)
{
    if ((uintptr_t)handler - (uintptr_t)shim_relays < RELAYS * RELAY_SIZE)
        return handler;
    for (int i = 0; i < RELAYS; i++) {
        Handler found = NULL;
        if (__atomic_compare_exchange_n(&handlers[i], &found, handler, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) || found == handler)
            return (Handler)(uintptr_t)(shim_relays + i * RELAY_SIZE);
    }
    return handler;
}

void shim_relay_signals(void)
{
    int hosts_errno = errno;
    for (int number = 1; number < NSIG; number++) {
        struct sigaction hosts, ours, replaced;
        if (sigaction(number, NULL, &hosts) != 0 || hosts.sa_flags & SA_ONSTACK || hosts.sa_handler == SIG_DFL || hosts.sa_handler == SIG_IGN)
            continue;
        ours = hosts;
        ours.sa_sigaction = relay_for(hosts.sa_sigaction);
        ours.sa_flags |= SA_ONSTACK | RELAY_FLAGS;
        sigaction(number, &ours, &replaced);
        if (replaced.sa_handler != hosts.sa_handler) /* another thread has just set its own */
            sigaction(number, &replaced, NULL);
    }
    errno = hosts_errno;
}
