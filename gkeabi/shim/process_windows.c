//go:build cgo

/* Undoes what the Go runtime would do to a Windows host. */
#include <stdlib.h>
#include <windows.h>

#include "shim.h"

static HMODULE self;
static BOOLEAN(WINAPI *shutdown_in_progress)(void);

static void *system_function(const WCHAR *library, const char *name)
{
    return (void *)GetProcAddress(GetModuleHandleW(library), name);
}

/* Go cannot be unloaded: its threads and exception handlers would stay behind. */
__attribute__((constructor)) static void pin(void)
{
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (LPCWSTR)&self, &self);
    shutdown_in_progress = system_function(L"ntdll.dll", "RtlDllShutdownInProgress");
}

void shim_started(void)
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
 * names by which code can import a function. They pass the call on only in a
 * program, where the process is Go's own.
 */
#ifdef _WIN64
#define IMPORT_NAME(name, bytes) #name
#else
#define IMPORT_NAME(name, bytes) "_" #name "@" #bytes
#endif

#define ONLY_IN_A_PROGRAM(name, bytes, otherwise, parameters, arguments) \
    UINT_PTR WINAPI shim_##name parameters __asm__(IMPORT_NAME(name, bytes)); \
    UINT_PTR WINAPI shim_##name parameters \
    { \
        if (self && self != GetModuleHandleW(NULL)) \
            return otherwise; \
        __typeof__(&shim_##name) real = system_function(L"kernel32.dll", #name); \
        return real arguments; \
    } \
    void *shim_import_##name __asm__("__imp_" IMPORT_NAME(name, bytes)) = shim_##name

ONLY_IN_A_PROGRAM(SetUnhandledExceptionFilter, 4, 0, (void *filter), (filter));
ONLY_IN_A_PROGRAM(SetErrorMode, 4, GetErrorMode(), (UINT mode), (mode));
ONLY_IN_A_PROGRAM(WerSetFlags, 4, S_OK, (DWORD flags), (flags));
ONLY_IN_A_PROGRAM(SetProcessPriorityBoost, 8, TRUE, (HANDLE process, BOOL disable), (process, disable));
