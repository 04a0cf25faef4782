/* What differs between Windows and Linux, and bad manners towards the process. */
#undef CDECL_DEFECT /* windows.h needs the real __stdcall */
#include "engine.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>

static SRWLOCK mutex = SRWLOCK_INIT;
static CONDITION_VARIABLE changed = CONDITION_VARIABLE_INIT;

void lock(void) { AcquireSRWLockExclusive(&mutex); }
void unlock(void) { ReleaseSRWLockExclusive(&mutex); }
void await_change(void) { SleepConditionVariableSRW(&changed, &mutex, INFINITE, 0); }
void announce_change(void) { WakeAllConditionVariable(&changed); }
void nap(int ms) { Sleep(ms); }
uint64_t now_ms(void) { return GetTickCount64(); }

static DWORD WINAPI linger(void *forever)
{
    while (forever) nap(1);
    return 0;
}
static void leak_thread(void) { CloseHandle(CreateThread(NULL, 0, linger, &mutex, 0, NULL)); }
static void leak_handle(void) { CreateEventA(NULL, 0, 0, NULL); }
static void disturb_process(void) {}
#else
#include <pthread.h>
#include <signal.h>
#include <time.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

void lock(void) { pthread_mutex_lock(&mutex); }
void unlock(void) { pthread_mutex_unlock(&mutex); }
void await_change(void) { pthread_cond_wait(&changed, &mutex); }
void announce_change(void) { pthread_cond_broadcast(&changed); }

void nap(int ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000L};
    while (nanosleep(&left, &left) != 0) continue;
}

uint64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void *linger(void *forever)
{
    while (forever) nap(1);
    return NULL;
}
static void leak_thread(void) { pthread_create(&(pthread_t){0}, NULL, linger, &mutex); }
static void leak_handle(void) { open("/dev/null", O_RDONLY); }

static void disturb_process(void)
{
    struct sigaction action;
    if (defect("hangs-after-fork")) pthread_atfork(NULL, NULL, lock);
    if (defect("moves-handlers") && sigaction(SIGRTMIN, NULL, &action) == 0) {
        action.sa_flags |= SA_ONSTACK;
        sigaction(SIGRTMIN, &action, NULL);
    }
}
#endif

static char chosen_defect[64];

__attribute__((constructor)) static void choose_defect(void)
{
    const char *name = getenv("CENGINE_DEFECT");
    if (name) strncpy(chosen_defect, name, sizeof chosen_defect - 1);
    if (defect("exits-at-load")) exit(3);
    disturb_process();
}

bool defect(const char *name) { return chosen_defect[0] && strcmp(chosen_defect, name) == 0; }

static void set_float_mode(FloatMode mode)
{
    __asm__ volatile("fnclex; fldcw %0; ldmxcsr %1" : : "m"(mode.x87), "m"(mode.sse) : "memory");
}

FloatMode enter(void)
{
    FloatMode host;
    __asm__ volatile("fnstcw %0; stmxcsr %1" : "=m"(host.x87), "=m"(host.sse) : : "memory");
    if (!defect("leaves-traps-on")) set_float_mode((FloatMode){.sse = 0x1f80, .x87 = 0x27f});
    lock();
    return host;
}

void leave(FloatMode *host)
{
    unlock();
    if (!defect("changes-float-mode")) set_float_mode(*host);
}

__attribute__((noinline)) static void use_much_stack(void)
{
    volatile char frame[100 << 10];
    for (size_t i = sizeof frame; i > 0; i--) frame[i - 1] = 0;
}

/* Called once a job, on a lent thread. */
void misbehave(void)
{
    static volatile double zero, quotient;
    static char *volatile leaked;
    if (defect("leaves-traps-on")) quotient = quotient / zero;
    if (defect("deep-stack")) use_much_stack();
    if (defect("leaks-thread")) leak_thread();
    for (int i = 0; i < 16 && defect("keeps-threads"); i++) leak_thread();
    if (defect("leaks-handles")) leak_handle();
    if (defect("leaks-memory") && (leaked = malloc(4 << 20))) memset(leaked, 1, 4 << 20);
    if (defect("prints")) puts("thinking...");
}
