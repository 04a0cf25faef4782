#include "hazards.h"

char *stack_end(void)
{
    MEMORY_BASIC_INFORMATION stack;
    VirtualQuery(__builtin_frame_address(0), &stack, sizeof stack);
    return (char *)stack.AllocationBase + 3 * 4096; /* the system keeps the last pages */
}

/* Surviving proves nothing under Wine: the module must still be there. */
static void unload(void)
{
    for (int i = 0; i < 100; i++)
        FreeLibrary(library.module);
    expect(GetModuleHandleA(library_path), "the library was unloaded");
    expect(IsBadReadPtr((void *)8, 1), "the host's own exception was lost");
    work(&library, "fault");
}

/* The companion DLL runs a function of ours in its DllMain. */
static void on_exit_in_dllmain(void)
{
    GkeHandle handle;
    announce();
    if (library.plain_do)
        library.plain_do("divide");
    else
        expect(library.gke_open(&handle) == GKE_E_SHUTDOWN, "gke_open did not give GKE_E_SHUTDOWN");
    say("returned at exit");
}

static void call_at_exit(void)
{
    *(Function *)symbol(open_library(getenv("COMPANION")), "on_detach") = on_exit_in_dllmain;
}

static int call_in_dllmain;

__declspec(dllexport) void on_attach(void)
{
    if (library.module)
        return;
    Library early = load_library(library_path);
    if (call_in_dllmain) {
        announce();
        work(&early, "");
    }
}

static void load_in_dllmain(void)
{
    expect(open_library(getenv("COMPANION")) && GetModuleHandleA(library_path), "the companion did not load the library");
}

static void enter_go_in_dllmain(void)
{
    call_in_dllmain = 1;
    load_in_dllmain();
}

/* A crash reporter, as hosts have. It must be the last hazard. */
static LONG WINAPI report_crash(EXCEPTION_POINTERS *exception)
{
    expect(exception->ExceptionRecord->ExceptionCode == EXCEPTION_ACCESS_VIOLATION, "the filter got another exception");
    say("ok filter");
    leave(0);
    return EXCEPTION_EXECUTE_HANDLER;
}

static void set_filter(void) { SetUnhandledExceptionFilter(report_crash); }

static void crash(void)
{
    int *volatile nowhere = NULL;
    work(&library, "fault");
    expect(SetUnhandledExceptionFilter(report_crash) == report_crash, "the library took the unhandled-exception filter");
    *nowhere = 1;
}

static void set_error_mode(void) { SetErrorMode(SEM_NOOPENFILEERRORBOX); }
static void check_error_mode(void) { expect(GetErrorMode() == SEM_NOOPENFILEERRORBOX, "the error mode became %#x", GetErrorMode()); }

/* Go needs a TLS slot below 64. The host's cure is to keep one for each load. */
static DWORD spare_slots[2];

static void take_low_slots(void)
{
    while (TlsAlloc() < TLS_MINIMUM_AVAILABLE)
        ;
}

static void reserve_slots(void)
{
    spare_slots[0] = TlsAlloc();
    spare_slots[1] = TlsAlloc();
    take_low_slots();
    TlsFree(spare_slots[0]);
}

static void nest_with_spare_slot(void)
{
    TlsFree(spare_slots[1]);
    nest();
}

const Hazard system_hazards[] = {
    {"unload", NULL, unload},
    {"exit", NULL, call_at_exit},
    {"load-in-dllmain", load_in_dllmain, NULL},
    {"call-in-dllmain", enter_go_in_dllmain, NULL},
    {"filter", set_filter, crash},
    {"error-mode", set_error_mode, check_error_mode},
    {"tls-reserved", reserve_slots, nest_with_spare_slot},
    {"tls-taken", take_low_slots, nest},
    {0},
};
