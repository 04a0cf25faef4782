/* Libraries, threads and time, alike on Windows and Linux, for hosts in tests. */
#ifndef PORTABLE_H
#define PORTABLE_H

#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gke.h"

#define say(...) (printf(__VA_ARGS__), putchar('\n'), fflush(stdout))
#define expect(condition, ...) ((condition) ? (void)0 : (say("FAIL: " __VA_ARGS__), leave(1)))

typedef void (*Function)(void);

#ifdef _WIN32
#include <windows.h>

typedef HANDLE Thread;
#define THREAD_RESULT DWORD WINAPI

/* Exits without running the libraries' own exit code. */
static inline void leave(int status) { TerminateProcess(GetCurrentProcess(), status); }
static inline void *open_library(const char *path) { return LoadLibraryA(path); }
static inline Function symbol(void *library, const char *name) { return (Function)GetProcAddress(library, name); }
static inline void sleep_ms(int ms) { Sleep(ms); }

static inline Thread start_thread(LPTHREAD_START_ROUTINE fn, void *argument)
{
    Thread thread = CreateThread(NULL, 0, fn, argument, 0, NULL);
    expect(thread, "cannot create a thread");
    return thread;
}

static inline void join_thread(Thread thread)
{
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

static inline int cpu_count(void)
{
    DWORD_PTR process, machine;
    GetProcessAffinityMask(GetCurrentProcess(), &process, &machine);
    return __builtin_popcountll(process);
}
#else
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

typedef pthread_t Thread;
#define THREAD_RESULT void *

static inline void leave(int status) { _exit(status); }
static inline void *open_library(const char *path) { return dlopen(path, RTLD_NOW | RTLD_LOCAL); }
static inline Function symbol(void *library, const char *name) { return (Function)dlsym(library, name); }
static inline void sleep_ms(int ms) { usleep(ms * 1000); }
static inline void join_thread(Thread thread) { pthread_join(thread, NULL); }

static inline Thread start_thread(void *(*fn)(void *), void *argument)
{
    Thread thread;
    expect(pthread_create(&thread, NULL, fn, argument) == 0, "cannot create a thread");
    return thread;
}

static inline int cpu_count(void)
{
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    return CPU_COUNT(&cpus);
}
#endif

#define FIELD(name) name##_fn name;
#define BIND(name) library.name = (name##_fn)symbol(library.module, #name);

/* A gke library, or if plain_do is set, the plain cgo library. */
typedef struct Library {
    void *module;
    GKE_FUNCTIONS(FIELD)
    void (*plain_do)(const char *chore);
} Library;

static inline Library load_library(const char *path)
{
    Library library = {.module = open_library(path)};
    expect(library.module, "cannot load %s", path);
    GKE_FUNCTIONS(BIND)
    library.plain_do = (void (*)(const char *))symbol(library.module, "plain_do");
    return library;
}

#endif
