/* The program's working folder. Its narrow paths are UTF-8, or else in the system's
 * code page, so that the library may lie in a folder of any name. */
#include "guest.h"

#include <direct.h>
#include <io.h>
#include <share.h>
#include <wchar.h>

enum { ROOM = 2048 };
#define ROOM_FOR_A_PATH ((WCHAR[ROOM]){0})

static WCHAR *widen(const char *text, WCHAR *room) {
    if (text && !MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, room, ROOM) && !MultiByteToWideChar(CP_ACP, 0, text, -1, room, ROOM))
        *room = 0;
    return room;
}
#define WIDE(text) widen(text, ROOM_FOR_A_PATH)

static const WCHAR *resolve(const WCHAR *path, WCHAR *room) {
    if (!path || !*path || *path == '/' || *path == '\\' || path[1] == ':' || _wcsicmp(path, L"NUL") == 0)
        return path;
    size_t length = wcslen(widen(folder, room));
    if (length + wcslen(path) + 2 > ROOM)
        return L"";
    room[length] = '\\';
    wcscpy(room + length + 1, path);
    return room;
}
#define RESOLVED_W(path) resolve(path, ROOM_FOR_A_PATH)
#define RESOLVED(path) RESOLVED_W(WIDE(path))

static WCHAR *full_path(const WCHAR *path, WCHAR *room) {
    return GetFullPathNameW(RESOLVED_W(path), ROOM, room, NULL) - 1 < ROOM - 1 ? room : NULL;
}
#define FULL(path) full_path(path, ROOM_FOR_A_PATH)

/* These copy into the caller's buffer, or else a new one. */
static char *narrowed(const WCHAR *text, char *to, size_t size) {
    if (!to && !(to = wrap_malloc(size = 3 * ROOM)))
        return NULL;
    return text && WideCharToMultiByte(CP_UTF8, 0, text, -1, to, (int)size, NULL, NULL) ? to : (errno = ERANGE, NULL);
}

static WCHAR *copied(const WCHAR *text, WCHAR *to, size_t size) {
    if (!to && !(to = wrap_calloc(size = ROOM, sizeof *to)))
        return NULL;
    return text && wcslen(text) < size ? wcscpy(to, text) : (errno = ERANGE, NULL);
}

char *wrap__fullpath(char *to, const char *path, size_t size) { return narrowed(FULL(path && *path ? WIDE(path) : L"."), to, size); }
WCHAR *wrap__wfullpath(WCHAR *to, const WCHAR *path, size_t size) { return copied(FULL(path && *path ? path : L"."), to, size); }
char *wrap__getcwd(char *to, size_t size) { return wrap__fullpath(to, NULL, size); }
WCHAR *wrap__wgetcwd(WCHAR *to, size_t size) { return wrap__wfullpath(to, NULL, size); }

int wrap__wchdir(const WCHAR *path) {
    DWORD attributes = GetFileAttributesW(RESOLVED_W(path));
    char *found = attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY ? wrap__fullpath(NULL, narrowed(path, NULL, 0), 0) : NULL;
    return found ? folder = found, 0 : (errno = ENOENT, -1);
}
int wrap__chdir(const char *path) { return wrap__wchdir(WIDE(path)); }
BOOL WINAPI wrap_SetCurrentDirectoryA(const char *path) { return !wrap__chdir(path); }
BOOL WINAPI wrap_SetCurrentDirectoryW(const WCHAR *path) { return !wrap__wchdir(path); }

/* Win32 returns the length, or the room that it needs. */
static DWORD give(const char *text, char *to, DWORD size) { return strlen(text) < size ? strlen(strcpy(to, text)) : strlen(text) + 1; }
static DWORD give_w(const WCHAR *text, WCHAR *to, DWORD size) { return wcslen(text) < size ? wcslen(wcscpy(to, text)) : wcslen(text) + 1; }

DWORD WINAPI wrap_GetCurrentDirectoryA(DWORD size, char *to) { return give(folder, to, size); }
DWORD WINAPI wrap_GetCurrentDirectoryW(DWORD size, WCHAR *to) { return give_w(WIDE(folder), to, size); }
DWORD WINAPI wrap_GetFullPathNameW(const WCHAR *path, DWORD size, WCHAR *to, WCHAR **name) { return GetFullPathNameW(RESOLVED_W(path), size, to, name); }

DWORD WINAPI wrap_GetFullPathNameA(const char *path, DWORD size, char *to, char **name) {
    char full[3 * ROOM];
    DWORD length = wrap__fullpath(full, path, sizeof full) ? give(full, to, size) : 0;
    if (name && length && length < size)
        *name = strrchr(to, '\\') + 1;
    return length;
}

static int is_program(HMODULE module) { return !module || module == GetModuleHandleW(NULL); }

DWORD WINAPI wrap_GetModuleFileNameA(HMODULE module, char *to, DWORD size) {
    return is_program(module) ? min(size, give(program_path, to, size)) : GetModuleFileNameA(module, to, size);
}

DWORD WINAPI wrap_GetModuleFileNameW(HMODULE module, WCHAR *to, DWORD size) {
    return is_program(module) ? min(size, give_w(WIDE(program_path), to, size)) : GetModuleFileNameW(module, to, size);
}

/* Wraps a narrow function and its wide twin, whose first argument is a path. */
#define ON_PATH(narrow, wide, keep)                                                                                             \
    REAL(wide, const WCHAR *, intptr_t, intptr_t, intptr_t);                                                                    \
    intptr_t wrap_##wide(const WCHAR *path, intptr_t a, intptr_t b, intptr_t c) { return keep(real_##wide(RESOLVED_W(path), a, b, c)); } \
    intptr_t wrap_##narrow(const char *path, intptr_t a, intptr_t b, intptr_t c) { return wrap_##wide(WIDE(path), a, b, c); }
#define KEEP_FD(fd) hold_fd((int)fd)
ON_PATH(_open, _wopen, KEEP_FD)
ON_PATH(_sopen, _wsopen, KEEP_FD)
ON_PATH(_creat, _wcreat, KEEP_FD)
ON_PATH(_access, _waccess, )
ON_PATH(_chmod, _wchmod, )
ON_PATH(_mkdir, _wmkdir, )
ON_PATH(_rmdir, _wrmdir, )
ON_PATH(_unlink, _wunlink, )
ON_PATH(remove, _wremove, )
ON_PATH(_stat64, _wstat64, )
#ifndef _WIN64
ON_PATH(_stati64, _wstati64, )
ON_PATH(_stat32, _wstat32, )
#endif

/* These answer with narrow names, so they get the path in the system's code page. */
static const char *in_code_page(const WCHAR *path, char *room) { return WideCharToMultiByte(CP_ACP, 0, path, -1, room, ROOM, NULL, NULL), room; }
#define RESOLVED_A(path) in_code_page(RESOLVED(path), (char[ROOM]){0})

#define FIND(narrow, wide)                                                                                 \
    REAL(narrow, const char *, void *);                                                                    \
    REAL(wide, const WCHAR *, void *);                                                                     \
    intptr_t wrap_##narrow(const char *path, void *found) { return real_##narrow(RESOLVED_A(path), found); } \
    intptr_t wrap_##wide(const WCHAR *path, void *found) { return real_##wide(RESOLVED_W(path), found); }
FIND(_findfirst64, _wfindfirst64)
#ifndef _WIN64
FIND(_findfirst32, _wfindfirst32)
#endif
HANDLE WINAPI wrap_FindFirstFileA(const char *path, void *found) { return FindFirstFileA(RESOLVED_A(path), found); }
HANDLE WINAPI wrap_FindFirstFileW(const WCHAR *path, void *found) { return FindFirstFileW(RESOLVED_W(path), found); }

int wrap__wrename(const WCHAR *from, const WCHAR *to) { return _wrename(RESOLVED_W(from), RESOLVED_W(to)); }
int wrap_rename(const char *from, const char *to) { return wrap__wrename(WIDE(from), WIDE(to)); }

FILE *wrap__wfsopen(const WCHAR *path, const WCHAR *mode, int share) { return hold_file(_wfsopen(RESOLVED_W(path), mode, share)); }
FILE *wrap__wfopen(const WCHAR *path, const WCHAR *mode) { return wrap__wfsopen(path, mode, _SH_DENYNO); }
FILE *wrap__fsopen(const char *path, const char *mode, int share) { return wrap__wfsopen(WIDE(path), WIDE(mode), share); }
FILE *wrap_fopen(const char *path, const char *mode) { return wrap__fsopen(path, mode, _SH_DENYNO); }
int wrap_fopen_s(FILE **file, const char *path, const char *mode) { return (*file = wrap_fopen(path, mode)) ? 0 : errno; }
int wrap__wfopen_s(FILE **file, const WCHAR *path, const WCHAR *mode) { return (*file = wrap__wfopen(path, mode)) ? 0 : errno; }
FILE *wrap_tmpfile(void) { return hold_file(tmpfile()); }

HANDLE WINAPI wrap_CreateFileW(const WCHAR *path, DWORD access, DWORD share, void *security, DWORD creation, DWORD flags, HANDLE model) {
    return hold_handle(CreateFileW(RESOLVED_W(path), access, share, security, creation, flags, model));
}

HANDLE WINAPI wrap_CreateFileA(const char *path, DWORD access, DWORD share, void *security, DWORD creation, DWORD flags, HANDLE model) {
    return wrap_CreateFileW(WIDE(path), access, share, security, creation, flags, model);
}

DWORD WINAPI wrap_GetFileAttributesW(const WCHAR *path) { return GetFileAttributesW(RESOLVED_W(path)); }
DWORD WINAPI wrap_GetFileAttributesA(const char *path) { return GetFileAttributesW(RESOLVED(path)); }
BOOL WINAPI wrap_DeleteFileW(const WCHAR *path) { return DeleteFileW(RESOLVED_W(path)); }
BOOL WINAPI wrap_DeleteFileA(const char *path) { return DeleteFileW(RESOLVED(path)); }
BOOL WINAPI wrap_CreateDirectoryW(const WCHAR *path, void *security) { return CreateDirectoryW(RESOLVED_W(path), security); }
BOOL WINAPI wrap_CreateDirectoryA(const char *path, void *security) { return CreateDirectoryW(RESOLVED(path), security); }
BOOL WINAPI wrap_MoveFileExW(const WCHAR *from, const WCHAR *to, DWORD flags) { return MoveFileExW(RESOLVED_W(from), RESOLVED_W(to), flags); }

HANDLE WINAPI wrap_CreateFileMappingA(HANDLE file, void *security, DWORD protection, DWORD high, DWORD low, const char *name) {
    return hold_handle(CreateFileMappingA(file, security, protection, high, low, name));
}

HANDLE WINAPI wrap_CreateFileMappingW(HANDLE file, void *security, DWORD protection, DWORD high, DWORD low, const WCHAR *name) {
    return hold_handle(CreateFileMappingW(file, security, protection, high, low, name));
}

static void unmap(void *view, size_t unused) { (void)unused, UnmapViewOfFile(view); }
BOOL WINAPI wrap_UnmapViewOfFile(void *view) { return drop(unmap, view), UnmapViewOfFile(view); }

void *WINAPI wrap_MapViewOfFile(HANDLE mapping, DWORD access, DWORD high, DWORD low, SIZE_T size) {
    void *view = MapViewOfFile(mapping, access, high, low, size);
    if (view)
        hold(unmap, view, 0);
    return view;
}
