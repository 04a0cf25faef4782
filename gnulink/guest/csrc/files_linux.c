/* The program's streams, descriptors and working folder. */
#include "guest.h"

#include <dirent.h>
#include <limits.h>
#include <poll.h>
#include <stdio_ext.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/uio.h>

FILE *wrap_stdin, *wrap_stdout, *wrap_stderr;

/* The FILEs whose descriptors have routes. A cookie is the address of its entry. */
enum { STREAMS = 16 };
static struct stream {
    FILE *file;
    int fd;
} streams[STREAMS];

/* It can be read when there is input, and always be written, so it stands in for
 * the channels in select and poll. */
static int readiness = -1;

void show_input(int ready) {
    eventfd_t count;
    if (ready)
        eventfd_write(readiness, 1);
    else
        eventfd_read(readiness, &count);
}

static struct stream *stream_of(const FILE *file) {
    for (struct stream *s = streams; s < streams + STREAMS; s++)
        if (s->file == file)
            return s;
    return NULL;
}

static ssize_t read_stream(void *s, char *to, size_t size) { return wrap_read(((struct stream *)s)->fd, to, size); }

static ssize_t write_stream(void *s, const char *from, size_t size) {
    ssize_t written = wrap_write(((struct stream *)s)->fd, from, size);
    return written < 0 ? 0 : written;
}

void _IO_un_link(FILE *file);

/* The C library lists every FILE, and the host's fflush(NULL) or exit would wait for
 * the lock of one that the program is reading. So ours are taken off the list. */
static FILE *apart(FILE *file) {
    if (file)
        _IO_un_link(file);
    return file;
}

static FILE *open_stream(int fd, const char *mode) {
    struct stream *s = stream_of(NULL);
    if (!s)
        return errno = EMFILE, NULL;
    s->fd = fd;
    return s->file = apart(fopencookie(s, mode, (cookie_io_functions_t){.read = read_stream, .write = write_stream}));
}

void close_file(void *file, size_t unused) {
    (void)unused;
    __fsetlocking(file, FSETLOCKING_BYCALLER); /* a thread may have faulted with its lock */
    fclose(file);
}

static void close_streams(void *unused, size_t size) {
    (void)unused;
    for (struct stream *s = streams; s < streams + STREAMS; s++) {
        if (s->file) {
            __fpurge(s->file);
            close_file(s->file, size);
        }
        s->file = NULL;
    }
}

int prepare_system(void) {
    reset_library();
    hold(close_streams, NULL, 0);
    return prepare_heap() && (readiness = hold_fd(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK))) >= 0 &&
           (wrap_stdin = open_stream(0, "r")) && (wrap_stdout = open_stream(1, "w")) && (wrap_stderr = open_stream(2, "w")) &&
           !setvbuf(wrap_stdout, NULL, _IOLBF, 0) && !setvbuf(wrap_stderr, NULL, _IONBF, 0);
}

static void flush_unless_busy(void *file, size_t unused) {
    (void)unused;
    if (ftrylockfile(file) == 0) {
        if (__fwriting(file))
            fflush(file);
        funlockfile(file);
    }
}

void flush_streams(void) {
    for (struct stream *s = streams; s < streams + STREAMS; s++)
        if (s->file)
            flush_unless_busy(s->file, 0);
    for_each_held(close_file, flush_unless_busy);
}

int wrap_fflush(FILE *file) { return file ? fflush(file) : (flush_streams(), 0); }
ALIAS(fflush_unlocked, fflush);
int wrap_fcloseall(void) { return wrap_fflush(NULL); }
int wrap_fileno(FILE *file) { return stream_of(file) ? stream_of(file)->fd : fileno(file); }
ALIAS(fileno_unlocked, fileno);

/* Reading an unbuffered FILE would flush the host's stdout. A buffer of the program's
 * may be gone when the FILE is closed. */
int wrap_setvbuf(FILE *file, char *buffer, int mode, size_t size) {
    (void)buffer, (void)size;
    return __freadable(file) ? 0 : setvbuf(file, NULL, mode, 0);
}
void wrap_setbuf(FILE *file, char *buffer) { wrap_setvbuf(file, NULL, buffer ? _IOFBF : _IONBF, 0); }
ALIAS(setbuffer, setbuf);

/* A thread that was cut off between these two would leave others waiting in the C library. */
DO_NOTHING(flockfile)
DO_NOTHING(ftrylockfile)
DO_NOTHING(funlockfile)

int wrap_vprintf(const char *format, va_list list) { return vfprintf(wrap_stdout, format, list); }
int wrap_printf(const char *format, ...) { VARIADIC(format, wrap_vprintf(format, list)); }
int wrap___vprintf_chk(int flag, const char *format, va_list list) { return (void)flag, wrap_vprintf(format, list); }
int wrap___printf_chk(int flag, const char *format, ...) { VARIADIC(format, wrap___vprintf_chk(flag, format, list)); }
int wrap_putchar(int c) { return putc(c, wrap_stdout); }
int wrap_getchar(void) { return getc(wrap_stdin); }
ALIAS(putchar_unlocked, putchar);
ALIAS(getchar_unlocked, getchar);
int wrap_puts(const char *text) { return fprintf(wrap_stdout, "%s\n", text); }
void wrap_perror(const char *text) { fprintf(wrap_stderr, "%s%s%m\n", text ? text : "", text && *text ? ": " : ""); }
int wrap_vscanf(const char *format, va_list list) { return vfscanf(wrap_stdin, format, list); }
int wrap_scanf(const char *format, ...) { VARIADIC(format, wrap_vscanf(format, list)); }
ALIAS(__isoc99_vscanf, vscanf);
ALIAS(__isoc23_vscanf, vscanf);
ALIAS(__isoc99_scanf, scanf);
ALIAS(__isoc23_scanf, scanf);
REFUSE(wprintf, -1)
REFUSE(vwprintf, -1)
REFUSE(putwchar, -1)
REFUSE(getwchar, -1)
REFUSE(__isoc99_wscanf, -1)

int wrap_vdprintf(int fd, const char *format, va_list list) {
    char *text;
    int length = vasprintf(&text, format, list);
    if (length >= 0) {
        length = (int)wrap_write(fd, text, (size_t)length);
        free(text);
    }
    return length;
}
int wrap_dprintf(int fd, const char *format, ...) { VARIADIC(format, wrap_vdprintf(fd, format, list)); }

static int complain(const char *format, va_list list, int error) {
    if (format)
        vfprintf(wrap_stderr, format, list);
    return fprintf(wrap_stderr, "%s%s\n", error ? ": " : "", error ? strerror(error) : "");
}

#define COMPLAIN(error)     \
    va_list list;           \
    va_start(list, format); \
    complain(format, list, error); \
    va_end(list)
void wrap_warn(const char *format, ...) { COMPLAIN(errno); }
void wrap_warnx(const char *format, ...) { COMPLAIN(0); }
void wrap_err(int status, const char *format, ...) { COMPLAIN(errno), wrap_exit(status); }
void wrap_errx(int status, const char *format, ...) { COMPLAIN(0), wrap_exit(status); }
void wrap_error(int status, int error, const char *format, ...) { COMPLAIN(error), status ? wrap_exit(status) : (void)0; }

ssize_t wrap_writev(int fd, const struct iovec *parts, int count) {
    if (channel_of(fd) < 0)
        return writev(file_of(fd), parts, count);
    ssize_t total = 0;
    for (int i = 0; i < count; i++)
        total += wrap_write(fd, parts[i].iov_base, parts[i].iov_len);
    return total;
}

ssize_t wrap_readv(int fd, const struct iovec *parts, int count) {
    return channel_of(fd) < 0 || !count ? readv(file_of(fd), parts, count) : wrap_read(fd, parts->iov_base, parts->iov_len);
}

static int pollable(int fd) {
    if (channel_of(fd) < 0)
        return file_of(fd);
    watch_input();
    return readiness;
}

int wrap_ppoll(struct pollfd *fds, nfds_t count, const struct timespec *limit) {
    struct pollfd real[count + 1];
    for (nfds_t i = 0; i < count; i++)
        real[i] = (struct pollfd){pollable(fds[i].fd), fds[i].events, 0};
    int ready = ppoll(real, count, limit, NULL);
    for (nfds_t i = 0; i < count; i++)
        fds[i].revents = real[i].revents;
    return ready;
}

int wrap_poll(struct pollfd *fds, nfds_t count, int milliseconds) {
    return wrap_ppoll(fds, count, milliseconds < 0 ? NULL : &(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L});
}

int wrap_pselect(int count, fd_set *reads, fd_set *writes, fd_set *errors, const struct timespec *limit) {
    fd_set *sets[] = {reads, writes, errors};
    const short events[] = {POLLIN, POLLOUT, POLLPRI};
    struct pollfd fds[3 * FD_SETSIZE];
    nfds_t used = 0;
    for (int kind = 0; kind < 3; kind++)
        for (int fd = 0; sets[kind] && fd < count && fd < FD_SETSIZE; fd++)
            if (FD_ISSET(fd, sets[kind]))
                fds[used++] = (struct pollfd){fd, events[kind], 0};
    int ready = wrap_ppoll(fds, used, limit);
    for (nfds_t i = 0; ready >= 0 && i < used; i++)
        if (!fds[i].revents)
            FD_CLR(fds[i].fd, sets[fds[i].events == POLLIN ? 0 : fds[i].events == POLLOUT ? 1 : 2]);
    return ready;
}

int wrap_select(int count, fd_set *reads, fd_set *writes, fd_set *errors, const struct timeval *limit) {
    return wrap_pselect(count, reads, writes, errors,
                        limit ? &(struct timespec){limit->tv_sec + limit->tv_usec / 1000000, limit->tv_usec % 1000000 * 1000} : NULL);
}

int wrap_epoll_ctl(int poller, int operation, int fd, struct epoll_event *event) { return epoll_ctl(poller, operation, pollable(fd), event); }

int wrap_ioctl(int fd, unsigned long request, void *argument) {
    if (channel_of(fd) < 0)
        return ioctl(file_of(fd), request, argument);
    if (request == FIONBIO)
        input_never_waits = channel_of(fd) == COMMANDS ? *(int *)argument : input_never_waits;
    else if (request == FIONREAD)
        *(int *)argument = (int)input_waiting(NULL, 0) > 0 ? (int)input_waiting(NULL, 0) : 0;
    else
        return errno = ENOTTY, -1;
    return 0;
}

int wrap_fcntl(int fd, int command, intptr_t argument) {
    if (command == F_DUPFD || command == F_DUPFD_CLOEXEC)
        return wrap_dup(fd);
    if (channel_of(fd) < 0)
        return fcntl(file_of(fd), command, argument);
    if (command == F_SETFL && channel_of(fd) == COMMANDS)
        input_never_waits = (argument & O_NONBLOCK) != 0;
    return command != F_GETFL ? 0 : channel_of(fd) != COMMANDS ? O_WRONLY : input_never_waits ? O_NONBLOCK : 0;
}
ALIAS(fcntl64, fcntl);
int wrap_dup3(int from, int to) { return wrap_dup2(from, to); }

int wrap_fstat(int fd, struct stat *status) {
    if (channel_of(fd) < 0)
        return fstat(file_of(fd), status);
    *status = (struct stat){.st_mode = S_IFIFO | 0600, .st_nlink = 1, .st_blksize = 4096};
    return 0;
}
ALIAS(fstat64, fstat);

/* These fail for a channel, and so cannot reach the host's descriptor of that number. */
#define ON_FILE(name)                                 \
    REAL(name, int, intptr_t, intptr_t, intptr_t);    \
    intptr_t wrap_##name(int fd, intptr_t a, intptr_t b, intptr_t c) { return real_##name(file_of(fd), a, b, c); }
ON_FILE(lseek)
ON_FILE(lseek64)
ON_FILE(fsync)
ON_FILE(ftruncate)
ON_FILE(tcgetattr)
ON_FILE(tcsetattr)
ON_FILE(tcflush)

#define MAKES_FD(name)                                  \
    REAL(name, intptr_t, intptr_t, intptr_t, intptr_t); \
    int wrap_##name(intptr_t a, intptr_t b, intptr_t c, intptr_t d) { return hold_fd((int)real_##name(a, b, c, d)); }
MAKES_FD(socket)
MAKES_FD(accept)
MAKES_FD(accept4)
MAKES_FD(eventfd)
MAKES_FD(epoll_create)
MAKES_FD(epoll_create1)
MAKES_FD(timerfd_create)
MAKES_FD(memfd_create)
MAKES_FD(shm_open)

int wrap_pipe2(int fds[2], int flags) { return pipe2(fds, flags | O_CLOEXEC) ? -1 : (hold_fd(fds[0]), hold_fd(fds[1]), 0); }
int wrap_pipe(int fds[2]) { return wrap_pipe2(fds, 0); }

/* A path that is too long is cut where the system still refuses it. */
enum { PATH_ROOM = PATH_MAX + 1 };

static const char *resolve(const char *path, char *room) {
    if (path && strcmp(path, "/proc/self/exe") == 0)
        return program_path;
    if (!path || !*path || *path == '/')
        return path;
    return snprintf(room, PATH_ROOM, "%s/%s", folder, path) < 0 ? path : room;
}
#define RESOLVED(path) resolve(path, (char[PATH_ROOM]){0})

#define ON_PATH(name)                                       \
    REAL(name, const char *, intptr_t, intptr_t, intptr_t); \
    intptr_t wrap_##name(const char *path, intptr_t a, intptr_t b, intptr_t c) { return real_##name(RESOLVED(path), a, b, c); }
ON_PATH(stat)
ON_PATH(stat64)
ON_PATH(lstat)
ON_PATH(lstat64)
ON_PATH(statvfs)
ON_PATH(access)
ON_PATH(mkdir)
ON_PATH(mkfifo)
ON_PATH(rmdir)
ON_PATH(remove)
ON_PATH(unlink)
ON_PATH(truncate)
ON_PATH(chmod)
ON_PATH(utime)
ON_PATH(scandir)
ON_PATH(scandir64)

REAL(dlopen, const char *, int);
intptr_t wrap_dlopen(const char *path, int flags) { return real_dlopen(path && strchr(path, '/') ? RESOLVED(path) : path, flags); }
int wrap_rename(const char *from, const char *to) { return rename(RESOLVED(from), RESOLVED(to)); }
int wrap_link(const char *from, const char *to) { return link(RESOLVED(from), RESOLVED(to)); }
int wrap_symlink(const char *target, const char *path) { return symlink(target, RESOLVED(path)); }

#define AT_PATH(name)                                  \
    REAL(name, int, const char *, intptr_t, intptr_t); \
    intptr_t wrap_##name(int at, const char *path, intptr_t a, intptr_t b) { return real_##name(at, at == AT_FDCWD ? RESOLVED(path) : path, a, b); }
AT_PATH(fstatat)
AT_PATH(faccessat)
AT_PATH(fchmodat)
AT_PATH(mkdirat)
AT_PATH(unlinkat)
AT_PATH(utimensat)

ssize_t wrap_readlink(const char *path, char *to, size_t size) {
    if (RESOLVED(path) != program_path)
        return readlink(RESOLVED(path), to, size);
    size = strnlen(program_path, size);
    memcpy(to, program_path, size);
    return (ssize_t)size;
}

char *wrap_realpath(const char *path, char *to) {
    if (path && (strcmp(path, program_path) == 0 || RESOLVED(path) == program_path)) /* which need not exist */
        return to ? strcpy(to, program_path) : wrap_strdup(program_path);
    return to ? realpath(RESOLVED(path), to) : own(realpath(RESOLVED(path), NULL));
}

char *wrap_getcwd(char *to, size_t size) {
    if (!to)
        return wrap_strdup(folder);
    return strlen(folder) < size ? strcpy(to, folder) : (errno = ERANGE, NULL);
}
char *wrap_get_current_dir_name(void) { return wrap_strdup(folder); }

int wrap_chdir(const char *path) {
    struct stat status;
    char *found = wrap_realpath(path, NULL);
    if (!found || stat(found, &status))
        return -1;
    if (!S_ISDIR(status.st_mode))
        return errno = ENOTDIR, -1;
    folder = found;
    return 0;
}

int wrap_fchdir(int fd) {
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file_of(fd));
    return wrap_chdir(path);
}

static int standard_named(const char *path) {
    const char *const names[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (int fd = 0; path && fd < CHANNELS; fd++)
        if (strcmp(path, names[fd]) == 0)
            return fd;
    return -1;
}

int wrap_openat(int at, const char *path, int flags, mode_t mode) {
    if (standard_named(path) >= 0)
        return wrap_dup(standard_named(path));
    return hold_fd(openat(at, at == AT_FDCWD ? RESOLVED(path) : path, flags | O_CLOEXEC, mode));
}
int wrap_open(const char *path, int flags, mode_t mode) { return wrap_openat(AT_FDCWD, path, flags, mode); }
int wrap_creat(const char *path, mode_t mode) { return wrap_open(path, O_CREAT | O_WRONLY | O_TRUNC, mode); }
ALIAS(openat64, openat);
ALIAS(open64, open);
ALIAS(creat64, creat);

int wrap_mkstemp(char *pattern) {
    char path[PATH_ROOM];
    if (resolve(pattern, path) != path)
        return hold_fd(mkstemp(pattern));
    int fd = hold_fd(mkstemp(path));
    if (fd >= 0)
        strcpy(pattern, path + strlen(path) - strlen(pattern));
    return fd;
}
ALIAS(mkstemp64, mkstemp);

FILE *wrap_fdopen(int fd, const char *mode) {
    if (file_of(fd) != fd)
        return open_stream(fd, mode);
    if (!drop(close_fd, (void *)(intptr_t)fd) && (fd = dup(fd)) < 0) /* the FILE will close it */
        return NULL;
    FILE *file = fdopen(fd, mode);
    if (!file)
        hold_fd(fd);
    return hold_file(apart(file));
}

FILE *wrap_fopen(const char *path, const char *mode) {
    if (standard_named(path) >= 0)
        return wrap_fdopen(wrap_dup(standard_named(path)), mode);
    return hold_file(apart(fopen(RESOLVED(path), mode)));
}
ALIAS(fopen64, fopen);
FILE *wrap_tmpfile(void) { return hold_file(apart(tmpfile())); }
ALIAS(tmpfile64, tmpfile);

/* The first three streams stay open, since the program may still name them. */
int wrap_fclose(FILE *file) {
    struct stream *s = stream_of(file);
    if (!s)
        return drop(close_file, file), fclose(file);
    fflush(file);
    wrap_close(s->fd);
    if (s < streams + CHANNELS)
        return 0;
    s->file = NULL;
    return fclose(file);
}

FILE *wrap_freopen(const char *path, const char *mode, FILE *file) {
    if (!stream_of(file)) {
        drop(close_file, file);
        return hold_file(apart(freopen(RESOLVED(path), mode, file)));
    }
    FILE *other = path ? wrap_fopen(path, mode) : NULL;
    if (other) {
        fflush(file);
        wrap_dup2(wrap_fileno(other), wrap_fileno(file));
        wrap_fclose(other);
    }
    return other || !path ? file : NULL;
}
ALIAS(freopen64, freopen);

static void close_folder(void *folder, size_t unused) { (void)unused, closedir(folder); }

static DIR *hold_folder(DIR *folder) {
    if (folder)
        hold(close_folder, folder, 0);
    return folder;
}

DIR *wrap_opendir(const char *path) { return hold_folder(opendir(RESOLVED(path))); }
DIR *wrap_fdopendir(int fd) { return drop(close_fd, (void *)(intptr_t)fd), hold_folder(fdopendir(fd)); }
int wrap_closedir(DIR *folder) { return drop(close_folder, folder), closedir(folder); }
