/* The C library as a wrapped program sees it. gke wrap renames each function that
 * the program imports to the wrap_ one of this folder, if there is one. So the
 * program has its own streams, folder, heap and end, and its host keeps theirs. */
#define _GNU_SOURCE
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <pthread.h>
#endif
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NORETURN __attribute__((noreturn))
#define STRING(x) #x
#define EXPANDED(x) STRING(x)
#define SYMBOL(name) EXPANDED(__USER_LABEL_PREFIX__) #name

/* Gives a wrapper a second name. */
#define ALIAS(name, of) extern __typeof__(wrap_##of) wrap_##name __attribute__((alias("wrap_" #of), copy(wrap_##of)))
/* Declares real_NAME without its header. All arguments must be integers or pointers. */
#define REAL(name, ...) extern intptr_t real_##name(__VA_ARGS__) __asm__(SYMBOL(name))
/* Wraps a function that would change the whole process with one that does nothing. */
#define DO_NOTHING(name) \
    intptr_t wrap_##name(void) { return 0; }
/* Wraps a function that a guest must do without. */
#define REFUSE(name, answer) \
    intptr_t wrap_##name(void) { return refuse(#name), answer; }
/* The body of a function that passes on the arguments after `last` as `list`. */
#define VARIADIC(last, call) \
    va_list list;            \
    va_start(list, last);    \
    int result = call;       \
    va_end(list);            \
    return result

/* life.c */

typedef struct handler {
    struct handler *next;
    void *function, *argument;
} handler;

typedef struct thread {
    struct thread *next;
    void *function, *argument, *result;
    int finished, has_lock;
    handler *at_exit;
#ifdef _WIN32
    HANDLE handle;
    uintptr_t stack_top;
    int is_cdecl;
    void **variables; /* its thread-local ones */
    size_t variable_count;
#else
    pthread_t id;
    void *escape[5];
    volatile int parked; /* it waits in the C library, and holds no lock of the host's */
    int detached;
    char *memory;
    size_t memory_size;
    char signal_stack[64 << 10];
#endif
} thread;

/* These are accessed under the lock, which no thread holds while it runs the program. */
extern thread *threads;
extern int run; /* counts the starts */
extern volatile int ending;

extern char *program_path, *folder;

void end_run(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define fail(...) (end_run(__VA_ARGS__), leave())
void after_fault(const char *what);
void thread_added(thread *t);
void thread_finished(thread *t);
void run_handlers(handler **list);
void refuse(const char *name);
NORETURN void wrap_exit(int status);
int wrap_setenv(const char *name, const char *value, int overwrite);
int wrap_raise(int number);
extern void *signal_handlers[65];

/* Whatever the program holds when it ends is released, the newest first. */
typedef void release_function(void *what, size_t size);
void hold(release_function *release, void *what, size_t size);
int drop(release_function *release, void *what); /* 0 if it was not held */
void for_each_held(release_function *release, release_function *visit);
void drop_range(release_function *release, char *begin, size_t size);

/* streams.c */

enum { COMMANDS, REPLIES, ERRORS, CHANNELS };

extern int input_never_waits;

int channel_of(int fd); /* or -1 for a file */
int file_of(int fd);    /* the system's number for a file */
int hold_fd(int fd);
void close_fd(void *fd, size_t unused);
FILE *hold_file(FILE *file);
void close_file(void *file, size_t unused);
size_t input_waiting(void *copy, size_t size);
void watch_input(void);
void reset_streams(void);
void streams_ended(void);
intptr_t channel_read(void *to, size_t size);
intptr_t channel_write(int channel, const void *from, size_t size);
intptr_t wrap_read(int fd, void *to, size_t size);
intptr_t wrap_write(int fd, const void *from, size_t size);
int wrap_dup(int fd);
int wrap_dup2(int from, int to);
int wrap_close(int fd);

/* What each system provides. */

/* A condition for each channel, and these. */
enum { THREADS = CHANNELS, PROGRAMS_OWN, PAUSE, CONDITIONS };

void lock(void);
void unlock(void);
void await(int condition, int milliseconds); /* -1 for no limit; it may return early */
void wake(int condition);

thread *self(void);
NORETURN void leave(void); /* ends this thread, and runs no more of the program */
int start_main_thread(void *(*function)(void *));
int prepare_system(void);   /* before each run; 0 if that fails */
void interrupt_threads(void); /* under the lock, until they have all finished */
void release_threads(void);
int prepare_heap(void);
void release_heap(void);
int protect_code(char *begin, size_t size, int runnable);
void show_input(int ready); /* to those who poll */
void flush_streams(void);

void *wrap_malloc(size_t size);
void *wrap_calloc(size_t count, size_t size);
void *wrap_realloc(void *memory, size_t size);
void wrap_free(void *memory);
char *wrap_strdup(const char *text);

#ifdef _WIN32
int prepare_streams(void);
void close_handle(void *handle, size_t unused);
HANDLE hold_handle(HANDLE handle);
void *wrap__aligned_malloc(size_t size, size_t alignment);
void wrap__aligned_free(void *aligned);
void WINAPI wrap_EnterCriticalSection(CRITICAL_SECTION *section);
FILE *wrap_fopen(const char *path, const char *mode);
#else
void *own(void *block); /* takes one of the C library's as the program's */
void reset_library(void);
void reset_getopt(void);
#endif
