/* The standard streams are queues in memory, which the program knows as the
 * descriptors 0, 1 and 2. */
#include "guest.h"

enum { CAPACITY = 128 << 10, ROUTES = 32 };

typedef struct {
    char bytes[CAPACITY];
    size_t begin, end;
} queue;

static queue queues[CHANNELS];
static int input_closed, input_watched;
int input_never_waits;

/* A route leads from a descriptor that is not the system's own: to a channel, or
 * after dup2 to a file. One that dup made keeps its number reserved by an open file. */
static struct route {
    int used, fd, channel, file;
} routes[ROUTES];

static size_t length(const queue *q) { return q->end - q->begin; }
static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static size_t put(queue *q, const void *from, size_t size) {
    if (size > CAPACITY - q->end) {
        memmove(q->bytes, q->bytes + q->begin, length(q));
        q->end -= q->begin, q->begin = 0;
    }
    size = least(size, CAPACITY - q->end);
    memcpy(q->bytes + q->end, from, size);
    q->end += size;
    return size;
}

static size_t take(int channel, void *to, size_t size) {
    queue *q = &queues[channel];
    if (length(q) == CAPACITY)
        wake(channel);
    size = least(size, length(q));
    memcpy(to, q->bytes + q->begin, size);
    if ((q->begin += size) == q->end)
        q->begin = q->end = 0;
    return size;
}

static void input_changed(void) {
    if (input_watched)
        show_input(length(&queues[COMMANDS]) || input_closed || ending);
}

void watch_input(void) {
    lock();
    input_watched = 1;
    input_changed();
    unlock();
}

void streams_ended(void) { input_changed(); }

void reset_streams(void) {
    input_closed = input_watched = input_never_waits = 0;
    memset(routes, 0, sizeof routes);
    for (int i = 0; i < CHANNELS; i++) {
        queues[i].begin = queues[i].end = 0;
        routes[i] = (struct route){1, i, i, -1};
    }
}

/* Returns how much input there is, or -1 at its end, and copies some of it. */
size_t input_waiting(void *copy, size_t size) {
    const queue *q = &queues[COMMANDS];
    lock();
    size_t count = length(q) || !input_closed ? length(q) : (size_t)-1;
    if (copy)
        memcpy(copy, q->bytes + q->begin, least(size, length(q)));
    unlock();
    return count;
}

/* Reads one line at most, so that no command hides in a FILE's buffer from a
 * program that polls. */
intptr_t channel_read(void *to, size_t size) {
    const queue *q = &queues[COMMANDS];
    lock();
    while (size && !length(q) && !input_closed && !ending) {
        if (input_never_waits)
            return unlock(), errno = EAGAIN, -1;
        await(COMMANDS, -1);
    }
    const char *line = q->bytes + q->begin, *end = memchr(line, '\n', least(size, length(q)));
    size = take(COMMANDS, to, end ? (size_t)(end + 1 - line) : size);
    if (!length(q))
        input_changed();
    unlock();
    return (intptr_t)size;
}

intptr_t channel_write(int channel, const void *from, size_t size) {
    size_t done = 0;
    lock();
    while ((done += put(&queues[channel], (const char *)from + done, size - done)) < size && !ending) {
        wake(channel);
        wake(PAUSE);
        await(channel, -1);
    }
    unlock();
    if (memchr(from, '\n', size))
        wake(channel);
    return (intptr_t)size;
}

static struct route *route_of(int fd) {
    for (struct route *r = routes; r < routes + ROUTES; r++)
        if (r->used && r->fd == fd)
            return r;
    return NULL;
}

int channel_of(int fd) { return route_of(fd) ? route_of(fd)->channel : -1; }
int file_of(int fd) { return route_of(fd) ? route_of(fd)->file : fd; }

intptr_t wrap_read(int fd, void *to, size_t size) {
    return channel_of(fd) == COMMANDS ? channel_read(to, size) : read(file_of(fd), to, size);
}

intptr_t wrap_write(int fd, const void *from, size_t size) {
    return channel_of(fd) > COMMANDS ? channel_write(channel_of(fd), from, size) : write(file_of(fd), from, size);
}

int wrap_isatty(int fd) {
    (void)fd;
    return errno = ENOTTY, 0;
}

void close_fd(void *fd, size_t unused) { (void)unused, close((int)(intptr_t)fd); }

int hold_fd(int fd) {
    if (fd >= 0)
        hold(close_fd, (void *)(intptr_t)fd, 0);
    return fd;
}

FILE *hold_file(FILE *file) {
    if (file)
        hold(close_file, file, 0);
    return file;
}

/* A descriptor that the program did not open is the host's, and stays open. */
static int close_own(int fd) { return drop(close_fd, (void *)(intptr_t)fd) ? close(fd) : 0; }

int wrap_close(int fd) {
    struct route *r = route_of(fd);
    if (r) {
        close_own(r->file);
        *r = (struct route){fd < CHANNELS, fd, -1, -1};
    }
    return close_own(fd);
}

int wrap_dup2(int from, int to) {
    if (from == to)
        return to;
    struct route *r = route_of(to), wanted = {1, to, channel_of(from), -1};
    if (wanted.channel < 0 && (wanted.file = hold_fd(dup(file_of(from)))) < 0)
        return -1;
    if (r)
        close_own(r->file);
    for (int i = 0; i < ROUTES && !r; i++)
        if (!routes[i].used)
            r = &routes[i];
    if (!r)
        return errno = EMFILE, -1;
    *r = wanted;
    return to;
}

int wrap_dup(int fd) {
#ifdef _WIN32
    const char *nothing = "NUL";
#else
    const char *nothing = "/dev/null";
#endif
    if (channel_of(fd) < 0)
        return hold_fd(dup(file_of(fd)));
    int number = hold_fd(open(nothing, O_RDONLY));
    return number < 0 ? -1 : wrap_dup2(fd, number);
}

/* What guest.go calls. To these a run that is not the newest has ended. */

/* Returns 0 once the run has ended and all has been read. */
int gke_guest_read(int number, int channel, void *to, int size) {
    lock();
    while (number == run && !length(&queues[channel]) && !ending)
        await(channel, -1);
    if (channel == ERRORS && number == run && !ending && length(&queues[channel]) < CAPACITY / 2)
        await(PAUSE, 20); /* a switch of threads for every line would slow the program */
    size = number == run ? (int)take(channel, to, (size_t)size) : 0;
    unlock();
    return size;
}

/* Returns less than size if the run has ended. No bytes end the input. */
int gke_guest_write(int number, const char *from, int size) {
    size_t done = 0;
    lock();
    while (number == run && !ending) {
        input_closed |= !size;
        done += put(&queues[COMMANDS], from + done, (size_t)size - done);
        input_changed();
        if (done == (size_t)size)
            break;
        wake(COMMANDS);
        await(COMMANDS, -1);
    }
    unlock();
    wake(COMMANDS);
    return (int)done;
}
