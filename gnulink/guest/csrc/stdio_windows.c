/* The program's standard streams. Microsoft's FILE can only lead to a descriptor,
 * so each function that takes one looks for ours first. */
#include "guest.h"

#include <conio.h>
#include <io.h>
#include <locale.h>
#include <sys/stat.h>

/* To a function that is not wrapped, it looks like a FILE that is closed. */
typedef struct {
    FILE file;
    CRITICAL_SECTION lock;
    int used, fd, at_end, pushed_count;
    unsigned char pushed[16];
} stream;

enum { STREAMS = 16 };
static stream streams[STREAMS];
static CRITICAL_SECTION printing;

/* An event stands for each channel. That of the input is set when there is some. */
static HANDLE handles[CHANNELS];

void show_input(int ready) { ready ? SetEvent(handles[COMMANDS]) : ResetEvent(handles[COMMANDS]); }

static void renew(CRITICAL_SECTION *section) { InitializeCriticalSectionEx(section, 0, RTL_CRITICAL_SECTION_FLAG_NO_DEBUG_INFO); }

int prepare_streams(void) {
    renew(&printing);
    for (int i = 0; i < STREAMS; i++) {
        streams[i] = (stream){.file._file = -1, .used = i < CHANNELS, .fd = i};
        renew(&streams[i].lock);
        if (i < CHANNELS && !(handles[i] = hold_handle(CreateEventW(NULL, TRUE, i != COMMANDS, NULL))))
            return 0;
    }
    return 1;
}

static stream *ours(FILE *file) { return (uintptr_t)file - (uintptr_t)streams < sizeof streams ? (stream *)file : NULL; }

FILE *wrap___acrt_iob_func(unsigned number) { return &streams[number].file; }
#define STDIN wrap___acrt_iob_func(0)
#define STDOUT wrap___acrt_iob_func(1)

/* mingw's printf is part of the program, and may be cut off, so it gets no real lock. */
void wrap__lock_file(FILE *file) { (void)file, wrap_EnterCriticalSection(&printing); }
void wrap__unlock_file(FILE *file) { (void)file, LeaveCriticalSection(&printing); }

size_t wrap_fwrite(const void *from, size_t size, size_t count, FILE *file) {
    if (!ours(file))
        return fwrite(from, size, count, file);
    wrap__lock_file(file);
    intptr_t written = wrap_write(ours(file)->fd, from, size * count);
    wrap__unlock_file(file);
    return written > 0 ? (size_t)written / size : 0;
}

int wrap_fputc(int c, FILE *file) { return !ours(file) ? fputc(c, file) : wrap_fwrite(&c, 1, 1, file) ? c & 0xff : EOF; }
ALIAS(putc, fputc);
int wrap_putchar(int c) { return wrap_fputc(c, STDOUT); }
int wrap_fputs(const char *text, FILE *file) { return wrap_fwrite(text, 1, strlen(text), file) == strlen(text) ? 0 : EOF; }

/* Through memory even for a file, whose lock must not be held if an argument faults. */
int wrap_vfprintf(FILE *file, const char *format, va_list list) {
    int length = _vscprintf(format, list);
    char *text = length > 0 ? wrap_malloc((size_t)length + 1) : NULL;
    if (text)
        wrap_fwrite(text, 1, (size_t)vsprintf(text, format, list), file);
    wrap_free(text);
    return length;
}

int wrap_fprintf(FILE *file, const char *format, ...) { VARIADIC(format, wrap_vfprintf(file, format, list)); }
int wrap_vprintf(const char *format, va_list list) { return wrap_vfprintf(STDOUT, format, list); }
int wrap_printf(const char *format, ...) { VARIADIC(format, wrap_vprintf(format, list)); }
int wrap_puts(const char *text) { return wrap_printf("%s\n", text); }
ALIAS(fprintf_s, fprintf);
ALIAS(printf_s, printf);
void wrap_perror(const char *text) { wrap_fprintf(&streams[ERRORS].file, "%s%s%s\n", text ? text : "", text && *text ? ": " : "", strerror(errno)); }

int wrap_fgetc(FILE *file) {
    stream *s = ours(file);
    unsigned char c;
    if (!s)
        return fgetc(file);
    if (s->pushed_count)
        return s->pushed[--s->pushed_count];
    return (s->at_end = wrap_read(s->fd, &c, 1) < 1) ? EOF : c;
}
ALIAS(getc, fgetc);
int wrap_getchar(void) { return wrap_fgetc(STDIN); }

int wrap_ungetc(int c, FILE *file) {
    stream *s = ours(file);
    if (!s)
        return ungetc(c, file);
    if (c == EOF || s->pushed_count == sizeof s->pushed)
        return EOF;
    s->at_end = 0;
    return s->pushed[s->pushed_count++] = (unsigned char)c;
}

char *wrap_fgets(char *line, int size, FILE *file) {
    if (!ours(file))
        return fgets(line, size, file);
    int length = 0;
    for (int c = 0; c != '\n' && length < size - 1 && (c = wrap_fgetc(file)) != EOF;)
        line[length++] = (char)c;
    return length ? line[length] = 0, line : NULL;
}

char *wrap_gets(char *line) { return wrap_fgets(line, INT_MAX, STDIN) ? line[strcspn(line, "\n")] = 0, line : NULL; }

size_t wrap_fread(char *to, size_t size, size_t count, FILE *file) {
    if (!ours(file))
        return fread(to, size, count, file);
    size_t done = 0;
    for (int c; done < size * count && (c = wrap_fgetc(file)) != EOF;)
        to[done++] = (char)c;
    return size ? done / size : 0;
}

/* Microsoft's scanf cannot read our streams, but mingw's can, and the program holds it. */
int gke_guest_vfscanf(FILE *file, const char *format, va_list list);
int wrap_scanf(const char *format, ...) { VARIADIC(format, gke_guest_vfscanf(STDIN, format, list)); }
int wrap_fscanf(FILE *file, const char *format, ...) { VARIADIC(format, gke_guest_vfscanf(file, format, list)); }
REFUSE(wprintf, -1)
REFUSE(vwprintf, -1)
REFUSE(wscanf, -1)

static void flush_file(void *file, size_t unused) { (void)unused, fflush(file); }
void flush_streams(void) { for_each_held(close_file, flush_file); }
int wrap_fflush(FILE *file) { return !file ? flush_streams(), 0 : ours(file) ? 0 : fflush(file); }
int wrap__flushall(void) { return wrap_fflush(NULL); }
ALIAS(_fcloseall, _flushall);
int wrap_feof(FILE *file) { return ours(file) ? ours(file)->at_end : feof(file); }
int wrap_ferror(FILE *file) { return ours(file) ? 0 : ferror(file); }
void wrap_clearerr(FILE *file) { ours(file) ? (void)(ours(file)->at_end = 0) : clearerr(file); }
int wrap__fileno(FILE *file) { return ours(file) ? ours(file)->fd : _fileno(file); }

/* A buffer of the program's may be gone when the FILE is closed. */
int wrap_setvbuf(FILE *file, char *buffer, int mode, size_t size) { return (void)buffer, ours(file) ? 0 : setvbuf(file, NULL, mode, size < 2 ? BUFSIZ : size); }
void wrap_setbuf(FILE *file, char *buffer) { wrap_setvbuf(file, NULL, buffer ? _IOFBF : _IONBF, BUFSIZ); }

void close_file(void *file, size_t unused) { (void)unused, fclose(file); }

int wrap_fclose(FILE *file) {
    if (!ours(file))
        return drop(close_file, file), fclose(file);
    ours(file)->used = ours(file) < streams + CHANNELS;
    return wrap_close(ours(file)->fd);
}

FILE *wrap__fdopen(int fd, const char *mode) {
    if (file_of(fd) == fd)
        return drop(close_fd, (void *)(intptr_t)fd), hold_file(_fdopen(fd, mode));
    for (stream *s = streams; s < streams + STREAMS; s++)
        if (!s->used)
            return s->used = 1, s->fd = fd, s->at_end = s->pushed_count = 0, &s->file;
    return errno = EMFILE, NULL;
}

FILE *wrap_freopen(const char *path, const char *mode, FILE *file) {
    FILE *other = path ? wrap_fopen(path, mode) : NULL;
    if (other) {
        wrap_fflush(file);
        ours(file) ? wrap_dup2(_fileno(other), ours(file)->fd) : _dup2(_fileno(other), _fileno(file));
        wrap_fclose(other);
    }
    return other || !path ? file : NULL;
}

int wrap__setmode(int fd, int mode) { return file_of(fd) < 0 ? _O_BINARY : _setmode(file_of(fd), mode); }
int64_t wrap__lseeki64(int fd, int64_t offset, int whence) { return file_of(fd) < 0 ? errno = ESPIPE, -1 : _lseeki64(file_of(fd), offset, whence); }
long wrap__lseek(int fd, long offset, int whence) { return (long)wrap__lseeki64(fd, offset, whence); }

#define ON_FILE(name)           \
    REAL(name, int, void *);    \
    int wrap_##name(int fd, void *argument) { return file_of(fd) < 0 ? errno = EBADF, -1 : (int)real_##name(file_of(fd), argument); }
ON_FILE(_fstat64)
ON_FILE(_commit)
#ifndef _WIN64
ON_FILE(_fstat32)
ON_FILE(_fstati64)
#endif

int wrap__pipe(int fds[2], unsigned size, int mode) { return _pipe(fds, size, mode) ? -1 : (hold_fd(fds[0]), hold_fd(fds[1]), 0); }
int wrap__open_osfhandle(HANDLE handle, int flags) { return drop(close_handle, handle), hold_fd(_open_osfhandle((intptr_t)handle, flags)); }

HANDLE wrap__get_osfhandle(int fd) {
    watch_input();
    return channel_of(fd) >= 0 ? handles[channel_of(fd)] : file_of(fd) < 0 ? INVALID_HANDLE_VALUE : (HANDLE)_get_osfhandle(file_of(fd));
}

HANDLE WINAPI wrap_GetStdHandle(DWORD which) { return wrap__get_osfhandle((int)(STD_INPUT_HANDLE - which)); }

static int channel_at(HANDLE handle) {
    for (int channel = 0; channel < CHANNELS; channel++)
        if (handle == handles[channel])
            return channel;
    return -1;
}

static BOOL report(DWORD *to, size_t count) {
    if (to)
        *to = (DWORD)count;
    return TRUE;
}

BOOL WINAPI wrap_CloseHandle(HANDLE handle) { return channel_at(handle) >= 0 || (drop(close_handle, handle), CloseHandle(handle)); }
BOOL WINAPI wrap_FlushFileBuffers(HANDLE handle) { return channel_at(handle) >= 0 || FlushFileBuffers(handle); }
DWORD WINAPI wrap_GetFileType(HANDLE handle) { return channel_at(handle) >= 0 ? FILE_TYPE_PIPE : GetFileType(handle); }

BOOL WINAPI wrap_WriteFile(HANDLE handle, const void *from, DWORD size, DWORD *done, OVERLAPPED *overlapped) {
    if (channel_at(handle) <= COMMANDS)
        return WriteFile(handle, from, size, done, overlapped);
    return report(done, (size_t)channel_write(channel_at(handle), from, size));
}

BOOL WINAPI wrap_ReadFile(HANDLE handle, void *to, DWORD size, DWORD *done, OVERLAPPED *overlapped) {
    if (channel_at(handle) != COMMANDS)
        return ReadFile(handle, to, size, done, overlapped);
    intptr_t count = channel_read(to, size);
    report(done, (size_t)count);
    return SetLastError(ERROR_BROKEN_PIPE), count || !size;
}

BOOL WINAPI wrap_PeekNamedPipe(HANDLE handle, void *to, DWORD size, DWORD *copied, DWORD *waiting, DWORD *in_message) {
    if (channel_at(handle) != COMMANDS)
        return PeekNamedPipe(handle, to, size, copied, waiting, in_message);
    size_t count = input_waiting(to, size);
    if (count == (size_t)-1)
        return SetLastError(ERROR_BROKEN_PIPE), FALSE;
    return report(copied, !to ? 0 : count < size ? count : size) && report(waiting, count) && report(in_message, 0);
}

/* The console, if there is one, is the host's. */
int wrap__kbhit(void) { return input_waiting(NULL, 0) != 0; }
ALIAS(_getch, getchar);
ALIAS(_getche, getchar);

/* The host may have chosen a locale with a decimal comma. */
struct lconv *wrap_localeconv(void) {
    static struct lconv plain = {
        .decimal_point = ".", .thousands_sep = "", .grouping = "", .int_curr_symbol = "", .currency_symbol = "",
        .mon_decimal_point = "", .mon_thousands_sep = "", .mon_grouping = "", .positive_sign = "", .negative_sign = "",
    };
    return &plain;
}

double gke_guest_strtod(const char *text, char **end);
double wrap_strtod(const char *text, char **end) { return gke_guest_strtod(text, end); }
double wrap_atof(const char *text) { return wrap_strtod(text, NULL); }
