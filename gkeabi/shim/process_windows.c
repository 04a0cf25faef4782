//go:build cgo && !gke_program

/* Undoes what the Go runtime would do to a Windows host. */
#include <stdlib.h>
#include <windows.h>

#include "shim.h"

static HMODULE self;
static BOOLEAN(WINAPI *shutdown_in_progress)(void);
static volatile int starting; /* Go is, in a library */

static void *system_function(const WCHAR *library, const char *name)
{
    return (void *)GetProcAddress(GetModuleHandleW(library), name);
}

/* GetVersionEx would tell the version that the host was made for. */
static int windows_is_too_old(void)
{
    void(WINAPI * version)(DWORD *, DWORD *, DWORD *) = system_function(L"ntdll.dll", "RtlGetNtVersionNumbers");
    DWORD major = 0, minor, build;
    if (version)
        version(&major, &minor, &build);
    return major < 10;
}

/* The linker sends the C runtime's call of DllMain here, so that an engine can
 * still have its own. */
BOOL WINAPI __real_DllMain(HINSTANCE module, DWORD reason, void *reserved);

BOOL WINAPI __wrap_DllMain(HINSTANCE module, DWORD reason, void *reserved)
{
    if (reason == DLL_PROCESS_ATTACH && windows_is_too_old())
        return FALSE;
    return __real_DllMain(module, reason, reserved);
}

static int system_has(const WCHAR *file)
{
    WCHAR path[2 * MAX_PATH] = L"";
    GetSystemDirectoryW(path, MAX_PATH);
    return GetFileAttributesW(lstrcatW(path, file)) != INVALID_FILE_ATTRIBUTES;
}

/* Tries for what Go's first threads and heap will take. */
static int has_room(void)
{
    enum { BLOCKS = 6, BLOCK = 8 << 20 };
    void *blocks[BLOCKS];
    int got = 0;
    while (got < BLOCKS && (blocks[got] = VirtualAlloc(NULL, BLOCK, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE)))
        got++;
    for (int i = 0; i < got; i++)
        VirtualFree(blocks[i], 0, MEM_RELEASE);
    return got == BLOCKS;
}

const char *shim_obstacle(void)
{
    if (windows_is_too_old())
        return "the engine needs Windows 10 or later";
    if (!system_has(L"\\bcryptprimitives.dll"))
        return "the engine needs bcryptprimitives.dll, which this Wine lacks";
    if (!has_room())
        return "out of memory: the engine needs 48 MiB to start";

    /* Go cannot be unloaded: its threads and exception handlers would stay behind. */
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (LPCWSTR)&self, &self);
    shutdown_in_progress = system_function(L"ntdll.dll", "RtlDllShutdownInProgress");
    starting = 1;
    return NULL;
}

void shim_started(void)
{
    starting = 0;
}

void shim_adapt(void)
{
}

const char *shim_path(void)
{
    enum { LONGEST = 32768 };
    static WCHAR wide[LONGEST];
    static char path[3 * LONGEST];
    GetModuleFileNameW(self, wide, LONGEST);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, sizeof path, NULL, NULL);
    return path;
}

/* At exit Windows kills all other threads before it tells the DLLs, so a call
 * from another DLL's clean-up would wait on Go for ever. */
int shim_exiting(void)
{
    return shutdown_in_progress && shutdown_in_progress();
}

/*
 * As it starts, on a thread of its own, Go changes settings that belong to the
 * whole process. The linker prefers these definitions to kernel32's, under both
 * names by which code can import a function. In a program, where the process is
 * Go's own, they pass the call on.
 */
#ifdef _WIN64
#define IMPORT_NAME(name, bytes) #name
#else
#define IMPORT_NAME(name, bytes) "_" #name "@" #bytes
#endif

#define INTERCEPT(name, bytes, refused, answer, parameters, arguments) \
    UINT_PTR WINAPI shim_##name parameters __asm__(IMPORT_NAME(name, bytes)); \
    UINT_PTR WINAPI shim_##name parameters \
    { \
        if (refused) \
            return answer; \
        static __typeof__(&shim_##name) real; \
        if (!real) \
            real = system_function(L"kernel32.dll", #name); \
        return real arguments; \
    } \
    void *shim_import_##name __asm__("__imp_" IMPORT_NAME(name, bytes)) = shim_##name

INTERCEPT(SetUnhandledExceptionFilter, 4, self, 0, (void *filter), (filter));
INTERCEPT(SetErrorMode, 4, self, GetErrorMode(), (UINT mode), (mode));
INTERCEPT(WerSetFlags, 4, self, S_OK, (DWORD flags), (flags));
INTERCEPT(SetProcessPriorityBoost, 8, self, TRUE, (HANDLE process, BOOL disable), (process, disable));

/* 32-bit Go would also set aside up to 650 MiB of the host's 2 GiB. When that is
 * refused, it takes addresses as it needs them. */
#ifndef _WIN64
INTERCEPT(VirtualAlloc, 16, starting && type == MEM_RESERVE && size >= 64 << 20, 0,
          (void *address, SIZE_T size, DWORD type, DWORD protection), (address, size, type, protection));
#endif

/* What Go's runtime prints to standard error, a console or not, goes to the crash
 * log too. The rest of Go finds these functions by name, and does not come here. */
void shim_write_crash_log(const void *text, int length)
{
    DWORD written;
    __typeof__(&WriteFile) write = system_function(L"kernel32.dll", "WriteFile");
    write((HANDLE)shim_crash_log, text, length, &written, NULL);
}

static int copy_to_log(HANDLE file, const void *text, DWORD length, int wide)
{
    static char narrow[4096];
    if (!shim_crash_log || file != GetStdHandle(STD_ERROR_HANDLE))
        return 0;
    if (wide)
        shim_write_crash_log(narrow, WideCharToMultiByte(CP_UTF8, 0, text, length, narrow, sizeof narrow, NULL, NULL));
    else
        shim_write_crash_log(text, length);
    return 0;
}

INTERCEPT(WriteFile, 20, copy_to_log(file, text, length, 0), 0,
          (HANDLE file, const void *text, DWORD length, DWORD *written, void *overlapped), (file, text, length, written, overlapped));
INTERCEPT(WriteConsoleW, 20, copy_to_log(file, text, length, 1), 0,
          (HANDLE file, const void *text, DWORD length, DWORD *written, void *reserved), (file, text, length, written, reserved));
