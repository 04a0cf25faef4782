/* Another DLL of the host's, which calls the host while the loader's lock is held. */
#include <windows.h>

__declspec(dllexport) void (*on_detach)(void);

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved)
{
    (void)self, (void)reserved;
    if (reason == DLL_PROCESS_ATTACH)
        ((void (*)(void))GetProcAddress(GetModuleHandleA(NULL), "on_attach"))();
    if (reason == DLL_PROCESS_DETACH && on_detach)
        on_detach();
    return TRUE;
}
