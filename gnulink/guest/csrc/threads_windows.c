/* The program's threads, their waits and their faults. mingw's POSIX threads
 * are linked into the program, so they come here too. */
#include "guest.h"

#include <process.h>

enum { MAIN_STACK = sizeof(void *) == 8 ? 64 << 20 : 16 << 20, LEAST_STACK = sizeof(void *) << 20 };

static SRWLOCK mutex;
static CONDITION_VARIABLE conditions[CONDITIONS];
static DWORD slot = TLS_OUT_OF_INDEXES;
static HANDLE ended;
static size_t variable_count;

/* Unlike TlsGetValue, this keeps the last error, and takes no call. */
thread *self(void) {
    enum { SLOTS = sizeof(void *) == 8 ? 0x1480 : 0xe10, MORE_SLOTS = sizeof(void *) == 8 ? 0x1780 : 0xf94 };
    char *block = (char *)NtCurrentTeb();
    if (slot < TLS_MINIMUM_AVAILABLE)
        return ((thread **)(block + SLOTS))[slot];
    thread **more = *(thread ***)(block + MORE_SLOTS);
    return more && slot != TLS_OUT_OF_INDEXES ? more[slot - TLS_MINIMUM_AVAILABLE] : NULL;
}

void lock(void) {
    AcquireSRWLockExclusive(&mutex);
    if (self())
        self()->has_lock = 1;
}

void unlock(void) {
    if (self())
        self()->has_lock = 0;
    ReleaseSRWLockExclusive(&mutex);
}

void await(int condition, int milliseconds) { SleepConditionVariableSRW(&conditions[condition], &mutex, (DWORD)milliseconds, 0); }
void wake(int condition) { WakeAllConditionVariable(&conditions[condition]); }

static NORETURN void end_thread(DWORD status) {
    thread *t = self();
    while (!t) /* another library's thread has called the program, and there is no way back */
        Sleep(INFINITE);
    thread_finished(t);
    ExitThread(status);
}

__attribute__((force_align_arg_pointer)) NORETURN void leave(void) { end_thread(1); }

NORETURN void wrap__endthreadex(unsigned status) {
    thread *t = self();
    if (t) {
        run_handlers(&t->at_exit);
        for (size_t i = 0; i < t->variable_count; i++)
            wrap__aligned_free(t->variables[i]);
        wrap_free(t->variables);
    }
    end_thread(status);
}
NORETURN void wrap__endthread(void) { wrap__endthreadex(0); }
NORETURN void WINAPI wrap_ExitThread(DWORD status) { wrap__endthreadex(status); }
NORETURN void WINAPI wrap_ExitProcess(UINT status) { fail("it called ExitProcess(%u)", status); }
NORETURN void wrap__wassert(const wchar_t *test, const wchar_t *file, unsigned line) { fail("%ls:%u: assertion failed: %ls", file, line, test); }

BOOL WINAPI wrap_TerminateProcess(HANDLE process, UINT status) {
    if (GetProcessId(process) == GetCurrentProcessId())
        fail("it called TerminateProcess(%u)", status);
    return TerminateProcess(process, status);
}

/* The thread might hold a lock of the host's. */
BOOL WINAPI wrap_TerminateThread(HANDLE thread, DWORD status) { return (void)thread, (void)status, refuse("TerminateThread"), FALSE; }

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception) {
    DWORD code = exception->ExceptionRecord->ExceptionCode;
    const char *what = code == EXCEPTION_ACCESS_VIOLATION                                           ? "it had an access violation"
                       : code == EXCEPTION_STACK_OVERFLOW                                           ? "it overflowed its stack"
                       : code == EXCEPTION_INT_DIVIDE_BY_ZERO || code == EXCEPTION_INT_OVERFLOW     ? "it divided by zero"
                       : code == EXCEPTION_ILLEGAL_INSTRUCTION || code == EXCEPTION_PRIV_INSTRUCTION ? "it ran an illegal instruction"
                       : code == EXCEPTION_BREAKPOINT                                               ? "it hit a trap"
                                                                                                    : NULL;
    if (!what || !self())
        return EXCEPTION_CONTINUE_SEARCH;
    after_fault(what);
    CONTEXT *context = exception->ContextRecord;
#ifdef _WIN64
    context->Rip = (uintptr_t)leave, context->Rsp = self()->stack_top;
#else
    context->Eip = (uintptr_t)leave, context->Esp = self()->stack_top;
#endif
    return EXCEPTION_CONTINUE_EXECUTION;
}

int protect_code(char *begin, size_t size, int runnable) {
    static void *registered[2];
    DWORD was;
    /* Anew each time, so as to come before the handlers that the host has added since. */
    if (registered[runnable])
        RemoveVectoredExceptionHandler(registered[runnable]);
    void *first = registered[runnable] = AddVectoredExceptionHandler(1, on_exception);
    return first && VirtualProtect(begin, size, runnable ? PAGE_EXECUTE_READ : PAGE_NOACCESS, &was) && (runnable || SetEvent(ended));
}

/* Every wait below watches for the end, but a thread may not have begun. */
void interrupt_threads(void) {
    for (thread *t = threads; t; t = t->next)
        if (!t->finished)
            ResumeThread(t->handle);
}

static void forget_threads(DWORD patience) {
    for (thread **link = &threads, *t; (t = *link);) {
        if (t->finished && WaitForSingleObject(t->handle, patience) == WAIT_OBJECT_0) {
            *link = t->next;
            CloseHandle(t->handle);
            free(t);
        } else {
            link = &t->next;
        }
    }
}

void release_threads(void) { forget_threads(INFINITE); }

#ifdef _WIN64
/* To let C++ call terminate for an exception that nobody catches, the search must
 * return to the throw. A program's start-up code sees to that, and here this does. */
EXCEPTION_DISPOSITION gke_guest_uncaught(EXCEPTION_RECORD *e) {
    enum { GCC_THROW = 0x20474343 };
    return e->ExceptionCode == GCC_THROW && !(e->ExceptionFlags & EXCEPTION_NONCONTINUABLE) ? ExceptionContinueExecution : ExceptionContinueSearch;
}
#endif

__attribute__((force_align_arg_pointer)) static DWORD WINAPI run_thread(void *argument) {
#ifdef _WIN64
    __asm__(".seh_handler gke_guest_uncaught, @except");
#endif
    thread *t = argument;
    ULONG room_to_handle_an_overflow = 64 << 10;
    SetThreadStackGuarantee(&room_to_handle_an_overflow);
    t->stack_top = ((uintptr_t)&room_to_handle_an_overflow & -(uintptr_t)16) - 64 - sizeof(void *);
    TlsSetValue(slot, t);
    __asm__ volatile("fninit"); /* the precision that mingw gives a program */
    wrap__endthreadex(t->is_cdecl ? ((unsigned (*)(void *))t->function)(t->argument) : ((LPTHREAD_START_ROUTINE)t->function)(t->argument));
}

void close_handle(void *handle, size_t unused) { (void)unused, CloseHandle(handle); }

HANDLE hold_handle(HANDLE handle) {
    DWORD error = GetLastError();
    if (handle && handle != INVALID_HANDLE_VALUE)
        hold(close_handle, handle, 0);
    SetLastError(error);
    return handle;
}

/* Returns a handle for the program, unless the thread is one of _beginthread's, which need none. */
static HANDLE create(size_t stack, void *function, int is_cdecl, void *argument, DWORD flags, DWORD *id) {
    HANDLE theirs = NULL, process = GetCurrentProcess();
    thread *t = calloc(1, sizeof *t);
    if (!t)
        return NULL;
    t->function = function, t->argument = argument, t->is_cdecl = is_cdecl;
    flags |= STACK_SIZE_PARAM_IS_A_RESERVATION;
    lock();
    forget_threads(0);
    if (!ending && (theirs = t->handle = CreateThread(NULL, stack > LEAST_STACK ? stack : LEAST_STACK, run_thread, t, flags, id))) {
        thread_added(t);
        if (!is_cdecl)
            DuplicateHandle(process, t->handle, process, &theirs, 0, FALSE, DUPLICATE_SAME_ACCESS);
    } else {
        free(t);
    }
    unlock();
    return is_cdecl ? theirs : hold_handle(theirs);
}

int start_main_thread(void *(*function)(void *)) { return create(MAIN_STACK, function, 1, NULL, 0, NULL) != NULL; }

HANDLE wrap__beginthread(void *function, unsigned stack, void *argument) {
    HANDLE handle = create(stack, function, 1, argument, 0, NULL);
    return handle ? handle : INVALID_HANDLE_VALUE;
}

HANDLE wrap__beginthreadex(void *security, unsigned stack, void *function, void *argument, unsigned flags, DWORD *id) {
    return (void)security, create(stack, function, 0, argument, flags, id);
}

HANDLE WINAPI wrap_CreateThread(void *security, SIZE_T stack, void *function, void *argument, DWORD flags, DWORD *id) {
    return (void)security, create(stack, function, 0, argument, flags, id);
}

DWORD WINAPI wrap_WaitForMultipleObjects(DWORD count, const HANDLE *handles, BOOL all, DWORD limit) {
    enum { SLICE = 20 };
    if (!all && count < MAXIMUM_WAIT_OBJECTS && limit) {
        HANDLE more[MAXIMUM_WAIT_OBJECTS];
        memcpy(more, handles, count * sizeof *handles);
        more[count] = ended;
        return WaitForMultipleObjects(count + 1, more, FALSE, limit);
    }
    DWORD result;
    while ((result = WaitForMultipleObjects(count, handles, all, limit < SLICE ? limit : SLICE)) == WAIT_TIMEOUT && limit > SLICE && !ending)
        limit -= limit == INFINITE ? 0 : SLICE;
    return result;
}

DWORD WINAPI wrap_WaitForSingleObject(HANDLE handle, DWORD limit) { return wrap_WaitForMultipleObjects(1, &handle, FALSE, limit); }
DWORD WINAPI wrap_WaitForSingleObjectEx(HANDLE handle, DWORD limit, BOOL alertable) { return (void)alertable, wrap_WaitForSingleObject(handle, limit); }
void WINAPI wrap_Sleep(DWORD milliseconds) { milliseconds < 20 ? Sleep(milliseconds) : (void)WaitForSingleObject(ended, milliseconds); }
DWORD WINAPI wrap_SleepEx(DWORD milliseconds, BOOL alertable) { return (void)alertable, wrap_Sleep(milliseconds), 0; }
void wrap__sleep(unsigned long milliseconds) { wrap_Sleep(milliseconds); }

/* The holder of a lock may be cut off, so nobody waits for one inside Windows. */
#define ACQUIRE(name, type, attempt)                        \
    void WINAPI wrap_##name(type *lock) {                   \
        for (unsigned tries = 0; !attempt(lock); tries++) { \
            if (ending)                                     \
                leave();                                    \
            if (tries < 100)                                \
                YieldProcessor();                           \
            else                                            \
                Sleep(tries > 1000);                        \
        }                                                   \
    }
ACQUIRE(EnterCriticalSection, CRITICAL_SECTION, TryEnterCriticalSection)
ACQUIRE(AcquireSRWLockExclusive, SRWLOCK, TryAcquireSRWLockExclusive)
ACQUIRE(AcquireSRWLockShared, SRWLOCK, TryAcquireSRWLockShared)

/* With its debugging record, Windows would keep a section's address for good. */
BOOL WINAPI wrap_InitializeCriticalSectionAndSpinCount(CRITICAL_SECTION *section, DWORD spins) {
    return InitializeCriticalSectionEx(section, spins, RTL_CRITICAL_SECTION_FLAG_NO_DEBUG_INFO);
}
void WINAPI wrap_InitializeCriticalSection(CRITICAL_SECTION *section) { wrap_InitializeCriticalSectionAndSpinCount(section, 0); }

/* A condition variable counts its wakes. */
void WINAPI wrap_WakeAllConditionVariable(uintptr_t *wakes) {
    lock();
    ++*wakes;
    unlock();
    wake(PROGRAMS_OWN);
}
void WINAPI wrap_WakeConditionVariable(uintptr_t *wakes) { wrap_WakeAllConditionVariable(wakes); }

static BOOL await_wake(const volatile uintptr_t *wakes, uintptr_t seen, DWORD limit) {
    DWORD start = GetTickCount(), spent = 0;
    lock();
    for (; *wakes == seen && !ending && (limit == INFINITE || spent < limit); spent = GetTickCount() - start)
        await(PROGRAMS_OWN, (int)(limit == INFINITE ? limit : limit - spent));
    BOOL woken = *wakes != seen;
    unlock();
    return woken;
}

BOOL WINAPI wrap_SleepConditionVariableCS(const volatile uintptr_t *wakes, CRITICAL_SECTION *section, DWORD limit) {
    uintptr_t seen = *wakes;
    LeaveCriticalSection(section);
    BOOL woken = await_wake(wakes, seen, limit);
    wrap_EnterCriticalSection(section);
    return SetLastError(ERROR_TIMEOUT), woken;
}

BOOL WINAPI wrap_SleepConditionVariableSRW(const volatile uintptr_t *wakes, SRWLOCK *lock, DWORD limit, ULONG shared) {
    uintptr_t seen = *wakes;
    shared ? ReleaseSRWLockShared(lock) : ReleaseSRWLockExclusive(lock);
    BOOL woken = await_wake(wakes, seen, limit);
    shared ? wrap_AcquireSRWLockShared(lock) : wrap_AcquireSRWLockExclusive(lock);
    return SetLastError(ERROR_TIMEOUT), woken;
}

HANDLE WINAPI wrap_CreateEventA(void *security, BOOL manual, BOOL set, const char *name) { return hold_handle(CreateEventA(security, manual, set, name)); }
HANDLE WINAPI wrap_CreateEventW(void *security, BOOL manual, BOOL set, const WCHAR *name) { return hold_handle(CreateEventW(security, manual, set, name)); }
HANDLE WINAPI wrap_CreateMutexA(void *security, BOOL owned, const char *name) { return hold_handle(CreateMutexA(security, owned, name)); }
HANDLE WINAPI wrap_CreateMutexW(void *security, BOOL owned, const WCHAR *name) { return hold_handle(CreateMutexW(security, owned, name)); }
HANDLE WINAPI wrap_CreateSemaphoreA(void *security, LONG count, LONG most, const char *name) { return hold_handle(CreateSemaphoreA(security, count, most, name)); }
HANDLE WINAPI wrap_CreateSemaphoreW(void *security, LONG count, LONG most, const WCHAR *name) { return hold_handle(CreateSemaphoreW(security, count, most, name)); }

BOOL WINAPI wrap_DuplicateHandle(HANDLE from, HANDLE handle, HANDLE to, HANDLE *copy, DWORD access, BOOL inherit, DWORD options) {
    if (options & DUPLICATE_CLOSE_SOURCE)
        drop(close_handle, handle);
    BOOL done = DuplicateHandle(from, handle, to, copy, access, inherit, options);
    if (done && copy && to == GetCurrentProcess())
        hold_handle(*copy);
    return done;
}

static void free_slot(void *slot, size_t unused) { (void)unused, TlsFree((DWORD)(uintptr_t)slot); }
BOOL WINAPI wrap_TlsFree(DWORD slot) { return drop(free_slot, (void *)(uintptr_t)slot) && TlsFree(slot); }

DWORD WINAPI wrap_TlsAlloc(void) {
    DWORD slot = TlsAlloc();
    if (slot != TLS_OUT_OF_INDEXES)
        hold(free_slot, (void *)(uintptr_t)slot, 0);
    return slot;
}

/* How GCC describes a thread-local variable on Windows. */
typedef struct {
    size_t size, alignment, number;
    const void *initial;
} variable;

static void *add_variable(thread *t, variable *v) {
    lock();
    if (!v->number)
        v->number = ++variable_count;
    unlock();
    if (t && v->number > t->variable_count && (t->variables = wrap_realloc(t->variables, v->number * sizeof(void *))))
        while (t->variable_count < v->number)
            t->variables[t->variable_count++] = NULL;
    void *memory = t && t->variables ? wrap__aligned_malloc(v->size, v->alignment) : NULL;
    if (!memory)
        fail("it has no room for a thread's variables");
    return t->variables[v->number - 1] = v->initial ? memcpy(memory, v->initial, v->size) : memset(memory, 0, v->size);
}

void *wrap___emutls_get_address(variable *v) {
    thread *t = self();
    size_t i = v->number - 1;
    return t && i < t->variable_count && t->variables[i] ? t->variables[i] : add_variable(t, v);
}

int prepare_system(void) {
    variable_count = 0;
    if (slot == TLS_OUT_OF_INDEXES)
        slot = TlsAlloc();
    ended = hold_handle(CreateEventW(NULL, TRUE, FALSE, NULL));
    return slot != TLS_OUT_OF_INDEXES && ended && prepare_heap() && prepare_streams();
}

/* What belongs to the whole process stays as the host set it. */
#define IGNORE_CALL(name, answer, ...) \
    intptr_t WINAPI wrap_##name(__VA_ARGS__) { return answer; }
#pragma GCC diagnostic ignored "-Wunused-parameter"
IGNORE_CALL(SetConsoleCtrlHandler, TRUE, void *handler, BOOL add)
IGNORE_CALL(SetUnhandledExceptionFilter, 0, void *filter)
IGNORE_CALL(AddVectoredExceptionHandler, 0, ULONG first, void *handler)
IGNORE_CALL(SetErrorMode, 0, UINT mode)
IGNORE_CALL(SetPriorityClass, TRUE, HANDLE process, DWORD priority)
IGNORE_CALL(SetProcessAffinityMask, TRUE, HANDLE process, DWORD_PTR mask)
IGNORE_CALL(SetConsoleOutputCP, TRUE, UINT page)
IGNORE_CALL(SetConsoleCP, TRUE, UINT page)
IGNORE_CALL(SetConsoleTitleA, TRUE, const char *title)
IGNORE_CALL(SetStdHandle, TRUE, DWORD which, HANDLE handle)
IGNORE_CALL(AllocConsole, TRUE, void)
IGNORE_CALL(FreeConsole, TRUE, void)
IGNORE_CALL(GetConsoleWindow, 0, void)
IGNORE_CALL(SetEnvironmentVariableA, !wrap_setenv(name, value, 1), const char *name, const char *value)
IGNORE_CALL(MessageBoxA, (channel_write(ERRORS, text, strlen(text)), IDOK), HWND window, const char *text, const char *title, UINT type)
IGNORE_CALL(MessageBoxW, IDOK, HWND window, const WCHAR *text, const WCHAR *title, UINT type)
#define CREATE_PROCESS(name) \
    IGNORE_CALL(name, (refuse(#name), SetLastError(ERROR_NOT_SUPPORTED), FALSE), void *a, void *b, void *c, void *d, BOOL e, DWORD f, void *g, void *h, void *i, void *j)
CREATE_PROCESS(CreateProcessA)
CREATE_PROCESS(CreateProcessW)
DO_NOTHING(_set_error_mode)
DO_NOTHING(_set_invalid_parameter_handler)
DO_NOTHING(_umask)
REFUSE(_popen, 0)
REFUSE(_wsystem, -1)
REFUSE(_execl, -1)
REFUSE(_execlp, -1)
REFUSE(_execv, -1)
REFUSE(_execvp, -1)
REFUSE(_spawnl, -1)
REFUSE(_spawnlp, -1)
REFUSE(_spawnv, -1)
REFUSE(_spawnvp, -1)
