/* The program's threads, their faults, and its alarms. */
#include "guest.h"

#include <limits.h>
#include <locale.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>

enum { MAIN_STACK = 64 << 20, LEAST_STACK = 8 << 20, MOAT = 1 << 20 };

/* A library in Go has room for only a few hundred bytes of thread-local variables. So
 * the program's lie just above each thread's stack, at whose top the C library puts the
 * thread pointer. The toolchain has rewritten the code to look this far beyond that. */
enum { VARIABLES_OFFSET = 16 << 10 };
extern char gke_tls_begin[], gke_tls_end[];
#define VARIABLES_SIZE ((size_t)(gke_tls_end - gke_tls_begin))

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t conditions[CONDITIONS];
static __thread thread *current;
static void (*key_destructors[PTHREAD_KEYS_MAX])(void *);

thread *self(void) { return current; }

void lock(void) {
    pthread_mutex_lock(&mutex);
    if (current)
        current->has_lock = 1;
}

void unlock(void) {
    if (current)
        current->has_lock = 0;
    pthread_mutex_unlock(&mutex);
}

static int64_t microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void unlock_if_cancelled(void *unused) { (void)unused, unlock(); }

static void await_until(int condition, int64_t due) {
    pthread_cleanup_push(unlock_if_cancelled, NULL);
    if (due < 0)
        pthread_cond_wait(&conditions[condition], &mutex);
    else
        pthread_cond_clockwait(&conditions[condition], &mutex, CLOCK_MONOTONIC, &(struct timespec){due / 1000000, due % 1000000 * 1000});
    pthread_cleanup_pop(0);
}

void await(int condition, int milliseconds) { await_until(condition, milliseconds < 0 ? -1 : microseconds() + milliseconds * 1000); }
void wake(int condition) { pthread_cond_broadcast(&conditions[condition]); }

NORETURN void leave(void) {
    while (!current) /* another library's thread has called the program, and there is no way back */
        pause();
    __builtin_longjmp(current->escape, 1);
}

static const char *const faults[] = {
    [SIGSEGV] = "it had a segmentation fault", [SIGBUS] = "it had a bus error",
    [SIGFPE] = "it divided by zero", [SIGILL] = "it ran an illegal instruction", [SIGTRAP] = "it hit a trap",
};
enum { FAULTS = sizeof faults / sizeof *faults };
static struct sigaction hosts_actions[FAULTS], displaced;
static int displacing;

static void handle_fault(int number, siginfo_t *info, void *context, const struct sigaction *next) {
    if (current && info->si_code > 0) {
        after_fault(faults[number]);
        leave();
    } else if (current && info->si_code == SI_TKILL) { /* from interrupt_threads */
        if (current->parked)
            leave();
    } else if (next->sa_handler != SIG_DFL && next->sa_handler != SIG_IGN) {
        next->sa_sigaction(number, info, context);
    } else if (next->sa_handler == SIG_DFL || info->si_code > 0) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

static void on_fault(int number, siginfo_t *info, void *context) { handle_fault(number, info, context, &hosts_actions[number]); }
static void on_fault_at_end(int number, siginfo_t *info, void *context) { handle_fault(number, info, context, &displaced); }

static void intercept(int number, void (*function)(int, siginfo_t *, void *), struct sigaction *previous) {
    sigaction(number, NULL, previous);
    struct sigaction ours = *previous;
    ours.sa_sigaction = function;
    ours.sa_flags = (ours.sa_flags & SA_NODEFER) | SA_SIGINFO | SA_ONSTACK; /* without SA_RESTART, so that waits end */
    sigaction(number, &ours, NULL);
}

int protect_code(char *begin, size_t size, int runnable) {
    static int intercepting;
    if (!intercepting)
        for (int number = 0; number < FAULTS; number++)
            if (faults[number])
                intercept(number, on_fault, &hosts_actions[number]);
    intercepting = 1;
    /* The host may have set a handler since, which must not see the faults that we cause. */
    if (!runnable && !displacing) {
        intercept(SIGSEGV, on_fault_at_end, &displaced);
        displacing = 1;
    }
    return mprotect(begin, size, runnable ? PROT_READ | PROT_EXEC : PROT_READ) == 0;
}

void interrupt_threads(void) {
    for (thread *t = threads; t; t = t->next)
        if (!t->finished)
            pthread_kill(t->id, SIGSEGV);
}

static struct itimerval alarm_setting;
static int64_t alarm_due;
static int has_alarm_thread;

static void free_thread(thread *t) {
    munmap(t->memory, t->memory_size);
    free(t);
}

void release_threads(void) {
    for (thread *t; (t = threads); free_thread(t)) {
        threads = t->next;
        pthread_join(t->id, NULL);
    }
    struct sigaction now;
    if (sigaction(SIGSEGV, NULL, &now) == 0 && now.sa_sigaction == on_fault_at_end) {
        sigaction(SIGSEGV, &displaced, NULL);
        displacing = 0;
    }
    alarm_due = has_alarm_thread = 0;
}

static void run_destructors(thread *t) {
    run_handlers(&t->at_exit);
    for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++) {
        void *value = key_destructors[key] ? pthread_getspecific(key) : NULL;
        if (value)
            key_destructors[key](value);
    }
}

/* After pthread_exit or pthread_cancel, the C library comes back here too. */
static void end_thread(void *thread) {
    current->parked = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    if (!ending)
        run_destructors(thread);
    thread_finished(thread);
}

static void *run_thread(void *argument) {
    thread *t = current = argument;
    sigset_t mask;
    sigfillset(&mask);
    for (int number = 0; number < FAULTS; number++)
        if (faults[number])
            sigdelset(&mask, number);
    sigaltstack(&(stack_t){.ss_sp = t->signal_stack, .ss_size = sizeof t->signal_stack}, NULL);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    uselocale(newlocale(LC_ALL_MASK, "C", NULL)); /* which allocates nothing */
    memcpy((char *)__builtin_thread_pointer() + VARIABLES_OFFSET, gke_tls_begin, VARIABLES_SIZE);

    pthread_cleanup_push(end_thread, t);
    if (!__builtin_setjmp(t->escape))
        current->result = ((void *(*)(void *))current->function)(current->argument);
    pthread_cleanup_pop(1);
    return current->result;
}

/* Takes a thread off the list, so that it can be joined. */
static void forget(const thread *t) {
    thread **link = &threads;
    while (*link != t)
        link = &(*link)->next;
    *link = t->next;
}

static thread *find(pthread_t id) {
    thread *t = threads;
    while (t && !pthread_equal(t->id, id))
        t = t->next;
    return t;
}

static void join_detached(void) {
    for (;;) {
        lock();
        thread *t = threads;
        while (t && !(t->detached && t->finished))
            t = t->next;
        if (t)
            forget(t);
        unlock();
        if (!t)
            return;
        pthread_join(t->id, NULL);
        free_thread(t);
    }
}

/* Every thread is joinable, since only a join tells that it is gone. */
static int create(pthread_t *id, size_t stack, int detached, void *function, void *argument) {
    join_detached();
    thread *t = calloc(1, sizeof *t);
    if (!t)
        return EAGAIN;
    t->function = function, t->argument = argument, t->detached = detached;
    stack = (stack + MOAT - 1) & -(size_t)MOAT;
    t->memory_size = MOAT + stack + VARIABLES_OFFSET + VARIABLES_SIZE;
    t->memory = mmap(NULL, t->memory_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    if (t->memory == MAP_FAILED)
        return free(t), EAGAIN;
    mprotect(t->memory, MOAT, PROT_NONE); /* an overflow must fault, not write on the host's memory */
    pthread_attr_t attributes;
    sigset_t all;
    sigfillset(&all);
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, t->memory + MOAT, stack);
    pthread_attr_setsigmask_np(&attributes, &all);
    lock();
    int error = ending ? EAGAIN : pthread_create(&t->id, &attributes, run_thread, t);
    if (!error) {
        thread_added(t);
        *id = t->id;
    }
    unlock();
    pthread_attr_destroy(&attributes);
    if (error)
        free_thread(t);
    return error;
}

int start_main_thread(void *(*function)(void *)) {
    pthread_t id;
    return create(&id, MAIN_STACK, 0, function, NULL) == 0;
}

int wrap_pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *function, void *argument) {
    size_t stack = 0;
    int state = PTHREAD_CREATE_JOINABLE;
    if (attributes) {
        pthread_attr_getstacksize(attributes, &stack);
        pthread_attr_getdetachstate(attributes, &state);
    }
    return create(id, stack > LEAST_STACK ? stack : LEAST_STACK, state == PTHREAD_CREATE_DETACHED, function, argument);
}

int wrap_pthread_detach(pthread_t id) {
    lock();
    thread *t = find(id);
    if (t)
        t->detached = 1;
    unlock();
    return t ? 0 : ESRCH;
}

static int join(pthread_t id, void **result, const struct timespec *limit) {
    if (pthread_equal(id, pthread_self()))
        return EDEADLK;
    lock();
    thread *t;
    int error = 0;
    while (!error && (t = find(id)) && !t->finished && !ending) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        if (limit && (now.tv_sec - limit->tv_sec) * 1e9 + (double)(now.tv_nsec - limit->tv_nsec) >= 0)
            error = ETIMEDOUT;
        else
            await(THREADS, limit ? 5 : -1);
    }
    if (!error && (!t || ending))
        error = ESRCH;
    if (!error)
        forget(t);
    unlock();
    if (!error) {
        error = pthread_join(id, result);
        free_thread(t);
    }
    return error;
}

int wrap_pthread_join(pthread_t id, void **result) { return join(id, result, NULL); }
int wrap_pthread_timedjoin_np(pthread_t id, void **result, const struct timespec *limit) { return join(id, result, limit); }

int wrap_pthread_tryjoin_np(pthread_t id, void **result) {
    int error = join(id, result, &(struct timespec){0});
    return error == ETIMEDOUT ? EBUSY : error;
}

int wrap_thrd_create(pthread_t *id, void *function, void *argument) { return wrap_pthread_create(id, NULL, function, argument) ? 2 : 0; }
ALIAS(thrd_detach, pthread_detach);

int wrap_thrd_join(pthread_t id, int *status) {
    void *result = NULL;
    int error = join(id, &result, NULL);
    if (status)
        *status = (int)(intptr_t)result;
    return error ? 2 : 0;
}

/* The C library must not run a key's destructor for a thread that was cut off. */
static void delete_key(void *key, size_t unused) {
    (void)unused;
    key_destructors[(uintptr_t)key] = NULL;
    pthread_key_delete((pthread_key_t)(uintptr_t)key);
}

int wrap_pthread_key_create(pthread_key_t *key, void (*destructor)(void *)) {
    int error = pthread_key_create(key, NULL);
    if (!error) {
        key_destructors[*key] = destructor;
        hold(delete_key, (void *)(uintptr_t)*key, 0);
    }
    return error;
}
ALIAS(__pthread_key_create, pthread_key_create);
ALIAS(tss_create, pthread_key_create);

int wrap_pthread_key_delete(pthread_key_t key) {
    if (!drop(delete_key, (void *)(uintptr_t)key))
        return EINVAL;
    delete_key((void *)(uintptr_t)key, 0);
    return 0;
}
ALIAS(tss_delete, pthread_key_delete);

/* A signal ends most waits. These would go on, but they wait on the program's own
 * memory, so a thread may leave from the middle of one. */
#define PARK(name)                                                  \
    REAL(name, void *, void *, void *, void *);                     \
    intptr_t wrap_##name(void *a, void *b, void *c, void *d) {      \
        thread *t = current;                                        \
        if (!t)                                                     \
            return real_##name(a, b, c, d);                         \
        t->parked = 1;                                              \
        intptr_t result = real_##name(a, b, c, d);                  \
        t->parked = 0;                                              \
        return result;                                              \
    }
PARK(pthread_mutex_lock)
PARK(pthread_mutex_timedlock)
PARK(pthread_mutex_clocklock)
PARK(pthread_cond_wait)
PARK(pthread_cond_timedwait)
PARK(pthread_cond_clockwait)
PARK(pthread_cond_signal)
PARK(pthread_cond_broadcast)
PARK(pthread_cond_destroy)
PARK(pthread_rwlock_rdlock)
PARK(pthread_rwlock_wrlock)
PARK(pthread_rwlock_timedrdlock)
PARK(pthread_rwlock_timedwrlock)
PARK(pthread_barrier_wait)
PARK(pthread_barrier_destroy)
PARK(pthread_spin_lock)
PARK(mtx_lock)
PARK(mtx_timedlock)
PARK(cnd_wait)
PARK(cnd_timedwait)

static void once_failed(int **state) {
    if (*state) /* an exception is passing, so the next caller tries again */
        __atomic_store_n(*state, 0, __ATOMIC_RELEASE);
}

/* It calls the program, so it cannot be parked. */
int wrap_pthread_once(int *state, void (*function)(void)) {
    enum { FRESH, RUNNING, DONE };
    int seen;
    while ((seen = __atomic_load_n(state, __ATOMIC_ACQUIRE)) != DONE && !ending) {
        if (seen == FRESH && __atomic_compare_exchange_n(state, &seen, RUNNING, 0, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE)) {
            int *undone __attribute__((cleanup(once_failed))) = state;
            function();
            __atomic_store_n(state, DONE, __ATOMIC_RELEASE);
            undone = NULL;
        } else {
            usleep(200);
        }
    }
    return 0;
}
ALIAS(call_once, pthread_once);

int wrap_sigaction(int number, const struct sigaction *action, struct sigaction *previous) {
    if (number < 1 || number > 64)
        return errno = EINVAL, -1;
    void *was = signal_handlers[number];
    if (action)
        signal_handlers[number] = action->sa_handler;
    if (previous)
        *previous = (struct sigaction){.sa_handler = was};
    return 0;
}

int wrap_kill(pid_t process, int number) { return process == getpid() || process <= 0 ? wrap_raise(number) : kill(process, number); }

int wrap_pthread_kill(pthread_t id, int number) {
    (void)id;
    return wrap_raise(number);
}

DO_NOTHING(sigprocmask)
DO_NOTHING(pthread_sigmask)
DO_NOTHING(sigaltstack)
DO_NOTHING(pthread_atfork)

static int64_t duration(struct timeval time) { return time.tv_sec * 1000000 + time.tv_usec; }

static void *ring_alarms(void *unused) {
    lock();
    while (!ending) {
        if (!alarm_due || microseconds() < alarm_due) {
            await_until(PROGRAMS_OWN, alarm_due ? alarm_due : -1);
            continue;
        }
        alarm_due = duration(alarm_setting.it_interval) ? microseconds() + duration(alarm_setting.it_interval) : 0;
        unlock();
        wrap_raise(SIGALRM);
        lock();
    }
    unlock();
    return unused;
}

/* The handler of SIGALRM runs on a thread of its own. */
int wrap_setitimer(int which, const struct itimerval *setting, struct itimerval *previous) {
    pthread_t id;
    if (which != ITIMER_REAL)
        return refuse("a timer of CPU time"), -1;
    struct itimerval wanted = *setting;
    lock();
    int64_t now = microseconds(), left = alarm_due > now ? alarm_due - now : 0;
    if (previous)
        *previous = (struct itimerval){alarm_setting.it_interval, {left / 1000000, left % 1000000}};
    alarm_setting = wanted;
    alarm_due = duration(wanted.it_value) ? now + duration(wanted.it_value) : 0;
    int first = !has_alarm_thread;
    has_alarm_thread = 1;
    wake(PROGRAMS_OWN);
    unlock();
    return first && create(&id, LEAST_STACK, 1, ring_alarms, NULL) ? -1 : 0;
}

unsigned wrap_alarm(unsigned seconds) {
    struct itimerval previous = {0};
    wrap_setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {seconds, 0}}, &previous);
    return (unsigned)previous.it_value.tv_sec + (previous.it_value.tv_usec > 0);
}

int wrap_ualarm(unsigned first, unsigned then) {
    return wrap_setitimer(ITIMER_REAL, &(struct itimerval){{0, then}, {0, first}}, NULL);
}

REFUSE(timer_create, -1)
