/* A run of the program, from its constructors to the release of all that it held.
 *
 * A run ends when its code is made to fault. Each of its threads then leaves as
 * soon as it executes that code, or returns to it from the C library: a moment at
 * which it holds no lock that the host may need. */
#include "guest.h"

int gke_globals_reset(void);
int gke_guest_main(int argc, char **argv, char **environment);

typedef void (*constructor)(int, char **, char **);
extern constructor gke_init_begin[], gke_init_end[], gke_fini_begin[], gke_fini_end[];
extern char gke_text_begin[], gke_text_end[];

thread *threads;
int run;
volatile int ending = 1;
char *program_path, *folder;
void *signal_handlers[65];

static int running, argument_count;
static char reason[512], **arguments;
static handler *at_exit, *variables;

static int protect(int runnable) {
    const uintptr_t page = 4096, begin = ((uintptr_t)gke_text_begin + page - 1) & -page;
    return protect_code((char *)begin, ((uintptr_t)gke_text_end & -page) - begin, runnable);
}

static void end_locked(const char *why) {
    if (ending)
        return;
    ending = 1;
    snprintf(reason, sizeof reason, "%s", why);
    protect(0);
    streams_ended();
    for (int condition = 0; condition < CONDITIONS; condition++)
        wake(condition);
}

void end_run(const char *format, ...) {
    char why[sizeof reason];
    va_list list;
    va_start(list, format);
    vsnprintf(why, sizeof why, format, list);
    va_end(list);
    lock();
    end_locked(why);
    unlock();
}

void after_fault(const char *what) {
    if (!self()->has_lock) /* it has, if it gave write a wild pointer */
        lock();
    end_locked(what);
    unlock();
}

void thread_added(thread *t) {
    t->next = threads;
    threads = t;
    running++;
}

void thread_finished(thread *t) {
    lock();
    running -= !t->finished;
    t->finished = 1;
    if (!running)
        end_locked("its last thread ended");
    wake(THREADS);
    while (ending && running) /* the others may still use this one's stack */
        await(THREADS, -1);
    unlock();
}

typedef struct held {
    struct held *next;
    release_function *release;
    char *what;
    size_t size;
} held;

static held *holdings;

static void hold_locked(release_function *release, void *what, size_t size) {
    held *h = malloc(sizeof *h);
    if (h) {
        *h = (held){holdings, release, what, size};
        holdings = h;
    }
}

void hold(release_function *release, void *what, size_t size) {
    lock();
    hold_locked(release, what, size);
    unlock();
}

int drop(release_function *release, void *what) {
    lock();
    held **link = &holdings;
    while (*link && ((*link)->release != release || (*link)->what != what))
        link = &(*link)->next;
    held *h = *link;
    if (h)
        *link = h->next;
    unlock();
    int found = h != NULL;
    free(h);
    return found;
}

void drop_range(release_function *release, char *begin, size_t size) {
    lock();
    for (held **link = &holdings, *h; (h = *link);) {
        char *end = begin + size, *its_end = h->what + h->size;
        if (h->release == release && h->what < end && begin < its_end) {
            if (end < its_end)
                hold_locked(release, end, (size_t)(its_end - end));
            h->size = h->what < begin ? (size_t)(begin - h->what) : 0;
        }
        if (h->release == release && !h->size && *link == h) {
            *link = h->next;
            free(h);
        } else {
            link = &(*link)->next;
        }
    }
    unlock();
}

void for_each_held(release_function *release, release_function *visit) {
    lock();
    for (held *h = holdings; h; h = h->next)
        if (h->release == release)
            visit(h->what, h->size);
    unlock();
}

static int add_handler(handler **list, void *function, void *argument) {
    handler *h = wrap_malloc(sizeof *h);
    if (!h)
        return -1;
    lock();
    *h = (handler){*list, function, argument};
    *list = h;
    unlock();
    return 0;
}

void run_handlers(handler **list) {
    for (;;) {
        lock();
        handler *h = *list;
        if (h)
            *list = h->next;
        unlock();
        if (!h)
            return;
#ifdef __i386__ /* a destructor takes its object in a register, and a function on the stack */
        typedef void __attribute__((regparm(3))) either(void *eax, void *edx, void *ecx, void *stack);
        ((either *)h->function)(NULL, NULL, h->argument, h->argument);
#else
        ((void (*)(void *))h->function)(h->argument);
#endif
        wrap_free(h);
    }
}

int wrap_atexit(void *function) { return add_handler(&at_exit, function, NULL); }
int wrap___cxa_atexit(void *function, void *argument) { return add_handler(&at_exit, function, argument); }
int wrap___cxa_thread_atexit(void *function, void *argument) { return self() ? add_handler(&self()->at_exit, function, argument) : 0; }
ALIAS(__cxa_thread_atexit_impl, __cxa_thread_atexit);
DO_NOTHING(on_exit)
DO_NOTHING(_onexit)
DO_NOTHING(at_quick_exit)
DO_NOTHING(__main) /* mingw's main calls it to run the constructors */

/* ELF's constructors run first to last, and its destructors last to first. PE's go the other way. */
static void run_list(constructor *begin, constructor *end, int forward) {
#ifdef _WIN32
    forward = !forward;
#endif
    for (intptr_t i = 0, count = end - begin; i < count; i++)
        if (begin[forward ? i : count - 1 - i])
            begin[forward ? i : count - 1 - i](argument_count, arguments, environ);
}

static NORETURN void finish(const char *format, int status) {
    if (self())
        run_handlers(&self()->at_exit);
    run_handlers(&at_exit);
    run_list(gke_fini_begin, gke_fini_end, 0);
    flush_streams();
    fail(format, status);
}

NORETURN void wrap_exit(int status) { finish("it called exit(%d)", status); }
NORETURN void wrap__exit(int status) { fail("it called _exit(%d)", status); }
ALIAS(_Exit, _exit);
ALIAS(quick_exit, _exit);
NORETURN void wrap_abort(void) { fail("it called abort()"); }
NORETURN void wrap___stack_chk_fail(void) { fail("it overran a buffer on its stack"); }
NORETURN void wrap___assert_fail(const char *test, const char *file, unsigned line) { fail("%s:%u: assertion failed: %s", file, line, test); }
ALIAS(_assert, __assert_fail);

static void *run_main(void *unused) {
    (void)unused;
    run_list(gke_init_begin, gke_init_end, 1);
    finish("main returned %d", gke_guest_main(argument_count, arguments, environ));
}

/* Signals are the host's. The program gets only those that it sends itself. */

void *wrap_signal(int number, void *function) {
    if (number < 1 || number > 64)
        return errno = EINVAL, (void *)SIG_ERR;
    return __atomic_exchange_n(&signal_handlers[number], function, __ATOMIC_SEQ_CST);
}
ALIAS(__sysv_signal, signal);

int wrap_raise(int number) {
    static char no_details[1024];
    if (number < 1 || number > 64)
        return number ? errno = EINVAL, -1 : 0;
    void *function = signal_handlers[number];
    if (function == (void *)SIG_DFL)
        fail("it raised signal %d", number);
    if (function != (void *)SIG_IGN)
        ((void (*)(int, void *, void *))function)(number, no_details, no_details);
    return 0;
}

void refuse(const char *name) {
    char line[128];
    channel_write(ERRORS, line, (size_t)snprintf(line, sizeof line, "gke: %s is not available in a library\n", name));
    errno = ENOSYS;
}

REFUSE(system, -1)

/* The program reads the host's environment, beneath its own changes. */

char *wrap_getenv(const char *name) {
    for (const handler *v = variables; v; v = v->next)
        if (strcmp(v->function, name) == 0)
            return v->argument;
    return getenv(name);
}
ALIAS(secure_getenv, getenv);

int wrap_setenv(const char *name, const char *value, int overwrite) {
    if (!overwrite && wrap_getenv(name))
        return 0;
    char *copy = wrap_strdup(name);
    return copy ? add_handler(&variables, copy, value ? wrap_strdup(value) : NULL) : -1;
}

int wrap_unsetenv(const char *name) { return wrap_setenv(name, NULL, 1); }
int wrap__putenv_s(const char *name, const char *value) { return wrap_setenv(name, *value ? value : NULL, 1); }
DO_NOTHING(clearenv)

int wrap_putenv(const char *setting) {
    char *name = wrap_strdup(setting), *value = name ? strchr(name, '=') : NULL;
    if (value)
        *value++ = 0;
    return name ? add_handler(&variables, name, value) : -1;
}

char *wrap_setlocale(int category, const char *name) {
    (void)category, (void)name;
    return "C";
}

char *wrap_strdup(const char *text) {
    char *copy = text ? wrap_malloc(strlen(text) + 1) : NULL;
    return copy ? strcpy(copy, text) : NULL;
}

/* What guest.go calls. */

static int copy_arguments(const char *words, int count) {
    int copied = (arguments = wrap_calloc((size_t)count + 1, sizeof *arguments)) != NULL;
    for (int i = 0; i < count && copied; i++, words += strlen(words) + 1)
        copied = (arguments[i] = wrap_strdup(words)) != NULL;
    argument_count = count;
    return copied && (program_path = wrap_strdup(arguments[0]));
}

/* Starts a run, after the last has been released, and returns its number, or 0. */
int gke_guest_start(const char *directory, const char *words, int count) {
    at_exit = variables = NULL;
    memset(signal_handlers, 0, sizeof signal_handlers);
    if (!gke_globals_reset() || !protect(1) || !prepare_system() || !(folder = wrap_strdup(directory)) || !copy_arguments(words, count))
        return 0;
    lock();
    reset_streams();
    ending = 0;
    int number = ++run;
    unlock();
    if (start_main_thread(run_main))
        return number;
    end_run("it has no thread");
    return 0;
}

void gke_guest_kill(int number) {
    lock();
    if (number == run)
        end_locked("it was ended");
    unlock();
}

/* Releases all that an ended run held, and returns why it ended. If a thread has
 * not left by the end of a short wait, it returns null instead. */
const char *gke_guest_release(void) {
    lock();
    if (running) {
        interrupt_threads();
        await(THREADS, 5);
    }
    int left = running;
    unlock();
    if (left)
        return NULL;
    release_threads();
    for (held *h; (h = holdings); free(h)) {
        holdings = h->next;
        h->release(h->what, h->size);
    }
    release_heap();
    return reason;
}
